/* What the benchmark asks of Laneway or of StarPU-MPI. A failure ends the process. */
#ifndef BENCH_ENGINE_H
#define BENCH_ENGINE_H

#include "tests/bench/graph.h"
#include "tests/bench/work.h"

struct engine {
    int lanes;
    bool reports; /* this process gets the results */
};

struct engine engine_start(void);
void engine_stop(void);

/* Takes charge of the registered handle that holds `data` of the graph. */
void engine_adopt(starpu_data_handle_t handle, const struct graph *graph, int data);
/* Unregisters it, with its value in the memory of the process that reports. */
void engine_retire(starpu_data_handle_t handle);

void engine_submit(struct starpu_codelet *codelet, struct starpu_data_descr *buffers, struct work work,
                   int priority);
/* Returns once every task has ended everywhere. */
void engine_wait(void);

#endif
