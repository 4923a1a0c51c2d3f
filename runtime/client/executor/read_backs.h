/* A read-back is a send whose bytes a CUDA lane copies to the host itself, right behind the kernel that wrote
 * them. StarPU would need the lane's list to end first. It is only for small replicas, since the lane's later
 * kernels wait for the copy. These calls are for the communication thread. */
#ifndef LANEWAY_CLIENT_EXECUTOR_READ_BACKS_H
#define LANEWAY_CLIENT_EXECUTOR_READ_BACKS_H

#include "runtime/client/executor/replicas.h"

struct lw_read_back {
    /* Copied from the replica, which may be dropped before the send has ended. */
    starpu_data_handle_t handle;
    struct lw_copied copied;
    struct lw_shape shape;

    struct lw_region region; /* starts at a pinned buffer; the lane fills in the strides */
    struct lw_action *send;  /* is ready once the bytes are there */
    struct lw_read_back *next;
};

/* On a client with GPUs. */
void lw_read_backs_start(void);
void lw_read_backs_stop(void);

/* NULL if the replica does not suit, or no buffer is free. */
struct lw_read_back *lw_read_backs_take(const struct lw_replica *replica);
void lw_read_backs_give_back(struct lw_read_back *read_back);
int lw_read_backs_in_use(void);

#endif
