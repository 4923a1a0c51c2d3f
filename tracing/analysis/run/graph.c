#include "tracing/analysis/run/graph.h"

#include "common/memory.h"
#include "tracing/analysis/accounting/delays.h"
#include "tracing/events/fields.h"

#include <stdlib.h>

static struct lw_graph_action *add_action(struct lw_graph *graph, int64_t start, int64_t end)
{
    struct lw_graph_action *action = LW_APPEND(graph->actions);
    action->think = lw_later(0, start - graph->program_time);
    action->end = graph->program_time = lw_later(graph->program_time, end);
    return action;
}

static void add_submit(struct lw_graph *graph, const struct lw_submit_event *submit)
{
    size_t count;
    const struct lw_access *accesses = lw_event_accesses(submit, &count);
    *LW_REACH(graph->tasks, submit->task) = (struct lw_graph_task){
        .flops = (float)submit->flops,
        .first_access = (uint32_t)graph->accesses.count,
        .access_count = (uint32_t)count,
        .action = (uint32_t)graph->actions.count,
        .codelet = submit->codelet,
        .priority = submit->priority,
        .submission = (uint32_t)graph->actions.count,
        .name = submit->name,
        .pinned = submit->pinned >= 0,
        .pinned_by_program = submit->pinned >= 0 && !(submit->traits & LW_TRAIT_PINNED_BY_LANEWAY)};
    for (size_t index = 0; index < count; index++) {
        struct lw_graph_handle *handle = &graph->handles.at[accesses[index].handle];
        handle->site = handle->site ? handle->site : (uint32_t)submit->site;
        *LW_APPEND(graph->accesses) =
            (struct lw_graph_access){(uint32_t)accesses[index].handle, accesses[index].mode};
    }
    struct lw_graph_action *action = add_action(graph, submit->time, submit->time);
    action->subject = (uint32_t)submit->task;
    action->site = (uint32_t)submit->site;
    action->thread = submit->thread;

    size_t marks = graph->iterations.count;
    if (!marks || graph->iterations.at[marks - 1].iteration != submit->iteration)
        *LW_APPEND(graph->iterations) =
            (struct lw_graph_iteration){submit->iteration, submit->time, (uint32_t)graph->submissions.count};
    *LW_APPEND(graph->submissions) = (uint32_t)submit->task;
}

static void add_dispatch(struct lw_graph *graph, const struct lw_dispatch_event *dispatch)
{
    struct lw_graph_task *task = &graph->tasks.at[dispatch->task];
    *LW_APPEND(graph->placements) = (uint32_t)dispatch->task;
    task->begins_round = graph->restarted;
    graph->restarted = false;
    for (uint32_t index = 0; index < task->access_count; index++) {
        struct lw_graph_handle *handle =
            &graph->handles.at[graph->accesses.at[task->first_access + index].handle];
        handle->placements = (uint32_t)graph->placements.count;
        task->action = (uint32_t)lw_later(task->action, handle->released);
    }
    int64_t could = lw_later(graph->actions.at[task->action].end, graph->latest_placed);
    if (dispatch->held_by && (size_t)dispatch->held_by < graph->tasks.count) {
        const struct lw_graph_task *holder = &graph->tasks.at[dispatch->held_by];
        could = lw_later(could, holder->end + holder->notify);
        /* A long wait that a transfer ended was for the links, for room or for a handle's home. */
        if (dispatch->time - could > LW_LONGEST_STEP)
            could = lw_later(could, graph->latest_moved);
        task->window = (int32_t)((int64_t)graph->placements.count - graph->done);
    }
    task->serve = lw_later(0, dispatch->time - could);
    task->placed = graph->latest_placed = dispatch->time;
}

static void add_paging(struct lw_graph *graph, const struct lw_paging_event *paging)
{
    if (paging->task)
        graph->tasks.at[paging->task].paging += paging->waited;
}

static void add_done(struct lw_graph *graph, const struct lw_done_event *done)
{
    struct lw_graph_task *task = &graph->tasks.at[done->task];
    int64_t *lane_free = LW_REACH(graph->lane_free, done->lane);
    bool waited_for_room = *LW_REACH(graph->had_room, done->header.rank) > done->arrived;
    task->deliver = lw_later(0, (waited_for_room ? done->arrived : done->queued) - task->placed);
    task->launch = lw_later(0, done->start - lw_later(done->ready, *lane_free));
    task->paging = lw_earlier(task->paging, done->end - done->start);
    task->kernel = done->end - done->start - task->paging;
    task->notify = lw_later(0, done->heard - done->end);
    task->end = *lane_free = done->end;
    task->lane = done->lane;
    task->cpu_time = (float)done->cpu_time;
    task->preempted = (float)done->preempted;
    task->done = true;
    graph->done++;
    graph->latest_heard = lw_later(graph->latest_heard, done->heard);
}

static void wait_for_handle(struct lw_graph *graph, struct lw_graph_action *action,
                            const struct lw_wait_event *wait)
{
    struct lw_graph_handle *handle = &graph->handles.at[wait->handle];
    action->type = LW_ACTION_WAIT_HANDLE;
    action->subject = (uint32_t)wait->handle;
    action->placements = handle->placements;
    action->mode = (uint8_t)wait->mode;
    action->transfer = handle->fetch;
    handle->fetch = 0;
    if (action->transfer) {
        int64_t placed =
            handle->placements ? graph->tasks.at[graph->placements.at[handle->placements - 1]].placed : 0;
        graph->transfers.at[action->transfer].command.start = lw_later(wait->start, placed);
    }
}

static void add_wait(struct lw_graph *graph, const struct lw_wait_event *wait)
{
    struct lw_graph_action *action = add_action(graph, wait->start, wait->end);
    action->site = (uint32_t)wait->site;
    action->thread = wait->thread;
    if (wait->reason == LW_WAIT_WINDOW)
        return;
    graph->waits++;
    /* A callback's thread begins to wait when its task is heard of, with no work of its own before that. */
    const struct lw_graph_task *task =
        (size_t)wait->task < graph->tasks.count ? &graph->tasks.at[wait->task] : NULL;
    action->calls_back = task && task->done && wait->start == task->end + task->notify;
    if (action->calls_back)
        action->think = 0;
    action->wake = lw_later(0, wait->end - lw_later(wait->start, graph->latest_heard));
    if (wait->handle && (size_t)wait->handle < graph->handles.count) {
        wait_for_handle(graph, action, wait);
    } else if (task && task->done) {
        action->type = LW_ACTION_WAIT_TASK;
        action->subject = (uint32_t)wait->task;
    } else {
        action->type = LW_ACTION_WAIT_COUNT;
        action->subject = (uint32_t)graph->done;
    }
}

static void add_release(struct lw_graph *graph, const struct lw_release_event *release)
{
    graph->handles.at[release->handle].released = (uint32_t)graph->actions.count;
    add_action(graph, release->time, release->time);
}

static void add_handle(struct lw_graph *graph, const struct lw_handle_event *handle)
{
    LW_REACH(graph->handles, handle->handle)->bytes = handle->bytes;
}

static void add_transfer(struct lw_graph *graph, const struct lw_transfer_event *transfer)
{
    struct lw_graph_handle *handle = &graph->handles.at[transfer->handle];
    bool unasked = transfer->purpose != LW_PURPOSE_NEEDED;
    *LW_REACH(graph->transfers, transfer->transfer) =
        (struct lw_graph_transfer){.source = transfer->source,
                                   .destination = transfer->destination,
                                   .handle = (uint32_t)transfer->handle,
                                   .placements = (uint32_t)graph->placements.count,
                                   .for_task = transfer->task != 0,
                                   .unasked = unasked};
    handle->in_place |= !transfer->bytes;
    if (!transfer->task && !unasked)
        handle->fetch = (uint32_t)transfer->transfer;
}

static void add_eviction(struct lw_graph *graph, const struct lw_eviction_event *eviction)
{
    *LW_APPEND(graph->evictions) = (struct lw_graph_eviction){
        (uint32_t)eviction->handle, (uint32_t)graph->placements.count, eviction->client};
}

static void note_end(struct lw_graph *graph, int rank, int64_t done)
{
    graph->latest_moved = lw_later(graph->latest_moved, rank ? graph->latest_report : done);
}

static void add_send(struct lw_graph *graph, const struct lw_send_event *send)
{
    struct lw_interval *crossing = &graph->transfers.at[send->transfer].crossing;
    crossing->start = lw_later(crossing->start, send->posted);
    graph->transfers.at[send->transfer].command.end = send->queued;
    note_end(graph, send->header.rank, send->done);
}

static void add_receive(struct lw_graph *graph, const struct lw_receive_event *receive)
{
    struct lw_interval *crossing = &graph->transfers.at[receive->transfer].crossing;
    crossing->start = lw_later(crossing->start, receive->posted);
    crossing->end = receive->done;
    note_end(graph, receive->header.rank, receive->done);
    if (receive->header.rank == 0)
        graph->latest_heard = lw_later(graph->latest_heard, receive->done);
}

/* A source defines every id before its use, which is what makes indexing by them safe. */
void lw_graph_feed(struct lw_graph *graph, const struct lw_event *event)
{
    const void *fields = event;
    switch (event->type) {
    case LW_HANDLE_EVENT:
        add_handle(graph, fields);
        break;
    case LW_SUBMIT_EVENT:
        add_submit(graph, fields);
        break;
    case LW_DISPATCH_EVENT:
        add_dispatch(graph, fields);
        break;
    case LW_PAGING_EVENT:
        add_paging(graph, fields);
        break;
    case LW_DONE_EVENT:
        add_done(graph, fields);
        break;
    case LW_TRANSFER_EVENT:
        add_transfer(graph, fields);
        break;
    case LW_SEND_EVENT:
        add_send(graph, fields);
        break;
    case LW_RECEIVE_EVENT:
        add_receive(graph, fields);
        break;
    case LW_REPORT_EVENT:
        graph->latest_report = LW_AS(report, event)->received;
        break;
    case LW_EVICTION_EVENT:
        add_eviction(graph, fields);
        break;
    case LW_SHORTAGE_EVENT:
        *LW_REACH(graph->had_room, event->rank) = LW_AS(shortage, event)->end;
        break;
    case LW_WAIT_EVENT:
        add_wait(graph, fields);
        break;
    case LW_RELEASE_EVENT:
        add_release(graph, fields);
        break;
    case LW_RESTART_EVENT:
        graph->restarted = true;
        break;
    default:
        break;
    }
}

void lw_graph_free(struct lw_graph *graph)
{
    free(graph->tasks.at);
    free(graph->accesses.at);
    free(graph->actions.at);
    free(graph->handles.at);
    free(graph->transfers.at);
    free(graph->iterations.at);
    free(graph->submissions.at);
    free(graph->placements.at);
    free(graph->lane_free.at);
    free(graph->had_room.at);
    free(graph->evictions.at);
}

unsigned lw_graph_mode(const struct lw_graph *graph, int64_t task, int64_t handle)
{
    const struct lw_graph_task *own = &graph->tasks.at[task];
    for (uint32_t index = own->first_access; index < own->first_access + own->access_count; index++)
        if (graph->accesses.at[index].handle == handle)
            return graph->accesses.at[index].mode;
    return 0;
}

uint32_t lw_graph_call_before(const struct lw_graph *graph, int64_t time)
{
    uint32_t site = 0;
    for (size_t index = 0; index < graph->actions.count && graph->actions.at[index].end <= time; index++)
        site = graph->actions.at[index].site ? graph->actions.at[index].site : site;
    return site;
}

uint32_t lw_graph_call_after(const struct lw_graph *graph, int64_t time)
{
    for (size_t index = 0; index < graph->actions.count; index++)
        if (graph->actions.at[index].end >= time)
            return graph->actions.at[index].site;
    return 0;
}

int64_t lw_graph_depth(const struct lw_graph *graph)
{
    int64_t *written = lw_allocate(graph->handles.count, sizeof *written);
    int64_t depth = 0;
    int64_t earlier_rounds = 0;
    for (size_t order = 0; order < graph->placements.count; order++) {
        const struct lw_graph_task *task = &graph->tasks.at[graph->placements.at[order]];
        uint32_t past = task->first_access + task->access_count;
        if (task->begins_round)
            earlier_rounds = depth;
        int64_t end = earlier_rounds + task->kernel;
        for (uint32_t index = task->first_access; index < past; index++)
            if (graph->accesses.at[index].mode & LW_READ)
                end = lw_later(end, written[graph->accesses.at[index].handle] + task->kernel);
        for (uint32_t index = task->first_access; index < past; index++)
            if (graph->accesses.at[index].mode & LW_WRITE)
                written[graph->accesses.at[index].handle] = end;
        depth = lw_later(depth, end);
    }
    free(written);
    return depth;
}
