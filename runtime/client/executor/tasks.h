/* A client's record of a task, from its command until it is reported. */
#ifndef LANEWAY_CLIENT_EXECUTOR_TASKS_H
#define LANEWAY_CLIENT_EXECUTOR_TASKS_H

#include "runtime/client/executor/codelets.h"
#include "runtime/client/executor/replicas.h"
#include "runtime/client/pager/pager.h"

struct lw_client_task {
    struct lw_action action; /* a task that is not listed uses only the node */
    struct lw_client_codelet *codelet;
    enum lw_lane_kind kind;
    int priority, pinned;
    unsigned buffer_count;
    bool has_custom_buffer, has_scratch_buffer, is_listed;

    /* By buffer. A replica may be gone once a later command has been submitted. */
    struct lw_replica **replicas;
    starpu_data_handle_t *handles;
    enum starpu_data_access_mode *modes;
    void **interfaces; /* on the lane's memory node, for whoever runs the task to fill in */
    struct lw_action_use *uses;

    void *arguments;
    size_t argument_size;
    struct lw_returned_arguments returned;
    void *result;
    size_t result_size;

    int64_t predecessor; /* of a CUDA task: the last that wrote one of its buffers, or 0 */
    struct lw_paging_event paging;
    struct lw_done_event done;
};

/* `wakeup` is signalled when a task has ended. */
void lw_tasks_start(const struct lw_site *site, struct lw_wakeup *wakeup);

/* NULL, with lw_error() set, if this process no longer has the kernel. */
struct lw_client_task *lw_tasks_create(const struct lw_run *run, int64_t arrived);

/* From any thread, which gives up the task. */
void lw_tasks_end(struct lw_client_task *task, int64_t now);

/* Adds a DONE event for each task that has ended, frees them, and returns their number. */
int lw_tasks_collect(struct lw_events *events);

#endif
