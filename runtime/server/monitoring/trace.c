#include "runtime/server/monitoring/trace.h"

#include "common/error.h"
#include "common/memory.h"
#include "common/time.h"
#include "tracing/events/fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *setting_of(const struct lw_site *site)
{
    return site->settings.trace ? site->settings.trace : "";
}

/* Whether all ranks read the server's clock, and leave a core that is not a lane's, a communication thread's
 * or the program's. */
static bool suits_head_start(const struct lw_site *site)
{
    const struct lw_events *facts = &site->cluster->facts;
    int64_t spare_cores = -1;
    size_t offset = 0;
    for (const struct lw_event *fact; (fact = lw_events_next(facts->bytes, facts->size, &offset));) {
        if (fact->type == LW_RANK_EVENT && LW_AS(rank, fact)->clock)
            return false;
        if (fact->type == LW_RANK_EVENT)
            spare_cores += LW_AS(rank, fact)->cores - 1;
        else if (fact->type == LW_LANE_EVENT)
            spare_cores -= LW_AS(lane, fact)->kind == LW_CPU ? site->settings.cores_per_lane : 1;
    }
    return spare_cores > 0;
}

static void open_trace(struct lw_trace *trace, const struct lw_site *site, bool may_restart)
{
    if (!lw_settings_want_trace(&site->settings))
        return;
    trace->journal = lw_journal_open(site->settings.trace, site->settings.trace_limit);
    if (!trace->journal) {
        lw_warn("this run has no trace: %s", lw_error());
        return;
    }
    trace->setting = lw_format("%s", setting_of(site));
    if (suits_head_start(site))
        lw_journal_allow_head_start(trace->journal);
    if (may_restart)
        lw_journal_expect_rounds(trace->journal);
}

struct lw_journal *lw_trace_begin_round(struct lw_trace *trace, const struct lw_site *site, bool may_restart)
{
    if (trace->journal && strcmp(trace->setting, setting_of(site)) != 0)
        lw_trace_close(trace);
    if (trace->journal && !lw_journal_has_lanes(trace->journal, &site->cluster->facts)) {
        lw_trace_close(trace);
        fputs("laneway: StarPU was started again with other lanes, so a new trace begins\n", stderr);
    }
    if (!trace->journal)
        open_trace(trace, site, may_restart);
    return trace->journal;
}

void lw_trace_end_round(struct lw_trace *trace)
{
    if (trace->journal)
        lw_journal_end_round(trace->journal, lw_now());
}

void lw_trace_close(struct lw_trace *trace)
{
    if (!trace->journal)
        return;
    char *directory = lw_format("%s", lw_journal_directory(trace->journal));
    if (lw_journal_close(trace->journal))
        lw_warn("the archive was not written, but `laneway-trace recover %s` can try again: %s", directory,
                lw_error());
    else
        fprintf(stderr, "laneway: the trace is in %s\n", directory);
    free(directory);
    free(trace->setting);
    *trace = (struct lw_trace){0};
}
