/* Between StarPU's data interfaces and Laneway's shapes and regions. */
#ifndef LANEWAY_LAYOUTS_H
#define LANEWAY_LAYOUTS_H

#include "runtime/wire/shape.h"

#include <starpu.h>

/* -ENOTSUP for an interface that Laneway cannot move. */
int lw_layout_shape(starpu_data_handle_t handle, struct lw_shape *shape);
const char *lw_layout_name(enum lw_layout layout);

/* Where the handle is in host memory; `start` is NULL if it has no memory there. */
struct lw_region lw_layout_region(starpu_data_handle_t handle, const struct lw_shape *shape);

/* Registers a handle without memory. `copy_methods`, unless NULL, replace the interface's CUDA copies. */
starpu_data_handle_t lw_layout_register(const struct lw_shape *shape,
                                        const struct starpu_data_copy_methods *copy_methods);

/* The start of a registered replica on one memory node, from its interface there. Replicas have no gaps. */
void *lw_layout_start(const void *interface);

#endif
