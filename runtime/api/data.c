/* The program's own access to handles. */
#include "runtime/api/handles.h"
#include "runtime/starpu/layouts.h"
#include "tracing/support/error.h"

#include <errno.h>
#include <laneway.h>

static void hand_over_and_wait(struct lw_operation *operation, enum lw_wait reason)
{
    const struct lw_use *use = operation->uses;
    struct lw_wait_event wait = LW_EVENT(WAIT, wait, 0, .handle = use->datum->id, .version = use->version,
                                         .reason = reason, .mode = (int)use->mode);
    struct lw_ending ending = {.awaited = true};
    operation->ending = &ending;
    lw_front_hand_over(operation);
    lw_front_await(&ending, &wait);
    free(operation);
}

/* A handle with no home node gets its memory on the server when the program first wants to see it. */
static void give_memory(struct lw_handle *handle)
{
    struct lw_datum *datum = handle->datum;
    if (datum->home.start)
        return;
    lw_front_unlock();
    starpu_data_acquire(handle->starpu, STARPU_W);
    struct lw_region home = lw_layout_region(handle->starpu, &datum->shape);
    starpu_data_release(handle->starpu);
    lw_front_lock();
    if (!datum->home.start)
        datum->home = home;
}

static int acquire(starpu_data_handle_t starpu, unsigned mode)
{
    struct lw_handle *handle;
    int error = lw_handles_admit(starpu, &handle);
    if (error)
        return error;
    if (mode & LW_READ && !handle->written)
        return lw_fail(ENODATA, "nothing has written the handle, which was registered without memory");
    give_memory(handle);

    struct lw_operation *operation = lw_operation_create(LW_OPERATION_ACQUIRE, 1, 0);
    uint32_t version = handle->version;
    lw_handles_use(handle, mode, operation->uses);
    handle->away = false;
    hand_over_and_wait(operation, LW_WAIT_ACQUIRE);
    handle->holds++;
    handle->held_mode = mode;
    handle->held_version = version;
    return 0;
}

int laneway_data_acquire(starpu_data_handle_t handle, enum starpu_data_access_mode mode)
{
    int error = lw_front_may_block(__func__);
    if (error || (error = lw_front_take_deferred()))
        return error;
    int bits = lw_mode_of(mode);
    if (bits <= 0)
        return lw_fail(EINVAL, "%s takes STARPU_R, STARPU_W or STARPU_RW", __func__);
    lw_front_lock();
    error = acquire(handle, (unsigned)bits);
    lw_front_unlock();
    return error ? lw_fail(-error, "%s: %s", __func__, lw_error()) : 0;
}

static int release(starpu_data_handle_t starpu)
{
    if (!lw_front_cluster("laneway_data_release"))
        return -EINVAL;
    lw_front_lock();
    struct lw_handle *handle = lw_handles_find(starpu);
    bool held = handle && handle->holds;
    if (held)
        lw_handles_release(handle);
    lw_front_unlock();
    return held
               ? 0
               : lw_fail(EINVAL, "laneway_data_release: the handle is not acquired, or was released already");
}

void laneway_data_release(starpu_data_handle_t handle)
{
    lw_front_defer(release(handle));
}

/* Once another thread has released it, a held handle could go; but in a program that forgot to, waiting for
 * that would be a hang. */
static int bring_home(starpu_data_handle_t starpu, bool has_home)
{
    struct lw_handle *handle = lw_handles_find(starpu);
    if (!handle)
        return 0;
    if (handle->holds)
        return lw_fail(EBUSY, "laneway_data_unregister: the handle is still acquired");
    struct lw_datum *datum = handle->datum;
    hand_over_and_wait(lw_handles_remove(handle, has_home && handle->written ? LW_READ | LW_WRITE : LW_WRITE),
                       LW_WAIT_UNREGISTER);
    free(datum);
    return 0;
}

static int unregister(starpu_data_handle_t starpu)
{
    int error = lw_front_may_block("laneway_data_unregister");
    if (error)
        return error;
    if (!starpu || starpu_data_get_nb_children(starpu))
        return lw_fail(EINVAL, "laneway_data_unregister: the handle is %s", starpu ? "partitioned" : "NULL");
    bool has_home = starpu_data_get_home_node(starpu) >= 0;
    lw_front_lock();
    error = bring_home(starpu, has_home);
    lw_front_unlock();
    if (!error)
        starpu_data_unregister_no_coherency(starpu);
    return error;
}

void laneway_data_unregister(starpu_data_handle_t handle)
{
    lw_front_defer(unregister(handle));
}
