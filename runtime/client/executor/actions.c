#include "runtime/client/executor/actions.h"

#include <utlist.h>

/* Stands in place of the successors of an action that has finished. */
static struct lw_action_edge finished;

void lw_action_open(struct lw_action *action, void (*start)(struct lw_action *action))
{
    static int64_t count;
    *action = (struct lw_action){.waiting = 1, .start = start, .number = ++count};
}

static void add_edge(struct lw_action *from, struct lw_action *to, struct lw_action_edge *edge)
{
    if (from == to || from->last_successor == to->number)
        return;
    *edge = (struct lw_action_edge){to, from->successors};
    if (edge->next == &finished)
        return;
    from->last_successor = to->number;
    to->waiting++;
    /* Only this thread adds edges, so this fails only if the predecessor has just finished. */
    if (!atomic_compare_exchange_strong(&from->successors, &edge->next, edge))
        to->waiting--;
}

void lw_action_add_use(struct lw_action *action, struct lw_action_use *use, struct lw_action_users *users,
                       bool writes)
{
    *use = (struct lw_action_use){.action = action, .users = users};
    /* Readers wait for the writer themselves. */
    if (users->writer && !(writes && users->readers))
        add_edge(users->writer->action, action, &use->from_writer);
    if (!writes) {
        DL_APPEND(users->readers, use);
        return;
    }
    for (struct lw_action_use *reader = users->readers; reader; reader = reader->next) {
        add_edge(reader->action, action, &reader->to_writer);
        reader->users = NULL;
    }
    if (users->writer)
        users->writer->users = NULL;
    *users = (struct lw_action_users){.writer = use};
}

bool lw_action_release(struct lw_action *action)
{
    return --action->waiting == 0;
}

struct lw_queue_node *lw_action_finish(struct lw_action *action)
{
    struct lw_queue_node *ready = NULL;
    for (struct lw_action_edge *edge = atomic_exchange(&action->successors, &finished), *next; edge;
         edge = next) {
        /* The edge may be the successor's, which another thread can run and free once it is released. */
        struct lw_action *successor = edge->successor;
        next = edge->next;
        if (lw_action_release(successor))
            LL_PREPEND(ready, &successor->node);
    }
    return ready;
}

void lw_action_forget_use(struct lw_action_use *use)
{
    if (use->users && use->users->writer == use)
        use->users->writer = NULL;
    else if (use->users)
        DL_DELETE(use->users->readers, use);
    use->users = NULL;
}
