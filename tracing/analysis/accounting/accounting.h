/* The accounting of lane time, for the dashboard and the report alike. It takes a source's events one by
 * one, in memory that does not grow with the run. Times are nanoseconds since the run began.
 *
 * A lane's time is settled up to the end of its latest task, once the events of that task's prerequisites
 * have come from every rank. What follows is open: it is charged provisionally, to the task that is known
 * to run there or else as for a lane without work, and may change. */
#ifndef LANEWAY_ACCOUNTING_H
#define LANEWAY_ACCOUNTING_H

#include "tracing/analysis/accounting/cause.h"
#include "tracing/analysis/accounting/roster.h"
#include "tracing/analysis/accounting/statistics.h"

struct lw_accounting;

/* A lane's spans come in order, and leave no holes. `task` and `codelet` are those of the kernel, or of
 * the task that ended the gap; 0 and -1 if there is none. */
struct lw_span {
    int64_t start, end, task;
    int32_t lane, codelet;
    enum lw_cause cause;
};

typedef void lw_span_listener(void *context, const struct lw_span *span);

/* `listener`, which may be NULL, hears each span as it is settled. */
struct lw_accounting *lw_accounting_new(lw_span_listener *listener, void *context);
void lw_accounting_free(struct lw_accounting *accounting);

void lw_accounting_feed(struct lw_accounting *accounting, const struct lw_event *event);
/* Settles every lane up to the roster's `now`; later events are ignored. END does this by itself, so only
 * a killed run needs it. */
void lw_accounting_finish(struct lw_accounting *accounting);

/* These last until the next event. */
const struct lw_roster *lw_accounting_roster(const struct lw_accounting *accounting);
const struct lw_statistics *lw_accounting_statistics(const struct lw_accounting *accounting);

/* Tells `listener` the open spans of a lane, up to `now`. */
void lw_accounting_open_spans(const struct lw_accounting *accounting, int lane, int64_t now,
                              lw_span_listener *listener, void *context);

/* Settled time, and open time up to `now`: pass 0 for settled time alone. */
struct lw_breakdown lw_accounting_lane(const struct lw_accounting *accounting, int lane, int64_t now);
struct lw_breakdown lw_accounting_total(const struct lw_accounting *accounting, int64_t now);

#endif
