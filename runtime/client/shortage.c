#include "runtime/client/shortage.h"

#include "runtime/starpu/layouts.h"
#include "tracing/support/error.h"
#include "tracing/support/time.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <sys/param.h>

static const int64_t PATIENCE = 3 * LW_SECOND;
/* Failures further apart than this are not retries: StarPU has found room in some other way. */
static const int64_t RETRY_TIME = LW_SECOND;

static struct shortage {
    _Atomic int64_t since, latest, bytes;
} shortages[STARPU_MAXNODES];

static starpu_ssize_t (*allocators[LW_LAYOUTS])(void *interface, unsigned node);

static starpu_ssize_t allocate(void *interface, unsigned node)
{
    struct lw_shape shape;
    lw_layout_read(interface, &shape);
    starpu_ssize_t result = allocators[shape.layout](interface, node);
    struct shortage *shortage = &shortages[node];
    if (result < 0) {
        int64_t now = lw_now();
        if (now - shortage->latest > RETRY_TIME)
            shortage->since = now;
        shortage->bytes = lw_shape_bytes(&shape);
        shortage->latest = now;
    } else if (shortage->latest) {
        shortage->latest = 0;
    }
    return result;
}

void lw_shortage_watch(starpu_data_handle_t handle, enum lw_layout layout)
{
    struct starpu_data_interface_ops *operations = starpu_data_get_interface_ops(handle);
    /* Only StarPU's own interfaces say what they are. */
    if (layout == LW_PACKED || layout == LW_VOID || operations->allocate_data_on_node == allocate)
        return;
    allocators[layout] = operations->allocate_data_on_node;
    operations->allocate_data_on_node = allocate;
}

int lw_shortage_check(int64_t progress)
{
    for (unsigned node = 0; node < STARPU_MAXNODES; node++) {
        const struct shortage *shortage = &shortages[node];
        int64_t latest = shortage->latest;
        int64_t since = shortage->since;
        if (latest - MAX(since, progress) >= PATIENCE)
            return lw_fail(ENOMEM,
                           "out of %s memory: there is no room for a handle of %" PRId64
                           " bytes; use smaller handles, fewer at a time, or more clients",
                           starpu_node_get_kind(node) == STARPU_CPU_RAM ? "host" : "GPU", shortage->bytes);
    }
    return 0;
}
