#include "runtime/server/watchdog.h"

#include "tracing/support/error.h"
#include "tracing/support/time.h"

#include <errno.h>
#include <sys/param.h>

static const int64_t WARNING_TIME = 10 * LW_SECOND;
/* A server that misses its own checks for this long was suspended, most likely with the whole job. */
static const int64_t SUSPENSION = LW_SECOND;

int lw_watchdog_check(struct lw_watchdog *watchdog, const struct lw_engine *engine)
{
    int64_t last_check = watchdog->checked;
    watchdog->checked = engine->now;
    if (engine->now - last_check > SUSPENSION)
        watchdog->awake_since = engine->now;
    int64_t warning_time = watchdog->timeout ? MIN(WARNING_TIME, watchdog->timeout / 2) : WARNING_TIME;

    for (int rank = 1; rank < engine->cluster->rank_count; rank++) {
        if (engine->dismissed[rank])
            continue;
        int64_t since = MAX(engine->status.ranks[rank].heard, watchdog->awake_since);
        const char *host = engine->cluster->nodes[rank].host_name;
        double seconds = (double)(engine->now - since) / LW_SECOND;
        if (watchdog->timeout && engine->now - since >= watchdog->timeout)
            return lw_fail(
                ETIMEDOUT,
                "rank %d on %s has been silent for %.0f s, so the job ends (LANEWAY_TIMEOUT sets the limit)",
                rank, host, seconds);
        if (engine->now - since >= warning_time && last_check - since < warning_time)
            lw_warn("rank %d on %s has been silent for %.0f s: it is frozen, or its link is down", rank, host,
                    seconds);
    }
    return 0;
}
