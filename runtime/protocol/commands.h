/* What the server tells a client. Both ends of a stream remember earlier commands, and only differences from
 * them travel. */
#ifndef LANEWAY_PROTOCOL_COMMANDS_H
#define LANEWAY_PROTOCOL_COMMANDS_H

#include "runtime/process/arena.h"
#include "runtime/protocol/modules.h"
#include "runtime/protocol/shape.h"

enum lw_command_type {
    LW_COMMAND_RUN,
    LW_COMMAND_SEND,
    LW_COMMAND_RECEIVE,
    LW_COMMAND_DEFINE,
    LW_COMMAND_REGISTER,
    LW_COMMAND_DROP,
    LW_COMMAND_PING,
    LW_COMMAND_STOP,
    LW_COMMAND_CALL,
    LW_COMMAND_FOLLOW,
    LW_COMMAND_MAP,
    LW_COMMAND_UNMAP
};

/* `mode` has lw_mode's bits. */
struct lw_buffer {
    int64_t handle;
    unsigned mode;
};

/* What a kernel's `cl_arg` is. */
enum lw_argument_form {
    LW_ARGUMENTS_COPIED,
    LW_ARGUMENTS_RETURNED, /* a copy too, but what the kernel changes in it goes back to the program's own */
    LW_ARGUMENTS_BY_VALUE  /* the arguments hold the value of the pointer, not what it points to */
};

/* A task, as its client needs to know it. */
struct lw_run {
    int64_t task;
    int codelet, priority;
    enum lw_lane_kind kind;
    int worker; /* the client's own number for the lane that the task is pinned to, or -1 */
    enum lw_argument_form argument_form;
    unsigned buffer_count;
    size_t argument_size;
    int64_t argument_address; /* on the server, of arguments that are returned */
    const struct lw_buffer *buffers;
    const void *arguments;
};

enum {
    /* In place of a `gpu_worker`, for a client that passes on what it has received. */
    LW_WHERE_RECEIVED = 511,
    /* A CUDA lane can send so many bytes from the midst of its kernels, unless they are in place. */
    LW_LARGEST_READ_BACK = 16384
};

struct lw_transfer_order {
    int64_t transfer, handle;
    int peer, tag;
    bool is_in_place; /* both ends have the program's memory, so no bytes move */
    int gpu_worker;   /* one more than the CUDA lane whose memory is best to use, or 0 for the host's */
};

/* Every client is told every codelet, in the order of their ids. `kinds` and `asked` are sets of lane kinds:
 * those whose function the client must find, and those for which it must answer with an ELIGIBILITY. */
struct lw_definition {
    int codelet;
    const char *name;
    unsigned kinds, asked;
    struct lw_function_name functions[LW_KINDS];
};

/* Where a client finds a handle's home: at an offset in a block of the arena, or without a block at an
 * address in its own process. All is 0 if it is to allocate a replica. */
struct lw_home {
    struct lw_arena_block block;
    uint64_t place;
};

struct lw_registration {
    int64_t handle;
    struct lw_shape shape;
    struct lw_home home;
};

struct lw_drop {
    int64_t handle;
    bool may_be_in_use; /* by earlier commands that have not ended */
};

/* A call outside any task, such as setting up a library, which the client answers with a notice. If there are
 * `workers`, one flag for each of the client's lanes, `function` runs on those that are flagged. Otherwise
 * its symbol names a function of StarPU's, which is called once. The argument is `value`, unless `object` has
 * an offset: then it is the address of that object in the client's own process. */
struct lw_call {
    struct lw_function_name function, object;
    uint64_t value;
    size_t worker_count;
    const unsigned char *workers;
};

/* Changes to the program's working directory and the like, from lw_state_take_changes. */
struct lw_state_changes {
    size_t size;
    const char *bytes;
};

struct lw_command {
    enum lw_command_type type;
    union {
        struct lw_run run;
        struct lw_transfer_order transfer;
        struct lw_definition definition;
        struct lw_registration registration;
        struct lw_drop drop;
        struct lw_arena_block block; /* to map or unmap */
        struct lw_call call;
        struct lw_state_changes changes;
    };
};

#endif
