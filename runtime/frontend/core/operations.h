/* The memory of operations. That of tasks is used again: the program's thread allocates it and the server's
 * frees it, and at a million tasks a second the C library makes both wait. None of this needs the front end's
 * lock. */
#ifndef LANEWAY_FRONTEND_OPERATIONS_H
#define LANEWAY_FRONTEND_OPERATIONS_H

#include "runtime/server/operation.h"

/* Its uses, and `extra_bytes` after them, are left for the caller to fill in. The server may pass it to free.
 */
struct lw_operation *lw_operation_create(enum lw_operation_type type, size_t use_count, size_t extra_bytes);
/* Takes NULL too. */
void lw_operation_free(struct lw_operation *operation);
/* The same for a list, linked by `next`. */
void lw_operations_free(struct lw_operation *first);

/* Frees the memory that is kept. */
void lw_operations_clear(void);

#endif
