/* Laneway runs a sequential StarPU program's tasks on the CPU and CUDA lanes of other MPI ranks.
 *
 * laneway_X has the signature, meaning and return convention of starpu_X, across the cluster. Register
 * data with StarPU's own calls, and reach it through the calls below from then on.
 *
 * Errors: a call that returns int gives 0 or a negative errno value, and laneway_last_error() names the
 * cause. A call that returns nothing prints its error, and the next wait fails with it.
 * Threads: any thread may make any call, except where a call says otherwise. */
#ifndef LANEWAY_H
#define LANEWAY_H

#include <starpu.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LANEWAY_API __attribute__((visibility("default")))

/* Starts MPI if need be, then StarPU, and discovers the lanes. Every rank calls it. It returns on the
 * server only: clients serve inside it and then exit. `conf` may be NULL and stays the caller's. */
LANEWAY_API int laneway_init(struct starpu_conf *conf);

/* Waits for all tasks, dismisses the clients and writes the trace. Call it from the thread that called
 * laneway_init, when no other thread uses Laneway. */
LANEWAY_API void laneway_shutdown(void);

/* Submits a task made with StarPU's calls. Its arguments are copied, and it is destroyed when done if its
 * `destroy` flag says so; after an error it stays the caller's. Blocks while the server is far ahead of
 * the lanes, or if the task is synchronous. -ENODEV: no lane can run it. */
LANEWAY_API int laneway_task_submit(struct starpu_task *task);

/* Builds and submits a task from starpu_task_insert's arguments, ended by 0.
 * STARPU_EXECUTE_ON_WORKER takes a lane id. */
LANEWAY_API int laneway_task_insert(struct starpu_codelet *codelet, ...);

/* Blocks until every submitted task and its callback has ended. -EDEADLK: called from a callback. */
LANEWAY_API int laneway_task_wait_for_all(void);

/* Blocks until the handle's memory on the server may be used in `mode`. Conflicting tasks submitted from
 * then on wait for laneway_data_release. -ENODATA: nothing has written the handle. */
LANEWAY_API int laneway_data_acquire(starpu_data_handle_t handle, enum starpu_data_access_mode mode);
LANEWAY_API void laneway_data_release(starpu_data_handle_t handle);

/* Blocks until the handle's tasks have ended and its value is back in the memory it was registered with,
 * then destroys the handle and every copy. */
LANEWAY_API void laneway_data_unregister(starpu_data_handle_t handle);

/* The lanes of the whole cluster, numbered from 0 in rank order. An unknown lane has the type
 * STARPU_ANY_WORKER. */
LANEWAY_API unsigned laneway_worker_get_count(void);
LANEWAY_API enum starpu_worker_archtype laneway_worker_get_type(int lane);

/* Mark the tasks submitted in between as one step, for the dashboard and the report. Marks may nest. */
LANEWAY_API void laneway_iteration_push(unsigned long iteration);
LANEWAY_API void laneway_iteration_pop(void);

/* A sentence on this thread's last error. It is Laneway's, and lasts until the thread's next call. */
LANEWAY_API const char *laneway_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
