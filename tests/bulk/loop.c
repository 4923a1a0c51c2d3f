/* A solver's loop: four short kernels, after which the program reads a scalar. */
#include "tests/bulk/bulk.h"

enum {
    LENGTH = 1 << 16,
    /* The first run warms up. */
    RUNS = 2
};

enum vector {
    SUM,
    ONE,
    X,
    Y,
    VECTORS
};

static void take_step(starpu_data_handle_t *handles, const double *sum, long step)
{
    for (int i = 0; i < 3; i++)
        starpu_task_insert(&add_codelet, STARPU_RW, handles[X], STARPU_R, handles[Y], 0);
    starpu_task_insert(&add_codelet, STARPU_RW, handles[SUM], STARPU_R, handles[ONE], 0);
    starpu_data_acquire(handles[SUM], STARPU_R);
    require(*sum == (double)step + 2, "each step sees its own sum");
    starpu_data_release(handles[SUM]);
}

static void run_once(long steps)
{
    const size_t starts[VECTORS + 1] = {0, 1, 2, 2 + LENGTH, 2 + 2 * LENGTH};
    double *values = allocate_values(starts[VECTORS]);
    starpu_data_handle_t handles[VECTORS];
    for (size_t i = 0; i < starts[VECTORS]; i++)
        values[i] = 1;
    for (int i = 0; i < VECTORS; i++)
        starpu_vector_data_register(&handles[i], STARPU_MAIN_RAM, (uintptr_t)(values + starts[i]),
                                    starts[i + 1] - starts[i], sizeof *values);
    double start = seconds_now();
    for (long step = 0; step < steps; step++)
        take_step(handles, values + starts[SUM], step);
    printf("{\"seconds_a_step\": %g}\n", (seconds_now() - start) / (double)steps);
    for (int i = 0; i < VECTORS; i++)
        starpu_data_unregister(handles[i]);
    require(values[starts[Y] - 1] == 1 + 3 * (double)steps, "the vector has had every addition");
    free_values(values, starts[VECTORS]);
}

void run_loop(const long *numbers)
{
    for (int run = 0; run < RUNS; run++)
        run_once(numbers[0]);
}
