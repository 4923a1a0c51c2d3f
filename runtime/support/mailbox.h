/* Any thread posts and one thread collects, without a lock. A letter is the first member of what it
 * carries. Zero is an empty mailbox. */
#ifndef LANEWAY_MAILBOX_H
#define LANEWAY_MAILBOX_H

#include <stdatomic.h>
#include <stddef.h>

struct lw_letter {
    struct lw_letter *next;
};

struct lw_mailbox {
    struct lw_letter *_Atomic newest;
};

static inline void lw_mailbox_post(struct lw_mailbox *mailbox, struct lw_letter *letter)
{
    letter->next = atomic_load_explicit(&mailbox->newest, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(&mailbox->newest, &letter->next, letter))
        ;
}

/* All letters, oldest first. */
static inline struct lw_letter *lw_mailbox_collect(struct lw_mailbox *mailbox)
{
    if (!atomic_load_explicit(&mailbox->newest, memory_order_relaxed))
        return NULL;
    struct lw_letter *oldest = NULL;
    for (struct lw_letter *letter = atomic_exchange(&mailbox->newest, NULL), *next; letter; letter = next) {
        next = letter->next;
        letter->next = oldest;
        oldest = letter;
    }
    return oldest;
}

#endif
