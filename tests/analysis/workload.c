/* A real program whose costs are known: kernels that last as long as they are told to. Times are
 * microseconds. With a width of 1 it is a serial chain, and otherwise a stencil. */
#include <laneway.h>

#include <argp.h>
#include <error.h>
#include <stdlib.h>
#include <time.h>

#define SETTINGS                                                                                             \
    SETTING(steps, 40, "steps")                                                                              \
    SETTING(width, 1, "tasks in a step")                                                                     \
    SETTING(bytes, 1024, "a handle's size")                                                                  \
    SETTING(kernel, 2000, "a kernel's time")                                                                 \
    SETTING(second, 0, "what the second codelet takes longer; each has two steps in turn")                   \
    SETTING(slow, 0, "what kernels take longer on lane 0")                                                   \
    SETTING(think, 0, "the program's time before each step")                                                 \
    SETTING(pin, 0, "1 to pin tasks to the lanes in turn")                                                   \
    SETTING(wait, 0, "1 to wait for each step")

enum {
    BEFORE_SETTINGS = 256,
#define SETTING(name, value, meaning) SETTING_##name,
    SETTINGS
#undef SETTING
};

static struct {
#define SETTING(name, value, meaning) long name;
    SETTINGS
#undef SETTING
} settings = {
#define SETTING(name, value, meaning) .name = (value),
    SETTINGS
#undef SETTING
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    (void)state;
    switch (key) {
#define SETTING(name, value, meaning)                                                                        \
    case SETTING_##name:                                                                                     \
        settings.name = strtol(argument, NULL, 10);                                                          \
        return 0;
        SETTINGS
#undef SETTING
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

static void spin(long length)
{
    for (long end = now() + length; now() < end;)
        continue;
}

/* On a CUDA lane too it runs on the host, between the two events that time the lane's stream. */
static void kernel(void *buffers[], void *arguments)
{
    (void)buffers;
    long length;
    starpu_codelet_unpack_args(arguments, &length);
    spin(length);
}

#define CODELET(label)                                                                                       \
    {                                                                                                        \
        .cpu_funcs = {kernel}, .cuda_funcs = {kernel}, .nbuffers = STARPU_VARIABLE_NBUFFERS, .name = (label) \
    }

static struct starpu_codelet codelets[] = {CODELET("first"), CODELET("second")};

static void submit(starpu_data_handle_t *handles, long step, long column)
{
    long width = settings.width;
    int lane = (int)((step * width + column) % laneway_worker_get_count());
    long codelet = step / 2 % 2;
    long length =
        settings.kernel + codelet * settings.second + (settings.pin && lane == 0 ? settings.slow : 0);
    struct starpu_data_descr uses[4] = {{handles[0], STARPU_RW}};
    int count = 1;
    if (width > 1) {
        uses[0] = (struct starpu_data_descr){handles[(step + 1) % 2 * width + column], STARPU_W};
        for (long near = column - 1; near <= column + 1; near++)
            if (near >= 0 && near < width)
                uses[count++] = (struct starpu_data_descr){handles[step % 2 * width + near], STARPU_R};
    }
    /* Without a pin, the arguments end before the lane. */
    if (laneway_task_insert(&codelets[codelet], STARPU_DATA_MODE_ARRAY, uses, count, STARPU_VALUE, &length,
                            sizeof length, settings.pin ? STARPU_EXECUTE_ON_WORKER : 0, lane, 0) < 0)
        error(EXIT_FAILURE, 0, "%s", laneway_last_error());
}

static void run_step(starpu_data_handle_t *handles, long step)
{
    laneway_iteration_push((unsigned long)step);
    spin(settings.think);
    for (long column = 0; column < settings.width; column++)
        submit(handles, step, column);
    laneway_iteration_pop();
    if ((settings.wait || step + 1 == settings.steps) && laneway_task_wait_for_all() < 0)
        error(EXIT_FAILURE, 0, "%s", laneway_last_error());
}

int main(int argc, char **argv)
{
    static const struct argp_option options[] = {
#define SETTING(name, value, meaning) {#name, SETTING_##name, "N", 0, meaning " (" #value ")", 0},
        SETTINGS
#undef SETTING
        {0}};
    argp_parse(&(struct argp){.options = options, .parser = parse_option}, argc, argv, 0, NULL, NULL);
    if (laneway_init(NULL) < 0)
        error(EXIT_FAILURE, 0, "%s", laneway_last_error());

    long count = 2 * settings.width;
    char *memory = calloc((size_t)count, (size_t)settings.bytes);
    starpu_data_handle_t *handles = calloc((size_t)count, sizeof *handles);
    if (!memory || !handles)
        error(EXIT_FAILURE, 0, "out of memory");
    for (long index = 0; index < count; index++)
        starpu_vector_data_register(&handles[index], STARPU_MAIN_RAM,
                                    (uintptr_t)(memory + index * settings.bytes), (uint32_t)settings.bytes,
                                    1);
    for (long step = 0; step < settings.steps; step++)
        run_step(handles, step);
    for (long index = 0; index < count; index++)
        laneway_data_unregister(handles[index]);
    laneway_shutdown();
    free(handles);
    free(memory);
    return 0;
}
