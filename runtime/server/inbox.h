/* The operations that the program's threads have handed over, on their way to the server's thread. They are
 * in an array and not a list, so that the server can ask for the next ones from the program's cache while it
 * works on the first. */
#ifndef LANEWAY_SERVER_INBOX_H
#define LANEWAY_SERVER_INBOX_H

#include "common/array.h"
#include "runtime/server/operation.h"

#include <pthread.h>
#include <stdatomic.h>

typedef LW_ARRAY(struct lw_operation *) lw_operations;

struct lw_inbox {
    /* The server's own. */
    lw_operations collected;
    size_t taken;
    char apart[64];

    pthread_mutex_t lock;
    lw_operations added;
    atomic_bool has_added;
};

void lw_inbox_open(struct lw_inbox *inbox);
void lw_inbox_close(struct lw_inbox *inbox);

/* From any thread. */
void lw_inbox_add(struct lw_inbox *inbox, struct lw_operation *operation);

/* From the server's thread. The first gives the oldest operation, or NULL. */
struct lw_operation *lw_inbox_take(struct lw_inbox *inbox);
bool lw_inbox_is_empty(const struct lw_inbox *inbox);

#endif
