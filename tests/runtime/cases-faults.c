/* Runs that go wrong. */
#include "tests/runtime/cases.h"

#include <signal.h>
#include <unistd.h>

/* The last lane runs the codelet, with the number as its argument. */
static void doom_last_lane(struct starpu_codelet doomed, const char *number_text)
{
    int number = (int)strtol(number_text, NULL, 10);
    int lane = (int)laneway_worker_get_count() - 1;
    doomed.name = "doomed";
    count_on_every_lane();
    SUCCEEDS(laneway_task_insert(&doomed, STARPU_VALUE, &number, sizeof number, STARPU_EXECUTE_ON_WORKER,
                                 lane, 0));
    SUCCEEDS(laneway_task_wait_for_all());
}

static int number_in(void *arguments)
{
    int number = 0;
    starpu_codelet_unpack_args(arguments, &number);
    return number;
}

static void raise_signal(void *buffers[], void *arguments)
{
    (void)buffers;
    raise(number_in(arguments));
}

/* On a GPU, a fault takes the signal's place. */
static void signal_on_lane(const char *number)
{
    doom_last_lane((struct starpu_codelet){.cpu_funcs = {raise_signal}, ON_GPU(fault_on_gpu)}, number);
}

static void call_exit(void *buffers[], void *arguments)
{
    (void)buffers;
    exit(number_in(arguments));
}

static void exit_on_lane(const char *status)
{
    doom_last_lane((struct starpu_codelet){.cpu_funcs = {call_exit}}, status);
}

static void fill_stack(void *buffers[], void *arguments)
{
    (void)buffers;
    enum {
        STEP = 1024
    };
    for (int kibibytes = number_in(arguments); kibibytes > 0; kibibytes--)
        *(volatile char *)alloca(STEP) = 1;
}

static void overflow_on_lane(const char *kibibytes)
{
    doom_last_lane((struct starpu_codelet){.cpu_funcs = {fill_stack}}, kibibytes);
}

static void frozen_server(const char *unused)
{
    (void)unused;
    count_on_every_lane();
    raise(SIGSTOP);
}

/* The last lane needs a vector of so many mebibytes: a new one, or with a minus sign one of the server's. */
static void large_handle(const char *mebibytes_text)
{
    long mebibytes = strtol(mebibytes_text, NULL, 10);
    long microseconds = 0;
    void *home = mebibytes < 0 ? calloc((size_t)-mebibytes, 1 << 20) : NULL;
    starpu_data_handle_t handle;
    starpu_vector_data_register(&handle, home ? STARPU_MAIN_RAM : -1, (uintptr_t)home,
                                (uint32_t)labs(mebibytes), 1 << 20);
    SUCCEEDS(laneway_task_insert(&delay, home ? STARPU_R : STARPU_W, handle, STARPU_VALUE, &microseconds,
                                 sizeof microseconds, STARPU_EXECUTE_ON_WORKER,
                                 (int)laneway_worker_get_count() - 1, 0));
    laneway_data_unregister(handle);
    free(home);
}

static void large_acquire(const char *mebibytes)
{
    starpu_data_handle_t handle;
    starpu_vector_data_register(&handle, -1, 0, (uint32_t)strtol(mebibytes, NULL, 10), 1 << 20);
    SUCCEEDS(laneway_data_acquire(handle, STARPU_W));
}

static volatile sig_atomic_t signalled;

static void note_signal(int number)
{
    signalled = number;
}

static void own_handler(const char *unused)
{
    (void)unused;
    signal(SIGTERM, note_signal);
    SUCCEEDS(laneway_init(NULL));
    raise(SIGTERM);
    EXPECT(signalled == SIGTERM);
    count_on_every_lane();
    laneway_shutdown();
}

static void hang(unsigned context)
{
    (void)context;
    pause();
}

/* Its StarPU hangs as it starts. */
static void hung_start(const char *unused)
{
    (void)unused;
    struct starpu_conf conf;
    starpu_conf_init(&conf);
    conf.sched_policy_name = NULL;
    conf.sched_policy = &(struct starpu_sched_policy){.init_sched = hang, .policy_name = "hung"};
    laneway_init(&conf);
}

const struct test_case fault_cases[] = {{"signal", signal_on_lane, false},
                                        {"exit", exit_on_lane, false},
                                        {"overflow", overflow_on_lane, false},
                                        {"frozen-server", frozen_server, false},
                                        {"large-handle", large_handle, false},
                                        {"large-acquire", large_acquire, false},
                                        {"own-handler", own_handler, true},
                                        {"hung-start", hung_start, true},
                                        {0}};
