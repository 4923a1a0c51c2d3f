/* Starting, resting and stopping this process's StarPU. */
#ifndef LANEWAY_STARPU_START_H
#define LANEWAY_STARPU_START_H

#include "runtime/starpu/cuda.h"

#include <starpu.h>

int lw_starpu_most_lanes(enum lw_lane_kind kind);

/* Makes Laneway's own copy of the program's `conf`, which may be NULL. Settings that Laneway overrules are
 * taken out of the environment, with a warning if `warn` says so. */
int lw_starpu_configure(struct starpu_conf *own, const struct starpu_conf *conf, bool warn);

/* False if StarPU was configured with --enable-blocking-drivers. */
bool lw_starpu_workers_poll(void);
bool lw_starpu_names_scheduler(const struct starpu_conf *own);

/* Starts one unbound worker for each lane, CUDA lanes first. StarPU keeps its calibration under `name`. */
int lw_starpu_start(struct starpu_conf *own, const int lanes[LW_KINDS], const struct lw_device *devices,
                    const char *name);

/* A resting StarPU uses no core. Data can be registered and acquired in host memory, but nothing runs. */
void lw_starpu_rest(bool rest);
void lw_starpu_stop(void);

#endif
