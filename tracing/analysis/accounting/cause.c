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
    [LW_RUNTIME] = {"runtime", "scheduling and launching on clients", "#f2992e"},
    [LW_COMPLETION] = {"completion", "news of a task travelling to the server", "#f5dd5b"},
    [LW_NETWORK] = {"network", "an input crossing between ranks", "#6a3d9a"},
    [LW_DEVICE_COPY] = {"device_copy", "an input crossing between host and GPU", "#d49ad8"},
    [LW_DEPENDENCY] = {"dependency", "an input still being computed or read", "#8d949c"},
    [LW_IMBALANCE] = {"imbalance", "other lanes had work, this one had none", "#d5d9de"},
    [LW_THROTTLE] = {"throttle", "ready, but kept from its GPU or core", "#8c6239"},
    [LW_UNEXPLAINED] = {"unexplained", "not accounted for by any event", "#22262b"},
};

static const struct {
    enum lw_cause cause;
    const char *name, *meaning;
} details[LW_DETAILS] = {
    [LW_NO_DETAIL] = {LW_UNEXPLAINED, "", ""},
    [LW_DETAIL_CALLBACK] = {LW_APPLICATION, "callback", "the program's callbacks"},
    [LW_DETAIL_HELD] = {LW_APPLICATION, "held", "the program working while it held a handle"},
    [LW_DETAIL_HUNG] = {LW_APPLICATION, "hung", "the program waiting while nothing could run"},
    [LW_DETAIL_PLANNING] = {LW_DISPATCH, "planning", "the server choosing homes for handles"},
    [LW_DETAIL_PAGES] = {LW_NETWORK, "pages", "a kernel waiting for the server's memory"},
    [LW_DETAIL_BEHIND_DATA] = {LW_NETWORK, "behind_data",
                               "waiting for a thread or link that moved other data"},
    [LW_DETAIL_HOST_ALLOCATION] = {LW_NETWORK, "host_allocation",
                                   "allocating host memory for data, or making room"},
    [LW_DETAIL_DEVICE_ALLOCATION] = {LW_DEVICE_COPY, "device_allocation", "allocating GPU or pinned memory"},
    [LW_DETAIL_WINDOW] = {LW_DEPENDENCY, "window", "the window was full behind a running kernel"},
    [LW_DETAIL_OFF_CORE] = {LW_THROTTLE, "off_core", "a communication thread waiting for a core"},
    [LW_DETAIL_BLOCKED] = {LW_UNEXPLAINED, "blocked", "a communication thread blocked for no known reason"},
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

const char *lw_detail_name(enum lw_detail detail)
{
    return details[detail].name;
}

const char *lw_detail_meaning(enum lw_detail detail)
{
    return details[detail].meaning;
}

enum lw_cause lw_detail_cause(enum lw_detail detail)
{
    return details[detail].cause;
}

struct lw_blame lw_blame_detail(enum lw_detail detail, int64_t handle, uint32_t site)
{
    return (struct lw_blame){details[detail].cause, detail, (uint32_t)handle, site};
}

void lw_breakdown_add(struct lw_breakdown *sum, const struct lw_breakdown *part)
{
    for (int cause = 0; cause < LW_CAUSES; cause++)
        sum->time[cause] += part->time[cause];
    for (int detail = 0; detail < LW_DETAILS; detail++)
        sum->details[detail] += part->details[detail];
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
