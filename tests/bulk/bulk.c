#include "tests/bulk/bulk.h"

#include "common/memory.h"

#include <err.h>
#include <sys/param.h>
#include <sys/resource.h>

static const struct {
    const char *name, *numbers;
    int count;
    void (*run)(const long *numbers);
} CASES[] = {
    {"product", "SIDE TILE RUNS", 3, run_product},
    {"loop", "STEPS", 1, run_loop},
    {"relay", "KIB STEPS", 2, run_relay},
    {"latency", "HANDLES MIB", 2, run_latency},
    {"burst", "HANDLES", 1, run_burst},
    {"stream", "BLOCKS MICROSECONDS", 2, run_stream},
    {"arguments", "TASKS MIB", 2, run_arguments},
    {"hoard", "BLOCKS", 1, run_hoard},
    {"killed", "MIB", 1, run_killed},
};

double *allocate_values(size_t count)
{
    void *values = NULL;
    if (getenv("BULK_MALLOC"))
        return lw_resize(NULL, count, sizeof(double));
    require(starpu_malloc(&values, count * sizeof(double)) == 0, "starpu_malloc gives memory");
    return values;
}

void free_values(double *values, size_t count)
{
    if (getenv("BULK_MALLOC"))
        free(values);
    else
        starpu_free_flags(values, count * sizeof *values, STARPU_MALLOC_PINNED);
}

void require(bool condition, const char *what)
{
    if (!condition)
        errx(EXIT_FAILURE, "it is not so that %s", what);
}

double seconds_now(void)
{
    return starpu_timing_now() / 1e6;
}

long peak_memory(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
}

static void raise_peak(void *buffers[], void *unused)
{
    (void)unused;
    long *peak = (long *)STARPU_VARIABLE_GET_PTR(buffers[0]);
    *peak = MAX(*peak, peak_memory());
}

long peak_memory_of_lanes(void)
{
    static struct starpu_codelet codelet = {
        .name = "peak", .cpu_funcs = {raise_peak}, .nbuffers = 1, .modes = {STARPU_RW}};
    long peak = 0;
    starpu_data_handle_t handle;
    starpu_variable_data_register(&handle, STARPU_MAIN_RAM, (uintptr_t)&peak, sizeof peak);
    for (int lane = 0; lane < (int)starpu_worker_get_count(); lane++)
        if (starpu_worker_get_type(lane) == STARPU_CPU_WORKER)
            starpu_task_insert(&codelet, STARPU_RW, handle, STARPU_EXECUTE_ON_WORKER, lane, 0);
    starpu_data_unregister(handle);
    return peak;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        if (argc != CASES[i].count + 2 || strcmp(argv[1], CASES[i].name) != 0)
            continue;
        long numbers[3];
        for (int k = 0; k < CASES[i].count; k++)
            numbers[k] = strtol(argv[k + 2], NULL, 10);
        require(starpu_init(NULL) == 0, "StarPU starts");
        kernels_start();
        CASES[i].run(numbers);
        kernels_stop();
        starpu_shutdown();
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        fprintf(stderr, "usage: bulk %s %s\n", CASES[i].name, CASES[i].numbers);
    return 2;
}
