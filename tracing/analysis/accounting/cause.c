#include "tracing/analysis/accounting/cause.h"

/* Overhead is in warm colours, data movement in purples and waiting in greys. Neighbours differ in
 * lightness too, for colour-blind readers and for print. */
static const struct {
    const char *name, *meaning, *colour;
} causes[LW_CAUSES] = {
    [LW_COMPUTE] = {"compute", "kernels", "#3b7fbf"},
    [LW_STARTUP] = {"startup", "starting and stopping", "#a8d8ea"},
    [LW_APPLICATION] = {"application", "the program had not submitted the task", "#2a9d6f"},
    [LW_DISPATCH] = {"dispatch", "submitted, but not yet in the client's StarPU", "#c8401e"},
    [LW_RUNTIME] = {"runtime", "StarPU scheduling and launching", "#f2992e"},
    [LW_COMPLETION] = {"completion", "news of a task travelling to the server", "#f5dd5b"},
    [LW_NETWORK] = {"network", "an input crossing between ranks", "#6a3d9a"},
    [LW_DEVICE_COPY] = {"device_copy", "an input crossing between host and GPU", "#d49ad8"},
    [LW_DEPENDENCY] = {"dependency", "an input still being computed or read", "#8d949c"},
    [LW_IMBALANCE] = {"imbalance", "other lanes had work, this one had none", "#d5d9de"},
    [LW_THROTTLE] = {"throttle", "held back by LANEWAY_GPU_SHARE", "#8c6239"},
    [LW_UNEXPLAINED] = {"unexplained", "not accounted for by any event", "#22262b"},
};

const char *lw_cause_name(enum lw_cause cause)
{
    return causes[cause].name;
}

const char *lw_cause_meaning(enum lw_cause cause)
{
    return causes[cause].meaning;
}

const char *lw_cause_colour(enum lw_cause cause)
{
    return causes[cause].colour;
}

bool lw_cause_is_overhead(enum lw_cause cause)
{
    return cause == LW_DISPATCH || cause == LW_RUNTIME || cause == LW_COMPLETION;
}

void lw_breakdown_add(struct lw_breakdown *sum, const struct lw_breakdown *part)
{
    for (int cause = 0; cause < LW_CAUSES; cause++)
        sum->time[cause] += part->time[cause];
}

int64_t lw_breakdown_total(const struct lw_breakdown *breakdown)
{
    int64_t total = 0;
    for (int cause = 0; cause < LW_CAUSES; cause++)
        total += breakdown->time[cause];
    return total;
}

int64_t lw_breakdown_overhead(const struct lw_breakdown *breakdown)
{
    int64_t total = 0;
    for (int cause = 0; cause < LW_CAUSES; cause++)
        if (lw_cause_is_overhead(cause))
            total += breakdown->time[cause];
    return total;
}

double lw_breakdown_share(const struct lw_breakdown *breakdown, int64_t time)
{
    int64_t total = lw_breakdown_total(breakdown);
    return total ? (double)time / (double)total : 0;
}
