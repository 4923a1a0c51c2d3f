#include "runtime/frontend/data/homes.h"

#include "runtime/frontend/data/fences.h"
#include "runtime/protocol/runs.h"

/* Kernels may count on a replica to have no gaps, and on parts that overlap to be separate. */
static bool could_be_in_place(const struct lw_handle *handle)
{
    const struct lw_datum_facts *facts = &handle->datum.facts;
    const struct lw_plan *plan = handle->plan;
    return facts->bytes && facts->home.start && lw_region_is_dense(&facts->shape, &facts->home) &&
           (!plan || (plan->parent->datum.facts.open_to && !plan->overlaps));
}

/* Among several clients, a write in place waits for the others' reads. A copy costs less than that wait,
 * unless the handle is large. And a GPU in another process returns a tiny handle sooner as a message. */
static bool is_worth_it(const struct lw_cluster *cluster, int64_t bytes)
{
    if (bytes >= cluster->bulk_size)
        return true;
    bool is_read_back =
        cluster->rank_count > 1 && cluster->nodes[1].lanes[LW_CUDA] && bytes <= LW_LARGEST_READ_BACK;
    return cluster->node_count == 2 && !is_read_back;
}

void lw_homes_open(struct lw_handle *handle)
{
    const struct lw_cluster *cluster = handle->frontend->cluster;
    struct lw_datum_facts *facts = &handle->datum.facts;
    if (!cluster->proximities || !is_worth_it(cluster, facts->bytes) || !could_be_in_place(handle))
        return;
    if (cluster->proximities & LW_SAME_HOST)
        facts->shared_home.block =
            lw_arena_find(facts->home.start, (size_t)facts->bytes, &facts->shared_home.place);
    facts->open_to =
        (cluster->proximities & LW_SAME_PROCESS) | (facts->shared_home.block.size ? LW_SAME_HOST : 0);
}

/* A part that stays changed has had no other view used since its fence, unless that was a part of its own. */
void lw_homes_fence(struct lw_handle *handle)
{
    bool needs_fence = handle->plans || handle->token || (handle->plan && !handle->is_fenced);
    if (!handle->datum.facts.open_to || !needs_fence)
        return;
    handle->is_fenced = true;
    lw_fences_raise(handle);
    lw_uses uses = {0};
    lw_uses_add(&uses, handle, 0, 0, LW_LOCK_EXCLUSIVE);
    lw_fences_add(&uses, handle);
    lw_hand_over_uncounted(handle->frontend, lw_uses_seal(&uses, LW_OPERATION_SYNC));
}

static const struct lw_handle *root_of_view(const struct lw_handle *handle)
{
    return handle->plan ? root_of_view(handle->plan->parent) : handle;
}

/* Neither has gaps. */
bool lw_homes_overlap(const struct lw_handle *read, const struct lw_handle *written)
{
    const struct lw_datum_facts *one = &read->datum.facts;
    const struct lw_datum_facts *other = &written->datum.facts;
    if (read == written || !one->open_to || !other->open_to || root_of_view(read) != root_of_view(written))
        return false;
    uintptr_t start = (uintptr_t)one->home.start;
    uintptr_t other_start = (uintptr_t)other->home.start;
    return start < other_start + (uintptr_t)other->bytes && other_start < start + (uintptr_t)one->bytes;
}

struct lw_handle *lw_homes_copy(struct lw_handle *handle)
{
    if (!handle->copy)
        handle->copy = lw_handle_create_like(handle);
    struct lw_cut whole = {.run = (uint64_t)handle->datum.facts.bytes};
    struct lw_operation *task = lw_task_create(handle->frontend->views.split, 2, &whole, sizeof whole);
    lw_task_add(task, handle, LW_READ);
    lw_task_add(task, handle->copy, LW_WRITE);
    lw_task_launch(handle->frontend, task);
    return handle->copy;
}
