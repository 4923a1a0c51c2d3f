/* A rank's messages and transfers over MPI. Nothing here waits for another rank's program, and one thread at
 * a time uses it. */
#ifndef LANEWAY_POST_H
#define LANEWAY_POST_H

#include "runtime/wire/shape.h"

#include <mpi.h>
#include <stdbool.h>

/* Laneway's own duplicates of the program's communicator. */
struct lw_network {
    MPI_Comm control, data;
    int rank, rank_count;
};

/* Tags on the control communicator. */
enum lw_channel {
    LW_CHANNEL_COMMANDS, /* an empty message only says that the server lives */
    LW_CHANNEL_EVENTS,
    LW_CHANNEL_DISCOVERY
};

/* `bytes` is for the receiver to free. */
struct lw_message {
    void *bytes;
    size_t size;
    int source;
};

struct lw_consignment {
    bool sending;
    int peer, tag;
    const struct lw_shape *shape;
    struct lw_region region;
};

struct lw_post;

/* `delivered` is told the cookie of each transfer that ends. */
struct lw_post *lw_post_open(const struct lw_network *network, void (*delivered)(void *cookie, void *context),
                             void *context);
/* Waits for what was sent to leave. */
void lw_post_close(struct lw_post *post);

/* Frees `bytes` when they have left. */
void lw_post_send(struct lw_post *post, int rank, enum lw_channel channel, void *bytes, size_t size);
/* Each sender's messages come in order. One that stops half-way holds up no other sender. */
bool lw_post_receive(struct lw_post *post, enum lw_channel channel, struct lw_message *message);

void lw_post_transfer(struct lw_post *post, const struct lw_consignment *consignment, void *cookie);

/* Whether a transfer ended. */
bool lw_post_progress(struct lw_post *post);
bool lw_post_busy(const struct lw_post *post);

/* Waits for a request without keeping the core from others, which MPI_Wait would. */
void lw_await(MPI_Request *request);
/* The same for at most `patience` nanoseconds. Says whether it has ended. */
bool lw_await_for(MPI_Request *request, int64_t patience);

#endif
