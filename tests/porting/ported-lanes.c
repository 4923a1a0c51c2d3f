/* Lanes as workers. */
#include "tests/porting/ported.h"

static long marks[STARPU_NMAXWORKERS];
static long step = 3;

static void mark(void *amount)
{
    marks[starpu_worker_get_id()] += *(long *)amount;
}

static void add_mark(void *buffers[], void *unused)
{
    (void)unused;
    int worker = starpu_worker_get_id();
    EXPECT(worker < (int)starpu_worker_get_count() && starpu_worker_get_type(worker) == STARPU_CPU_WORKER);
    *long_in(buffers[0]) += marks[worker];
}

static void set_up(void)
{
    starpu_cublas_init();
    starpu_execute_on_each_worker(mark, &step, STARPU_CPU);
    starpu_execute_on_specific_workers(mark, &step, 1, &(unsigned){starpu_worker_get_count() - 1}, "last");
    long sum = 0;
    starpu_data_handle_t handle = variable(&sum);
    long runs = tour(add_mark, handle);
    starpu_data_unregister(handle);
    EXPECT(sum == step * (runs + 1));
    starpu_cublas_shutdown();
}

static void set_up_with_pointer(void)
{
    starpu_execute_on_each_worker(mark, &(long){1}, STARPU_CPU);
}

static void names(void)
{
    int lanes[STARPU_NMAXWORKERS];
    unsigned count = starpu_worker_get_ids_by_type(STARPU_CPU_WORKER, lanes, STARPU_NMAXWORKERS);
    EXPECT(count == starpu_cpu_worker_get_count());
    for (unsigned i = 0; i < count; i++) {
        char name[100];
        starpu_worker_get_name(lanes[i], name, sizeof name);
        puts(name);
    }
#ifdef STARPU_USE_CUDA
    if (starpu_cuda_worker_get_count())
        puts(starpu_cuda_get_device_properties((unsigned)starpu_worker_get_by_type(STARPU_CUDA_WORKER, 0))
                 ->name);
#endif
}

static void restart(void)
{
    struct starpu_conf conf;
    starpu_shutdown();
    starpu_conf_init(&conf);
    conf.ncpus = 2;
    conf.sched_policy_name = "eager";
    SUCCEEDS(starpu_init(&conf));
    printf("%u lanes\n", starpu_cpu_worker_get_count());
}

static void contexts(void)
{
    starpu_sched_ctx_create(NULL, -1, "context", 0);
}

const struct ported_case lane_cases[] = {{"set-up", set_up},     {"set-up-with-pointer", set_up_with_pointer},
                                         {"names", names},       {"restart", restart},
                                         {"contexts", contexts}, {0}};
