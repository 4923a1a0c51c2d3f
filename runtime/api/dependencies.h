/* Declared dependencies, among tasks and among tags. They are counted as StarPU counts them, so that graphs
 * can run again and can have cycles. All under the front's lock. */
#ifndef LANEWAY_DEPENDENCIES_H
#define LANEWAY_DEPENDENCIES_H

#include "runtime/api/front.h"

/* A task or a tag. */
struct lw_vertex {
    int references, expected, arrived;
    bool done;
    struct lw_job *job; /* to review when a predecessor ends */
    struct lw_vertex **successors;
    size_t successor_count;
    uint64_t search; /* the last that came by */
    struct lw_vertex *next_to_search;
};

struct lw_vertex *lw_vertex_create(void);
/* Its owner is done with it, so it will end no more. */
void lw_vertex_retire(struct lw_vertex *vertex);
void lw_vertex_drop(struct lw_vertex *vertex);

void lw_vertex_depend(struct lw_vertex *vertex, struct lw_vertex *predecessor);
/* Whether a wanted job depends on the vertex, however indirectly. */
bool lw_vertex_leads_to(struct lw_vertex *vertex, bool (*is_wanted)(const struct lw_job *, const void *),
                        const void *context);
void lw_vertex_end(struct lw_vertex *vertex);

/* Made at its first mention. */
struct lw_vertex *lw_tags_find(starpu_tag_t id);
void lw_tags_clear(void);

#endif
