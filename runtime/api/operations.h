/* Puts operations together, one at a time and under the front's lock. */
#ifndef LANEWAY_OPERATIONS_H
#define LANEWAY_OPERATIONS_H

#include "runtime/api/handles.h"

/* A task with room for `count` buffers and a gate. It copies the arguments, and needs no lock. */
struct lw_operation *lw_task_create(struct lw_codelet *codelet, size_t count, const void *arguments,
                                    size_t size);
/* `mode` may include LW_COMMUTES. A handle that the task names twice gets one use, with both modes. */
void lw_task_add(struct lw_operation *task, struct lw_handle *handle, unsigned mode);
/* Moves its handles on to the state that it leaves. It is then ready to be handed over. */
void lw_task_seal(struct lw_operation *task);
/* Seals it and hands it over. */
void lw_task_launch(struct lw_operation *task);

/* The uses of an operation of another type. Zero is empty. */
struct lw_uses {
    struct lw_use *all;
    size_t count, capacity;
};

/* Does nothing if the handle is among them already. */
void lw_uses_add(struct lw_uses *uses, struct lw_handle *handle, unsigned mode, unsigned errands,
                 enum lw_lock lock);
struct lw_operation *lw_uses_seal(struct lw_uses *uses, enum lw_operation_type type);

#endif
