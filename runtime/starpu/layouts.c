#include "runtime/starpu/layouts.h"

#include "tracing/support/error.h"

#include <errno.h>

/* All of them begin with the interface's id and the address. */
union interface {
    struct starpu_variable_interface variable;
    struct starpu_vector_interface vector;
    struct starpu_matrix_interface matrix;
    struct starpu_block_interface block;
};

static const struct {
    const char *name;
    struct starpu_data_interface_ops *operations;
} LAYOUTS[LW_LAYOUTS] = {
    [LW_VARIABLE] = {"variable", &starpu_interface_variable_ops},
    [LW_VECTOR] = {"vector", &starpu_interface_vector_ops},
    [LW_MATRIX] = {"matrix", &starpu_interface_matrix_ops},
    [LW_BLOCK] = {"block", &starpu_interface_block_ops},
};

int lw_layout_shape(starpu_data_handle_t handle, struct lw_shape *shape)
{
    const void *interface = starpu_data_get_interface_on_node(handle, STARPU_MAIN_RAM);
    const struct starpu_variable_interface *variable = interface;
    const struct starpu_vector_interface *vector = interface;
    const struct starpu_matrix_interface *matrix = interface;
    const struct starpu_block_interface *block = interface;
    switch (starpu_data_get_interface_id(handle)) {
    case STARPU_VARIABLE_INTERFACE_ID:
        *shape = (struct lw_shape){LW_VARIABLE, variable->elemsize, {1, 1, 1}};
        return 0;
    case STARPU_VECTOR_INTERFACE_ID:
        *shape = (struct lw_shape){LW_VECTOR, vector->elemsize, {vector->nx, 1, 1}};
        return 0;
    case STARPU_MATRIX_INTERFACE_ID:
        *shape = (struct lw_shape){LW_MATRIX, matrix->elemsize, {matrix->nx, matrix->ny, 1}};
        return 0;
    case STARPU_BLOCK_INTERFACE_ID:
        *shape = (struct lw_shape){LW_BLOCK, block->elemsize, {block->nx, block->ny, block->nz}};
        return 0;
    default:
        return lw_fail(ENOTSUP,
                       "Laneway moves variable, vector, matrix and block handles, and this is none of them");
    }
}

const char *lw_layout_name(enum lw_layout layout)
{
    return LAYOUTS[layout].name;
}

void *lw_layout_start(const void *interface)
{
    return (void *)((const struct starpu_variable_interface *)interface)->ptr;
}

struct lw_region lw_layout_region(starpu_data_handle_t handle, const struct lw_shape *shape)
{
    const void *interface = starpu_data_get_interface_on_node(handle, STARPU_MAIN_RAM);
    struct lw_region region = {lw_layout_start(interface), {shape->element_size}};
    if (shape->layout == LW_MATRIX)
        region.strides[1] = ((const struct starpu_matrix_interface *)interface)->ld * shape->element_size;
    if (shape->layout == LW_BLOCK) {
        region.strides[1] = ((const struct starpu_block_interface *)interface)->ldy * shape->element_size;
        region.strides[2] = ((const struct starpu_block_interface *)interface)->ldz * shape->element_size;
    }
    return region;
}

static union interface interface_of(const struct lw_shape *shape)
{
    uint32_t nx = (uint32_t)shape->extents[0];
    uint32_t ny = (uint32_t)shape->extents[1];
    uint32_t nz = (uint32_t)shape->extents[2];
    size_t size = shape->element_size;
    size_t bytes = (size_t)lw_shape_bytes(shape);
    enum starpu_data_interface_id id = LAYOUTS[shape->layout].operations->interfaceid;
    switch (shape->layout) {
    case LW_VECTOR:
        return (union interface){.vector = {.id = id, .nx = nx, .elemsize = size, .allocsize = bytes}};
    case LW_MATRIX:
        return (union interface){
            .matrix = {.id = id, .nx = nx, .ny = ny, .ld = nx, .elemsize = size, .allocsize = bytes}};
    case LW_BLOCK:
        return (union interface){
            .block = {.id = id, .nx = nx, .ny = ny, .nz = nz, .ldy = nx, .ldz = nx * ny, .elemsize = size}};
    default:
        return (union interface){.variable = {.id = id, .elemsize = size}};
    }
}

static struct starpu_data_interface_ops *operations_with(enum lw_layout layout,
                                                         const struct starpu_data_copy_methods *cuda)
{
    static struct starpu_data_interface_ops operations[LW_LAYOUTS];
    static struct starpu_data_copy_methods methods[LW_LAYOUTS];
    if (!operations[layout].copy_methods) {
        operations[layout] = *LAYOUTS[layout].operations;
        methods[layout] = *operations[layout].copy_methods;
        methods[layout].ram_to_cuda_async = cuda->ram_to_cuda_async;
        methods[layout].cuda_to_ram_async = cuda->cuda_to_ram_async;
        operations[layout].copy_methods = &methods[layout];
    }
    return &operations[layout];
}

starpu_data_handle_t lw_layout_register(const struct lw_shape *shape,
                                        const struct starpu_data_copy_methods *copy_methods)
{
    union interface interface = interface_of(shape);
    starpu_data_handle_t handle;
    starpu_data_register(&handle, -1, &interface,
                         copy_methods ? operations_with(shape->layout, copy_methods)
                                      : LAYOUTS[shape->layout].operations);
    return handle;
}
