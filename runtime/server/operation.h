/* What the program's threads hand to the server's thread. The program fills in the members above each
 * "server" mark before it hands a thing over, and the rest are the server's alone. */
#ifndef LANEWAY_SERVER_OPERATION_H
#define LANEWAY_SERVER_OPERATION_H

#include "common/memory.h"
#include "runtime/protocol/commands.h"
#include "runtime/server/datum.h"

/* What a synchronisation or an acquire asks of a handle, in this order. The parts of a partitioned handle
 * share the program's memory with it, so one must not be fetched while an older value of another is still
 * leaving. */
enum lw_sync_step {
    LW_SYNC_DRAIN = 1, /* no transfer of it touches the program's memory */
    LW_SYNC_FETCH = 2, /* its current version is in the program's memory */
    LW_SYNC_WAIT = 4,  /* the earlier tasks that conflict with the use's mode have ended */
    LW_SYNC_ADOPT = 8  /* from then on, what the program's memory holds is its only copy */
};

enum {
    LW_VERDICT_PENDING = LW_VERDICTS
};

struct lw_codelet {
    struct lw_definition definition;
    /* By node. The server settles the pending ones before the definition ends. */
    unsigned char (*verdicts)[LW_KINDS];

    /* server */
    struct lw_operation *lookup;
    int unanswered;
    struct lw_placed_codelet placed;
};

struct lw_use {
    struct lw_datum *datum;
    uint32_t version;
    unsigned char mode, steps;
    enum lw_lock lock;

    /* server */
    struct lw_operation *operation;
    struct lw_use *prev, *next;
};

enum __attribute__((packed)) lw_operation_type {
    LW_OPERATION_TASK,       /* ends when a lane has run it */
    LW_OPERATION_ACQUIRE,    /* ends when the program may use its first handle */
    LW_OPERATION_UNREGISTER, /* ends like an acquire, when the datum has been freed as well */
    LW_OPERATION_SYNC,       /* ends when the steps of all its uses are done */
    LW_OPERATION_PROBE,      /* ends at once, `declined` if an acquire of its uses would have to wait */
    LW_OPERATION_CALL,       /* ends when every client with a flagged lane has made the call */
    LW_OPERATION_DEFINE,     /* ends when all of the codelet's verdicts are in */
    /* The server frees these, and does not hand them back. */
    LW_OPERATION_RELEASE,
    LW_OPERATION_NOTE,
    LW_OPERATION_FOLLOW, /* passes changes to the process's state on to the clients */
    LW_OPERATION_SHARE,  /* tells the clients of its host that a block of the arena has come or gone */
    LW_OPERATION_STOP
};

struct lw_task {
    struct lw_run run;
    struct lw_codelet *codelet;
    int64_t iteration;
    double flops;
    unsigned kinds; /* those that its `where` mask allows */
    int pinned;
    int named_home;             /* a lane, plus one; or 0 */
    int32_t site, name, traits; /* as in its SUBMIT event */
    bool shows_pointer;         /* it is its codelet's first, and its arguments seem to hold one */

    /* server */
    int64_t calls;             /* the engine's count, once it had taken this task */
    int64_t number;            /* placement's for it */
    struct lw_booking booking; /* while it is set aside, only the cost */
    int64_t inputs_ahead;      /* the bytes of new handles that were made for it */
    /* Once it has ended. `result` is what the kernel returned, for the program to free. */
    int64_t submitted, duration;
    int lane;
    uint32_t result_size;
    void *result;
};

/* What a task counts for in the program's lead: 1, and more for large arguments. */
static inline int64_t lw_task_weight(const struct lw_task *task)
{
    return 1 + (int64_t)(task->run.argument_size >> 14);
}

/* Of one that has been placed: one more than its client's number for its CUDA lane, or 0 if it has none. */
static inline int lw_task_gpu_worker(const struct lw_task *task)
{
    return task->run.kind != LW_CUDA ? 0 : task->run.worker < 0 ? 1 : task->run.worker + 1;
}

/* The server's own, for an acquire, an unregistration or a synchronisation. */
struct lw_sync {
    size_t drained,
        settled; /* how many of its uses are known to be past LW_SYNC_DRAIN, and past LW_SYNC_WAIT */
    bool is_fetching;
    int64_t arrival; /* once it has ended: the handle whose transfer it waited for last, or 0 */
};

struct lw_operation {
    enum lw_operation_type type;
    bool is_counted; /* the front end's own, as are `size_class` and `completion` */
    unsigned char size_class;
    int thread;
    int64_t time;
    struct lw_completion *completion;
    union {
        struct lw_task task;
        struct lw_codelet *codelet;
        bool declined;
        struct lw_state_changes changes;
        struct lw_sync sync;
        struct {
            struct lw_arena_block block;
            bool is_freed;
        } share;
        struct {
            struct lw_call command; /* its `workers` are by lane of the cluster */
            bool once;              /* on each client, not on each lane */
            int unanswered;
        } call;
        const struct lw_event *note;
    };
    size_t use_count;

    /* server */
    size_t blocked_uses;
    struct lw_operation *prev, *next;

    struct lw_use uses[];
};

/* With a typical task's uses and buffers. */
#define LW_TYPICAL_OPERATION_SIZE                                                                            \
    (sizeof(struct lw_operation) + 4 * (sizeof(struct lw_use) + sizeof(struct lw_buffer)))

/* Thousands of operations wait at a time, so one whose turn comes has left the processor's cache. This asks
 * for all of it at once, which would otherwise miss line by line. */
static inline void lw_operation_prefetch(const struct lw_operation *operation)
{
    lw_prefetch(operation, LW_TYPICAL_OPERATION_SIZE);
}

#endif
