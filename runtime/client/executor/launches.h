/* What each CUDA lane has launched and not yet seen end. That ends in the order of the launches. All but the
 * first two calls are for the lane's own thread. */
#ifndef LANEWAY_CLIENT_EXECUTOR_LAUNCHES_H
#define LANEWAY_CLIENT_EXECUTOR_LAUNCHES_H

#include "runtime/client/executor/read_backs.h"
#include "runtime/client/executor/tasks.h"

enum {
    LW_MOST_LAUNCHES = 1024, /* in one carrier */
    /* StarPU keeps at most four carriers in a GPU's stream, and one before those may have left its last
     * launches. */
    LW_MOST_RUNNING = 5 * LW_MOST_LAUNCHES
};

/* One of the two is NULL. */
struct lw_cuda_launch {
    struct lw_client_task *task;
    struct lw_read_back *read_back;
};

void lw_launches_start(const struct lw_site *site);
void lw_launches_stop(void);

/* Calls the task's function, and leaves the carrier dressed. A task that `follows` may depend on those that
 * are running. `waiting` is the number of launches that are known to come next. */
void lw_launches_add_task(int worker, struct lw_client_task *task, struct starpu_task *carrier, bool follows,
                          int waiting);
void lw_launches_add_read_back(int worker, struct lw_read_back *read_back);

/* How many launches the lane has made so far, and how many of those it has not seen end. */
int64_t lw_launches_count(int worker);
int lw_launches_running(int worker);
/* Whether the GPU has yet to finish `count` of them. */
bool lw_launches_keep_gpu_busy(int worker, int count);

/* Ends those that the GPU is done with. False if it has failed, which is for StarPU to report. */
bool lw_launches_poll(int worker);
/* Ends the lane's first `count`, which the GPU is known to be done with. */
void lw_launches_end(int worker, int64_t count);

#endif
