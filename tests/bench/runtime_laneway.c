/* Laneway as any program uses it: the public API, and no hint on placement. */
#include "tests/bench/runtime.h"

#include <err.h>
#include <laneway.h>
#include <stdlib.h>

static void check(int result)
{
    if (result)
        errx(EXIT_FAILURE, "%s", laneway_last_error());
}

struct engine engine_start(void)
{
    check(laneway_init(NULL));
    return (struct engine){.lanes = (int)laneway_worker_get_count(), .reports = true};
}

void engine_stop(void)
{
    laneway_shutdown();
}

void runtime_adopt(starpu_data_handle_t handle, const struct graph *graph, int data)
{
    (void)handle, (void)graph, (void)data;
}

void runtime_retire(starpu_data_handle_t handle)
{
    laneway_data_unregister(handle);
}

void runtime_submit(struct starpu_codelet *codelet, struct starpu_data_descr *buffers, struct work work,
                    int priority)
{
    check(laneway_task_insert(codelet, STARPU_DATA_MODE_ARRAY, buffers, work.buffer_count, STARPU_VALUE,
                              &work, sizeof work, STARPU_PRIORITY, priority, 0));
}

void engine_wait(void)
{
    check(laneway_task_wait_for_all());
}
