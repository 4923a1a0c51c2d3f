/* What the program's threads hand to the server's thread. The program fills in the members above each
 * "server" mark before it hands a thing over, and the rest are the server's alone. */
#ifndef LANEWAY_OPERATION_H
#define LANEWAY_OPERATION_H

#include "runtime/server/directory.h"
#include "runtime/support/mailbox.h"
#include "runtime/wire/commands.h"

#include <uthash.h>

/* A handle. */
struct lw_datum {
    int64_t id, bytes;
    struct lw_shape shape;
    const char *description;
    struct lw_handle *handle; /* the program's own business */
    bool has_content;         /* it was registered with memory of the program's */
    struct lw_region home;    /* the program's copy, once there is one */

    /* server: order */
    struct lw_use *queue;
    int admitted_readers;
    bool admitted_writer;
    /* server: where it is, and who is at work on it */
    struct lw_copies copies;
    int running, running_writers, transfers, server_transfers;
    struct lw_operation *acquires; /* admitted, and waiting for that work */
    /* server: when and on which kind of lane placement expects its current version */
    int64_t ready_at;
    enum lw_lane_kind made_on;
};

enum {
    LW_VERDICT_PENDING = LW_VERDICTS
};

struct lw_codelet {
    struct lw_definition definition;
    unsigned char (
        *verdicts)[LW_KINDS]; /* by node; the server settles pending ones before the definition ends */

    /* server */
    struct lw_operation *lookup;
    int unanswered;
    struct lw_costs *costs;
};

struct lw_use {
    struct lw_datum *datum;
    uint32_t version;
    unsigned mode;

    /* server */
    struct lw_operation *operation;
    struct lw_use *prev, *next;
};

enum lw_operation_type {
    LW_OPERATION_TASK,       /* ends when a lane has run it */
    LW_OPERATION_ACQUIRE,    /* ends when the program may use its one handle */
    LW_OPERATION_UNREGISTER, /* ends like an acquire, when the datum has been freed as well */
    LW_OPERATION_DEFINE,     /* ends when all of the codelet's verdicts are in */
    /* The server frees these, and does not hand them back. */
    LW_OPERATION_RELEASE,
    LW_OPERATION_NOTE,
    LW_OPERATION_STOP
};

struct lw_task {
    struct lw_run run;
    struct lw_codelet *codelet;
    int64_t iteration;
    double flops;
    unsigned kinds; /* those that its `where` mask allows */
    int pinned;

    /* server */
    struct lw_pool *pool;
    int64_t cost, finish;
    bool guessed;
    UT_hash_handle hh;
};

struct lw_operation {
    struct lw_letter letter;
    enum lw_operation_type type;
    int thread;
    int64_t time;
    struct lw_ending *ending; /* the program's own business */
    union {
        struct lw_task task;
        struct lw_codelet *codelet;
        union {
            struct lw_event header;
            struct lw_wait_event wait;
            struct lw_iteration_event iteration;
            struct lw_phase_event phase;
        } note;
    };
    size_t use_count;

    /* server */
    size_t blocked_uses;
    struct lw_operation *prev, *next;

    struct lw_use uses[];
};

#endif
