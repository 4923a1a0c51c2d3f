/* What the front end knows of each handle: its state once all the calls that have entered the order are done.
 * Some handles are Laneway's own, and have none of StarPU's. Unless a function in this folder says otherwise,
 * it needs the front end's lock. The only StarPU calls made under that lock are ones that run no callback. */
#ifndef LANEWAY_FRONTEND_HANDLE_H
#define LANEWAY_FRONTEND_HANDLE_H

#include "runtime/frontend/core/handover.h"
#include "runtime/frontend/data/labels.h"
#include "runtime/frontend/data/ranges.h"

#include <uthash.h>

/* Bits of an access mode, beside LW_READ and LW_WRITE. */
enum {
    LW_COMMUTES = 4,
    LW_REDUCES = 8
};

/* Which of a handle's bytes have been written since it was last invalidated. */
struct lw_validity {
    bool any;
    lw_ranges holes;        /* the bytes that have not, if some have */
    bool has_unknown_holes; /* some have not, but the parts' places are unknown, and so are theirs */
};

/* One way to divide a handle into parts. The handle and its parts are views of the same data. */
struct lw_plan {
    struct lw_handle *parent, **parts;
    size_t count;
    struct lw_cut *cuts; /* where each part lies in the parent; NULL if that is unknown */
    bool is_copyable;    /* by a task; otherwise values pass between parent and parts on the server */
    bool synchronous;    /* made by laneway_data_partition, not by laneway_data_partition_plan */
    bool overlaps;
    bool valid;           /* the parts hold the current value */
    bool dirty;           /* and the parent does not */
    bool retired;         /* the program is done with it */
    uint64_t write_count; /* views.c: the program's writes to its parts, at any depth */
    struct lw_plan *next;

    /* fences.c */
    struct lw_handle *active; /* a list of the parts that have been used or gone stale since the last fence */
    struct lw_handle *token;

    int claims; /* backlog.c: the granted claims on the parent that are on behalf of these parts */
};

/* Each group of members belongs to the module that its comment names. */
struct lw_handle {
    struct lw_frontend *frontend;
    starpu_data_handle_t starpu;
    UT_hash_handle hh;
    bool has_home;   /* it was registered with memory of the program's */
    bool has_memory; /* on the server, whoever allocated it */
    uint32_t version;
    bool away; /* a task wrote it last, so the program's memory is out of date */
    struct lw_validity validity;
    struct lw_label label;
    struct lw_handle *scratch; /* what tasks get that ask for it as scratch space */
    struct lw_handle *copy;    /* and those that read it in place while they write another view */

    int named_home; /* the lane that the program has named for it, plus one; or 0 */

    /* uses.c: the index of its use in the operation that is being put together, plus one; or 0. */
    size_t use_index;

    /* acquire.c: the acquires that have been granted and await their release, some that read or one that
     * writes. */
    struct {
        int count;
        int requested; /* those too that are in the order and have yet to be granted */
        unsigned mode;
        uint32_t version;
        bool has_thread; /* the last was a blocking one, by this thread */
        pthread_t thread;
    } holds;

    /* views.c */
    struct lw_plan *plan;    /* of which it is a part */
    struct lw_plan *plans;   /* that divide it */
    bool changed;            /* since its parent last had the same value */
    uint64_t write_count;    /* the program's writes to it, and to its parts at any depth */
    const void *written_via; /* while a task's buffers are checked: the plan, or itself */

    /* fences.c */
    bool is_active;
    struct lw_handle *next_active;
    struct lw_handle *token; /* for the plans that it no longer has */
    uint64_t activity;       /* counts its uses, and those of all its parts */

    bool is_fenced; /* homes.c; views.c clears it when the handle begins to be `changed` */

    uint64_t activity_at_write_back; /* write_back.c */

    struct lw_reduction *reduction; /* reductions.c */

    /* backlog.c */
    struct {
        int pins; /* deferred calls that name it or one of its parts */
        int granted, writers, commuting, reducing;
        struct lw_claim *queue;
        size_t merged; /* while a call gathers its claims: the index of the one on this handle, plus one */
    } claims;

    /* removal.c */
    struct {
        struct lw_completion completion;
        bool has_begun, begins_when_unpinned, frees_starpu;
        int *countdown; /* of a thread that waits for it */
    } removal;

    struct lw_datum datum;
};

static inline struct lw_handle *lw_handle_of(struct lw_datum *datum)
{
    return (struct lw_handle *)((char *)datum - offsetof(struct lw_handle, datum));
}

static inline struct lw_handle *lw_handle_parent(const struct lw_handle *handle)
{
    return handle->plan ? handle->plan->parent : NULL;
}

/* Whether the server has heard of it. */
static inline bool lw_handle_was_used(const struct lw_handle *handle)
{
    return handle->datum.facts.id != 0;
}

/* Makes one without a value. `starpu` is NULL for one of Laneway's own. */
struct lw_handle *lw_handle_create(struct lw_frontend *frontend, starpu_data_handle_t starpu,
                                   const struct lw_shape *shape);
/* Makes one of Laneway's own with the same shape and label. */
struct lw_handle *lw_handle_create_like(const struct lw_handle *handle);
/* From then on, its StarPU handle's address no longer leads to it. */
void lw_handle_disown(struct lw_handle *handle);
void lw_handle_free(struct lw_handle *handle);
/* Frees a handle that has no plans and no reduction, once its tasks have ended. Unless `countdown` is NULL,
 * it is one higher until then. */
void lw_handle_free_later(struct lw_handle *handle, int *countdown);

/* Call after its label has changed: tells the trace, and renames the parts that are called after it. */
void lw_handle_relabel(struct lw_handle *handle);

/* Numbers the handle, if this is its first use, and returns the use. */
struct lw_use lw_handle_use(struct lw_handle *handle, unsigned mode);
/* Moves the handle on to a new version, all of whose bytes are valid. */
void lw_handle_write(struct lw_handle *handle, bool away);
/* Takes the holes' memory. */
void lw_handle_set_validity(struct lw_handle *handle, struct lw_validity validity);
/* Ends one of the program's holds. */
void lw_handle_release(struct lw_handle *handle);

/* The plan whose parts have a newer value than the handle has, or NULL. */
struct lw_plan *lw_handle_dirty_plan(const struct lw_handle *handle);
/* Whether no other view has a newer value. */
bool lw_handle_is_current(const struct lw_handle *handle);
/* Has the next fences cover it. */
void lw_handle_mark_active(struct lw_handle *handle);

#endif
