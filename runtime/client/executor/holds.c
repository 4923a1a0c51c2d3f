#include "runtime/client/executor/holds.h"

#include "common/memory.h"
#include "common/time.h"
#include "runtime/client/executor/ready_list.h"

/* The beginning or the end of a hold. In the order of the actions, each counts as a write. */
struct handover {
    struct lw_action action;
    struct lw_action_use use;
    starpu_data_handle_t handle;
};

static struct lw_events *copy_events;

void lw_holds_start(struct lw_events *events)
{
    copy_events = events;
}

static struct handover *create(struct lw_replica *replica, void (*start)(struct lw_action *action))
{
    struct handover *handover = lw_resize(NULL, 1, sizeof *handover);
    handover->handle = replica->handle;
    lw_action_open(&handover->action, start);
    lw_action_add_use(&handover->action, &handover->use, &replica->users, true);
    return handover;
}

static void begin(struct lw_action *action)
{
    struct handover *handover = (struct handover *)action;
    if (starpu_cuda_worker_get_count()) {
        lw_cuda_settle_copies();
        lw_cuda_collect(copy_events);
    }
    lw_ready_list_add(lw_action_finish(action), lw_now());
    lw_action_forget_use(&handover->use);
    free(handover);
}

static void on_acquired(void *context)
{
    struct lw_action *action = context;
    if (lw_action_release(action))
        lw_ready_list_add(&action->node, 0);
}

void lw_holds_take(struct lw_replica *replica, bool reads)
{
    if (replica->is_held)
        return;
    replica->is_held = true;
    starpu_data_acquire_on_node_cb(replica->handle, STARPU_MAIN_RAM, reads ? STARPU_RW : STARPU_W,
                                   on_acquired, create(replica, begin));
}

static void end(struct lw_action *action)
{
    starpu_data_release_on_node(((struct handover *)action)->handle, STARPU_MAIN_RAM);
    free(action);
}

void lw_holds_give_back(struct lw_replica *replica)
{
    if (!replica->is_held)
        return;
    replica->is_held = false;
    struct handover *handover = create(replica, end);
    /* StarPU puts the next hold behind this one, and the replica may be dropped meanwhile. */
    lw_action_forget_use(&handover->use);
    if (lw_action_release(&handover->action))
        end(&handover->action);
}
