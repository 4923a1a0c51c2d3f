/* The lane's side of a CUDA list: the carrier that launches its members, and the few words that it shares
 * with the communication thread, which may add members meanwhile. */
#ifndef LANEWAY_CLIENT_EXECUTOR_CUDA_CARRIERS_H
#define LANEWAY_CLIENT_EXECUTOR_CUDA_CARRIERS_H

#include "runtime/client/executor/launches.h"

/* All calls are for the communication thread. */
struct lw_cuda_carrier;

/* `wakeup` is signalled when a lane leaves a carrier. */
void lw_cuda_carriers_start(struct lw_wakeup *wakeup);
/* A lane that waits within a carrier moves no data, so it does not wait while StarPU has other work. */
void lw_cuda_carriers_note_other_work(bool has_other_work);
/* Whether the lane is within one that can have several members. */
bool lw_cuda_carriers_occupy(int worker);

/* The greatest `fetch` among the lane's carriers that have begun, and so have their data. */
int64_t lw_cuda_carriers_fetched(int worker);

struct lw_cuda_carrier *lw_cuda_carrier_create(int worker, struct lw_client_task *first, unsigned capacity,
                                               int64_t fetch);
/* The buffers of the first task come first, just as it has them. */
void lw_cuda_carrier_submit(struct lw_cuda_carrier *carrier, unsigned count,
                            const starpu_data_handle_t *handles, const enum starpu_data_access_mode *modes);

/* False if it is full, or its lane has left it. Otherwise the member may run and end at any moment. */
bool lw_cuda_carrier_add(struct lw_cuda_carrier *carrier, struct lw_cuda_launch member);

/* Gives up one that has been submitted. If it `is_in_the_way`, the lane leaves it as soon as it can. */
void lw_cuda_carrier_close(struct lw_cuda_carrier *carrier, bool is_in_the_way);

#endif
