#include "runtime/api/submit.h"

#include "runtime/api/codelets.h"
#include "runtime/api/handles.h"
#include "runtime/starpu/versions.h"
#include "tracing/support/error.h"

#include <errno.h>
#include <laneway.h>
#include <limits.h>
#include <math.h>

/* Arguments travel among the commands, and MPI counts a message's bytes in an int. */
static const size_t LARGEST_ARGUMENTS = (size_t)1 << 30;

enum starpu_data_access_mode lw_stated_mode(const struct starpu_codelet *codelet, size_t buffer)
{
    if (codelet->nbuffers == STARPU_VARIABLE_NBUFFERS || buffer >= (size_t)codelet->nbuffers)
        return STARPU_NONE;
    if (codelet->dyn_modes)
        return codelet->dyn_modes[buffer];
    return buffer < STARPU_NMAXBUFS ? codelet->modes[buffer] : STARPU_NONE;
}

static const char *missing_feature(const struct starpu_task *task)
{
    const struct starpu_codelet *codelet = task->cl;
    if (codelet->can_execute)
        return "can_execute";
    if (codelet->type != STARPU_SEQ)
        return "a parallel codelet";
    if (codelet->specific_nodes)
        return "specific memory nodes";
    if (task->use_tag)
        return "a tag";
    if (task->prologue_callback_func || task->prologue_callback_pop_func)
        return "a prologue callback";
    if (task->regenerate)
        return "regeneration";
    if (task->workerorder || task->workerids_len)
        return "an order or a set of workers";
    if (!task->detach && !task->synchronous)
        return "a later starpu_task_wait";
    if (task->starpu_private)
        return "declared dependencies";
    return lw_starpu_newer_feature(task);
}

static int check(const struct starpu_task *task, size_t count)
{
    const char *feature = missing_feature(task);
    if (feature)
        return lw_fail(ENOTSUP, "it uses %s, which Laneway does not support", feature);
    if (task->cl->nbuffers != STARPU_VARIABLE_NBUFFERS && count != (size_t)task->cl->nbuffers)
        return lw_fail(EINVAL, "it has %zu buffers, but its codelet takes %d", count, task->cl->nbuffers);
    if (task->cl_arg && !task->cl_arg_size)
        return lw_fail(EINVAL, "cl_arg is set but cl_arg_size is 0, and a pointer cannot travel to a client");
    if (task->cl_arg && task->cl_arg_size > LARGEST_ARGUMENTS)
        return lw_fail(E2BIG, "its arguments are over 1 GiB: register them as a handle");
    return task->synchronous ? lw_front_may_block("a synchronous task") : 0;
}

static int pinned_lane(const struct starpu_task *task)
{
    if (!task->execute_on_a_specific_worker)
        return -1;
    return task->workerid > INT_MAX ? INT_MAX : (int)task->workerid;
}

/* One allocation holds the operation, its uses, its buffers and its arguments. */
static struct lw_operation *create(const struct starpu_task *task, struct lw_codelet *codelet, size_t count)
{
    size_t argument_size = task->cl_arg ? task->cl_arg_size : 0;
    struct lw_operation *operation =
        lw_operation_create(LW_OPERATION_TASK, count, count * sizeof(struct lw_buffer) + argument_size);
    struct lw_buffer *buffers = (struct lw_buffer *)(operation->uses + count);
    if (argument_size)
        memcpy(buffers + count, task->cl_arg, argument_size);
    operation->task = (struct lw_task){
        .run = {.codelet = codelet->definition.codelet,
                .priority = task->priority,
                .buffer_count = count,
                .buffers = buffers,
                .argument_size = argument_size,
                .arguments = buffers + count},
        .codelet = codelet,
        .flops = isfinite(task->flops) && task->flops > 0 ? task->flops : 0,
        .kinds = lw_kinds_of((uint32_t)task->where),
        .pinned = pinned_lane(task),
    };
    return operation;
}

/* A handle that the task names twice gets one use, with both modes.
 */
static int add_buffer(struct lw_operation *operation, size_t index, struct starpu_data_descr buffer)
{
    int mode = lw_mode_of(buffer.mode);
    if (mode < 0)
        return mode;
    struct lw_handle *handle;
    int error = lw_handles_admit(buffer.handle, &handle);
    if (error)
        return error;
    if (mode & LW_READ && !handle->written)
        return lw_fail(ENODATA, "it is read, but was registered without memory and nothing has written it");
    if (!handle->use) {
        handle->use = &operation->uses[operation->use_count++];
        *handle->use = (struct lw_use){.datum = handle->datum};
    }
    handle->use->mode |= (unsigned)mode;
    ((struct lw_buffer *)operation->task.run.buffers)[index] =
        (struct lw_buffer){handle->datum->id, (unsigned)mode};
    return 0;
}

static int add_buffers(struct lw_operation *operation, const struct starpu_data_descr *buffers, size_t count)
{
    int error = 0;
    operation->use_count = 0;
    for (size_t i = 0; i < count && !error; i++)
        if ((error = add_buffer(operation, i, buffers[i])))
            lw_fail(-error, "buffer %zu: %s", i, lw_error());
    for (size_t i = 0; i < operation->use_count; i++) {
        struct lw_use *use = &operation->uses[i];
        struct lw_handle *handle = use->datum->handle;
        handle->use = NULL;
        if (!error) {
            handle->away |= (use->mode & LW_WRITE) != 0;
            lw_handles_use(handle, use->mode, use);
        }
    }
    return error;
}

static int hand_over(struct lw_operation *operation, const struct starpu_data_descr *buffers, size_t count,
                     struct lw_ending ending)
{
    lw_front_lock();
    lw_front_await_room();
    int error = add_buffers(operation, buffers, count);
    if (!error) {
        if (ending.awaited)
            operation->ending = &ending;
        else if (ending.callback || ending.task)
            operation->ending = memcpy(lw_allocate(1, sizeof ending), &ending, sizeof ending);
        if (ending.task)
            ending.task->status = STARPU_TASK_BLOCKED;
        lw_front_hand_over(operation);
    }
    if (!error && ending.awaited)
        lw_front_await(&ending,
                       &LW_EVENT(WAIT, wait, 0, .task = operation->task.run.task, .reason = LW_WAIT_TASK));
    lw_front_unlock();
    if (error || ending.awaited)
        free(operation);
    return error;
}

int lw_submit(const char *call, const struct starpu_task *task, const struct starpu_data_descr *buffers,
              size_t count, const struct lw_ending *ending)
{
    const struct lw_cluster *cluster = lw_front_cluster(call);
    if (!cluster)
        return -EINVAL;
    struct lw_codelet *codelet = lw_codelets_find(cluster, task->cl);
    int error = check(task, count);
    if (!error)
        error = lw_codelets_check(cluster, codelet, lw_kinds_of((uint32_t)task->where), pinned_lane(task));
    if (!error)
        error = hand_over(create(task, codelet, count), buffers, count, *ending);
    return error ? lw_fail(-error, "%s: a task of \"%s\" is refused: %s", call, codelet->definition.name,
                           lw_error())
                 : 0;
}

static enum starpu_data_access_mode mode_in(const struct starpu_task *task, size_t buffer)
{
    if (task->dyn_modes)
        return task->dyn_modes[buffer];
    if (task->cl->nbuffers != STARPU_VARIABLE_NBUFFERS)
        return lw_stated_mode(task->cl, buffer);
    return buffer < STARPU_NMAXBUFS ? task->modes[buffer] : STARPU_NONE;
}

int laneway_task_submit(struct starpu_task *task)
{
    if (!task || !task->cl)
        return lw_fail(EINVAL, "%s: the task %s", __func__, task ? "has no codelet" : "is NULL");
    int count = task->cl->nbuffers == STARPU_VARIABLE_NBUFFERS ? task->nbuffers : task->cl->nbuffers;
    if (count < 0 || (count > STARPU_NMAXBUFS && !task->dyn_handles))
        return lw_fail(EINVAL, "%s: a task has %d buffers, but without dyn_handles it can have 0 to %d",
                       __func__, count, STARPU_NMAXBUFS);
    struct starpu_data_descr *buffers = lw_allocate((size_t)count, sizeof *buffers);
    for (size_t i = 0; i < (size_t)count; i++)
        buffers[i] = (struct starpu_data_descr){STARPU_TASK_GET_HANDLES(task)[i], mode_in(task, i)};

    /* If nothing more is wanted of the task, it goes at once, and not by way of the callbacks' thread. */
    bool goes_now = task->destroy && !task->callback_func && !task->synchronous;
    struct lw_ending ending = {task->callback_func, task->callback_arg, .task = goes_now ? NULL : task,
                               .destroys_task = task->destroy && !goes_now, .awaited = task->synchronous};
    int error = lw_submit(__func__, task, buffers, (size_t)count, &ending);
    free(buffers);
    if (!error && goes_now) {
        task->destroy = 0;
        starpu_task_destroy(task);
    }
    return error;
}

int laneway_task_wait_for_all(void)
{
    int error = lw_front_may_block(__func__);
    if (error)
        return error;
    lw_front_lock();
    lw_front_await_all();
    lw_front_unlock();
    return lw_front_take_deferred();
}
