/* Which nodes will hold a handle's current version, once the commands already issued have run. */
#ifndef LANEWAY_DIRECTORY_H
#define LANEWAY_DIRECTORY_H

#include "runtime/discovery/cluster.h"

struct lw_copies {
    /* In the order in which they got it: the first is the one that wrote it. */
    int *holders;
    int count, capacity;
    /* Sets of nodes: the holders, the clients that have a replica, those whose replica takes up memory, and
     * those of them whose content is an old version. */
    uint64_t *current, *registered, *resident, *stale;
};

void lw_copies_create(struct lw_copies *copies, int node_count);
void lw_copies_destroy(struct lw_copies *copies);

static inline bool lw_set_has(const uint64_t *set, int node)
{
    return set[node / 64] >> node % 64 & 1;
}

static inline void lw_set_put(uint64_t *set, int node, bool member)
{
    set[node / 64] = (set[node / 64] & ~(UINT64_C(1) << node % 64)) | (uint64_t)member << node % 64;
}

static inline bool lw_copies_held(const struct lw_copies *copies, int node)
{
    return lw_set_has(copies->current, node);
}

void lw_copies_add(struct lw_copies *copies, int node);
/* The node writes a new version, which makes every other copy stale. */
void lw_copies_supersede(struct lw_copies *copies, int node);

/* The first client after `node` that has a replica, or 0. */
int lw_copies_next_registered(const struct lw_copies *copies, int node, int node_count);

/* The holder that should send `bytes` to `destination`. */
int lw_copies_source(const struct lw_copies *copies, const struct lw_cluster *cluster, int destination,
                     int64_t bytes);

#endif
