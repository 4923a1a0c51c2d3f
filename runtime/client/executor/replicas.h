/* The client's copies of the program's handles. Their memory is StarPU's to allocate, move and evict,
 * unless they are in place: then their host memory is the program's own. */
#ifndef LANEWAY_CLIENT_EXECUTOR_REPLICAS_H
#define LANEWAY_CLIENT_EXECUTOR_REPLICAS_H

#include "runtime/client/executor/actions.h"
#include "runtime/protocol/commands.h"
#include "runtime/starpu/cuda.h"

#include "common/wakeup.h"
#include "runtime/discovery/site.h"
#include <starpu.h>

/* What cuda_lists.c knows of the commands so far that have used a replica. */
struct lw_gpu_use {
    bool is_begun;          /* there has been any */
    bool is_read_elsewhere; /* one that is no CUDA task has read the present value */
    uint64_t lanes;         /* as bits, the CUDA lanes whose tasks have used that value */
    int64_t writer;         /* the last CUDA task that wrote it */
    int64_t awaits;         /* the latest fetch, by its number, for which its value must wait */
};

struct lw_replica {
    int64_t id;
    struct lw_shape shape;
    starpu_data_handle_t handle;
    struct lw_replica_interface *interfaces; /* by memory node, on a client with GPUs */
    void *on_host;                           /* its interface in host memory */
    struct lw_action_users users;
    bool is_held;
    struct lw_gpu_use gpu_use;
    struct lw_home home;
    bool is_in_place;
    int received_on; /* the `gpu_worker` of the last transfer that filled it */
};

/* `wakeup` is signalled when memory comes free. */
void lw_replicas_start(const struct lw_site *site, struct lw_wakeup *wakeup);
void lw_replicas_stop(void);

/* False if it must be tried again later. The server counts a replica's memory as free when it orders the
 * drop, so a new one may have to wait until that has happened. */
bool lw_replicas_register(const struct lw_registration *registration, struct lw_events *events);
struct lw_replica *lw_replicas_find(int64_t id);
void lw_replicas_drop(const struct lw_drop *drop);
/* What those that are not in place take, or will once they are filled. */
int64_t lw_replicas_bytes(void);

/* Finds a replica by its interface on any memory node. Any thread may call this; the calls above are for the
 * communication thread. */
struct lw_copied lw_replicas_identify(const void *interface);

#endif
