/* Listed actions use a replica in host memory without telling StarPU. For that time the replica is held: it
 * is acquired once, which waits for all that StarPU was given before, and holds up all that it is given
 * after. These calls are for the communication thread. */
#ifndef LANEWAY_CLIENT_EXECUTOR_HOLDS_H
#define LANEWAY_CLIENT_EXECUTOR_HOLDS_H

#include "runtime/client/executor/replicas.h"

/* `events` gets the copies from GPUs that holds need. */
void lw_holds_start(struct lw_events *events);

/* Call before a listed action uses the replica. Unless it `reads`, the replica's value may be lost. */
void lw_holds_take(struct lw_replica *replica, bool reads);
/* Call before StarPU is given anything that uses the replica. It gets the replica back when the listed
 * actions so far are done with it. */
void lw_holds_give_back(struct lw_replica *replica);

#endif
