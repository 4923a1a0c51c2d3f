/* The engine's state. The engine's own modules share it, and the server's thread and the monitoring read it.
 */
#ifndef LANEWAY_SERVER_ENGINE_STATE_H
#define LANEWAY_SERVER_ENGINE_STATE_H

#include "common/array.h"
#include "common/error.h"
#include "common/index.h"
#include "common/memory.h"
#include "runtime/server/engine/mpi_tags.h"
#include "runtime/server/engine/outbox.h"
#include "runtime/server/engine/window.h"
#include "tracing/store/status.h"

struct lw_transfer {
    int64_t id, ordered, posted;
    int64_t bytes;  /* that move */
    int64_t waited; /* by the program, until it was ordered */
    struct lw_datum *datum;
    const struct lw_region *region; /* of the end on the server, if there is one */
    uint32_t version;
    int source, destination, tag;
    int open_ends; /* how many of the send and the receive have not been reported yet */
    enum lw_purpose purpose;
    bool is_in_place, uses_home;
    struct lw_engine *engine; /* for the caller, once it has posted the server's end */
    struct lw_transfer *prev, *next;
};

/* The replicas that take one client's memory, and their bytes. For the server's node, only `held` counts: the
 * bytes that are spilled. */
struct lw_store {
    int64_t held, stale, count;
    struct lw_resident *ring;
    struct lw_resident *leaving; /* last copies that wait for a transfer to the server */
    int64_t leaving_bytes;
    struct lw_operation *waiting; /* tasks that need room */
    struct lw_store *next;        /* among those that have such tasks */
};

struct lw_engine {
    const struct lw_cluster *cluster;
    int64_t now; /* the caller keeps it current */

    /* For the caller to empty. */
    struct lw_outbox *outbox;
    struct lw_transfer *to_post; /* transfers with one end in the program's memory */
    struct lw_operation *ended;
    struct lw_events events;

    /* For the caller to read. Times in the status are on the server's clock. */
    struct lw_window window;
    struct lw_status status;
    int64_t bytes_held;
    /* The weight of the submitted tasks that no longer count against the program's lead, which is the limit
     * on how far it may submit ahead of the window. */
    int64_t absorbed;
    /* How many of the program's calls it has taken that let kernels run. A kernel must see the server's
     * memory as it was at that call, or later. */
    int64_t calls;
    char *error; /* why the run cannot go on, or NULL */
    bool stopping;
    bool *dismissed; /* by rank */
    int farewells;   /* the number of clients that have answered STOP */

    struct lw_order order;
    struct lw_index running, transfers; /* the operations of the tasks in flight, and the open transfers */
    struct lw_transfer *spare_transfers;
    int64_t last_transfer, last_done, dispatched;
    int64_t submitted_weight, dispatched_weight;
    int64_t held; /* tasks up to this one have had to wait for the window */
    struct lw_mpi_tags tags;
    /* Tasks that are placed, but kept until their client may have their data; and those of them that are to
     * try again. */
    int64_t kept;
    struct lw_operation *resumed;
    struct lw_operation
        *awaiting_links;     /* those that need a large transfer while too many bytes are in flight */
    struct lw_store *stores; /* by node */
    struct lw_store *full_stores;
    bool is_out_of_room; /* one of those can only wait for handles to be dropped */
    int64_t searches;    /* counts the times that a client has had to make room */
    int last_asked;      /* the client that was last asked to take in a last copy */
    struct {
        struct lw_datum *results;
        int transfers;
        int64_t wasted;    /* the bytes that went home early for nothing, less those that were of use */
        int64_t listed_at; /* when the last of the results came */
    } early;
    LW_ARRAY(struct lw_codelet *) codelets; /* by id */
    struct lw_operation *call;              /* the latest CALL operation */
};

/* Keeps the first error, whose message is lw_error(). */
static inline void lw_engine_fail(struct lw_engine *engine, int error)
{
    if (error && !engine->error)
        engine->error = lw_format("%s", lw_error());
}

#endif
