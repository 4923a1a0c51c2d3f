#include "runtime/starpu/versions.h"

#include "common/memory.h"

#include <dlfcn.h>

#define IS_1_4 (STARPU_MAJOR_VERSION > 1 || STARPU_MINOR_VERSION >= 4)
/* The development branch calls itself 1.4.99. */
#define IS_1_5                                                                                               \
    (STARPU_MAJOR_VERSION > 1 || STARPU_MINOR_VERSION > 4 || (IS_1_4 && STARPU_RELEASE_VERSION >= 99))

uint32_t lw_starpu_extent(uint64_t count)
{
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

void lw_starpu_disable_other_workers(struct starpu_conf *conf)
{
    conf->nopencl = 0;
#if IS_1_5
    conf->nhip = conf->nmax_fpga = conf->nsycl = conf->nmpi_sc = conf->ntcpip_sc = 0;
#elif IS_1_4
    conf->nhip = conf->nmax_fpga = conf->nmpi_ms = conf->ntcpip_ms = 0;
#else
    conf->nmic = conf->nmpi_ms = 0;
#endif
}

bool lw_starpu_is_mode(int argument)
{
    return (argument & ~STARPU_NONE) > 0 && argument < 1 << STARPU_MODE_SHIFT;
}

int lw_starpu_mode_hints(void)
{
#if IS_1_4
    return STARPU_SSEND | STARPU_LOCALITY | STARPU_NOFOOTPRINT;
#else
    return STARPU_SSEND | STARPU_LOCALITY;
#endif
}

bool lw_starpu_read_argument(struct starpu_task *task, int argument, va_list *arguments)
{
    /* Until 1.4.10 it is 0, and ends the list. Since then it leaves out the handle that follows. */
    if (argument == STARPU_NONE) {
        (void)va_arg(*arguments, starpu_data_handle_t);
        return true;
    }
#if IS_1_4
    switch (argument) {
    case STARPU_TASK_FILE:
        task->file = va_arg(*arguments, const char *);
        return true;
    case STARPU_TASK_LINE:
        task->line = va_arg(*arguments, int);
        return true;
    case STARPU_EPILOGUE_CALLBACK:
        task->epilogue_callback_func = va_arg(*arguments, void (*)(void *));
        return true;
    case STARPU_EPILOGUE_CALLBACK_ARG:
        task->epilogue_callback_arg = va_arg(*arguments, void *);
        task->epilogue_callback_arg_free = 1;
        return true;
    default:
        break;
    }
#endif
    (void)task;
    return false;
}

const char *lw_starpu_stated_file(const struct starpu_task *task, int *line)
{
#if IS_1_4
    *line = task->line;
    return task->file;
#else
    (void)task;
    *line = 0;
    return NULL;
#endif
}

const char *lw_starpu_newer_feature(const struct starpu_task *task)
{
#if IS_1_4
    if (task->transaction)
        return "a transaction";
#endif
#if IS_1_5
    if (task->recursive_task_func || (task->cl && task->cl->recursive_task_func))
        return "a recursive task";
#elif IS_1_4
    if (task->bubble_func || (task->cl && task->cl->bubble_func))
        return "a bubble";
#endif
    (void)task;
    return NULL;
}

struct lw_callbacks lw_starpu_callbacks(const struct starpu_task *task)
{
    struct lw_callbacks callbacks = {.callback = task->callback_func};
#if IS_1_4
    if (!callbacks.callback && task->cl)
        callbacks.callback = task->cl->callback_func;
    callbacks.epilogue = task->epilogue_callback_func;
    callbacks.epilogue_argument = task->epilogue_callback_arg;
#endif
    return callbacks;
}

void *lw_starpu_take_result(struct starpu_task *task, size_t *size)
{
#if IS_1_4
    if (task->cl_ret) {
        *size = task->cl_ret_size;
        void *copy = memcpy(lw_resize(NULL, *size, 1), task->cl_ret, *size);
        /* Only the copy goes to the server, so the original is freed, unless it is static data of a module.
         */
        if (!dladdr(task->cl_ret, &(Dl_info){0}))
            free(task->cl_ret);
        task->cl_ret = NULL;
        task->cl_ret_size = 0;
        return copy;
    }
#endif
    (void)task, (void)size;
    return NULL;
}

void lw_starpu_give_result(struct starpu_task *task, void *result, size_t size)
{
#if IS_1_4
    if (task->cl_ret_free)
        free(task->cl_ret);
    task->cl_ret = result;
    task->cl_ret_size = size;
#else
    (void)task, (void)size;
    free(result);
#endif
}

bool lw_starpu_cache_overwrites_fields(void)
{
    return !IS_1_4;
}

struct lw_region lw_starpu_read_newer(int id, const void *interface, struct lw_shape *shape)
{
#if IS_1_4
    const struct starpu_tensor_interface *tensor = interface;
    const struct starpu_ndim_interface *ndim = interface;
    if (id == STARPU_TENSOR_INTERFACE_ID) {
        size_t size = tensor->elemsize;
        *shape = (struct lw_shape){LW_TENSOR, size,
                                   .extents = {lw_starpu_extent(tensor->nx), lw_starpu_extent(tensor->ny),
                                               lw_starpu_extent(tensor->nz), lw_starpu_extent(tensor->nt)}};
        return (struct lw_region){(void *)tensor->ptr, .strides = {size, tensor->ldy * size,
                                                                   tensor->ldz * size, tensor->ldt * size}};
    }
    if (id == STARPU_NDIM_INTERFACE_ID && ndim->ndim <= LW_DIMENSIONS) {
        *shape = (struct lw_shape){LW_NDIM, ndim->elemsize, .rank = (int)ndim->ndim};
        struct lw_region region = {.start = (void *)ndim->ptr};
        for (size_t i = 0; i < ndim->ndim; i++) {
            shape->extents[i] = lw_starpu_extent(ndim->nn[i]);
            region.strides[i] = ndim->ldn[i] * ndim->elemsize;
        }
        return region;
    }
#endif
    (void)id, (void)interface;
    *shape = (struct lw_shape){.layout = LW_PACKED};
    return (struct lw_region){0};
}

struct starpu_data_interface_ops *lw_starpu_newer_operations(enum lw_layout layout)
{
#if IS_1_4
    return layout == LW_TENSOR ? &starpu_interface_tensor_ops : &starpu_interface_ndim_ops;
#else
    (void)layout;
    return NULL;
#endif
}

starpu_data_handle_t lw_starpu_register_newer(const struct lw_shape *shape, void *home,
                                              struct starpu_data_interface_ops *operations)
{
    starpu_data_handle_t handle = NULL;
#if IS_1_4
    /* Extents are 32 bits wide in 1.4, and 64 after it. */
    __typeof__(*((struct starpu_ndim_interface *)NULL)->nn) n[LW_DIMENSIONS], strides[LW_DIMENSIONS];
    for (int i = 0; i < LW_DIMENSIONS; i++) {
        n[i] = shape->extents[i];
        strides[i] = i ? strides[i - 1] * n[i - 1] : 1;
    }
    uintptr_t start = (uintptr_t)home;
    struct starpu_tensor_interface tensor = {STARPU_TENSOR_INTERFACE_ID,
                                             .ptr = start,
                                             .dev_handle = start,
                                             .ldy = strides[1],
                                             .ldz = strides[2],
                                             .ldt = strides[3],
                                             .nx = n[0],
                                             .ny = n[1],
                                             .nz = n[2],
                                             .nt = n[3],
                                             .elemsize = shape->element_size};
    struct starpu_ndim_interface ndim = {STARPU_NDIM_INTERFACE_ID,
                                         .ptr = start,
                                         .dev_handle = start,
                                         .allocsize = (size_t)lw_shape_bytes(shape),
                                         .nn = n,
                                         .ldn = strides,
                                         .ndim = (size_t)shape->rank,
                                         .elemsize = shape->element_size};
    starpu_data_register(&handle, home ? STARPU_MAIN_RAM : -1,
                         shape->layout == LW_TENSOR ? (void *)&tensor : &ndim, operations);
#endif
    (void)shape, (void)home, (void)operations;
    return handle;
}

void lw_starpu_share_indices(void *interface, const void *source)
{
#if IS_1_4
    struct starpu_csr_interface *csr = interface;
    struct starpu_bcsr_interface *bcsr = interface;
    enum starpu_data_interface_id id = *(const enum starpu_data_interface_id *)interface;
    if (id == STARPU_CSR_INTERFACE_ID) {
        const struct starpu_csr_interface *from = source;
        csr->ram_colind = from ? from->ram_colind : csr->colind;
        csr->ram_rowptr = from ? from->ram_rowptr : csr->rowptr;
    } else if (id == STARPU_BCSR_INTERFACE_ID) {
        const struct starpu_bcsr_interface *from = source;
        bcsr->ram_colind = from ? from->ram_colind : bcsr->colind;
        bcsr->ram_rowptr = from ? from->ram_rowptr : bcsr->rowptr;
    }
#endif
    (void)interface, (void)source;
}

void *lw_starpu_pack_interface(starpu_data_handle_t handle, size_t *size)
{
    const struct starpu_data_interface_ops *operations = starpu_data_get_interface_ops(handle);
    void *interface = starpu_data_get_interface_on_node(handle, STARPU_MAIN_RAM);
#if IS_1_4
    if (operations->pack_meta) {
        void *description = NULL;
        starpu_ssize_t count = 0;
        operations->pack_meta(interface, &description, &count);
        *size = (size_t)count;
        return description;
    }
#endif
    *size = operations->interface_size;
    return memcpy(lw_resize(NULL, *size, 1), interface, *size);
}

starpu_data_handle_t lw_starpu_register_packed(struct starpu_data_interface_ops *operations,
                                               void *description, size_t size)
{
    starpu_data_handle_t handle;
#if IS_1_4
    if (operations->pack_meta) {
        void *interface = NULL;
        operations->unpack_meta(&interface, description, &(starpu_ssize_t){(starpu_ssize_t)size});
        starpu_data_register(&handle, -1, interface, operations);
        if (operations->free_meta)
            operations->free_meta(interface);
        free(interface);
        return handle;
    }
#endif
    (void)size;
    starpu_data_register(&handle, -1, description, operations);
    return handle;
}
