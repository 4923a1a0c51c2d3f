#include "runtime/api/front.h"

#include "runtime/support/fatal.h"
#include "runtime/support/time.h"
#include "tracing/support/error.h"
#include "tracing/support/threads.h"

#include <errno.h>
#include <utlist.h>

enum {
    /* How many tasks the program may submit ahead of the window. It resumes at half that. */
    LEAD = 8192,
    MOST_MARKS = 16
};

struct waiter {
    bool (*satisfied)(const struct waiter *waiter);
    const struct lw_ending *ending;
    struct lw_wait_event *wait;
    pthread_cond_t wake;
    struct waiter *prev, *next;
};

static struct {
    pthread_mutex_t lock;
    const struct lw_cluster *_Atomic cluster;
    struct lw_server *server;
    int run, thread_count;
    int64_t submitted, absorbed, unfinished;
    struct waiter *waiters;
    int64_t marks[MOST_MARKS];
    int mark_count;
    int deferred;
    char *deferred_text;

    pthread_t callback_thread;
    pthread_cond_t callback_due;
    struct lw_operation *callbacks;
    bool closing;
} front = {.lock = PTHREAD_MUTEX_INITIALIZER, .callback_due = PTHREAD_COND_INITIALIZER};

static _Thread_local struct {
    int run, number;
    bool runs_callbacks;
    /* What the running callback waited for. It is recorded only if the callback goes on to make a call. */
    struct lw_wait_event cause;
} thread;

void lw_front_lock(void)
{
    pthread_mutex_lock(&front.lock);
}

void lw_front_unlock(void)
{
    pthread_mutex_unlock(&front.lock);
}

static int thread_number(void)
{
    if (thread.run != front.run) {
        thread.run = front.run;
        thread.number = front.thread_count++;
    }
    return thread.number;
}

struct lw_operation *lw_operation_create(enum lw_operation_type type, size_t use_count, size_t extra_bytes)
{
    struct lw_operation *operation =
        lw_resize(NULL, 1, sizeof *operation + use_count * sizeof(struct lw_use) + extra_bytes);
    *operation = (struct lw_operation){.type = type, .use_count = use_count};
    return operation;
}

void lw_front_hand_over(struct lw_operation *operation)
{
    operation->thread = thread_number();
    if (thread.cause.task) {
        struct lw_wait_event cause = thread.cause;
        cause.thread = operation->thread;
        thread.cause.task = 0;
        lw_front_note(&cause.header);
    }
    if (operation->type == LW_OPERATION_TASK) {
        operation->task.run.task = ++front.submitted;
        operation->task.iteration = front.mark_count ? front.marks[0] : -1;
    }
    front.unfinished += operation->type < LW_OPERATION_RELEASE && operation->type != LW_OPERATION_ACQUIRE;
    operation->time = lw_now();
    lw_server_hand_over(front.server, operation);
}

void lw_front_note(const struct lw_event *event)
{
    struct lw_operation *operation = lw_operation_create(LW_OPERATION_NOTE, 0, 0);
    memcpy(&operation->note, event, event->size);
    lw_front_hand_over(operation);
}

static void note_mark(int depth, bool opens)
{
    if (depth < MOST_MARKS)
        lw_front_note(&LW_EVENT(ITERATION, iteration, 0, .time = lw_now(), .iteration = front.marks[depth],
                                .thread = thread_number(), .depth = depth, .opens = opens)
                           .header);
}

void lw_front_mark(int64_t iteration)
{
    if (front.mark_count < MOST_MARKS)
        front.marks[front.mark_count] = iteration;
    note_mark(front.mark_count++, true);
}

int lw_front_unmark(void)
{
    if (!front.mark_count)
        return lw_fail(EINVAL, "laneway_iteration_pop has no laneway_iteration_push to match");
    note_mark(--front.mark_count, false);
    return 0;
}

static void await(struct waiter *waiter)
{
    struct lw_wait_event *wait = waiter->wait;
    if (wait) {
        wait->start = lw_now();
        wait->thread = thread_number();
    }
    pthread_cond_init(&waiter->wake, NULL);
    DL_APPEND(front.waiters, waiter);
    while (!waiter->satisfied(waiter))
        pthread_cond_wait(&waiter->wake, &front.lock);
    DL_DELETE(front.waiters, waiter);
    pthread_cond_destroy(&waiter->wake);
    if (wait) {
        wait->end = lw_now();
        lw_front_note(&wait->header);
    }
}

static void wake_waiters(void)
{
    for (struct waiter *waiter = front.waiters; waiter; waiter = waiter->next)
        if (waiter->satisfied(waiter))
            pthread_cond_signal(&waiter->wake);
}

static bool has_ended(const struct waiter *waiter)
{
    return waiter->ending->ended;
}

static bool all_have_ended(const struct waiter *waiter)
{
    (void)waiter;
    return !front.unfinished;
}

static bool has_room(const struct waiter *waiter)
{
    (void)waiter;
    return front.submitted - front.absorbed <= LEAD / 2;
}

void lw_front_await(const struct lw_ending *ending, struct lw_wait_event *wait)
{
    await(&(struct waiter){has_ended, ending, .wait = wait});
}

void lw_front_await_all(void)
{
    await(&(struct waiter){all_have_ended, .wait = &LW_EVENT(WAIT, wait, 0, .reason = LW_WAIT_ALL)});
}

void lw_front_await_room(void)
{
    if (front.submitted - front.absorbed >= LEAD && !thread.runs_callbacks)
        await(&(struct waiter){has_room, .wait = &LW_EVENT(WAIT, wait, 0, .reason = LW_WAIT_WINDOW)});
}

static void finish(struct lw_operation *operation)
{
    front.unfinished -= operation->type != LW_OPERATION_ACQUIRE;
    if (operation->ending && operation->ending->awaited) {
        operation->ending->ended = true;
        return;
    }
    if (operation->type == LW_OPERATION_UNREGISTER)
        free(operation->uses->datum);
    free(operation->ending);
    free(operation);
}

static void hand_back(struct lw_operation *ended, int64_t absorbed)
{
    lw_front_lock();
    front.absorbed = absorbed;
    for (struct lw_operation *next; ended; ended = next) {
        next = ended->next;
        if (ended->ending && (ended->ending->callback || ended->ending->task)) {
            DL_APPEND(front.callbacks, ended);
            pthread_cond_signal(&front.callback_due);
        } else {
            finish(ended);
        }
    }
    wake_waiters();
    lw_front_unlock();
}

static void describe(struct lw_run_status *status)
{
    lw_front_lock();
    const struct lw_wait_event *wait = front.waiters ? front.waiters->wait : NULL;
    status->wait_reason = wait ? wait->reason : -1;
    status->wait_since = wait ? wait->start : 0;
    status->wait_handle = wait ? wait->handle : 0;
    lw_front_unlock();
}

static void call_back(const struct lw_operation *operation)
{
    const struct lw_ending *ending = operation->ending;
    thread.cause = LW_EVENT(WAIT, wait, 0, .start = operation->time, .end = lw_now(),
                            .task = operation->task.run.task, .reason = LW_WAIT_TASK);
    if (ending->task)
        ending->task->status = STARPU_TASK_FINISHED;
    if (ending->callback)
        ending->callback(ending->argument);
    if (ending->frees_argument)
        free(ending->argument);
    if (ending->task && ending->destroys_task) {
        ending->task->destroy = 0;
        starpu_task_destroy(ending->task);
    }
}

static void *run_callbacks(void *unused)
{
    (void)unused;
    pthread_setname_np(pthread_self(), "laneway-calls");
    thread.runs_callbacks = true;
    lw_front_lock();
    while (!front.closing) {
        struct lw_operation *operation = front.callbacks;
        if (!operation) {
            pthread_cond_wait(&front.callback_due, &front.lock);
            continue;
        }
        DL_DELETE(front.callbacks, operation);
        lw_front_unlock();
        call_back(operation);
        lw_front_lock();
        finish(operation);
        wake_waiters();
    }
    lw_front_unlock();
    return NULL;
}

void lw_front_open(const struct lw_site *site, struct lw_journal *journal)
{
    static const struct lw_program program = {hand_back, describe};
    front.run++;
    front.thread_count = front.mark_count = 0;
    front.submitted = front.absorbed = 0;
    front.closing = false;
    thread_number();
    front.server = lw_server_start(site, journal, &program);
    lw_require(lw_thread_start(&front.callback_thread, run_callbacks, NULL));
    front.cluster = site->cluster;
}

void lw_front_close(void)
{
    lw_front_lock();
    while (front.mark_count)
        lw_front_unmark();
    front.cluster = NULL;
    front.closing = true;
    pthread_cond_signal(&front.callback_due);
    lw_front_unlock();
    pthread_join(front.callback_thread, NULL);
    lw_server_stop(front.server);
    lw_front_take_deferred();
}

const struct lw_cluster *lw_front_cluster(const char *call)
{
    const struct lw_cluster *cluster = front.cluster;
    if (!cluster)
        lw_fail(EINVAL, "%s was called %s", call,
                front.run ? "after laneway_shutdown" : "before laneway_init");
    return cluster;
}

int lw_front_may_block(const char *call)
{
    if (!lw_front_cluster(call))
        return -EINVAL;
    return thread.runs_callbacks
               ? lw_fail(EDEADLK, "%s would block a callback, and with it all later ones", call)
               : 0;
}

void lw_front_defer(int error)
{
    if (!error)
        return;
    fprintf(stderr, "laneway: error: %s\n", lw_error());
    lw_front_lock();
    if (!front.deferred && front.cluster) {
        front.deferred = error;
        front.deferred_text = lw_format("%s", lw_error());
    }
    lw_front_unlock();
}

int lw_front_take_deferred(void)
{
    lw_front_lock();
    int error =
        front.deferred ? lw_fail(-front.deferred, "an earlier call failed: %s", front.deferred_text) : 0;
    free(front.deferred_text);
    front.deferred_text = NULL;
    front.deferred = 0;
    lw_front_unlock();
    return error;
}
