/* All that differs between StarPU 1.3, 1.4 and the development branch. */
#ifndef LANEWAY_STARPU_VERSIONS_H
#define LANEWAY_STARPU_VERSIONS_H

#include "runtime/protocol/shape.h"

#include <starpu.h>

/* The development branch has extents of 64 bits. Any that a shape cannot hold becomes UINT32_MAX. */
uint32_t lw_starpu_extent(uint64_t count);

/* Leaves only CPU and CUDA workers. */
void lw_starpu_disable_other_workers(struct starpu_conf *conf);

/* Whether an argument of starpu_task_insert is an access mode, to be followed by a handle. */
bool lw_starpu_is_mode(int argument);
/* The bits of an access mode that are mere hints. */
int lw_starpu_mode_hints(void);

/* Consumes the value of an argument that only some versions have, or else returns false. */
bool lw_starpu_read_argument(struct starpu_task *task, int argument, va_list *arguments);

/* The file from which the task says that it was submitted, with its line; or NULL. */
const char *lw_starpu_stated_file(const struct starpu_task *task, int *line);

/* The name of a feature that the task or its codelet uses and Laneway lacks, or NULL. */
const char *lw_starpu_newer_feature(const struct starpu_task *task);

/* The task's callback, or else its codelet's; and the one that runs before its dependents are released. */
struct lw_callbacks {
    void (*callback)(void *), (*epilogue)(void *);
    void *epilogue_argument;
};

struct lw_callbacks lw_starpu_callbacks(const struct starpu_task *task);

/* What the kernel returned, or NULL, which the task then no longer has; and the same given to the program's
 * task, which then owns it. */
void *lw_starpu_take_result(struct starpu_task *task, size_t *size);
void lw_starpu_give_result(struct starpu_task *task, void *result, size_t size);

/* Whether a vector or a matrix that reuses cached memory also gets all other fields of the interface that
 * the memory belonged to, although StarPU only compares their sizes in bytes. */
bool lw_starpu_cache_overwrites_fields(void);

/* Tensor and ndim handles. Reading any other interface leaves the layout LW_PACKED. */
struct lw_region lw_starpu_read_newer(int id, const void *interface, struct lw_shape *shape);
struct starpu_data_interface_ops *lw_starpu_newer_operations(enum lw_layout layout);
starpu_data_handle_t lw_starpu_register_newer(const struct lw_shape *shape, void *home,
                                              struct starpu_data_interface_ops *operations);

/* Tells a copy of a CSR or BCSR matrix where its indices are in host memory: where they are for `source`, or
 * with NULL in the copy itself. Leaves other interfaces alone. */
void lw_starpu_share_indices(void *interface, const void *source);

/* The description of a handle of the program's own interface, for the caller to free, and a handle from it.
 */
void *lw_starpu_pack_interface(starpu_data_handle_t handle, size_t *size);
starpu_data_handle_t lw_starpu_register_packed(struct starpu_data_interface_ops *operations,
                                               void *description, size_t size);

#endif
