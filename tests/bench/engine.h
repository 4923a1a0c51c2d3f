/* What the benchmark asks of Laneway, of StarPU-MPI or of plain MPI. A failure ends the process. */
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

/* Takes charge of the graph's data, each an array of `words`, which has its first value on every rank. */
void engine_load(const struct graph *graph, uint64_t **values, int words);
/* Gives them back, with their values in the memory of the process that reports. */
void engine_unload(const struct graph *graph);

/* Starts all tasks of the graph that is loaded. `codelet` lasts, and is for tasks of this length only. */
void engine_run(const struct graph *graph, struct starpu_codelet *codelet, int64_t nanoseconds);
/* Returns once every task has ended everywhere. */
void engine_wait(void);

#endif
