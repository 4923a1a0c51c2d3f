#include "runtime/frontend/core/completions.h"

#include "common/fatal.h"
#include "common/threads.h"
#include "common/time.h"
#include "runtime/frontend/core/profiling.h"
#include "runtime/frontend/core/sites.h"
#include "runtime/frontend/core/waits.h"

#include <utlist.h>

static void queue_callback(struct lw_frontend *frontend, struct lw_operation *operation)
{
    DL_APPEND(frontend->callbacks.due, operation);
    pthread_cond_signal(&frontend->callbacks.wake);
}

void lw_completions_schedule(struct lw_frontend *frontend, struct lw_completion *completion)
{
    struct lw_operation *placeholder = lw_operation_create(LW_OPERATION_NOTE, 0, 0);
    placeholder->completion = completion;
    placeholder->is_counted = true;
    frontend->counts.unfinished++;
    frontend->counts.unconcluded++;
    queue_callback(frontend, placeholder);
}

void lw_completions_take(struct lw_frontend *frontend, struct lw_operation *ended, int64_t absorbed)
{
    struct lw_operation *spent = NULL;
    lw_frontend_lock(frontend);
    frontend->counts.absorbed = absorbed;
    for (struct lw_operation *next; ended; ended = next) {
        next = ended->next;
        if (ended->type == LW_OPERATION_TASK)
            lw_profiling_count(frontend, &ended->task);
        if (ended->completion && ended->completion->conclude) {
            queue_callback(frontend, ended);
            continue;
        }
        frontend->counts.unfinished -= ended->is_counted;
        if (ended->completion)
            ended->completion->ended = true;
        else
            LL_PREPEND(spent, ended);
    }
    lw_wake_waiters(frontend);
    lw_frontend_unlock(frontend);
    lw_operations_free(spent);
}

static void note_cause(struct lw_frontend *frontend, const struct lw_operation *operation)
{
    struct lw_wait_event cause =
        LW_EVENT(WAIT, wait, 0, .start = operation->time, .end = lw_now(), .reason = LW_WAIT_TASK);
    if (operation->type == LW_OPERATION_TASK) {
        cause.task = operation->task.run.task;
    } else if (operation->type == LW_OPERATION_ACQUIRE) {
        cause.reason = LW_WAIT_ACQUIRE;
        cause.handle = lw_awaited_handle(operation, operation->uses->datum->facts.id);
        cause.version = operation->uses->version;
        cause.mode = operation->uses->mode;
    } else if (operation->type != LW_OPERATION_SYNC) {
        return;
    }
    frontend->callbacks.cause = cause;
}

void lw_completions_call(struct lw_frontend *frontend, void (*function)(void *), void *argument,
                         struct lw_callback_event event)
{
    if (!function)
        return;
    lw_sites_call_back(function);
    event.start = lw_now();
    function(argument);
    event.end = lw_now();
    lw_sites_call_back(NULL);
    if (!frontend->is_traced)
        return;
    lw_frontend_lock(frontend);
    event.site = lw_site_of_function(frontend, (void *)function);
    event.thread = lw_thread_number(frontend);
    lw_frontend_unlock(frontend);
    lw_record_event(frontend, &event.header);
}

static void run_callback(struct lw_frontend *frontend, struct lw_operation *operation)
{
    lw_frontend_unlock(frontend);
    note_cause(frontend, operation);
    struct lw_completion *completion = operation->completion;
    completion->conclude(completion, operation->type == LW_OPERATION_NOTE ? NULL : operation);
    lw_frontend_lock(frontend);
    DL_DELETE(frontend->callbacks.due, operation);
    frontend->counts.unfinished -= operation->is_counted;
    frontend->counts.unconcluded--;
    lw_operation_free(operation);
    lw_wake_waiters(frontend);
}

static void *run_callbacks(void *context)
{
    struct lw_frontend *frontend = context;
    pthread_setname_np(pthread_self(), "laneway-calls");
    lw_frontend_lock(frontend);
    while (!frontend->callbacks.stopping) {
        if (frontend->callbacks.due)
            run_callback(frontend, frontend->callbacks.due);
        else
            pthread_cond_wait(&frontend->callbacks.wake, &frontend->lock);
    }
    lw_frontend_unlock(frontend);
    return NULL;
}

void lw_completions_start(struct lw_frontend *frontend)
{
    lw_require(lw_thread_start(&frontend->callbacks.thread, run_callbacks, frontend));
}

void lw_completions_stop(struct lw_frontend *frontend)
{
    lw_frontend_lock(frontend);
    frontend->callbacks.stopping = true;
    pthread_cond_signal(&frontend->callbacks.wake);
    lw_frontend_unlock(frontend);
    pthread_join(frontend->callbacks.thread, NULL);
}

static bool no_callback_is_due(const void *frontend)
{
    return !((const struct lw_frontend *)frontend)->callbacks.due;
}

void lw_completions_await_due(struct lw_frontend *frontend)
{
    lw_await_condition(frontend, no_callback_is_due, frontend, NULL);
}
