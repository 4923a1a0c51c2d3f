/* A client: it carries out the server's commands on its lanes, and reports what happened. A process has at
 * most one, driven by one thread. */
#ifndef LANEWAY_CLIENT_H
#define LANEWAY_CLIENT_H

#include "runtime/discovery/discovery.h"
#include "runtime/process/stalls.h"
#include "runtime/transport/pace.h"
#include "runtime/transport/transport.h"

struct lw_client;

/* Lanes signal `wakeup` when they have something for the next turn. */
struct lw_client *lw_client_create(const struct lw_site *site, struct lw_transport *transport,
                                   struct lw_wakeup *wakeup);
void lw_client_destroy(struct lw_client *client);

/* One pass of the client's loop. It does a little of all that is due, and waits for nothing. `stalls` are
 * the calling thread's, or NULL. */
struct lw_pace_activity lw_client_turn(struct lw_client *client, struct lw_stalls *stalls);

/* Makes a client and drives it on this thread until the server dismisses it. */
void lw_client_serve(const struct lw_site *site);

#endif
