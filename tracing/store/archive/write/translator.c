#include "tracing/store/archive/write/translator.h"

#include "common/memory.h"
#include "tracing/events/fields.h"
#include "tracing/store/archive/schema.h"
#include "tracing/store/archive/write/submitted_tasks.h"

#include <stdlib.h>
#include <sys/param.h>

/* A message's records wait for both its ends, so that a killed run has no send without its receive. */
struct transfer {
    struct lw_transfer_event order;
    struct lw_send_event send;
    struct lw_receive_event receive;
    int64_t send_sequence, receive_sequence; /* or 0 */
};

struct lw_translator {
    const struct lw_event_encoding *encodings;
    struct lw_archive_layout *layout;
    struct lw_sorter *sorter;
    struct lw_tally *tally;
    struct lw_submitted_tasks *tasks;
    struct lw_table transfers;
    struct lw_table open_waits; /* of WAITING events, by thread */
    int64_t sequence;
    int64_t now; /* the time for events that have none */
};

struct lw_translator *lw_translator_new(struct lw_archive_layout *layout, struct lw_sorter *sorter,
                                        struct lw_tally *tally)
{
    struct lw_translator *translator = lw_allocate(1, sizeof *translator);
    *translator = (struct lw_translator){.encodings = lw_archive_schema()->encodings,
                                         .layout = layout,
                                         .sorter = sorter,
                                         .tally = tally,
                                         .tasks = lw_submitted_tasks_new()};
    return translator;
}

/* `detail` is the step's origin if it has one, and otherwise its message or NULL. */
static void add_step(struct lw_translator *translator, uint32_t location, int64_t time,
                     struct lw_archive_step step, const void *detail, const struct lw_event *event)
{
    step.has_message = detail && !step.has_origin;
    step.has_event = event;
    size_t size = sizeof step + lw_step_detail_size(&step) + (event ? event->size : 0);
    char *item = mempcpy(lw_sorter_add(translator->sorter, location, time, size), &step, sizeof step);
    if (detail)
        item = mempcpy(item, detail, lw_step_detail_size(&step));
    if (event)
        memcpy(item, event, event->size);
    translator->tally->length = MAX(translator->tally->length, step.kind < LW_INSTANT ? step.end : time);
}

static struct lw_archive_step step_of(struct lw_translator *translator, enum lw_step_kind kind, int activity,
                                      int64_t id)
{
    return (struct lw_archive_step){.kind = (uint8_t)kind,
                                    .region = lw_archive_layout_activity(translator->layout, activity),
                                    .id = id,
                                    .sequence = translator->sequence};
}

/* Adds the step that carries `event`, at the event's own times. */
static void carry(struct lw_translator *translator, uint32_t location, struct lw_archive_step step,
                  const struct lw_event *event)
{
    const struct lw_event_encoding *encoding = &translator->encodings[event->type];
    int64_t time = encoding->at_enter ? lw_field_get(event, encoding->at_enter) : translator->now;
    if (encoding->at_leave) {
        step.end = MAX(time, lw_field_get(event, encoding->at_leave));
        step.kind = step.kind == LW_INSTANT ? LW_SPAN : step.kind;
    }
    if (encoding->site)
        translator->layout->last_site =
            MAX(translator->layout->last_site, (int32_t)lw_field_get(event, encoding->site));
    if (event->rank == 0)
        translator->now = time;
    add_step(translator, location, time, step, NULL, event);
}

static void carry_as(struct lw_translator *translator, uint32_t location, int activity,
                     const struct lw_event *event)
{
    carry(translator, location, step_of(translator, LW_INSTANT, activity, 0), event);
}

static void add_submit(struct lw_translator *translator, const struct lw_submit_event *submit)
{
    struct lw_submitted_task *task = lw_submitted_tasks_add(translator->tasks, submit->task);
    task->region = lw_archive_layout_codelet(translator->layout, submit->codelet);
    task->origin = (struct lw_step_origin){submit->site, submit->name, lw_event_first_written(submit)};
    translator->tally->tasks++;
    carry_as(translator, lw_archive_layout_thread(translator->layout, submit->thread), LW_SUBMIT_EVENT,
             &submit->header);
}

static void add_running(struct lw_translator *translator, const struct lw_running_event *running)
{
    struct lw_submitted_task *task = lw_submitted_tasks_find(translator->tasks, running->task);
    task->lane = lw_table_find(&translator->layout->lanes, running->lane);
    task->start = running->start;
    carry_as(translator, running->header.rank, LW_RUNNING_EVENT, &running->header);
}

static void add_preparation(struct lw_translator *translator, const struct lw_lane_locations *lane,
                            const struct lw_done_event *done)
{
    int64_t picked = MIN(done->picked, done->launched);
    int64_t fetched = MAX(picked, done->launched - done->throttled);
    enum lw_lane_kind kind = lane->thread == lane->kernels ? LW_CPU : LW_CUDA;
    struct lw_archive_step step = step_of(translator, LW_SPAN, LW_PREPARE_ACTIVITY + (int)kind, fetched);
    step.task = done->task;
    add_step(translator, lane->thread, picked, step, NULL, NULL);
    if (fetched < done->launched) {
        step.region = lw_archive_layout_activity(translator->layout, LW_THROTTLE_ACTIVITY);
        step.end = done->launched;
        add_step(translator, lane->thread, fetched, step, NULL, NULL);
    }
}

static void add_done(struct lw_translator *translator, const struct lw_done_event *done)
{
    struct lw_submitted_task *task = lw_submitted_tasks_find(translator->tasks, done->task);
    const struct lw_lane_locations *lane = lw_table_find(&translator->layout->lanes, done->lane);
    add_preparation(translator, lane, done);
    struct lw_archive_step step = {.kind = LW_SPAN,
                                   .has_origin = true,
                                   .region = task->region,
                                   .end = done->end,
                                   .sequence = translator->sequence};
    add_step(translator, lane->kernels, done->start, step, &task->origin, &done->header);
    lw_submitted_tasks_remove(translator->tasks, task);
}

static void add_order(struct lw_translator *translator, const struct lw_transfer_event *order)
{
    struct transfer *transfer = lw_table_add(&translator->transfers, order->transfer, sizeof *transfer);
    transfer->order = *order;
    carry_as(translator, 0, LW_TRANSFER_EVENT, &order->header);
}

/* Clocks are matched only to within some error, which must not let a message arrive before it leaves. */
static void repair_transfer(struct lw_translator *translator, struct transfer *transfer)
{
    if (transfer->receive.done >= transfer->send.posted)
        return;
    if (transfer->order.destination == 0)
        transfer->send.posted = transfer->receive.done;
    else
        transfer->receive.done = transfer->send.posted;
    translator->tally->repairs++;
}

static void add_transfer(struct lw_translator *translator, struct transfer *transfer)
{
    const struct lw_transfer_event *order = &transfer->order;
    uint32_t source = (uint32_t)order->source, destination = (uint32_t)order->destination;
    struct lw_step_message message = {order->destination, LW_ARCHIVE_DATA, order->bytes, order->handle,
                                      order->version};
    repair_transfer(translator, transfer);

    add_step(translator, source, transfer->send.posted,
             step_of(translator, LW_REQUEST_SEND, LW_POST_SEND_ACTIVITY, order->transfer), &message, NULL);
    struct lw_archive_step step = step_of(translator, LW_REQUEST_SENT, LW_SEND_EVENT, order->transfer);
    step.sequence = transfer->send_sequence;
    add_step(translator, source, transfer->send.done, step, NULL, &transfer->send.header);

    add_step(translator, destination, transfer->receive.posted,
             step_of(translator, LW_REQUEST_RECEIVE, LW_POST_RECEIVE_ACTIVITY, order->transfer), NULL, NULL);
    step = step_of(translator, LW_REQUEST_RECEIVED, LW_RECEIVE_EVENT, order->transfer);
    step.sequence = transfer->receive_sequence;
    message.peer = order->source;
    add_step(translator, destination, transfer->receive.done, step, &message, &transfer->receive.header);
}

static void add_transfer_end(struct lw_translator *translator, int64_t id, const struct lw_event *event)
{
    struct transfer *transfer = lw_table_find(&translator->transfers, id);
    if (event->type == LW_SEND_EVENT) {
        transfer->send = *(const struct lw_send_event *)event;
        transfer->send.header.size = sizeof transfer->send;
        transfer->send_sequence = translator->sequence;
    } else {
        transfer->receive = *(const struct lw_receive_event *)event;
        transfer->receive.header.size = sizeof transfer->receive;
        transfer->receive_sequence = translator->sequence;
    }
    if (transfer->send_sequence && transfer->receive_sequence) {
        add_transfer(translator, transfer);
        lw_table_remove(&translator->transfers, transfer);
    }
}

struct control {
    int64_t id, bytes, sent, received;
};

/* Commands go from the server and completions to it. Those of its own lanes never meet MPI. */
static void add_control(struct lw_translator *translator, const struct lw_event *event,
                        struct control control)
{
    if (event->rank == 0) {
        carry_as(translator, 0, event->type, event);
        return;
    }
    bool commands = event->type == LW_BATCH_EVENT;
    int32_t source = commands ? 0 : event->rank, destination = commands ? event->rank : 0;
    struct lw_step_message message = {.peer = destination,
                                      .channel = commands ? LW_ARCHIVE_COMMANDS : LW_ARCHIVE_COMPLETIONS,
                                      .bytes = control.bytes};
    int sending = commands ? LW_SEND_BATCH_ACTIVITY : LW_SEND_REPORT_ACTIVITY;
    add_step(translator, (uint32_t)source, control.sent,
             step_of(translator, LW_MESSAGE_SEND, sending, control.id), &message, NULL);
    message.peer = source;
    add_step(translator, (uint32_t)destination, control.received,
             step_of(translator, LW_MESSAGE_RECEIVE, event->type, control.id), &message, event);
}

static void add_copy(struct lw_translator *translator, const struct lw_copy_event *copy)
{
    const struct lw_archive_gpu *gpu = lw_table_find(&translator->layout->gpus, copy->device);
    int activity = copy->from_gpu ? LW_PEER_COPY_ACTIVITY : LW_COPY_ACTIVITY + copy->direction;
    carry(translator, gpu->copies[copy->direction], step_of(translator, LW_COPY_SPAN, activity, 0),
          &copy->header);
}

static void add_on_track(struct lw_translator *translator, enum lw_archive_track kind, OTF2_RegionRef region,
                         int64_t start, int64_t end, const struct lw_event *event)
{
    struct lw_archive_step step = {
        .kind = LW_SPAN, .region = region, .end = end, .sequence = translator->sequence};
    carry(translator, lw_archive_layout_track(translator->layout, event->rank, kind, start, end), step,
          event);
}

static void add_allocation(struct lw_translator *translator, const struct lw_allocation_event *allocation)
{
    add_on_track(translator, LW_TRACK_ALLOCATIONS,
                 lw_archive_layout_activity(translator->layout, LW_ALLOCATION_ACTIVITY + allocation->memory),
                 allocation->time, allocation->time + allocation->duration, &allocation->header);
}

static void add_shortage(struct lw_translator *translator, const struct lw_shortage_event *shortage)
{
    add_on_track(translator, LW_TRACK_ALLOCATIONS,
                 lw_archive_layout_activity(translator->layout, LW_SHORTAGE_EVENT), shortage->start,
                 shortage->end, &shortage->header);
}

static void add_callback(struct lw_translator *translator, const struct lw_callback_event *callback)
{
    add_on_track(translator, LW_TRACK_CALLBACKS,
                 lw_archive_layout_callback(translator->layout, callback->site), callback->start,
                 callback->end, &callback->header);
}

static void add_plan(struct lw_translator *translator, const struct lw_plan_event *plan)
{
    add_on_track(translator, LW_TRACK_PLANS, lw_archive_layout_activity(translator->layout, LW_PLAN_EVENT),
                 plan->start, plan->end, &plan->header);
}

static void add_stall(struct lw_translator *translator, const struct lw_stall_event *stall)
{
    add_on_track(translator, LW_TRACK_STALLS,
                 lw_archive_layout_activity(translator->layout, LW_STALL_ACTIVITY + stall->activity),
                 stall->start, stall->end, &stall->header);
}

static void add_sample(struct lw_translator *translator, const struct lw_event *sample)
{
    OTF2_MetricRef metric;
    uint32_t location = lw_archive_layout_recorder(translator->layout, sample, &metric);
    carry(translator, location,
          (struct lw_archive_step){.kind = LW_SAMPLE, .id = metric, .sequence = translator->sequence},
          sample);
}

static void note_loss(struct lw_tally *tally, const struct lw_lost_event *lost)
{
    if (!tally->lost) {
        tally->lost_since = lost->time;
        tally->loss = (enum lw_loss)lost->reason;
    }
    tally->lost = MIN(tally->lost + lost->count, INT64_MAX / 2);
}

/* `wait` is NULL if the thread's wait has ended. */
static void set_open_wait(struct lw_translator *translator, int32_t thread,
                          const struct lw_waiting_event *wait)
{
    struct lw_waiting_event *open = lw_table_find(&translator->open_waits, thread);
    if (open)
        lw_table_remove(&translator->open_waits, open);
    if (wait)
        *(struct lw_waiting_event *)lw_table_add(&translator->open_waits, thread, sizeof *wait) = *wait;
}

static void add_other(struct lw_translator *translator, const struct lw_event *event)
{
    struct lw_archive_layout *layout = translator->layout;
    uint32_t location = event->rank;
    int activity = event->type;
    if (event->type == LW_PHASE_EVENT) {
        activity = LW_PHASE_ACTIVITY + LW_AS(phase, event)->phase;
    } else if (event->type == LW_WAIT_EVENT) {
        location = lw_archive_layout_thread(layout, LW_AS(wait, event)->thread);
        activity = LW_WAIT_ACTIVITY + LW_AS(wait, event)->reason;
        set_open_wait(translator, LW_AS(wait, event)->thread, NULL);
    } else if (event->type == LW_WAITING_EVENT) {
        location = lw_archive_layout_thread(layout, LW_AS(waiting, event)->thread);
        set_open_wait(translator, LW_AS(waiting, event)->thread, LW_AS(waiting, event));
    } else if (event->type == LW_WRITE_BACK_EVENT) {
        location = lw_archive_layout_write_backs(layout, LW_AS(write_back, event)->thread);
    } else if (event->type == LW_RELEASE_EVENT) {
        location = lw_archive_layout_thread(layout, LW_AS(release, event)->thread);
    } else if (event->type == LW_ACQUIRE_EVENT) {
        location = lw_archive_layout_thread(layout, LW_AS(acquire, event)->thread);
    } else if (event->type == LW_LOST_EVENT) {
        note_loss(translator->tally, LW_AS(lost, event));
    }
    translator->tally->ended = event->type == LW_END_EVENT;
    lw_archive_layout_add(layout, event);
    carry_as(translator, location, activity, event);
}

static void add_iteration(struct lw_translator *translator, const struct lw_iteration_event *mark)
{
    carry(translator, lw_archive_layout_thread(translator->layout, mark->thread),
          step_of(translator, mark->opens ? LW_MARK_OPEN : LW_MARK_CLOSE, LW_ITERATION_EVENT, 0),
          &mark->header);
}

void lw_translate(struct lw_translator *translator, const struct lw_event *event)
{
    const struct lw_batch_event *batch = LW_AS(batch, event);
    const struct lw_report_event *report = LW_AS(report, event);
    translator->sequence = translator->tally->events++;
    switch (event->type) {
    case LW_SUBMIT_EVENT:
        add_submit(translator, LW_AS(submit, event));
        break;
    case LW_RUNNING_EVENT:
        add_running(translator, LW_AS(running, event));
        break;
    case LW_DONE_EVENT:
        add_done(translator, LW_AS(done, event));
        break;
    case LW_TRANSFER_EVENT:
        add_order(translator, LW_AS(transfer, event));
        break;
    case LW_SEND_EVENT:
        add_transfer_end(translator, LW_AS(send, event)->transfer, event);
        break;
    case LW_RECEIVE_EVENT:
        add_transfer_end(translator, LW_AS(receive, event)->transfer, event);
        break;
    case LW_BATCH_EVENT:
        add_control(translator, event,
                    (struct control){batch->batch, batch->bytes, batch->sent, batch->received});
        break;
    case LW_REPORT_EVENT:
        add_control(translator, event,
                    (struct control){report->report, report->bytes, report->sent, report->received});
        break;
    case LW_COPY_EVENT:
        add_copy(translator, LW_AS(copy, event));
        break;
    case LW_ITERATION_EVENT:
        add_iteration(translator, LW_AS(iteration, event));
        break;
    case LW_ALLOCATION_EVENT:
        add_allocation(translator, LW_AS(allocation, event));
        break;
    case LW_SHORTAGE_EVENT:
        add_shortage(translator, LW_AS(shortage, event));
        break;
    case LW_CALLBACK_EVENT:
        add_callback(translator, LW_AS(callback, event));
        break;
    case LW_PLAN_EVENT:
        add_plan(translator, LW_AS(plan, event));
        break;
    case LW_STALL_EVENT:
        add_stall(translator, LW_AS(stall, event));
        break;
    case LW_GAUGES_EVENT:
    case LW_MEMORY_EVENT:
    case LW_LOAD_EVENT:
        add_sample(translator, event);
        break;
    default:
        add_other(translator, event);
    }
}

static void add_lone_end(struct lw_translator *translator, const struct lw_event *event, int64_t sequence)
{
    translator->sequence = sequence;
    if (sequence)
        carry(translator, event->rank, step_of(translator, LW_UNFINISHED_INSTANT, event->type, 0), event);
}

static void add_endless_wait(struct lw_translator *translator, const struct lw_waiting_event *wait,
                             int64_t end)
{
    struct lw_archive_step step = {
        .kind = LW_UNFINISHED_SPAN,
        .has_origin = true,
        .region = lw_archive_layout_activity(translator->layout, LW_WAIT_ACTIVITY + wait->reason),
        .end = MAX(end, wait->start),
        .task = wait->task};
    add_step(translator, lw_archive_layout_thread(translator->layout, wait->thread), wait->start, step,
             &(struct lw_step_origin){.site = wait->site, .handle = wait->handle}, NULL);
}

void lw_translator_finish(struct lw_translator *translator)
{
    struct lw_tally *tally = translator->tally;
    for (struct transfer *left = lw_table_first(&translator->transfers); left; left = lw_table_next(left)) {
        add_lone_end(translator, &left->send.header, left->send_sequence);
        add_lone_end(translator, &left->receive.header, left->receive_sequence);
    }
    int64_t end = tally->lost ? tally->lost_since : tally->length;
    for (const struct lw_submitted_task *task = lw_table_first(lw_submitted_tasks_all(translator->tasks));
         task; task = lw_table_next(task)) {
        struct lw_archive_step step = {.kind = LW_UNFINISHED_SPAN,
                                       .has_origin = true,
                                       .region = task->region,
                                       .end = MAX(end, task->start),
                                       .task = task->id};
        if (task->lane)
            add_step(translator, task->lane->kernels, task->start, step, &task->origin, NULL);
        tally->unfinished_tasks++;
    }
    for (const struct lw_waiting_event *wait = lw_table_first(&translator->open_waits); wait;
         wait = lw_table_next(wait))
        add_endless_wait(translator, wait, end);
}

void lw_translator_free(struct lw_translator *translator)
{
    lw_table_free(&translator->open_waits);
    lw_submitted_tasks_free(translator->tasks);
    lw_table_free(&translator->transfers);
    free(translator);
}
