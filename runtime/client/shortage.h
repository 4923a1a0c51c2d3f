/* When StarPU cannot allocate a replica it tries again for ever, in silence. This notices. */
#ifndef LANEWAY_SHORTAGE_H
#define LANEWAY_SHORTAGE_H

#include "runtime/wire/shape.h"

#include <starpu.h>

/* From now on, failures to allocate a handle of this one's interface are seen. */
void lw_shortage_watch(starpu_data_handle_t handle, enum lw_layout layout);

/* Gives -ENOMEM once allocations have kept failing for some seconds, all of them after `progress`, the last
 * time at which the client did anything that might free memory. */
int lw_shortage_check(int64_t progress);

#endif
