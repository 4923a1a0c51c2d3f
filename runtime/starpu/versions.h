/* All that differs between StarPU 1.3 and 1.4. */
#ifndef LANEWAY_VERSIONS_H
#define LANEWAY_VERSIONS_H

#include <starpu.h>
#include <stdbool.h>

/* Leaves only CPU and CUDA workers. */
void lw_starpu_disable_other_workers(struct starpu_conf *conf);

/* Whether an argument of starpu_task_insert is an access mode, to be followed by a handle. */
bool lw_starpu_is_mode(int argument);

/* Consumes the value of an argument that only some versions have and that means nothing here. */
bool lw_starpu_skip_argument(int argument, va_list *arguments);

/* The name of a feature that the task or its codelet uses and Laneway lacks, or NULL. */
const char *lw_starpu_newer_feature(const struct starpu_task *task);

#endif
