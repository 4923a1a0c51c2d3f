/* Full StarPU-MPI: every rank unrolls the graph, and the owner of a task's output runs it. */
#include "tests/bench/runtime.h"

#include <err.h>
#include <starpu_mpi.h>
#include <stdlib.h>
#include <string.h>

static void check(int result)
{
    if (result)
        errx(EXIT_FAILURE, "StarPU-MPI: %s", strerror(-result));
}

struct engine engine_start(void)
{
    check(starpu_mpi_init_conf(NULL, NULL, 1, MPI_COMM_WORLD, NULL));
    return (struct engine){.lanes = starpu_mpi_world_size() * (int)starpu_worker_get_count(),
                           .reports = starpu_mpi_world_rank() == 0};
}

void engine_stop(void)
{
    starpu_mpi_shutdown();
}

void runtime_adopt(starpu_data_handle_t handle, const struct graph *graph, int data)
{
    static starpu_mpi_tag_t next_tag;
    starpu_mpi_data_register(handle, next_tag++, graph_owner(graph, data, starpu_mpi_world_size()));
}

void runtime_retire(starpu_data_handle_t handle)
{
    starpu_mpi_get_data_on_node(MPI_COMM_WORLD, handle, 0);
    starpu_data_unregister(handle);
}

void runtime_submit(struct starpu_codelet *codelet, struct starpu_data_descr *buffers, struct work work,
                    int priority)
{
    check(starpu_mpi_task_insert(MPI_COMM_WORLD, codelet, STARPU_DATA_MODE_ARRAY, buffers, work.buffer_count,
                                 STARPU_VALUE, &work, sizeof work, STARPU_PRIORITY, priority, 0));
}

void engine_wait(void)
{
    starpu_mpi_wait_for_all(MPI_COMM_WORLD);
    starpu_mpi_barrier(MPI_COMM_WORLD);
}
