/* Where the two engines that have StarPU's tasks and handles differ. engine_tasks.c has what they share. */
#ifndef BENCH_RUNTIME_H
#define BENCH_RUNTIME_H

#include "tests/bench/engine.h"

/* Takes charge of the registered handle that holds `data` of the graph. */
void runtime_adopt(starpu_data_handle_t handle, const struct graph *graph, int data);
/* Unregisters it, with its value in the memory of the process that reports. */
void runtime_retire(starpu_data_handle_t handle);

void runtime_submit(struct starpu_codelet *codelet, struct starpu_data_descr *buffers, struct work work,
                    int priority);

#endif
