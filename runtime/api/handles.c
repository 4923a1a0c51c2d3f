#include "runtime/api/handles.h"

#include "runtime/starpu/layouts.h"
#include "tracing/support/error.h"

#include <errno.h>

static struct lw_handle *handles;
static int64_t last_id;

void lw_handles_use(struct lw_handle *handle, unsigned mode, struct lw_use *use)
{
    *use = (struct lw_use){.datum = handle->datum, .version = handle->version, .mode = mode};
    if (mode & LW_WRITE) {
        handle->version++;
        handle->written = true;
    }
}

void lw_handles_release(struct lw_handle *handle)
{
    struct lw_operation *release = lw_operation_create(LW_OPERATION_RELEASE, 1, 0);
    *release->uses =
        (struct lw_use){.datum = handle->datum, .version = handle->held_version, .mode = handle->held_mode};
    handle->holds--;
    lw_front_hand_over(release);
}

struct lw_operation *lw_handles_remove(struct lw_handle *handle, unsigned mode)
{
    struct lw_operation *removal = lw_operation_create(LW_OPERATION_UNREGISTER, 1, 0);
    lw_handles_use(handle, mode, removal->uses);
    HASH_DEL(handles, handle);
    free(handle);
    return removal;
}

static void abandon(struct lw_handle *handle)
{
    while (handle->holds)
        lw_handles_release(handle);
    lw_front_hand_over(lw_handles_remove(handle, LW_WRITE));
}

static void warn_of_losses(int count)
{
    if (count)
        lw_warn("the results in %d handle%s never came back to the program: call laneway_data_unregister or "
                "laneway_data_acquire, not StarPU's own",
                count, count == 1 ? "" : "s");
}

static int take_on(starpu_data_handle_t starpu, struct lw_handle **result)
{
    struct lw_datum datum = {.id = last_id + 1};
    int error = lw_layout_shape(starpu, &datum.shape);
    if (error)
        return error;
    last_id++;
    datum.bytes = lw_shape_bytes(&datum.shape);
    datum.description = lw_layout_name(datum.shape.layout);
    datum.home = lw_layout_region(starpu, &datum.shape);
    datum.has_content = starpu_data_is_on_node(starpu, STARPU_MAIN_RAM);
    starpu_data_set_ooc_flag(starpu, 0);

    struct lw_handle *handle = *result = lw_allocate(1, sizeof *handle);
    *handle = (struct lw_handle){starpu, lw_allocate(1, sizeof datum), .written = datum.has_content};
    datum.handle = handle;
    *handle->datum = datum;
    HASH_ADD_PTR(handles, starpu, handle);
    return 0;
}

struct lw_handle *lw_handles_find(starpu_data_handle_t starpu)
{
    struct lw_handle *handle;
    HASH_FIND_PTR(handles, &starpu, handle);
    /* Laneway forbids StarPU to evict the program's copy. A handle that may be evicted is thus a new one, at
     * the address of one that the program gave to starpu_data_unregister behind Laneway's back. */
    if (!handle || !starpu_data_get_ooc_flag(starpu))
        return handle;
    warn_of_losses(handle->away);
    abandon(handle);
    return NULL;
}

int lw_handles_admit(starpu_data_handle_t starpu, struct lw_handle **handle)
{
    if (!starpu)
        return lw_fail(EINVAL, "the handle is NULL");
    if (starpu_data_get_nb_children(starpu))
        return lw_fail(EINVAL, "the handle is partitioned");
    *handle = lw_handles_find(starpu);
    return *handle ? 0 : take_on(starpu, handle);
}

void lw_handles_release_all(void)
{
    int count = 0;
    for (struct lw_handle *handle = handles; handle; handle = handle->hh.next)
        for (count += handle->holds > 0; handle->holds;)
            lw_handles_release(handle);
    if (count)
        lw_warn("%d handle%s still acquired at shutdown", count, count == 1 ? " was" : "s were");
}

void lw_handles_remove_all(void)
{
    int losses = 0;
    while (handles) {
        losses += handles->away;
        abandon(handles);
    }
    warn_of_losses(losses);
    last_id = 0;
}

int lw_mode_of(enum starpu_data_access_mode mode)
{
    /* Running commuting tasks in program order is one of the orders that they allow. */
    switch (mode & ~(STARPU_COMMUTE | STARPU_SSEND | STARPU_LOCALITY)) {
    case STARPU_R:
        return LW_READ;
    case STARPU_W:
        return LW_WRITE;
    case STARPU_RW:
        return LW_READ | LW_WRITE;
    case STARPU_SCRATCH:
        return 0;
    case STARPU_NONE:
        return lw_fail(EINVAL, "it has no access mode");
    default:
        return lw_fail(ENOTSUP,
                       "its access mode is none of STARPU_R, STARPU_W, STARPU_RW and STARPU_SCRATCH");
    }
}
