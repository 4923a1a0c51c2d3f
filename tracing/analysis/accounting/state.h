/* What the parts of the accounting share: program.c follows the program's threads, tasks.c its tasks and
 * transfers.c their data. */
#ifndef LANEWAY_ACCOUNTING_STATE_H
#define LANEWAY_ACCOUNTING_STATE_H

#include "tracing/analysis/accounting/accounting.h"
#include "tracing/analysis/accounting/lanes.h"
#include "tracing/analysis/accounting/replicas.h"

/* Every job of a task or a transfer starts with these latches, which say why its command came no earlier. */
enum {
    LW_PROGRAM_LATCH, /* the end of the thread's wait before it asked */
    LW_WINDOW_LATCH,  /* the task that made room in the window */
    LW_ORIGIN_LATCHES
};

enum {
    /* StarPU takes microseconds to see that a task or a transfer is ready. A longer delay has a cause of its
     * own. */
    LW_LONGEST_RELEASE = LW_MILLISECOND
};

struct lw_origin {
    int64_t asked; /* the program submitted the task, or released a handle that it needs */
    struct lw_latch *latches[LW_ORIGIN_LATCHES];
};

struct lw_open_transfer;

struct lw_accounting {
    struct lw_roster roster;
    struct lw_statistics statistics;
    struct lw_chains chains;
    struct lw_jobs jobs;
    struct lw_lanes lanes;
    struct lw_replicas replicas;
    struct lw_table tasks, transfers, threads;
    struct lw_table long_kernels; /* by rank, the latest on a CUDA lane */

    /* The ends of tasks by id. By handle, those of its latest task and of its latest transfer to the server:
     * the handle itself may be dropped before the program's wait for it is written. */
    struct lw_recent_latches ended, used, arrived;
    int64_t latest_end, in_flight;

    struct lw_open_transfer *unclaimed; /* ordered since the latest dispatch */
    struct lw_origin latest_origin;
    int64_t latest_dispatch;

    struct lw_latch *latest_wait; /* of any thread; at first, the end of start-up */
    struct lw_interval *lookups;
    int lookup_count;
    int64_t shutdown;

    struct lw_mark end;
    bool finished;
};

/* program.c */
void lw_program_begin(struct lw_accounting *accounting);
void lw_program_phase(struct lw_accounting *accounting, const struct lw_phase_event *phase);
void lw_program_wait(struct lw_accounting *accounting, const struct lw_wait_event *event);
void lw_program_release(struct lw_accounting *accounting, const struct lw_release_event *release);
struct lw_latch *lw_program_latch(const struct lw_accounting *accounting, int thread);
/* The chain of the present, supposing that nothing more is reported and the rest is due to `cause`. */
struct lw_mark lw_program_reach(struct lw_accounting *accounting, int64_t now, enum lw_cause cause);
/* Starts `chain` afresh, as that of a command which was `queued` on its rank. */
void lw_program_command(const struct lw_accounting *accounting, struct lw_chain *chain, int64_t asked,
                        struct lw_latch *const *latches, int64_t queued);
void lw_origin_copy(struct lw_origin *origin, const struct lw_origin *from);
void lw_program_free(struct lw_accounting *accounting);

/* tasks.c */
void lw_tasks_submit(struct lw_accounting *accounting, const struct lw_submit_event *submit);
void lw_tasks_dispatch(struct lw_accounting *accounting, const struct lw_dispatch_event *dispatch);
void lw_tasks_running(struct lw_accounting *accounting, const struct lw_running_event *running);
void lw_tasks_done(struct lw_accounting *accounting, const struct lw_done_event *done);
/* Gives up on the tasks that have not been reported. */
void lw_tasks_abandon(struct lw_accounting *accounting);

/* transfers.c */
void lw_transfers_order(struct lw_accounting *accounting, const struct lw_transfer_event *event);
/* The latest origin is that of `task`, whose transfers came just before it. */
void lw_transfers_dispatched(struct lw_accounting *accounting, int64_t task);
void lw_transfers_note_kernel(struct lw_accounting *accounting, const struct lw_done_event *done,
                              struct lw_latch *ended);
void lw_transfers_send(struct lw_accounting *accounting, const struct lw_send_event *send);
void lw_transfers_receive(struct lw_accounting *accounting, const struct lw_receive_event *receive);
void lw_transfers_abandon(struct lw_accounting *accounting);

#endif
