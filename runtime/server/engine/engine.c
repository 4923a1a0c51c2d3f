#include "runtime/server/engine/engine.h"

#include "common/memory.h"
#include "runtime/protocol/notices.h"
#include "runtime/server/engine/movement.h"

#include "runtime/server/engine/early_return.h"
#include "runtime/server/engine/moves.h"
#include "runtime/server/engine/stores.h"
#include "runtime/server/engine/syncs.h"
#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

/* A pool with less predicted work than this per lane could run dry while a batch gathers and travels. */
static const int64_t SHORT_QUEUED_TIME = 500000;

struct lw_engine *lw_engine_create(const struct lw_cluster *cluster, int64_t task_limit)
{
    struct lw_engine *engine = lw_allocate(1, sizeof *engine);
    engine->cluster = cluster;
    engine->outbox = lw_outbox_create(cluster->node_count);
    engine->dismissed = lw_allocate((size_t)cluster->rank_count, sizeof *engine->dismissed);
    engine->stores = lw_allocate((size_t)cluster->node_count, sizeof *engine->stores);
    lw_window_create(&engine->window, cluster, task_limit);
    engine->order.lookahead = lw_placement_lookahead(engine->window.placement);
    engine->status = (struct lw_status){
        .run = {.iteration = -1, .rank_count = cluster->rank_count, .lane_count = cluster->lane_count},
        .ranks = lw_allocate((size_t)cluster->rank_count, sizeof(struct lw_rank_status)),
        .lanes = lw_allocate((size_t)cluster->lane_count, sizeof(struct lw_lane_status)),
    };
    for (int lane = 0; lane < cluster->lane_count; lane++)
        engine->status.lanes[lane] =
            (struct lw_lane_status){.memory_used = -1, .utilisation = -1, .milliwatts = -1, .codelet = -1};
    return engine;
}

void lw_engine_destroy(struct lw_engine *engine)
{
    for (size_t i = 0; i < engine->codelets.count; i++)
        lw_costs_destroy(engine->codelets.at[i]->placed.costs);
    free(engine->codelets.at);
    free(engine->dismissed);
    free(engine->error);
    free(engine->running.slots);
    lw_stores_destroy(engine);
    lw_moves_destroy(engine);
    lw_order_destroy(&engine->order);
    lw_status_free(&engine->status);
    lw_window_destroy(&engine->window);
    lw_events_free(&engine->events);
    lw_outbox_destroy(engine->outbox);
    free(engine);
}

static void take_task(struct lw_engine *engine, struct lw_operation *operation)
{
    const struct lw_task *task = &operation->task;
    struct lw_submit_event event =
        LW_EVENT(SUBMIT, submit, 0, .time = operation->time, .task = task->run.task,
                 .iteration = task->iteration, .flops = task->flops, .codelet = task->run.codelet,
                 .thread = operation->thread, .priority = task->run.priority, .pinned = task->pinned,
                 .site = task->site, .name = task->name, .traits = task->traits);
    size_t size = operation->use_count * sizeof(struct lw_access);
    struct lw_submit_event *copy = (void *)lw_events_add_room(&engine->events, &event.header, size);
    struct lw_access *accesses = (struct lw_access *)(copy + 1);
    for (size_t i = 0; i < operation->use_count; i++) {
        const struct lw_use *use = &operation->uses[i];
        accesses[i] = (struct lw_access){use->datum->facts.id, use->version, use->mode};
    }
    engine->status.run.submitted++;
    engine->submitted_weight += lw_task_weight(task);
    engine->window.has_seen_pointer |= task->shows_pointer;
    lw_window_announce(&engine->window, operation, engine->now);
    operation->task.calls = ++engine->calls;
    lw_order_enter(&engine->order, operation);
}

static void define_on(struct lw_engine *engine, struct lw_codelet *codelet, int node)
{
    struct lw_command command = {LW_COMMAND_DEFINE, .definition = codelet->definition};
    command.definition.kinds = 0;
    for (int kind = 0; kind < LW_KINDS; kind++) {
        int verdict = codelet->verdicts[node][kind];
        if (!engine->cluster->nodes[node].lanes[kind])
            continue;
        if (verdict == LW_ELIGIBLE || verdict == LW_VERDICT_PENDING)
            command.definition.kinds |= 1U << kind;
        if (verdict == LW_VERDICT_PENDING) {
            command.definition.asked |= 1U << kind;
            codelet->unanswered++;
        } else {
            lw_events_add(&engine->events,
                          &LW_EVENT(ELIGIBILITY, eligibility, engine->cluster->nodes[node].rank,
                                    .codelet = codelet->definition.codelet, .kind = kind, .verdict = verdict)
                               .header);
        }
    }
    lw_outbox_add(engine->outbox, node, &command);
}

static void take_definition(struct lw_engine *engine, struct lw_operation *operation)
{
    struct lw_codelet *codelet = operation->codelet;
    *LW_APPEND(engine->codelets) = codelet;
    _Static_assert(LW_ELIGIBLE == 0, "placement takes any other verdict for a refusal");
    codelet->placed = (struct lw_placed_codelet){
        codelet->definition.codelet, lw_costs_create(lw_placement_pool_count(engine->window.placement)),
        codelet->definition.kinds, codelet->verdicts};
    codelet->lookup = operation;
    lw_events_add_texts(&engine->events,
                        &LW_EVENT(CODELET, codelet, 0, .codelet = codelet->definition.codelet).header,
                        codelet->definition.name, NULL);
    for (int node = 1; node < engine->cluster->node_count; node++)
        define_on(engine, codelet, node);
    if (codelet->unanswered)
        lw_outbox_hurry(engine->outbox);
    else
        DL_APPEND(engine->ended, operation);
}

static void take_call(struct lw_engine *engine, struct lw_operation *operation)
{
    for (int index = 1; index < engine->cluster->node_count; index++) {
        const struct lw_node *node = &engine->cluster->nodes[index];
        struct lw_call call = operation->call.command;
        size_t lanes = (size_t)node->lanes[LW_CPU] + (size_t)node->lanes[LW_CUDA];
        call.workers += node->first_lane;
        call.worker_count = operation->call.once ? 0 : lanes;
        if (!memchr(call.workers, true, lanes))
            continue;
        lw_outbox_add(engine->outbox, index, &(struct lw_command){LW_COMMAND_CALL, .call = call});
        operation->call.unanswered++;
    }
    lw_outbox_require(engine->outbox, ++engine->calls);
    lw_outbox_hurry(engine->outbox);
    engine->call = operation;
    if (!operation->call.unanswered)
        DL_APPEND(engine->ended, operation);
}

/* A client in the server's own process has the program's state as it is. */
static void take_changes(struct lw_engine *engine, const struct lw_state_changes *changes)
{
    for (int node = 1; node < engine->cluster->rank_count; node++)
        lw_outbox_add(engine->outbox, node, &(struct lw_command){LW_COMMAND_FOLLOW, .changes = *changes});
}

static void take_block(struct lw_engine *engine, struct lw_arena_block block, bool is_freed)
{
    for (int node = 1; node < engine->cluster->node_count; node++)
        if (engine->cluster->nodes[node].proximity == LW_SAME_HOST)
            lw_outbox_add(engine->outbox, node,
                          &(struct lw_command){is_freed ? LW_COMMAND_UNMAP : LW_COMMAND_MAP, .block = block});
}

static void take_stop(struct lw_engine *engine)
{
    for (int node = 1; node < engine->cluster->node_count; node++)
        lw_outbox_add(engine->outbox, node, &(struct lw_command){.type = LW_COMMAND_STOP});
    lw_outbox_hurry(engine->outbox);
    engine->stopping = true;
}

static void begin_syncs(struct lw_engine *engine)
{
    for (struct lw_operation *acquire; (acquire = lw_order_next_acquire(&engine->order));)
        lw_syncs_begin(engine, acquire);
}

void lw_engine_take(struct lw_engine *engine, struct lw_operation *operation)
{
    lw_movement_introduce(engine, operation);
    switch (operation->type) {
    case LW_OPERATION_TASK:
        take_task(engine, operation);
        return;
    case LW_OPERATION_ACQUIRE:
    case LW_OPERATION_UNREGISTER:
    case LW_OPERATION_SYNC:
        lw_order_enter(&engine->order, operation);
        return;
    case LW_OPERATION_PROBE:
        /* A fence that has only just been admitted is no reason to decline. */
        begin_syncs(engine);
        operation->declined = !lw_syncs_would_not_wait(operation);
        DL_APPEND(engine->ended, operation);
        return;
    case LW_OPERATION_CALL:
        take_call(engine, operation);
        return;
    case LW_OPERATION_DEFINE:
        take_definition(engine, operation);
        return;
    case LW_OPERATION_RELEASE:
        lw_outbox_require(engine->outbox, ++engine->calls);
        lw_syncs_release(engine, operation);
        break;
    case LW_OPERATION_FOLLOW:
        take_changes(engine, &operation->changes);
        break;
    case LW_OPERATION_SHARE:
        take_block(engine, operation->share.block, operation->share.is_freed);
        break;
    case LW_OPERATION_NOTE:
        lw_events_add(&engine->events, operation->note);
        break;
    case LW_OPERATION_STOP:
        take_stop(engine);
        break;
    }
    free(operation);
}

static void dispatch(struct lw_engine *engine, struct lw_operation *operation)
{
    struct lw_task *task = &operation->task;
    const struct lw_pool *pool = task->booking.pool;
    const struct lw_node *node = &engine->cluster->nodes[pool->node];
    int lane = pool->has_rival ? pool->first_lane : task->pinned;
    task->run.kind = pool->kind;
    task->run.worker = lane < 0 ? -1 : lane - node->first_lane;
    lw_movement_supply(engine, operation);
    lw_outbox_require(engine->outbox, task->calls);
    int64_t batch =
        lw_outbox_add(engine->outbox, pool->node, &(struct lw_command){LW_COMMAND_RUN, .run = task->run});
    if (pool->in_flight <= 2 * pool->lanes || pool->queued_time < SHORT_QUEUED_TIME * pool->lanes)
        lw_outbox_hurry(engine->outbox);

    lw_index_add(&engine->running, task->run.task, operation);
    engine->status.ranks[node->rank].in_flight[pool->kind]++;
    engine->dispatched++;
    engine->dispatched_weight += lw_task_weight(task);
    lw_events_add(&engine->events,
                  &LW_EVENT(DISPATCH, dispatch, 0, .time = engine->now, .task = task->run.task,
                            .batch = batch, .predicted = task->booking.cost,
                            .held_by = task->run.task <= engine->held ? engine->last_done : 0,
                            .client = node->rank, .kind = pool->kind)
                       .header);
    lw_order_leave(&engine->order, operation);
}

static struct lw_operation *next_task(struct lw_engine *engine)
{
    struct lw_operation *task = engine->resumed ? lw_movement_resume(engine) : NULL;
    while (!task && (task = lw_window_next(&engine->window, &engine->order, engine->now)))
        task = lw_movement_admits(engine, task) ? task : NULL;
    return task;
}

static void follow_plans(struct lw_engine *engine)
{
    struct lw_placement_news news = lw_placement_advance(engine->window.placement, engine->now);
    if (news.choices_differ)
        lw_window_reconsider(&engine->window, &engine->order);
    if (news.has_plan)
        lw_events_add(&engine->events, &LW_EVENT(PLAN, plan, 0, .start = news.plan.start,
                                                 .end = news.plan.end, .tasks = news.plan.tasks,
                                                 .handles = news.plan.handles, .moved = news.plan.moved)
                                            .header);
}

bool lw_engine_advance(struct lw_engine *engine, int most)
{
    follow_plans(engine);
    /* A sync operation that ends at once admits the tasks behind it, which takes another pass. */
    for (bool again = true; again;) {
        for (struct lw_operation *task; most && (task = next_task(engine)); most--)
            dispatch(engine, task);
        again = engine->order.acquires != NULL;
        begin_syncs(engine);
    }
    if (engine->early.results)
        lw_early_return_start_some(engine);

    /* If no admitted task is left, all undispatched tasks wait for a handle that the program holds. They must
     * not count against the program's lead, or it could never go on to release that handle. */
    bool waiting =
        lw_order_first_task(&engine->order) || lw_window_has_waiting(&engine->window) || engine->kept;
    engine->absorbed = waiting ? MAX(engine->absorbed, engine->dispatched_weight) : engine->submitted_weight;
    if (most)
        engine->held = waiting ? engine->status.run.submitted : 0;
    return !most;
}

struct lw_operation *lw_engine_running_task(const struct lw_engine *engine, int64_t id)
{
    return lw_index_find(&engine->running, id);
}

void lw_engine_prefetch(const struct lw_engine *engine, const struct lw_event *record)
{
    if (record->type == LW_DONE_EVENT) {
        const struct lw_done_event *done = (const struct lw_done_event *)record;
        const struct lw_operation *operation = lw_engine_running_task(engine, done->task);
        if (operation)
            lw_operation_prefetch(operation);
    } else if (record->type == LW_SEND_EVENT || record->type == LW_RECEIVE_EVENT) {
        const struct lw_transfer *transfer =
            lw_index_find(&engine->transfers, ((const struct lw_send_event *)record)->transfer);
        if (transfer)
            lw_prefetch(transfer, sizeof *transfer);
    }
}

static void hear_done(struct lw_engine *engine, struct lw_done_event *done)
{
    struct lw_operation *operation = lw_index_remove(&engine->running, done->task);
    assert(operation);
    operation->task.submitted = operation->time;
    done->heard = operation->time = engine->now;
    engine->last_done = done->task;
    operation->task.duration = done->end - done->start;
    operation->task.lane = done->lane;

    struct lw_status *status = &engine->status;
    struct lw_lane_status *lane = &status->lanes[done->lane];
    lane->done++;
    lane->busy += done->end - done->start;
    if (lane->task == done->task)
        lane->task = 0;
    status->ranks[done->header.rank].in_flight[operation->task.booking.pool->kind]--;
    status->run.done++;
    status->run.progress = engine->now;
    status->run.iteration = operation->task.iteration;

    lw_window_complete(&engine->window, &engine->order, operation, done->end - done->start + done->throttled,
                       engine->now);
    DL_APPEND(engine->ended, operation);
    lw_movement_task_done(engine, operation);
}

static void hear_result(struct lw_engine *engine, const struct lw_result *result)
{
    struct lw_operation *operation = lw_engine_running_task(engine, result->task);
    assert(operation);
    size_t size = (size_t)result->size;
    operation->task.result = memcpy(lw_resize(NULL, size, 1), result + 1, size);
    operation->task.result_size = (uint32_t)size;
}

static void hear_verdict(struct lw_engine *engine, const struct lw_eligibility_event *event)
{
    struct lw_codelet *codelet = engine->codelets.at[event->codelet];
    int node = lw_cluster_node_of_rank(engine->cluster, event->header.rank);
    codelet->verdicts[node][event->kind] = (unsigned char)event->verdict;
    if (--codelet->unanswered == 0)
        DL_APPEND(engine->ended, codelet->lookup);
}

static void hear_heartbeat(struct lw_engine *engine, const struct lw_heartbeat_notice *notice)
{
    struct lw_lane_status *lane = &engine->status.lanes[notice->lane];
    const struct lw_operation *running = lw_engine_running_task(engine, notice->task);
    if (running && lane->task != notice->task)
        lw_events_add(&engine->events,
                      &LW_EVENT(RUNNING, running, notice->header.rank, .start = notice->start,
                                .task = notice->task, .lane = notice->lane)
                           .header);
    lane->task = running ? notice->task : 0;
    lane->codelet = running ? running->task.run.codelet : -1;
    lane->since = engine->now - notice->elapsed;
    lane->memory_used = notice->memory_used;
    lane->utilisation = notice->utilisation;
    lane->milliwatts = notice->milliwatts;
}

void lw_engine_hear(struct lw_engine *engine, const struct lw_event *record)
{
    struct lw_event *copy = record->type < LW_EVENT_TYPES ? lw_events_add(&engine->events, record) : NULL;
    switch (record->type) {
    case LW_DONE_EVENT:
        hear_done(engine, (struct lw_done_event *)copy);
        break;
    case LW_SEND_EVENT:
        lw_movement_end(engine, ((const struct lw_send_event *)record)->transfer, false);
        break;
    case LW_RECEIVE_EVENT:
        lw_movement_end(engine, ((const struct lw_receive_event *)record)->transfer, true);
        break;
    case LW_ELIGIBILITY_EVENT:
        hear_verdict(engine, (const struct lw_eligibility_event *)record);
        break;
    case LW_HEARTBEAT_NOTICE:
        hear_heartbeat(engine, (const struct lw_heartbeat_notice *)record);
        break;
    case LW_RESULT_NOTICE:
        hear_result(engine, (const struct lw_result *)record);
        break;
    case LW_CALLED_NOTICE:
        if (--engine->call->call.unanswered == 0)
            DL_APPEND(engine->ended, engine->call);
        break;
    case LW_FAREWELL_NOTICE:
        engine->dismissed[record->rank] = true;
        engine->farewells++;
        break;
    default:
        break;
    }
}

void lw_engine_delivered(struct lw_engine *engine, struct lw_transfer *transfer, struct lw_passage passage)
{
    struct lw_send_event event =
        LW_EVENT(SEND, send, 0, .transfer = transfer->id, .queued = transfer->ordered,
                 .posted = transfer->posted, .done = engine->now);
    if (transfer->destination == LW_SERVER_NODE)
        event.header.type = LW_RECEIVE_EVENT;
    lw_passage_record(passage, &event, &engine->events);
    lw_engine_hear(engine, &event.header);
}
