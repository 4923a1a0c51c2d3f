/* A whole Laneway program that is both C and C++. */
#include <laneway.h>
#include <stdio.h>

static void twice(void *buffers[], void *argument)
{
    (void)argument;
    *(int *)STARPU_VARIABLE_GET_PTR(buffers[0]) *= 2;
}

int main(void)
{
    struct starpu_codelet codelet;
    starpu_codelet_init(&codelet);
    codelet.cpu_funcs[0] = twice;
    codelet.nbuffers = 1;
    codelet.modes[0] = STARPU_RW;

    int value = 21;
    starpu_data_handle_t handle;
    if (laneway_init(NULL) != 0) {
        fprintf(stderr, "%s\n", laneway_last_error());
        return 1;
    }
    starpu_variable_data_register(&handle, STARPU_MAIN_RAM, (uintptr_t)&value, sizeof value);
    int result = laneway_task_insert(&codelet, STARPU_RW, handle, 0);
    laneway_data_unregister(handle);
    laneway_shutdown();
    printf("%d\n", value);
    return result != 0;
}
