#include "runtime/server/inbox.h"

#include <stdlib.h>

static const size_t PREFETCH_DISTANCE = 2;

void lw_inbox_open(struct lw_inbox *inbox)
{
    *inbox = (struct lw_inbox){.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
}

void lw_inbox_close(struct lw_inbox *inbox)
{
    free((void *)inbox->collected.at);
    free((void *)inbox->added.at);
}

void lw_inbox_add(struct lw_inbox *inbox, struct lw_operation *operation)
{
    pthread_mutex_lock(&inbox->lock);
    *LW_APPEND(inbox->added) = operation;
    atomic_store_explicit(&inbox->has_added, true, memory_order_relaxed);
    pthread_mutex_unlock(&inbox->lock);
}

static void prefetch(const struct lw_inbox *inbox, size_t index)
{
    if (index < inbox->collected.count)
        lw_prefetch_to_write(inbox->collected.at[index], LW_TYPICAL_OPERATION_SIZE);
}

static void collect(struct lw_inbox *inbox)
{
    lw_operations emptied = inbox->collected;
    emptied.count = inbox->taken = 0;
    pthread_mutex_lock(&inbox->lock);
    inbox->collected = inbox->added;
    inbox->added = emptied;
    atomic_store_explicit(&inbox->has_added, false, memory_order_relaxed);
    pthread_mutex_unlock(&inbox->lock);
    for (size_t i = 0; i < PREFETCH_DISTANCE; i++)
        prefetch(inbox, i);
}

struct lw_operation *lw_inbox_take(struct lw_inbox *inbox)
{
    if (lw_inbox_is_empty(inbox))
        return NULL;
    if (inbox->taken == inbox->collected.count)
        collect(inbox);
    prefetch(inbox, inbox->taken + PREFETCH_DISTANCE);
    return inbox->collected.at[inbox->taken++];
}

bool lw_inbox_is_empty(const struct lw_inbox *inbox)
{
    return inbox->taken == inbox->collected.count && !inbox->has_added;
}
