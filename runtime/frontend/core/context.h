/* All that the front end knows of one run. One lock guards it, and puts the calls of all the program's
 * threads in a single order. Each group of members belongs to the module that its comment names. */
#ifndef LANEWAY_FRONTEND_CONTEXT_H
#define LANEWAY_FRONTEND_CONTEXT_H

#include "common/table.h"
#include "runtime/server/server.h"

#include <pthread.h>
#include <starpu.h>
#include <stdatomic.h>

enum {
    LW_LONGEST_NAME = 1024,     /* in bytes: the trace has only so much of a task's or a handle's name */
    LW_RECORDED_ITERATIONS = 16 /* those that nest more deeply are counted, but are not in the trace */
};

struct lw_frontend {
    /* These do not change during the run, and can be read without the lock. */
    const struct lw_cluster *cluster;
    struct lw_server *server;
    const struct lw_spaces *spaces;
    /* The program was written for StarPU. So errors are fatal, and it may count on more than StarPU promises
     * but gives on one node. */
    bool stands_in_for_starpu;
    bool returns_arguments; /* what a kernel writes to `cl_arg` comes back */
    bool writes_back;       /* LANEWAY_WRITE_BACK */
    bool has_own_lanes;
    bool is_traced;

    pthread_mutex_t lock;

    /* core/errors.c: the first error that no call could return, kept for the next wait. */
    struct {
        int code;
        char *text;
    } pending_error;

    /* core/handover.c */
    struct {
        pthread_key_t key; /* to a thread's number, plus one */
        int count;
    } threads;
    struct {
        int64_t submitted;   /* tasks that have been handed over, which is also the last task's id */
        int64_t weight;      /* theirs, by lw_task_weight */
        int64_t absorbed;    /* as much of that as no longer counts against the program's lead */
        int64_t unfinished;  /* all that laneway_task_wait_for_all waits for */
        int64_t unconcluded; /* operations whose `conclude` function has yet to return */
    } counts;

    /* core/waits.c */
    struct {
        struct lw_waiter *waiters;
        int64_t few_tasks;      /* with no more than these left, a waiting thread spins; or -1 */
        pthread_mutex_t set_up; /* taken before the lock */
    } waits;

    /* core/completions.c */
    struct {
        pthread_t thread;
        pthread_cond_t wake;
        struct lw_operation *due; /* the first stays here while its callback runs */
        bool stopping;
        /* What the running callback waited for. It is recorded only if the callback goes on to make a call.
         */
        struct lw_wait_event cause;
        int64_t last_call; /* by any callback, before which no such wait can have begun */
    } callbacks;

    /* core/codelets.c */
    struct {
        pthread_mutex_t lock; /* taken before the other two */
        struct lw_codelet_entry *entries;
    } codelets;

    /* core/sites.c */
    struct {
        pthread_t thread;
        pthread_cond_t wake;
        struct lw_code_site *due;
        bool has_thread, stopping;
    } sites;

    /* core/task_names.c */
    struct {
        struct lw_task_name *by_text;
        int32_t last_id;
    } task_names;

    /* core/iterations.c */
    struct {
        int64_t open[LW_RECORDED_ITERATIONS];
        int depth;
    } iterations;

    /* core/profiling.c */
    struct lw_lane_totals *lane_totals;

    /* data/handle.c */
    struct {
        struct lw_handle *by_address;
        int64_t last_id;
    } handles;

    /* data/labels.c: the names of handles that have not been admitted, by their addresses. */
    struct lw_table early_names;

    /* data/partitions.c: Laneway's own codelets, from the first partition on. NULL if no lane can run them.
     */
    struct {
        struct lw_codelet *split, *gather, *fill;
        bool warned_of_overlap;
    } views;

    /* data/backlog.c */
    struct {
        int64_t calls, tasks;
        struct lw_deferred_call *due; /* those whose turn has come, and that have not been told */
        bool is_telling;
    } backlog;

    /* tasks/eligibility.c, without the lock: tasks that only some lanes of a kind may run take them in turn.
     */
    atomic_uint next_lane;

    /* tasks/dependencies.c */
    struct lw_tag *tags;

    /* tasks/jobs.c. The last two are for the callback thread alone. */
    struct {
        struct lw_job *by_task;
        struct starpu_task *current;
        int current_lane;
    } jobs;

    /* lanes/properties.c */
    struct {
        pthread_mutex_t lock; /* taken before all the others */
        void **by_lane;
    } properties;

    /* strays.c, on the server's thread */
    int stray_sightings;
};

static inline void lw_frontend_lock(struct lw_frontend *frontend)
{
    pthread_mutex_lock(&frontend->lock);
}

static inline void lw_frontend_unlock(struct lw_frontend *frontend)
{
    pthread_mutex_unlock(&frontend->lock);
}

static inline bool lw_on_callback_thread(const struct lw_frontend *frontend)
{
    return pthread_equal(pthread_self(), frontend->callbacks.thread);
}

#endif
