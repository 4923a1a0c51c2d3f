/* Scales a vector, block by block, on the lanes of other ranks.
 *
 *   cc scale.c $(pkg-config --cflags --libs laneway) -o scale
 *   laneway-run --clients 2 -- ./scale
 */
#include <err.h>
#include <laneway.h>
#include <stdio.h>

#define BLOCKS 8
#define LENGTH 100000

static void scale_cpu(void *buffers[], void *arguments)
{
    float *values = (float *)STARPU_VECTOR_GET_PTR(buffers[0]);
    float factor = 0;
    starpu_codelet_unpack_args(arguments, &factor);
    for (size_t i = 0; i < STARPU_VECTOR_GET_NX(buffers[0]); i++)
        values[i] *= factor;
}

/* With .cuda_funcs as well, it would run on the clients' GPUs too. */
static struct starpu_codelet scale = {
    .name = "scale", .cpu_funcs = {scale_cpu}, .nbuffers = 1, .modes = {STARPU_RW}};

int main(void)
{
    /* Clients serve inside this call. Only the server goes on. */
    if (laneway_init(NULL))
        errx(1, "%s", laneway_last_error());

    static float values[BLOCKS][LENGTH];
    starpu_data_handle_t blocks[BLOCKS];
    for (int b = 0; b < BLOCKS; b++) {
        for (int i = 0; i < LENGTH; i++)
            values[b][i] = 1;
        starpu_vector_data_register(&blocks[b], STARPU_MAIN_RAM, (uintptr_t)values[b], LENGTH, sizeof(float));
    }

    float factor = 2;
    for (int step = 0; step < 10; step++)
        for (int b = 0; b < BLOCKS; b++)
            if (laneway_task_insert(&scale, STARPU_RW, blocks[b], STARPU_VALUE, &factor, sizeof factor, 0))
                errx(1, "%s", laneway_last_error());

    /* Waits for each block's tasks, and brings its values back. */
    for (int b = 0; b < BLOCKS; b++)
        laneway_data_unregister(blocks[b]);
    printf("%g ... %g\n", values[0][0], values[BLOCKS - 1][LENGTH - 1]);
    laneway_shutdown();
    return 0;
}
