#include "runtime/frontend/data/views.h"

#include "common/error.h"
#include "runtime/frontend/data/passing.h"
#include "runtime/frontend/data/reductions.h"
#include "runtime/frontend/data/removal.h"
#include "runtime/frontend/data/validity.h"

#include "runtime/frontend/data/homes.h"
#include <errno.h>

static void make_stale(struct lw_plan *plan)
{
    for (size_t i = 0; plan->valid && i < plan->count; i++) {
        struct lw_handle *part = plan->parts[i];
        lw_reductions_merge(part);
        for (struct lw_plan *inner = part->plans; inner; inner = inner->next)
            make_stale(inner);
        part->changed = part->away = false;
        if (lw_handle_was_used(part))
            lw_handle_mark_active(part);
    }
    plan->valid = plan->dirty = false;
}

static void outdate_others(struct lw_handle *handle)
{
    for (struct lw_plan *plan = handle->plans; plan; plan = plan->next)
        make_stale(plan);
    lw_removal_sweep(handle);
    lw_handle_mark_active(handle);
    for (struct lw_plan *plan; (plan = handle->plan); handle = plan->parent) {
        handle->is_fenced &= handle->changed;
        handle->changed = plan->dirty = true;
        for (struct lw_plan *other = plan->parent->plans; other; other = other->next)
            if (other != plan)
                make_stale(other);
    }
}

/* Parts that overlap all get the same neutral value, so filling their holes calls for no warning. */
static void fill_holes(struct lw_handle *handle)
{
    if (!lw_reductions_can_initialize(handle))
        return;
    outdate_others(handle);
    lw_homes_fence(handle);
    lw_reductions_initialize(handle);
}

/* Holes cannot be filled once nobody knows where they lie. So before a value passes through a plan whose
 * parts' places are unknown, a view that has none gets the neutral one, which any read would have given it.
 */
static void forestall_holes(const struct lw_plan *plan, struct lw_handle *view)
{
    if (!plan->cuts && !view->validity.any)
        fill_holes(view);
}

/* Makes the plan of which the handle is a part valid, so that the handle's siblings keep their values. */
static void make_plan_valid(struct lw_handle *handle, bool at_home)
{
    if (!handle->plan || handle->plan->valid)
        return;
    lw_views_refresh(handle->plan->parent, at_home);
    forestall_holes(handle->plan, handle->plan->parent);
    lw_pass_to_parts(handle->plan);
}

void lw_views_refresh(struct lw_handle *handle, bool at_home)
{
    make_plan_valid(handle, at_home);
    lw_reductions_merge(handle);
    struct lw_plan *plan = lw_handle_dirty_plan(handle);
    if (!plan)
        return;
    for (size_t i = 0; i < plan->count; i++) {
        lw_views_refresh(plan->parts[i], at_home || !plan->is_copyable);
        forestall_holes(plan, plan->parts[i]);
        /* Its holes would overwrite the neutral values that a neighbour has in the same place. */
        if (plan->overlaps && plan->parts[i]->changed)
            fill_holes(plan->parts[i]);
    }
    lw_pass_to_parent(plan, at_home);
    if (plan->overlaps)
        make_stale(plan);
    lw_removal_sweep(handle);
}

static void warn_of_overlap(struct lw_frontend *frontend)
{
    if (!frontend->views.warned_of_overlap)
        lw_warn("a part that overlaps its neighbours is written: as in StarPU, what they share is then "
                "undefined");
    frontend->views.warned_of_overlap = true;
}

uint64_t lw_views_write_count(const struct lw_handle *handle)
{
    uint64_t count = handle->write_count;
    for (const struct lw_plan *plan = handle->plan; plan; plan = plan->parent->plan)
        count += plan->parent->write_count - (plan->overlaps ? 0 : plan->write_count);
    return count;
}

void lw_views_outdate_others(struct lw_handle *handle)
{
    handle->write_count++;
    for (struct lw_plan *plan = handle->plan; plan; plan = plan->parent->plan) {
        plan->write_count++;
        plan->parent->write_count++;
        if (plan->overlaps)
            warn_of_overlap(handle->frontend);
    }
    outdate_others(handle);
}

static int prepare_to_read(struct lw_handle *handle, bool at_home)
{
    lw_views_refresh(handle, at_home);
    fill_holes(handle);
    if (handle->validity.any)
        return 0;
    return lw_fail(
        ENODATA,
        "it is read, but nothing has written it since it was invalidated, or registered without memory");
}

/* Bytes that nothing has written get the neutral value when the reduction is merged. */
static int prepare_to_reduce(struct lw_handle *handle)
{
    int error = lw_reductions_check(handle);
    if (error || lw_reductions_are_open(handle))
        return error;
    lw_views_refresh(handle, false);
    if (lw_validity_has_holes(&handle->validity) && !lw_reductions_can_initialize(handle))
        return lw_fail(ENODATA, "it is reduced, but only some of its parts have a value, and Laneway cannot "
                                "tell where they lie: write the others, or invalidate the whole");
    return 0;
}

int lw_views_prepare(struct lw_handle *handle, unsigned mode, bool at_home)
{
    if (mode & LW_REDUCES)
        return prepare_to_reduce(handle);
    if (mode & LW_READ)
        return prepare_to_read(handle, at_home);
    make_plan_valid(handle, at_home);
    lw_reductions_merge(handle);
    return 0;
}

unsigned lw_views_keep_value(struct lw_handle *handle, unsigned mode, bool at_home)
{
    lw_views_refresh(handle, at_home);
    return handle->validity.any ? mode | LW_READ : LW_WRITE;
}

bool lw_views_note_write(struct lw_handle *handle)
{
    for (const void *via = handle; handle; via = handle->plan, handle = lw_handle_parent(handle)) {
        if (handle->written_via && handle->written_via != via)
            return false;
        handle->written_via = via;
    }
    return true;
}

void lw_views_forget_write(struct lw_handle *handle)
{
    for (; handle; handle = lw_handle_parent(handle))
        handle->written_via = NULL;
}
