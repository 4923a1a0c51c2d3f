/* Plays a recorded run again, under the same or other conditions. */
#ifndef LANEWAY_REPLAY_H
#define LANEWAY_REPLAY_H

#include "tracing/analysis/run/run.h"

struct lw_scenario {
    bool free_dispatch;     /* commands reach their clients at once, and there is no window */
    double bandwidth;       /* bytes per second that a rank can send, or 0 for as recorded */
    int64_t latency;        /* of every transfer, or -1 for as recorded */
    const double *speedups; /* by codelet, or NULL for as recorded */
    int clients;            /* on which tasks are placed anew, or 0 for as recorded */
};

#define LW_AS_RECORDED ((struct lw_scenario){.latency = -1})

/* The makespan of a complete run, or an error. */
int64_t lw_replay(const struct lw_run *run, const struct lw_scenario *scenario);

#endif
