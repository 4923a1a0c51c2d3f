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
LANEWAY_API int laneway_initialize(struct starpu_conf *conf, int *argc, char ***argv);

/* Waits for all tasks, dismisses the clients and writes the trace. Call it from the thread that called
 * laneway_init, when no other thread uses Laneway. */
LANEWAY_API void laneway_shutdown(void);

/* Tasks */

/* Submits a task made with StarPU's calls. Its arguments are copied, and it is destroyed when done if its
 * `destroy` flag says so; after an error it stays the caller's. Blocks while the server is far ahead of
 * the lanes, or if the task is synchronous. -ENODEV: no lane can run it. Its callbacks run on the server,
 * one at a time, and may make any call that does not block. Its `sched_data` is Laneway's. */
LANEWAY_API int laneway_task_submit(struct starpu_task *task);

/* These take starpu_task_insert's arguments, ended by 0. STARPU_EXECUTE_ON_WORKER takes a lane id. */
LANEWAY_API int laneway_task_insert(struct starpu_codelet *codelet, ...);
LANEWAY_API struct starpu_task *laneway_task_build(struct starpu_codelet *codelet, ...);
LANEWAY_API int laneway_task_set(struct starpu_task *task, struct starpu_codelet *codelet, ...);

/* For tasks that have been given to Laneway. */
LANEWAY_API void laneway_task_clean(struct starpu_task *task);
LANEWAY_API void laneway_task_destroy(struct starpu_task *task);
/* In a callback, the program's task. In a kernel, the client's, through which the kernel returns a value. */
LANEWAY_API struct starpu_task *laneway_task_get_current(void);

/* These block until the tasks and their callbacks have ended. -EDEADLK: called from a callback. */
LANEWAY_API int laneway_task_wait_for_all(void);
LANEWAY_API int laneway_task_wait_for_n_submitted(unsigned count);
LANEWAY_API int laneway_task_wait(struct starpu_task *task);
LANEWAY_API int laneway_task_wait_array(struct starpu_task **tasks, unsigned count);
LANEWAY_API int laneway_task_finished(struct starpu_task *task);
/* Counts Laneway's own pending work too. */
LANEWAY_API int laneway_task_nsubmitted(void);

/* Declared dependencies and tags. A task that waits for one is dispatched once the server has heard of its
 * end. */
LANEWAY_API void laneway_task_declare_deps(struct starpu_task *task, unsigned count, ...);
LANEWAY_API void laneway_task_declare_deps_array(struct starpu_task *task, unsigned count,
                                                 struct starpu_task *predecessors[]);
LANEWAY_API void laneway_tag_declare_deps(starpu_tag_t id, unsigned count, ...);
LANEWAY_API void laneway_tag_declare_deps_array(starpu_tag_t id, unsigned count, starpu_tag_t *predecessors);
LANEWAY_API int laneway_tag_wait(starpu_tag_t id);
LANEWAY_API int laneway_tag_wait_array(unsigned count, starpu_tag_t *ids);
LANEWAY_API void laneway_tag_notify_from_apps(starpu_tag_t id);
LANEWAY_API void laneway_tag_notify_restart_from_apps(starpu_tag_t id);
LANEWAY_API void laneway_tag_restart(starpu_tag_t id);
LANEWAY_API void laneway_tag_remove(starpu_tag_t id);
LANEWAY_API void laneway_create_sync_task(starpu_tag_t tag, unsigned count, starpu_tag_t *predecessors,
                                          void (*callback)(void *), void *argument);
LANEWAY_API void laneway_create_callback_task(void (*callback)(void *), void *argument);

/* Data. The only memory node that the program can name is STARPU_MAIN_RAM, its own. */

/* Blocks until the handle's memory on the server may be used in `mode`. Conflicting tasks submitted from
 * then on wait for laneway_data_release. -ENODATA: nothing has written the handle. */
LANEWAY_API int laneway_data_acquire(starpu_data_handle_t handle, enum starpu_data_access_mode mode);
LANEWAY_API int laneway_data_acquire_on_node(starpu_data_handle_t handle, int node,
                                             enum starpu_data_access_mode mode);
/* -EAGAIN if that would mean waiting for a task or a release. They do wait for the value to arrive. */
LANEWAY_API int laneway_data_acquire_try(starpu_data_handle_t handle, enum starpu_data_access_mode mode);
LANEWAY_API int laneway_data_acquire_on_node_try(starpu_data_handle_t handle, int node,
                                                 enum starpu_data_access_mode mode);
/* These never block. The callback runs where those of tasks do. */
LANEWAY_API int laneway_data_acquire_cb(starpu_data_handle_t handle, enum starpu_data_access_mode mode,
                                        void (*callback)(void *), void *argument);
LANEWAY_API int laneway_data_acquire_on_node_cb(starpu_data_handle_t handle, int node,
                                                enum starpu_data_access_mode mode, void (*callback)(void *),
                                                void *argument);
LANEWAY_API int laneway_data_acquire_cb_sequential_consistency(starpu_data_handle_t handle,
                                                               enum starpu_data_access_mode mode,
                                                               void (*callback)(void *), void *argument,
                                                               int consistent);
LANEWAY_API void laneway_data_release(starpu_data_handle_t handle);
LANEWAY_API void laneway_data_release_on_node(starpu_data_handle_t handle, int node);
/* Does nothing if `async` is set. */
LANEWAY_API int laneway_data_fetch_on_node(starpu_data_handle_t handle, unsigned node, unsigned async);

/* Discard the value. The first blocks until the handle's tasks have ended. */
LANEWAY_API void laneway_data_invalidate(starpu_data_handle_t handle);
LANEWAY_API void laneway_data_invalidate_submit(starpu_data_handle_t handle);

/* Blocks until the handle's tasks have ended and its value is back in the memory it was registered with,
 * then destroys the handle and every copy. The other two leave that memory as it is, and the last does not
 * block. */
LANEWAY_API void laneway_data_unregister(starpu_data_handle_t handle);
LANEWAY_API void laneway_data_unregister_no_coherency(starpu_data_handle_t handle);
LANEWAY_API void laneway_data_unregister_submit(starpu_data_handle_t handle);

LANEWAY_API int laneway_data_cpy(starpu_data_handle_t target, starpu_data_handle_t source, int asynchronous,
                                 void (*callback)(void *), void *argument);
LANEWAY_API int laneway_data_dup_ro(starpu_data_handle_t *target, starpu_data_handle_t source,
                                    int asynchronous);

/* What the program noted on a handle stays on the server, so in a kernel these end the run. */
LANEWAY_API void *laneway_data_get_user_data(starpu_data_handle_t handle);
LANEWAY_API unsigned laneway_data_get_coordinates_array(starpu_data_handle_t handle, unsigned dimensions,
                                                        int coordinates[]);

/* For STARPU_REDUX. Partial results are merged by tasks, in a tree, at the handle's next other access. */
LANEWAY_API void laneway_data_set_reduction_methods(starpu_data_handle_t handle,
                                                    struct starpu_codelet *redux_cl,
                                                    struct starpu_codelet *init_cl);

/* Synchronous partitions. Reach the parts with starpu_data_get_sub_data. */
LANEWAY_API void laneway_data_partition(starpu_data_handle_t handle, struct starpu_data_filter *filter);
LANEWAY_API void laneway_data_map_filters(starpu_data_handle_t handle, unsigned count, ...);
LANEWAY_API void laneway_data_vmap_filters(starpu_data_handle_t handle, unsigned count, va_list filters);
LANEWAY_API void laneway_data_map_filters_array(starpu_data_handle_t handle, int count,
                                                struct starpu_data_filter *filters);
LANEWAY_API void laneway_data_map_filters_parray(starpu_data_handle_t handle, int count,
                                                 struct starpu_data_filter **filters);
/* Blocks until the parts' tasks have ended. With STARPU_MAIN_RAM the value is then in the memory that the
 * handle was registered with, if any; with -1 it stays on the clients. */
LANEWAY_API void laneway_data_unpartition(starpu_data_handle_t handle, unsigned gathering_node);

/* Planned partitions. Any view can be used at any time, so the calls that switch views are optional. */
LANEWAY_API void laneway_data_partition_plan(starpu_data_handle_t handle, struct starpu_data_filter *filter,
                                             starpu_data_handle_t *children);
LANEWAY_API void laneway_data_partition_submit(starpu_data_handle_t handle, unsigned count,
                                               starpu_data_handle_t *children);
LANEWAY_API void laneway_data_unpartition_submit(starpu_data_handle_t handle, unsigned count,
                                                 starpu_data_handle_t *children, int gathering_node);
LANEWAY_API void laneway_data_unpartition_submit_sequential_consistency_cb(
    starpu_data_handle_t handle, unsigned count, starpu_data_handle_t *children, int gathering_node,
    int consistent, void (*callback)(void *), void *argument);
LANEWAY_API void laneway_data_partition_clean(starpu_data_handle_t handle, unsigned count,
                                              starpu_data_handle_t *children);

/* Lanes */

/* The lanes of the whole cluster, numbered from 0 in rank order. A device id counts the lanes of one type,
 * and an unknown lane has the type STARPU_ANY_WORKER. In a kernel, these describe the client's own workers.
 */
LANEWAY_API unsigned laneway_worker_get_count(void);
LANEWAY_API int laneway_worker_get_count_by_type(enum starpu_worker_archtype type);
LANEWAY_API unsigned laneway_cpu_worker_get_count(void);
LANEWAY_API unsigned laneway_cuda_worker_get_count(void);
LANEWAY_API enum starpu_worker_archtype laneway_worker_get_type(int lane);
LANEWAY_API unsigned laneway_worker_get_ids_by_type(enum starpu_worker_archtype type, int *lanes,
                                                    unsigned most);
LANEWAY_API int laneway_worker_get_by_type(enum starpu_worker_archtype type, int number);
LANEWAY_API int laneway_worker_get_by_devid(enum starpu_worker_archtype type, int device);
LANEWAY_API int laneway_worker_get_devid(int lane);
LANEWAY_API void laneway_worker_get_name(int lane, char *name, size_t size);
LANEWAY_API void laneway_worker_display_names(FILE *output, enum starpu_worker_archtype type);
LANEWAY_API unsigned laneway_worker_get_memory_node(unsigned lane);
/* In a task's callback, the lane that ran it. Outside callbacks and kernels the first gives -1, and the
 * second ends the run. */
LANEWAY_API int laneway_worker_get_id(void);
LANEWAY_API unsigned laneway_worker_get_id_check(void);
/* Blocks at a lane's first mention, to ask its client. */
LANEWAY_API const struct cudaDeviceProp *laneway_cuda_get_device_properties(unsigned lane);

/* While profiling is on, tasks get their `profiling_info`, and each lane has totals since it was last asked.
 */
LANEWAY_API int laneway_profiling_status_set(int status);
LANEWAY_API int laneway_profiling_worker_get_info(int lane, struct starpu_profiling_worker_info *info);

/* Run a function once on each lane, and block until all have. The argument is NULL, a number, or the address
 * of a static variable, which stands for each client's own. */
LANEWAY_API void laneway_execute_on_each_worker(void (*function)(void *), void *argument, uint32_t where);
LANEWAY_API void laneway_execute_on_specific_workers(void (*function)(void *), void *argument, unsigned count,
                                                     unsigned *lanes, const char *name);

/* Each client with a CUDA lane makes StarPU's call. */
LANEWAY_API void laneway_cublas_init(void);
LANEWAY_API void laneway_cublas_shutdown(void);
LANEWAY_API void laneway_cusparse_init(void);
LANEWAY_API void laneway_cusparse_shutdown(void);
LANEWAY_API void laneway_cusolver_init(void);
LANEWAY_API void laneway_cusolver_shutdown(void);

/* The run */

/* Mark the tasks submitted in between as one step, for the dashboard and the report. Marks may nest. */
LANEWAY_API void laneway_iteration_push(unsigned long iteration);
LANEWAY_API void laneway_iteration_pop(void);

/* For programs written for StarPU, before laneway_init; liblaneway-starpu calls it. From then on errors name
 * starpu_X, and end the run unless they are -ENODEV or -EAGAIN. The server also keeps a GPU in sight, and
 * calls of laneway_init may nest or follow a shutdown. */
LANEWAY_API void laneway_stand_in_for_starpu(void);

/* A sentence on this thread's last error. It is Laneway's, and lasts until the thread's next call. */
LANEWAY_API const char *laneway_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
