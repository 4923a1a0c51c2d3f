#include "runtime/client/executor/carriers.h"

#include "common/error.h"
#include "common/fatal.h"
#include "common/memory.h"

struct starpu_task *lw_carrier_create(struct starpu_codelet *codelet, int worker, void *context)
{
    struct starpu_task *carrier = starpu_task_create();
    carrier->cl = codelet;
    carrier->cl_arg = context;
    carrier->execute_on_a_specific_worker = worker >= 0;
    carrier->workerid = worker >= 0 ? (unsigned)worker : 0;
    carrier->prologue_callback_arg = carrier->prologue_callback_pop_arg = carrier->callback_arg = context;
    return carrier;
}

void lw_carrier_set_buffers(struct starpu_task *carrier, unsigned count, const starpu_data_handle_t *handles,
                            const enum starpu_data_access_mode *modes)
{
    carrier->nbuffers = (int)count;
    if (count > STARPU_NMAXBUFS) {
        carrier->dyn_handles = lw_allocate(count, sizeof(starpu_data_handle_t));
        carrier->dyn_modes = lw_allocate(count, sizeof *carrier->dyn_modes);
    }
    for (unsigned i = 0; i < count; i++) {
        STARPU_TASK_GET_HANDLES(carrier)[i] = handles[i];
        (carrier->dyn_modes ? carrier->dyn_modes : carrier->modes)[i] = modes[i];
    }
}

void lw_carrier_submit(struct starpu_task *carrier)
{
    int error = starpu_task_submit(carrier);
    if (error)
        lw_require(lw_fail(-error, "a client's StarPU refuses a task: %s", strerror(-error)));
}

void **lw_carrier_dress(struct starpu_task *carrier, const struct lw_client_task *task)
{
    bool has_many = task->buffer_count > STARPU_NMAXBUFS;
    carrier->cl = &task->codelet->starpu;
    carrier->name = NULL;
    carrier->cl_arg = task->arguments;
    carrier->cl_arg_size = task->argument_size;
    carrier->priority = task->priority;
    carrier->where = task->kind == LW_CUDA ? STARPU_CUDA : STARPU_CPU;
    carrier->execute_on_a_specific_worker = task->pinned >= 0;
    carrier->workerid = task->pinned >= 0 ? (unsigned)task->pinned : 0;
    carrier->nbuffers = (int)task->buffer_count;
    carrier->dyn_handles = has_many ? task->handles : NULL;
    carrier->dyn_modes = has_many ? task->modes : NULL;
    carrier->dyn_interfaces = has_many ? task->interfaces : NULL;
    /* Kernels with optional buffers count on StarPU leaving the unused places empty. */
    for (unsigned i = 0; i < STARPU_NMAXBUFS; i++) {
        bool is_used = !has_many && i < task->buffer_count;
        carrier->handles[i] = is_used ? task->handles[i] : NULL;
        carrier->modes[i] = is_used ? task->modes[i] : 0;
        carrier->interfaces[i] = is_used ? task->interfaces[i] : NULL;
    }
    return has_many ? carrier->dyn_interfaces : carrier->interfaces;
}

void lw_carrier_undress(struct starpu_task *carrier, const struct starpu_task *original)
{
    carrier->cl = original->cl;
    carrier->name = original->name;
    carrier->cl_arg = original->cl_arg;
    carrier->cl_arg_size = original->cl_arg_size;
    carrier->priority = original->priority;
    carrier->where = original->where;
    carrier->execute_on_a_specific_worker = original->execute_on_a_specific_worker;
    carrier->workerid = original->workerid;
    carrier->nbuffers = original->nbuffers;
    carrier->dyn_handles = original->dyn_handles;
    carrier->dyn_modes = original->dyn_modes;
    carrier->dyn_interfaces = original->dyn_interfaces;
    memcpy(carrier->handles, original->handles, sizeof carrier->handles);
    memcpy(carrier->modes, original->modes, sizeof carrier->modes);
    memcpy(carrier->interfaces, original->interfaces, sizeof carrier->interfaces);
}
