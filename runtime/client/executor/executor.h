/* Carries out a client's commands on its lanes. This header is all that the command loop knows of how that is
 * done. Replicas become StarPU handles. Tasks and transfers go on lists where those suit them, and otherwise
 * become StarPU's tasks and acquires.
 *
 * Commands take effect as if they ran one after the other, and no call waits for one to end. A process has at
 * most one executor, and only its communication thread makes these calls. */
#ifndef LANEWAY_CLIENT_EXECUTOR_H
#define LANEWAY_CLIENT_EXECUTOR_H

#include "common/wakeup.h"
#include "runtime/client/executor/running_task.h"
#include "runtime/discovery/site.h"
#include "runtime/protocol/commands.h"
#include "runtime/transport/transport.h"

struct lw_executor;

/* The executor moves data through `transport`, and
 * adds all that it has to report to `events`. Lanes signal `wakeup` when they have something for the calls
 * below to collect. */
struct lw_executor *lw_executor_create(const struct lw_site *site, struct lw_wakeup *wakeup,
                                       struct lw_transport *transport, struct lw_events *events);
void lw_executor_destroy(struct lw_executor *executor);

/* Takes any command but PING, FOLLOW and STOP. `arrived` is when its batch reached the client.
 * Gives -EAGAIN if the command must wait for memory: submit it again, and before any other. */
int lw_executor_submit(struct lw_executor *executor, const struct lw_command *command, int64_t arrived);

/* Call in every turn. Starts what no longer waits for a task, such as transfers, and says whether there was
 * any. Tasks may be held back to be gathered, but only while `more_may_come` at once. */
bool lw_executor_advance(struct lw_executor *executor, bool more_may_come);
/* Whether any SEND or RECEIVE command is unfinished. */
bool lw_executor_has_transfers(const struct lw_executor *executor);
/* Reports the RUN and CALL commands that have ended since the last time, and returns their number. */
int lw_executor_collect(struct lw_executor *executor);

/* Lanes are numbered within the client, CUDA lanes first. A sleeping CPU lane leaves its core free. */
struct lw_running_task lw_executor_running_task(int worker);
bool lw_executor_lane_is_asleep(int worker);

/* Resting lanes use no core and run nothing. Let them rest only while no command is unfinished. */
void lw_executor_rest(struct lw_executor *executor, bool rest);

/* What it holds now, in all but the time and the resident bytes. */
struct lw_memory_event lw_executor_memory(const struct lw_executor *executor);

/* Gives -ENOMEM if a replica has found no memory for some seconds, and nothing has happened that might free
 * some. `progress` is the last time at which a task ran or something was reported. */
int lw_executor_check_memory(struct lw_executor *executor, int64_t progress, int64_t now);

#endif
