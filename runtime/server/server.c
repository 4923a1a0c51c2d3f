#include "runtime/server/server.h"

#include "common/error.h"
#include "common/fatal.h"
#include "common/memory.h"
#include "common/signals.h"
#include "common/threads.h"
#include "common/time.h"
#include "runtime/client/client.h"
#include "runtime/process/stalls.h"
#include "runtime/server/engine/engine.h"
#include "runtime/server/inbox.h"
#include "runtime/server/monitoring/clock_sync.h"
#include "runtime/server/monitoring/recorder.h"
#include "runtime/server/monitoring/watchdog.h"
#include "runtime/starpu/allocations.h"
#include "runtime/transport/pace.h"
#include "runtime/transport/transport.h"

#include "runtime/server/pages.h"
#include <errno.h>
#include <sys/param.h>

/* A turn does a little of everything, so that the first tasks of a burst leave before the last are read. */
enum {
    OPERATIONS_PER_TURN = 128,
    TASKS_PER_TURN = 128,
    REPORTS_PER_TURN = 8
};

/* A kernel that has faulted stands still until it is answered, and is likely to fault again. */
static const int64_t PAGING_TIME = 100 * LW_MILLISECOND;

/* A wait that has lasted this long is recorded while it is still open, in case the run is killed. */
static const int64_t LONG_WAIT = 500 * LW_MILLISECOND;

static const int64_t IDLE_ADVANCE_INTERVAL = 200 * LW_MICROSECOND;

/* Commands are not gathered further once the program has been quiet for this long, with all its tasks
 * dispatched. */
static const int64_t QUIET_TIME = 20 * LW_MICROSECOND;

struct lw_server {
    struct lw_inbox inbox;
    struct lw_wakeup wakeup;
    char apart[64]; /* the program's threads write the members above, and only those */

    const struct lw_site *site;
    struct lw_program program;
    struct lw_program_state program_state;
    pthread_t thread;
    struct lw_engine *engine;
    struct lw_transport *transport;
    struct lw_page_server *pages;
    struct lw_clock_sync *clock_sync;
    struct lw_recorder recorder;
    struct lw_watchdog watchdog;
    struct lw_stalls *stalls; /* NULL without a trace */
    struct lw_client *own_client;
    int64_t absorbed, taken, advanced, asked, reassured, stopped;
    int64_t paged;   /* when a client last asked for the program's memory */
    bool is_copying; /* transfers were under way as the turn began, and any call of MPI may move them on */
    bool unfinished; /* the last turn left tasks that could go out */
};

static void on_delivered(void *cookie, struct lw_passage passage)
{
    struct lw_transfer *transfer = cookie;
    transfer->engine->now = lw_now();
    lw_engine_delivered(transfer->engine, transfer, passage);
}

static void save_trace(struct lw_server *server, int signal, const char *reason);

static bool hear_paging(struct lw_server *server, const struct lw_event *record)
{
    int result = lw_page_server_hear(server->pages, record);
    if (result < 0)
        save_trace(server, 0, lw_error());
    lw_require(result);
    if (result) {
        server->paged = server->engine->now;
        server->engine->window.has_seen_pointer = true;
    }
    return result;
}

/* False for a mere heartbeat, which is no reason to stay awake. */
static bool hear_report(struct lw_server *server, struct lw_message message)
{
    struct lw_engine *engine = server->engine;
    engine->now = lw_now();
    engine->status.ranks[message.source].heard = engine->now;
    size_t at = 0;
    struct lw_report_event *report = (void *)lw_events_next(message.bytes, message.size, &at);
    bool recorded = report->report != 0;
    if (recorded) {
        report->received = engine->now;
        report->bytes = (int64_t)message.size;
        engine->status.run.control_bytes += report->bytes;
        lw_events_add(&engine->events, &report->header);
    }
    const struct lw_event *record;
    for (size_t ahead = at; (record = lw_events_next(message.bytes, message.size, &ahead));)
        lw_engine_prefetch(engine, record);
    while ((record = lw_events_next(message.bytes, message.size, &at))) {
        if (record->type == LW_BATCH_EVENT)
            engine->status.run.control_bytes += ((const struct lw_batch_event *)record)->bytes;
        if (record->type == LW_CLOCK_EVENT)
            lw_clock_sync_hear(server->clock_sync, (const struct lw_clock_event *)record);
        else if (record->type == LW_LOAD_EVENT)
            lw_recorder_add_load(&server->recorder, engine, (const struct lw_load_event *)record);
        else if (recorded || !hear_paging(server, record))
            lw_engine_hear(engine, record);
    }
    free(message.bytes);
    return recorded || server->paged == engine->now;
}

static bool hear_reports(struct lw_server *server)
{
    bool heard = false;
    struct lw_message message;
    for (int i = 0; i < REPORTS_PER_TURN + server->site->network.rank_count / 4; i++) {
        bool has_message = lw_transport_receive(server->transport, LW_CHANNEL_EVENTS, &message);
        lw_stalls_note_work(server->stalls, server->is_copying);
        if (!has_message)
            break;
        heard |= hear_report(server, message);
        lw_stalls_note_work(server->stalls, false);
    }
    return heard;
}

static bool take_operations(struct lw_server *server)
{
    int count = 0;
    for (struct lw_operation *operation;
         count < OPERATIONS_PER_TURN && (operation = lw_inbox_take(&server->inbox)); count++) {
        if (operation->type == LW_OPERATION_STOP) {
            server->stopped = operation->time;
            lw_clock_sync_last_round(server->clock_sync);
        }
        lw_engine_take(server->engine, operation);
    }
    if (count)
        server->taken = lw_now();
    return count > 0;
}

static bool send_commands(struct lw_server *server)
{
    struct lw_engine *engine = server->engine;
    const struct lw_node *nodes = engine->cluster->nodes;
    if (engine->dispatched == engine->status.run.submitted && engine->now - server->taken > QUIET_TIME)
        lw_outbox_hurry(engine->outbox);
    bool sent = false;
    for (struct lw_batch batch;
         !lw_outbox_is_empty(engine->outbox) && lw_outbox_take(engine->outbox, lw_now(), &batch);) {
        lw_transport_send(server->transport, nodes[batch.node].rank, LW_CHANNEL_COMMANDS, batch.bytes,
                          batch.size);
        sent = true;
    }
    return sent;
}

static bool post_transfers(struct lw_server *server)
{
    struct lw_engine *engine = server->engine;
    const struct lw_node *nodes = engine->cluster->nodes;
    if (!engine->to_post)
        return false;
    for (struct lw_transfer *transfer = engine->to_post; transfer; transfer = transfer->next) {
        bool sending = transfer->source == LW_SERVER_NODE;
        int peer = nodes[sending ? transfer->destination : transfer->source].rank;
        transfer->posted = lw_now();
        transfer->engine = engine;
        lw_transport_transfer(server->transport, &(struct lw_transfer_request){
                                                     sending, transfer->is_in_place, peer, transfer->tag,
                                                     &transfer->datum->facts.shape, *transfer->region,
                                                     LW_NO_GPU, on_delivered, transfer});
    }
    engine->to_post = NULL;
    lw_stalls_note_work(server->stalls, true);
    return true;
}

static void hand_back(struct lw_server *server)
{
    struct lw_engine *engine = server->engine;
    if (!engine->ended && engine->absorbed - server->absorbed < OPERATIONS_PER_TURN)
        return;
    server->absorbed = engine->absorbed;
    server->program.hand_back(server->program.context, engine->ended, engine->absorbed);
    engine->ended = NULL;
}

static void publish(struct lw_server *server, enum lw_run_state state)
{
    server->program_state = server->program.describe(server->program.context, &server->engine->status.run);
    server->recorder.deferred_tasks = server->program_state.deferred_tasks;
    lw_recorder_publish(&server->recorder, server->engine, state);
}

static void save_trace(struct lw_server *server, int signal, const char *reason)
{
    struct lw_journal *journal = server->recorder.journal;
    if (!journal)
        return;
    struct lw_engine *engine = server->engine;
    server->program.tell_waits(server->program.context, engine->now, &engine->events);
    lw_events_add_texts(&engine->events,
                        &LW_EVENT(ABORT, abort, 0, .time = engine->now, .signal = signal).header, reason,
                        NULL);
    lw_recorder_publish(&server->recorder, engine, LW_RUN_RUNNING);
    lw_journal_hurry(journal);
    fprintf(stderr, "laneway: the trace so far is in %s; `laneway-trace recover` makes its archive\n",
            lw_journal_directory(journal));
}

static void check_signals(struct lw_server *server)
{
    const char *name = lw_signals_pending();
    if (!name)
        return;
    lw_watchdog_name_missing(&server->watchdog, server->engine);
    fprintf(stderr, "laneway: the run is ended by %s\n", name);
    save_trace(server, lw_signals_pending_number(), name);
    lw_signals_yield();
}

static void check_health(struct lw_server *server)
{
    int error = server->engine->error ? lw_fail(ENOMEM, "%s", server->engine->error)
                                      : lw_watchdog_check(&server->watchdog, server->engine);
    lw_watchdog_check_standstill(&server->watchdog, server->engine, server->program_state.runs_callback);
    /* Where there are lanes, their client knows whether memory may yet come free. */
    if (!error && !server->own_client && lw_allocations_check(0))
        error = lw_fail(ENOMEM, "the server on %s: %s", server->site->host_name, lw_error());
    if (error)
        save_trace(server, 0, lw_error());
    lw_require(error);
}

/* So that a client can tell an idle server from one that is gone. */
static void reassure_clients(struct lw_server *server)
{
    const struct lw_engine *engine = server->engine;
    if (!server->watchdog.timeout || engine->stopping || engine->now - server->reassured < LW_SECOND)
        return;
    server->reassured = engine->now;
    for (int rank = 1; rank < engine->cluster->rank_count; rank++)
        lw_transport_send(server->transport, rank, LW_CHANNEL_COMMANDS, NULL, 0);
}

/* A plan that waits for more tasks can begin once the program is blocked. */
static void check_for_pause(struct lw_server *server)
{
    struct lw_engine *engine = server->engine;
    if (!lw_placement_awaits_tasks(engine->window.placement) || !lw_inbox_is_empty(&server->inbox) ||
        engine->now - server->asked < IDLE_ADVANCE_INTERVAL)
        return;
    server->asked = engine->now;
    struct lw_run_status status = {0};
    server->program.describe(server->program.context, &status);
    if (status.wait_reason >= 0 && lw_inbox_is_empty(&server->inbox))
        lw_placement_note_pause(engine->window.placement);
}

static struct lw_pace_activity turn(struct lw_server *server)
{
    struct lw_engine *engine = server->engine;
    int64_t start = lw_now();
    size_t first_event = engine->events.size;
    server->is_copying = lw_transport_busy(server->transport) && engine->window.transfers;
    bool worked =
        lw_transport_progress(server->transport, server->unfinished || !lw_inbox_is_empty(&server->inbox));
    worked |= hear_reports(server);
    check_for_pause(server);
    worked |= take_operations(server);
    engine->now = lw_now();
    worked |= server->unfinished;
    /* Time alone can open the window, when a guess falls overdue or a plan comes. */
    if (worked || engine->now - server->advanced > IDLE_ADVANCE_INTERVAL) {
        server->unfinished = lw_engine_advance(engine, TASKS_PER_TURN);
        server->advanced = engine->now;
    }
    lw_clock_sync_tick(server->clock_sync);
    lw_stalls_note_work(server->stalls, false);
    worked |= send_commands(server);
    lw_stalls_note_work(server->stalls, server->is_copying);
    worked |= post_transfers(server);
    hand_back(server);

    if (worked || server->is_copying)
        lw_stalls_record(server->stalls, &engine->events, first_event);
    lw_recorder_record(&server->recorder, engine);
    if (lw_recorder_status_is_due(&server->recorder, engine)) {
        server->program.tell_waits(server->program.context, engine->now - LONG_WAIT, &engine->events);
        publish(server, LW_RUN_RUNNING);
        check_health(server);
        reassure_clients(server);
    }
    check_signals(server);
    if (worked)
        server->recorder.busy += lw_now() - start;
    bool transferring = lw_transport_busy(server->transport) || engine->now - server->paged < PAGING_TIME ||
                        lw_placement_plan_is_pending(engine->window.placement);
    return (struct lw_pace_activity){worked, transferring || !lw_outbox_is_empty(engine->outbox),
                                     .slack = transferring ? 0 : lw_window_slack(&engine->window)};
}

static void *serve(void *context)
{
    struct lw_server *server = context;
    struct lw_engine *engine = server->engine;
    pthread_setname_np(pthread_self(), "laneway-server");
    lw_host_bind_thread(server->site->host, server->site->binding.communication_core);
    struct lw_pace pace = lw_pace_start(&server->wakeup, server->site->binding.communication_core >= 0);
    server->stalls = server->recorder.journal ? lw_stalls_create(0) : NULL;
    while (engine->farewells < engine->cluster->node_count - 1 || engine->window.transfers) {
        struct lw_pace_activity activity = turn(server);
        if (server->own_client) {
            struct lw_pace_activity own = lw_client_turn(server->own_client, server->stalls);
            activity = (struct lw_pace_activity){activity.worked || own.worked,
                                                 activity.transferring || own.transferring, own.lent_core,
                                                 MIN(activity.slack, own.slack)};
        }
        lw_stalls_note_work(server->stalls, false);
        lw_stalls_note_rest(server->stalls, lw_pace_rest(&pace, activity));
    }
    lw_stalls_destroy(server->stalls);
    engine->now = lw_now();
    lw_events_add(&engine->events, &LW_EVENT(PHASE, phase, 0, .start = server->stopped, .end = engine->now,
                                             .phase = LW_PHASE_SHUTDOWN)
                                        .header);
    lw_events_add(&engine->events, &LW_EVENT(END, end, 0, .time = engine->now).header);
    publish(server, LW_RUN_ARCHIVING);
    return NULL;
}

struct lw_server *lw_server_start(const struct lw_site *site, struct lw_journal *journal,
                                  struct lw_program program)
{
    struct lw_server *server = lw_allocate(1, sizeof *server);
    const struct lw_cluster *cluster = site->cluster;
    struct lw_engine *engine = lw_engine_create(cluster, site->settings.window);
    *server = (struct lw_server){.site = site, .program = program, .engine = engine};
    lw_inbox_open(&server->inbox);
    server->transport = lw_transport_open(&site->network, site->binding.lanes[LW_CUDA] > 0, &server->wakeup);
    server->recorder = (struct lw_recorder){.journal = journal, .origin = site->started};
    server->pages = lw_page_server_create(site, engine, server->transport);
    server->watchdog.timeout = site->settings.timeout * LW_SECOND;
    if (cluster->node_count > cluster->rank_count)
        server->own_client = lw_client_create(site, server->transport, &server->wakeup);

    engine->status.run.progress = server->reassured = engine->now = lw_now();
    for (int rank = 0; rank < cluster->rank_count; rank++)
        engine->status.ranks[rank].heard = engine->now;
    server->clock_sync = lw_clock_sync_create(engine);
    if (journal)
        lw_journal_append(journal, cluster->facts.bytes, cluster->facts.size);
    lw_events_add(&engine->events, &LW_EVENT(READY, ready, 0, .time = engine->now).header);
    lw_require(lw_placement_start_thread(engine->window.placement));
    lw_require(lw_thread_start(&server->thread, serve, server));
    lw_signals_watch();
    return server;
}

void lw_server_hand_over(struct lw_server *server, struct lw_operation *operation)
{
    bool can_wait = operation->type == LW_OPERATION_NOTE;
    lw_inbox_add(&server->inbox, operation);
    if (!can_wait)
        lw_wakeup_signal(&server->wakeup, 1);
}

void lw_server_stop(struct lw_server *server)
{
    struct lw_operation *stop = lw_allocate(1, sizeof *stop);
    stop->type = LW_OPERATION_STOP;
    stop->time = lw_now();
    lw_server_hand_over(server, stop);
    pthread_join(server->thread, NULL);
    lw_signals_unwatch();

    if (server->own_client)
        lw_client_destroy(server->own_client);
    lw_clock_sync_destroy(server->clock_sync);
    lw_page_server_destroy(server->pages);
    lw_transport_close(server->transport);
    lw_engine_destroy(server->engine);
    lw_inbox_close(&server->inbox);
    free(server);
}
