/* Which clients can run each of the program's codelets, and on which kinds of lane. */
#ifndef LANEWAY_CODELETS_H
#define LANEWAY_CODELETS_H

#include "runtime/api/front.h"

/* At a codelet's first use this may wait for clients with other builds to look its kernels up. Call it
 * without the front's lock. */
struct lw_codelet *lw_codelets_find(const struct lw_cluster *cluster, const struct starpu_codelet *starpu);

/* The codelet, if some lane can run it. */
int lw_codelets_require(const struct lw_cluster *cluster, const struct starpu_codelet *starpu,
                        struct lw_codelet **codelet);

lw_function lw_codelets_function(const struct lw_codelet *codelet, enum lw_lane_kind kind);
/* True the first time. */
bool lw_codelets_meet(struct lw_codelet *codelet);

/* -ENODEV, with the reasons, unless a lane of one of `kinds` can run it; that lane must be `pinned` unless
 * that is -1. */
int lw_codelets_check(const struct lw_cluster *cluster, const struct lw_codelet *codelet, unsigned kinds,
                      int pinned);

enum {
    LW_ALL_KINDS = (1 << LW_KINDS) - 1
};

/* The kinds of lane that a `where` mask allows. */
unsigned lw_kinds_of(uint32_t where);

void lw_codelets_clear(void);

#endif
