/* Short tasks, which clients run from lists. */
#include "tests/runtime/cases.h"

#include <pthread.h>

enum {
    MANY_BUFFERS = 3 * STARPU_NMAXBUFS
};

struct expected {
    int priority, buffers;
    size_t padding;
};

static long *long_in(void *buffer)
{
    return (long *)STARPU_VARIABLE_GET_PTR(buffer);
}

/* Counts in the first buffer the carriers that have run it, by leaving a mark on each. */
static void inspect_task(void *buffers[], void *arguments)
{
    const struct expected *expected = arguments;
    struct starpu_task *task = starpu_task_get_current();
    int node = (int)starpu_worker_get_local_memory_node();
    EXPECT(task->cl_arg == arguments && task->cl_arg_size == sizeof *expected + expected->padding);
    EXPECT(task->priority == expected->priority && (int)STARPU_TASK_GET_NBUFFERS(task) == expected->buffers);
    EXPECT(strcmp(starpu_task_get_name(task), expected->buffers > 1 ? "wide" : "narrow") == 0);
    for (int i = 0; i < expected->buffers; i++) {
        EXPECT(STARPU_TASK_GET_MODE(task, i) == (i ? STARPU_R : STARPU_RW));
        EXPECT(starpu_data_get_interface_on_node(STARPU_TASK_GET_HANDLE(task, i), node) == buffers[i]);
        EXPECT((task->dyn_handles ? task->dyn_interfaces : task->interfaces)[i] == buffers[i]);
        EXPECT(starpu_task_get_current_data_node(i) == node);
    }
    for (int i = expected->buffers; i < STARPU_NMAXBUFS; i++)
        EXPECT(!buffers[i] && !task->handles[i]);
    EXPECT(!task->execute_on_a_specific_worker);
    *long_in(buffers[0]) += task->flops == 0;
    task->flops = 1;
}

static void insert_inspection(starpu_data_handle_t *handles, struct expected expected)
{
    static struct starpu_codelet codelets[] = {
        {.name = "narrow", .cpu_funcs = {inspect_task}, .nbuffers = STARPU_VARIABLE_NBUFFERS},
        {.name = "wide", .cpu_funcs = {inspect_task}, .nbuffers = STARPU_VARIABLE_NBUFFERS}};
    struct starpu_data_descr buffers[MANY_BUFFERS];
    for (int i = 0; i < expected.buffers; i++)
        buffers[i] = (struct starpu_data_descr){handles[i], i ? STARPU_R : STARPU_RW};
    size_t size = sizeof expected + expected.padding;
    SUCCEEDS(laneway_task_insert(&codelets[expected.buffers > 1], STARPU_DATA_MODE_ARRAY, buffers,
                                 expected.buffers, STARPU_PRIORITY, expected.priority, STARPU_CL_ARGS,
                                 memcpy(calloc(1, size), &expected, sizeof expected), size, 0));
}

/* Prints how many of StarPU's tasks carried 1,000 tasks that all differ. With an argument, a task with
 * scratch space comes after each so many. */
static void carriers(const char *scratch_period)
{
    static struct starpu_codelet with_scratch = {
        .name = "scratch", .nbuffers = 2, .modes = {STARPU_RW, STARPU_SCRATCH}};
    with_scratch.cpu_funcs[0] = increment.cpu_funcs[0];
    long period = strtol(scratch_period, NULL, 10);
    long values[MANY_BUFFERS] = {0};
    starpu_data_handle_t handles[MANY_BUFFERS];
    for (int i = 0; i < MANY_BUFFERS; i++)
        handles[i] = register_long(&values[i]);
    for (int i = 0; i < 1000; i++) {
        if (period && i % period == 0)
            SUCCEEDS(
                laneway_task_insert(&with_scratch, STARPU_RW, handles[1], STARPU_SCRATCH, handles[2], 0));
        insert_inspection(handles,
                          (struct expected){i % 3, 1 + i * 7 % MANY_BUFFERS, .padding = (size_t)i % 5});
    }
    for (int i = 0; i < MANY_BUFFERS; i++)
        laneway_data_unregister(handles[i]);
    EXPECT(values[1] == (period ? (1000 + period - 1) / period : 0));
    printf("%ld\n", values[0]);
}

#ifdef STARPU_USE_CUDA
static void increment_by_copies(void *buffers[], void *unused)
{
    (void)unused;
    long value = 0;
    SUCCEEDS(cudaMemcpy(&value, long_in(buffers[0]), sizeof value, cudaMemcpyDeviceToHost));
    value++;
    SUCCEEDS(cudaMemcpyAsync(long_in(buffers[0]), &value, sizeof value, cudaMemcpyHostToDevice,
                             starpu_cuda_get_local_stream()));
}

static void *copy_on_thread(void *buffers)
{
    long value = 0;
    SUCCEEDS(cudaMemcpy(&value, long_in(*(void **)buffers), sizeof value, cudaMemcpyDeviceToHost));
    return (void *)value;
}

static void increment_with_helper(void *buffers[], void *unused)
{
    (void)unused;
    pthread_t helper;
    void *seen = NULL;
    SUCCEEDS(pthread_create(&helper, NULL, copy_on_thread, buffers));
    pthread_join(helper, &seen);
    long value = (long)seen + 1;
    SUCCEEDS(cudaMemcpyAsync(long_in(buffers[0]), &value, sizeof value, cudaMemcpyHostToDevice,
                             starpu_cuda_get_local_stream()));
}

/* Takes turns: one task leaves a copy of the value under way to the host, and the next one uses that. */
static void increment_through_host(void *buffers[], void *unused)
{
    static long *on_host;
    static bool has_value;
    cudaStream_t stream = starpu_cuda_get_local_stream();
    if (!on_host)
        SUCCEEDS(cudaHostAlloc((void **)&on_host, sizeof *on_host, 0));
    if (has_value) {
        ++*on_host;
        SUCCEEDS(
            cudaMemcpyAsync(long_in(buffers[0]), on_host, sizeof *on_host, cudaMemcpyHostToDevice, stream));
    } else {
        increment_slowly_on_gpu(buffers, unused);
        SUCCEEDS(
            cudaMemcpyAsync(on_host, long_in(buffers[0]), sizeof *on_host, cudaMemcpyDeviceToHost, stream));
    }
    has_value = !has_value;
}

/* Runs chains of short kernels on a GPU, and reads their result now and then. Some tasks reach their data
 * outside the lane's stream, as StarPU lets them, right after a kernel that is slow to write it. */
static void gpu_chains(const char *unused)
{
    (void)unused;
    struct starpu_codelet codelets[] = {
        {.name = "slow", ON_GPU(increment_slowly_on_gpu), .nbuffers = 1, .modes = {STARPU_RW}},
        {.name = "copies", ON_GPU(increment_by_copies), .nbuffers = 1, .modes = {STARPU_RW}},
        {.name = "own stream", .cuda_funcs = {increment_on_own_stream}, .nbuffers = 1, .modes = {STARPU_RW}},
        {.name = "helper", ON_GPU(increment_with_helper), .nbuffers = 1, .modes = {STARPU_RW}},
        {.name = "host", ON_GPU(increment_through_host), .nbuffers = 1, .modes = {STARPU_RW}}};
    long value = 0;
    long expected = 0;
    starpu_data_handle_t handle = register_long(&value);
    for (int round = 0; round < 60; round++) {
        for (int left = round % 4 ? 4 : 100; left; left--, expected++)
            SUCCEEDS(
                laneway_task_insert(&codelets[left == 2 || left == 3 ? round % 5 : 0], STARPU_RW, handle, 0));
        EXPECT(read_long(handle) == expected);
    }
    laneway_data_unregister(handle);
}
#endif

const struct test_case list_cases[] = {{"carriers", carriers, false},
#ifdef STARPU_USE_CUDA
                                       {"gpu-chains", gpu_chains, false},
#endif
                                       {0}};
