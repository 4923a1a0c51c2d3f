/* Tasks that the program hears of again, or that wait for more than their handles.
 *
 * A task whose declared dependencies have not ended waits in one of two ways. If it has handles with
 * sequential consistency it takes its place among their uses at once, behind a gate. Otherwise it is
 * deferred, and the server hears of it only when it is ready. */
#ifndef LANEWAY_JOBS_H
#define LANEWAY_JOBS_H

#include "runtime/api/submit.h"

struct lw_job;

int lw_jobs_submit(struct starpu_task *task);
int lw_jobs_declare(struct starpu_task *task, unsigned count, struct starpu_task **predecessors);
/* Waits until the task's callback has run, and then destroys it if it says so. */
int lw_jobs_await(struct starpu_task *task);
bool lw_jobs_has_ended(struct starpu_task *task);

/* Drops the job, if the task has one. False if the task is in its own callback, and goes after that. */
bool lw_jobs_forget(struct starpu_task *task);
void lw_jobs_destroy(struct starpu_task *task);

/* The task whose callback this thread is running, or NULL. */
struct starpu_task *lw_jobs_current(void);
/* The lane that ran it, or -1. */
int lw_jobs_current_lane(void);

/* These need the front's lock. */
void lw_jobs_review(struct lw_job *job);
void lw_jobs_clear(void);

#endif
