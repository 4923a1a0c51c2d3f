/* A graph as a StarPU program has it: a handle for each datum, and tasks that are submitted in order. */
#include "common/memory.h"
#include "tests/bench/runtime.h"

#include <stdlib.h>

static starpu_data_handle_t *handles;

void engine_load(const struct graph *graph, uint64_t **values, int words)
{
    handles = lw_allocate(graph->data_count, sizeof(starpu_data_handle_t));
    for (int i = 0; i < graph->data_count; i++) {
        starpu_vector_data_register(&handles[i], STARPU_MAIN_RAM, (uintptr_t)values[i], words,
                                    sizeof **values);
        runtime_adopt(handles[i], graph, i);
    }
}

void engine_unload(const struct graph *graph)
{
    for (int i = 0; i < graph->data_count; i++)
        runtime_retire(handles[i]);
    free(handles);
}

void engine_run(const struct graph *graph, struct starpu_codelet *codelet, int64_t nanoseconds)
{
    for (size_t index = 0; index < graph->tasks.count; index++) {
        const struct graph_task *task = &graph->tasks.at[index];
        struct starpu_data_descr buffers[WORK_MAX_BUFFERS];
        buffers[0] = (struct starpu_data_descr){handles[task->output], task->updates ? STARPU_RW : STARPU_W};
        for (int i = 0; i < task->input_count; i++)
            buffers[i + 1] = (struct starpu_data_descr){handles[task->inputs[i]], STARPU_R};
        runtime_submit(codelet, buffers, (struct work){nanoseconds, task->input_count + 1, !task->updates},
                       task->priority);
    }
}
