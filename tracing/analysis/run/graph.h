/* What the program did and what each step of it cost, free of the waiting in between: enough to play the
 * run again under other conditions. */
#ifndef LANEWAY_TRACING_ANALYSIS_RUN_GRAPH_H
#define LANEWAY_TRACING_ANALYSIS_RUN_GRAPH_H

#include "common/array.h"
#include "tracing/analysis/accounting/times.h"
#include "tracing/events/events.h"

#include <stdbool.h>

struct lw_graph_access {
    uint32_t handle : 30;
    uint32_t mode : 2;
};

struct lw_graph_task {
    int64_t placed, end; /* as recorded */
    int64_t serve;       /* the server's time to place it, once it could */
    int64_t deliver;     /* until it was in its client's StarPU */
    int64_t launch;      /* from being ready with its lane free, until the kernel */
    int64_t paging;      /* the kernel's waiting for pages, which `kernel` leaves out */
    int64_t kernel, notify;
    float flops;
    float cpu_time, preempted; /* as in DONE */
    uint32_t submission;       /* the action */
    int32_t name;
    uint32_t first_access, access_count;
    uint32_t action; /* the program's last action that it had to wait for */
    int32_t window;  /* the tasks in flight with it, if it had to wait for room, or 0 */
    int32_t codelet, priority, lane;
    bool pinned, pinned_by_program, done;
    bool begins_round; /* it was the first to be placed after a restart */
};

enum lw_action_type {
    LW_ACTION_STEP,       /* the submission of the task `subject`, or a release; it does not block */
    LW_ACTION_WAIT_COUNT, /* until `subject` tasks have ended */
    LW_ACTION_WAIT_TASK,
    LW_ACTION_WAIT_HANDLE /* once `placements` tasks have been placed */
};

/* The actions of all the program's threads form one sequence. */
struct lw_graph_action {
    int64_t think; /* the program's own time before it */
    int64_t wake;  /* from the end of what it waited for */
    int64_t end;   /* as recorded */
    uint32_t subject, placements;
    uint32_t transfer; /* that brought the handle, or 0 */
    uint32_t site;
    int32_t thread;
    uint8_t type, mode;
    bool calls_back; /* the wait is a callback's, for what it is called after */
};

struct lw_graph_handle {
    int64_t bytes;
    uint32_t released, placements; /* the latest action and placement that touched it */
    uint32_t site;                 /* of its first task */
    uint32_t fetch;                /* a transfer for the program that no wait has claimed yet */
    bool in_place;                 /* ranks of the server's host pass it on without a copy */
};

/* `crossing` lasts from when both ends had posted the transfer until it was received. */
struct lw_graph_transfer {
    struct lw_interval crossing;
    /* Only for a transfer to the program: from when it could be ordered, until its sender had the order. */
    struct lw_interval command;
    int32_t source, destination;
    uint32_t handle;
    uint32_t placements; /* how many tasks had been placed when it was ordered */
    bool for_task;       /* the next to be placed */
    bool unasked;        /* neither a task nor the program needed it */
};

/* A replica was dropped to make room, once `placements` tasks had been placed. */
struct lw_graph_eviction {
    uint32_t handle, placements;
    int32_t client;
};

/* The tasks submitted in a row under one iteration mark, or under none (-1). */
struct lw_graph_iteration {
    int64_t iteration, first_submit;
    uint32_t first_task;
};

/* Zero is empty. Tasks, handles and transfers are indexed by id. */
struct lw_graph {
    LW_ARRAY(struct lw_graph_task) tasks;
    LW_ARRAY(struct lw_graph_access) accesses;
    LW_ARRAY(struct lw_graph_action) actions;
    LW_ARRAY(struct lw_graph_handle) handles;
    LW_ARRAY(struct lw_graph_transfer) transfers;
    LW_ARRAY(struct lw_graph_eviction) evictions;
    LW_ARRAY(struct lw_graph_iteration) iterations;
    LW_ARRAY(uint32_t) submissions, placements; /* tasks, in order */
    LW_ARRAY(int64_t) lane_free;
    LW_ARRAY(int64_t) had_room; /* by rank, when its latest shortage ended */
    int64_t waits;              /* for results; not for the window */
    bool restarted;             /* since the latest placement */
    int64_t done, latest_heard, latest_placed, program_time;
    int64_t latest_moved; /* when the server last learnt of a transfer's end */
    int64_t latest_report;
};

void lw_graph_feed(struct lw_graph *graph, const struct lw_event *event);
void lw_graph_free(struct lw_graph *graph);

static inline const struct lw_graph_action *lw_graph_submission(const struct lw_graph *graph, int64_t task)
{
    return &graph->actions.at[graph->tasks.at[task].submission];
}

/* Empty for a task that has not ended. */
static inline struct lw_interval lw_graph_kernel(const struct lw_graph_task *task)
{
    return (struct lw_interval){task->end - task->kernel, task->end};
}

/* The mode in which a task uses a handle, or 0. */
unsigned lw_graph_mode(const struct lw_graph *graph, int64_t task, int64_t handle);
/* The site of the program's last call that had returned by `time`, or 0. */
uint32_t lw_graph_call_before(const struct lw_graph *graph, int64_t time);
/* The site of its first call that returned at `time` or later, or 0. */
uint32_t lw_graph_call_after(const struct lw_graph *graph, int64_t time);

/* The longest chain of kernels in which each reads what the one before wrote. Rounds cannot overlap, so their
 * chains add up. */
int64_t lw_graph_depth(const struct lw_graph *graph);

#endif
