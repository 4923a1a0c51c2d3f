#include "tests/runtime/cases.h"

#include <err.h>
#include <unistd.h>

void expect(bool holds, const char *condition, const char *file, int line)
{
    if (!holds)
        errx(EXIT_FAILURE, "%s:%d: expected %s; the last error is: %s", file, line, condition,
             laneway_last_error());
}

starpu_data_handle_t register_long(long *value)
{
    starpu_data_handle_t handle;
    starpu_variable_data_register(&handle, value ? STARPU_MAIN_RAM : -1, (uintptr_t)value, sizeof *value);
    return handle;
}

long read_long(starpu_data_handle_t handle)
{
    SUCCEEDS(laneway_data_acquire(handle, STARPU_R));
    long value = *(const long *)starpu_data_get_local_ptr(handle);
    laneway_data_release(handle);
    return value;
}

static void increment_on_cpu(void *buffers[], void *arguments)
{
    (void)arguments;
    ++*(long *)STARPU_VARIABLE_GET_PTR(buffers[0]);
}

static void delay_on_cpu(void *buffers[], void *arguments)
{
    (void)buffers;
    long microseconds = 0;
    starpu_codelet_unpack_args(arguments, &microseconds);
    usleep((useconds_t)microseconds);
}

struct starpu_codelet increment = {.name = "increment",
                                   .cpu_funcs = {increment_on_cpu},
                                   ON_GPU(increment_on_gpu),
                                   .nbuffers = 1,
                                   .modes = {STARPU_RW}};

struct starpu_codelet delay = {
    .name = "delay", .cpu_funcs = {delay_on_cpu}, ON_GPU(delay_on_gpu), .nbuffers = STARPU_VARIABLE_NBUFFERS};

void count_on_every_lane(void)
{
    long value = 0;
    starpu_data_handle_t handle = register_long(&value);
    int lanes = (int)laneway_worker_get_count();
    for (int lane = 0; lane < lanes; lane++)
        SUCCEEDS(laneway_task_insert(&increment, STARPU_RW, handle, STARPU_EXECUTE_ON_WORKER, lane, 0));
    laneway_data_unregister(handle);
    EXPECT(value == lanes);
    printf("%d lanes\n", lanes);
}

static const struct test_case *find(const char *name)
{
    const struct test_case *lists[] = {task_cases, list_cases,  misuse_cases,
                                       life_cases, fault_cases, mpi_cases};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const struct test_case *test = lists[i]; test->name; test++)
            if (strcmp(test->name, name) == 0)
                return test;
    errx(2, "usage: cases NAME [ARGUMENT]");
}

int main(int argc, char **argv)
{
    setlinebuf(stdout);
    const struct test_case *test = find(argc > 1 ? argv[1] : "");
    if (!test->starts_itself && laneway_init(NULL))
        errx(EXIT_FAILURE, "%s", laneway_last_error());
    test->run(argc > 2 ? argv[2] : "0");
    if (!test->starts_itself)
        laneway_shutdown();
    return EXIT_SUCCESS;
}
