/* The client's end of transfers. Each takes its turn among the tasks as a listed action, or else as an
 * acquire of the replica. Either lasts until the transport is done with it. A large one is acquired on the
 * GPU that needs it or has it, and then takes no host memory. */
#ifndef LANEWAY_CLIENT_EXECUTOR_TRANSFERS_H
#define LANEWAY_CLIENT_EXECUTOR_TRANSFERS_H

#include "runtime/client/executor/gpu_room.h"
#include "runtime/client/executor/replicas.h"
#include "runtime/transport/transport.h"

struct lw_transfers {
    const struct lw_site *site;
    struct lw_transport *transport;
    struct lw_events *events;
    int open;
    struct lw_gpu_room rooms[STARPU_NMAXWORKERS]; /* by CUDA lane */
};

/* The CUDA lane whose memory is best to use, or -1 for the host's. Only then may the transfer be listed. */
int lw_transfers_gpu_worker(const struct lw_transfer_order *order, const struct lw_replica *replica);

void lw_transfers_order(struct lw_transfers *transfers, const struct lw_transfer_order *order, bool sending,
                        bool is_listed);
/* Orders a send as a read-back, or returns false if it cannot be one. */
bool lw_transfers_read_back(struct lw_transfers *transfers, const struct lw_transfer_order *order);

#endif
