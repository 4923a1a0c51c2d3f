/* Tasks in a command stream. Both ends remember the last task of each codelet, and a few hundred others,
 * since most programs repeat themselves. Only the differences from one of these models travel. */
#ifndef LANEWAY_RUNS_H
#define LANEWAY_RUNS_H

#include "runtime/wire/coder.h"
#include "runtime/wire/commands.h"

/* Zero is a memory of nothing. */
struct lw_runs {
    int64_t task;
    int codelet, codelet_count;
    struct lw_model *by_codelet, **by_hash;
};

void lw_runs_free(struct lw_runs *runs);

/* Returns the number of the new codelet. */
int lw_runs_define(struct lw_runs *runs);

/* Five flags that say how the task differs from its model, for the writer to pass on. */
unsigned lw_runs_compare(const struct lw_runs *runs, const struct lw_run *run);
void lw_code_run(struct lw_coder *coder, struct lw_runs *runs, unsigned flags, struct lw_run *run);

#endif
