#include "runtime/frontend/core/handover.h"

#include "common/memory.h"
#include "common/time.h"
#include "runtime/process/state.h"

int lw_thread_number(struct lw_frontend *frontend)
{
    intptr_t stored = (intptr_t)pthread_getspecific(frontend->threads.key);
    if (!stored) {
        stored = ++frontend->threads.count;
        pthread_setspecific(frontend->threads.key, (void *)stored);
    }
    return (int)stored - 1;
}

/* Lets the report follow a call that a callback makes back to what the callback had waited for. */
static void record_callback_cause(struct lw_frontend *frontend)
{
    struct lw_wait_event cause = frontend->callbacks.cause;
    if (!cause.end)
        return;
    frontend->callbacks.cause.end = 0;
    cause.thread = lw_thread_number(frontend);
    cause.start = STARPU_MAX(cause.start, frontend->callbacks.last_call);
    lw_hand_over_event(frontend, &cause.header);
}

/* Kernels that this operation lets run must find the working directory, and the like, as they are now. */
static void pass_on_state(struct lw_frontend *frontend)
{
    size_t size;
    char *changes = lw_state_take_changes(&size);
    if (!changes)
        return;
    struct lw_operation *operation = lw_operation_create(LW_OPERATION_FOLLOW, 0, size);
    operation->changes = (struct lw_state_changes){size, memcpy(operation->uses, changes, size)};
    free(changes);
    lw_server_hand_over(frontend->server, operation);
}

void lw_hand_over_uncounted(struct lw_frontend *frontend, struct lw_operation *operation)
{
    pass_on_state(frontend);
    bool in_callback = lw_on_callback_thread(frontend);
    if (in_callback)
        record_callback_cause(frontend);
    if (operation->type == LW_OPERATION_TASK) {
        operation->task.run.task = ++frontend->counts.submitted;
        frontend->counts.weight += lw_task_weight(&operation->task);
    }
    frontend->counts.unconcluded += operation->completion && operation->completion->conclude;
    operation->thread = lw_thread_number(frontend);
    operation->time = lw_now();
    if (in_callback)
        frontend->callbacks.last_call = operation->time;
    lw_server_hand_over(frontend->server, operation);
}

/* laneway_task_wait_for_all must not wait for another thread's acquire, which may be waiting for this thread.
 */
static bool is_counted(const struct lw_operation *operation)
{
    bool is_awaited = operation->completion && !operation->completion->conclude;
    bool comes_back = operation->type < LW_OPERATION_RELEASE;
    return operation->type == LW_OPERATION_TASK || (comes_back && !is_awaited);
}

void lw_hand_over(struct lw_frontend *frontend, struct lw_operation *operation)
{
    operation->is_counted = is_counted(operation);
    frontend->counts.unfinished += operation->is_counted;
    lw_hand_over_uncounted(frontend, operation);
}

static struct lw_operation *create_note(const struct lw_event *event)
{
    struct lw_operation *operation = lw_operation_create(LW_OPERATION_NOTE, 0, event->size);
    operation->note = memcpy(operation->uses, event, event->size);
    return operation;
}

void lw_record_event(const struct lw_frontend *frontend, const struct lw_event *event)
{
    if (frontend->is_traced)
        lw_server_hand_over(frontend->server, create_note(event));
}

void lw_record_texts(const struct lw_frontend *frontend, const struct lw_event *event, const char *first,
                     const char *second)
{
    struct lw_events whole = {0};
    lw_record_event(frontend, lw_events_add_texts(&whole, event, first, second, NULL));
    lw_events_free(&whole);
}

void lw_hand_over_event(struct lw_frontend *frontend, const struct lw_event *event)
{
    lw_hand_over(frontend, create_note(event));
}
