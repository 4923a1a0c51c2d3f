#include "runtime/client/shortcut.h"

enum {
    SLOTS = 1024
};

/* `followers` is NULL in a closed slot, and in an open one a list that ends with `end`. */
struct slot {
    _Alignas(64) struct lw_letter *_Atomic followers;
    uint64_t ticket;
};

static struct slot slots[SLOTS];
static struct lw_letter end;
static uint64_t last_ticket;
static _Alignas(64) struct lw_mailbox released;

uint64_t lw_shortcut_open(void)
{
    struct slot *slot = &slots[++last_ticket % SLOTS];
    if (slot->followers)
        return 0;
    slot->followers = &end;
    return slot->ticket = last_ticket;
}

void lw_shortcut_follow(uint64_t ticket, struct lw_letter *letter)
{
    struct slot *slot = &slots[ticket % SLOTS];
    if (!ticket || slot->ticket != ticket)
        return;
    letter->next = slot->followers;
    /* This fails only if the lane has just closed the slot. */
    if (letter->next)
        atomic_compare_exchange_strong(&slot->followers, &letter->next, letter);
}

void lw_shortcut_close(uint64_t ticket)
{
    if (!ticket)
        return;
    struct lw_letter *letter = atomic_exchange(&slots[ticket % SLOTS].followers, NULL);
    for (struct lw_letter *next; letter != &end; letter = next) {
        next = letter->next;
        lw_mailbox_post(&released, letter);
    }
}

struct lw_letter *lw_shortcut_collect(void)
{
    return lw_mailbox_collect(&released);
}
