#include "runtime/client/executor/tasks.h"

#include "common/error.h"
#include "common/memory.h"
#include "common/time.h"
#include "runtime/protocol/notices.h"

#include <errno.h>
#include <sys/param.h>

static struct {
    const struct lw_site *site;
    struct lw_wakeup *wakeup;
    _Alignas(64) struct lw_queue ended;
} tasks;

void lw_tasks_start(const struct lw_site *site, struct lw_wakeup *wakeup)
{
    tasks.site = site;
    tasks.wakeup = wakeup;
}

static size_t aligned(size_t size)
{
    return roundup(size, _Alignof(max_align_t));
}

static void *carve(char **rest, size_t size)
{
    *rest += aligned(size);
    return *rest - aligned(size);
}

/* A task is one block of memory, with what its lane reads close together. */
static struct lw_client_task *allocate(size_t buffer_count, size_t argument_room)
{
    size_t pointers = buffer_count * sizeof(void *);
    size_t modes = buffer_count * sizeof(enum starpu_data_access_mode);
    size_t uses = buffer_count * sizeof(struct lw_action_use);
    char *rest = lw_resize(NULL, 1,
                           aligned(sizeof(struct lw_client_task)) + 3 * aligned(pointers) + aligned(modes) +
                               aligned(argument_room) + aligned(uses));
    struct lw_client_task *task = carve(&rest, sizeof *task);
    *task = (struct lw_client_task){.buffer_count = (unsigned)buffer_count};
    task->interfaces = carve(&rest, pointers);
    task->handles = carve(&rest, pointers);
    task->modes = carve(&rest, modes);
    task->arguments = carve(&rest, argument_room);
    task->replicas = carve(&rest, pointers);
    task->uses = carve(&rest, uses);
    return task;
}

static void take_arguments(struct lw_client_task *task, const struct lw_run *run)
{
    size_t size = run->argument_size;
    if (run->argument_form == LW_ARGUMENTS_BY_VALUE && size == sizeof task->arguments) {
        memcpy(&task->arguments, run->arguments, size);
        return;
    }
    task->arguments = size ? memcpy(task->arguments, run->arguments, size) : NULL;
    task->argument_size = size;
    if (size && run->argument_form == LW_ARGUMENTS_RETURNED)
        task->returned = (struct lw_returned_arguments){
            (uint64_t)run->argument_address, size,
            memcpy((char *)task->arguments + size, run->arguments, size), task->arguments};
}

static void take_buffers(struct lw_client_task *task, const struct lw_run *run)
{
    static const enum starpu_data_access_mode modes[] = {
        [0] = STARPU_SCRATCH, [LW_READ] = STARPU_R, [LW_WRITE] = STARPU_W, [LW_READ | LW_WRITE] = STARPU_RW};
    for (size_t i = 0; i < run->buffer_count; i++) {
        struct lw_replica *replica = lw_replicas_find(run->buffers[i].handle);
        task->replicas[i] = replica;
        task->handles[i] = replica->handle;
        task->modes[i] = modes[run->buffers[i].mode];
        task->has_custom_buffer |= replica->shape.layout == LW_PACKED;
        task->has_scratch_buffer |= !run->buffers[i].mode;
    }
}

struct lw_client_task *lw_tasks_create(const struct lw_run *run, int64_t arrived)
{
    struct lw_client_codelet *codelet = lw_client_codelets_find(run->codelet);
    if (!codelet->functions[run->kind]) {
        lw_fail(ENOENT, "the library that holds the kernel of codelet %s was unloaded", codelet->starpu.name);
        return NULL;
    }
    size_t copies = run->argument_form == LW_ARGUMENTS_RETURNED ? 2 : 1;
    struct lw_client_task *task = allocate(run->buffer_count, copies * run->argument_size);
    task->codelet = codelet;
    task->kind = run->kind;
    task->priority = run->priority;
    task->pinned = run->worker;
    take_arguments(task, run);
    take_buffers(task, run);
    int rank = tasks.site->network.rank;
    task->paging = LW_EVENT(PAGING, paging, rank, .task = run->task);
    task->done = LW_EVENT(DONE, done, rank, .task = run->task, .arrived = arrived, .queued = lw_now());
    return task;
}

void lw_tasks_end(struct lw_client_task *task, int64_t now)
{
    task->done.finished = now;
    lw_queue_push(&tasks.ended, &task->action.node);
    lw_wakeup_signal(tasks.wakeup, 1);
}

static void report_result(struct lw_client_task *task, struct lw_events *events)
{
    struct lw_result result = {lw_notice(LW_RESULT_NOTICE, tasks.site->network.rank, sizeof result),
                               task->done.task, (int64_t)task->result_size};
    lw_events_add_tail(events, &result.header, task->result, task->result_size);
    free(task->result);
}

/* The waits of a kernel's threads may overlap, and a CUDA kernel is timed on its device. */
static void report_paging(struct lw_client_task *task, struct lw_events *events)
{
    task->paging.time = task->done.end;
    task->paging.waited = MIN(task->paging.waited, task->done.end - task->done.start);
    lw_events_add(events, &task->paging.header);
}

static void retire(struct lw_client_task *task, struct lw_events *events)
{
    if (task->result)
        report_result(task, events);
    if (task->paging.faults || task->paging.written)
        report_paging(task, events);
    lw_events_add(events, &task->done.header);
    if (task->kind == LW_CUDA)
        task->codelet->gpu_time = MAX(task->done.end - task->done.start, 1);
    for (unsigned i = 0; task->is_listed && i < task->buffer_count; i++)
        lw_action_forget_use(&task->uses[i]);
    free(task);
}

int lw_tasks_collect(struct lw_events *events)
{
    struct lw_queue_node *node = lw_queue_take_all(&tasks.ended);
    /* Copies are collected after the tasks have been taken, so that no task is reported before the copies
     * that brought its inputs. */
    if (tasks.site->binding.lanes[LW_CUDA])
        lw_cuda_collect(events);
    int count = 0;
    for (struct lw_queue_node *next; node; node = next, count++) {
        next = node->next;
        retire((struct lw_client_task *)node, events);
    }
    return count;
}
