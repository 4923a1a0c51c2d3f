/* laneway_task_insert. StarPU has no form of its own parser that takes a va_list, and the parser aborts on
 * mistakes. */
#include "runtime/api/submit.h"
#include "runtime/starpu/versions.h"
#include "tracing/support/error.h"

#include <errno.h>
#include <laneway.h>

struct insertion {
    struct starpu_task task;
    struct starpu_codelet_pack_arg_data values;
    struct starpu_data_descr *buffers;
    size_t count, capacity;
};

static int add_buffer(struct insertion *insertion, starpu_data_handle_t handle,
                      enum starpu_data_access_mode mode)
{
    enum starpu_data_access_mode stated = lw_stated_mode(insertion->task.cl, insertion->count);
    if (stated && mode && (stated ^ mode) & (STARPU_RW | STARPU_SCRATCH | STARPU_REDUX))
        return lw_fail(EINVAL, "the access mode of buffer %zu is not the one that its codelet states",
                       insertion->count);
    if (insertion->count == insertion->capacity) {
        insertion->capacity = 2 * insertion->capacity + STARPU_NMAXBUFS;
        insertion->buffers = lw_resize(insertion->buffers, insertion->capacity, sizeof *insertion->buffers);
    }
    insertion->buffers[insertion->count++] = (struct starpu_data_descr){handle, mode ? mode : stated};
    return 0;
}

static int read_array(struct insertion *insertion, bool with_modes, va_list *list)
{
    void *array = va_arg(*list, void *);
    int count = va_arg(*list, int);
    const struct starpu_data_descr *descriptions = array;
    const starpu_data_handle_t *handles = array;
    int error = 0;
    for (int i = 0; i < count && !error; i++)
        error = with_modes ? add_buffer(insertion, descriptions[i].handle, descriptions[i].mode)
                           : add_buffer(insertion, handles[i], STARPU_NONE);
    return error;
}

static void read_callback(struct starpu_task *task, int argument, va_list *list)
{
    if (argument != STARPU_CALLBACK_ARG && argument != STARPU_CALLBACK_ARG_NFREE)
        task->callback_func = va_arg(*list, void (*)(void *));
    if (argument == STARPU_CALLBACK)
        return;
    task->callback_arg = va_arg(*list, void *);
    task->callback_arg_free = argument == STARPU_CALLBACK_ARG || argument == STARPU_CALLBACK_WITH_ARG;
}

/* Hints that change no result, and for which there is no use across nodes. */
static bool skip_hint(int argument, va_list *list)
{
    /* NOLINTBEGIN(bugprone-branch-clone): the types differ */
    switch (argument) {
    case STARPU_NAME:
    case STARPU_EXECUTE_ON_DATA:
    case STARPU_TASK_SCHED_DATA:
        (void)va_arg(*list, void *);
        return true;
    case STARPU_TAG_ONLY:
        (void)va_arg(*list, starpu_tag_t);
        return true;
    case STARPU_EXECUTE_ON_NODE:
    case STARPU_NODE_SELECTION_POLICY:
    case STARPU_TASK_COLOR:
    case STARPU_HYPERVISOR_TAG:
    case STARPU_POSSIBLY_PARALLEL:
    case STARPU_TASK_NO_SUBMITORDER:
        (void)va_arg(*list, int);
        return true;
    default:
        return lw_starpu_skip_argument(argument, list);
    }
    /* NOLINTEND(bugprone-branch-clone) */
}

static int read_argument(struct insertion *insertion, int argument, va_list *list)
{
    struct starpu_task *task = &insertion->task;
    if (lw_starpu_is_mode(argument))
        return add_buffer(insertion, va_arg(*list, starpu_data_handle_t),
                          (enum starpu_data_access_mode)argument);
    switch (argument) {
    case STARPU_DATA_ARRAY:
    case STARPU_DATA_MODE_ARRAY:
        return read_array(insertion, argument == STARPU_DATA_MODE_ARRAY, list);
    case STARPU_VALUE: {
        const void *value = va_arg(*list, const void *);
        starpu_codelet_pack_arg(&insertion->values, value, va_arg(*list, size_t));
        return 0;
    }
    case STARPU_CL_ARGS:
    case STARPU_CL_ARGS_NFREE:
        task->cl_arg = va_arg(*list, void *);
        task->cl_arg_size = va_arg(*list, size_t);
        task->cl_arg_free = argument == STARPU_CL_ARGS;
        return 0;
    case STARPU_CALLBACK:
    case STARPU_CALLBACK_ARG:
    case STARPU_CALLBACK_ARG_NFREE:
    case STARPU_CALLBACK_WITH_ARG:
    case STARPU_CALLBACK_WITH_ARG_NFREE:
        read_callback(task, argument, list);
        return 0;
    case STARPU_PRIORITY:
        task->priority = va_arg(*list, int);
        return 0;
    case STARPU_FLOPS:
        task->flops = va_arg(*list, double);
        return 0;
    case STARPU_EXECUTE_WHERE:
        task->where = (int32_t)va_arg(*list, unsigned long long);
        return 0;
    case STARPU_EXECUTE_ON_WORKER:
        task->workerid = va_arg(*list, unsigned);
        task->execute_on_a_specific_worker = (int)task->workerid != -1;
        return 0;
    case STARPU_TASK_SYNCHRONOUS:
        task->synchronous = va_arg(*list, int) != 0;
        return 0;
    default:
        if (skip_hint(argument, list))
            return 0;
        return lw_fail(ENOTSUP,
                       "an argument (%#x) is not one that Laneway supports, or the list does not end with 0",
                       (unsigned)argument);
    }
}

static int read_arguments(struct insertion *insertion, va_list *list)
{
    struct starpu_task *task = &insertion->task;
    int error = 0;
    for (int argument; !error && (argument = va_arg(*list, int));)
        error = read_argument(insertion, argument, list);
    if (!insertion->values.nargs)
        return error;
    if (task->cl_arg) {
        free(insertion->values.arg_buffer);
        return lw_fail(EINVAL, "STARPU_VALUE and STARPU_CL_ARGS cannot be used together");
    }
    starpu_codelet_pack_arg_fini(&insertion->values, &task->cl_arg, &task->cl_arg_size);
    task->cl_arg_free = 1;
    return error;
}

int laneway_task_insert(struct starpu_codelet *codelet, ...)
{
    if (!codelet)
        return lw_fail(EINVAL, "%s: the codelet is NULL", __func__);
    struct insertion insertion = {.task = {.cl = codelet, .where = -1, .detach = 1}};
    struct starpu_task *task = &insertion.task;
    starpu_codelet_pack_arg_init(&insertion.values);
    va_list list;
    va_start(list, codelet);
    int error = read_arguments(&insertion, &list);
    va_end(list);

    struct lw_ending ending = {task->callback_func, task->callback_arg, task->callback_arg_free,
                               .awaited = task->synchronous};
    if (error)
        lw_fail(-error, "%s: %s", __func__, lw_error());
    else
        error = lw_submit(__func__, task, insertion.buffers, insertion.count, &ending);
    if (task->callback_arg_free && (error || !task->callback_func))
        free(task->callback_arg);
    if (task->cl_arg_free)
        free(task->cl_arg);
    free(insertion.buffers);
    return error;
}
