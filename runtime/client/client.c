#include "runtime/client/client.h"

#include "common/error.h"
#include "common/fatal.h"
#include "common/memory.h"
#include "common/signals.h"
#include "common/time.h"
#include "runtime/client/executor/executor.h"
#include "runtime/client/heartbeat.h"
#include "runtime/protocol/notices.h"
#include "runtime/protocol/stream.h"

#include "runtime/client/memory_gauge.h"
#include "runtime/client/pager/pager.h"
#include "runtime/process/host_load.h"
#include "runtime/process/state.h"
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

enum {
    /* Asking MPI for a new batch takes as long as replaying a command, so it is done only now and then while
     * there are commands left to replay. */
    TURNS_PER_PROBE = 16,
    FULL_REPORT = 32768
};

/* A turn replays commands for only so long, so that no transfer has to wait for a whole batch. */
static const int64_t REPLAY_TIME = LW_MICROSECOND;
/* While it has work, a client reports at most once in the shorter interval. It uses the longer one while it
 * still has more than three tasks to run for each one that is waiting to be reported. */
static const int64_t REPORT_INTERVAL = 200 * LW_MICROSECOND;
static const int64_t LONG_REPORT_INTERVAL = LW_MILLISECOND;
static const int64_t HEARTBEAT_INTERVAL = 100 * LW_MILLISECOND;
/* A client whose communication thread has no core of its own rests its lanes after being idle for this
 * long. */
static const int64_t CROWDED_REST_AFTER = 100 * LW_MILLISECOND;
/* A client waits this much longer than the timeout, so that the server is the one to report a broken link. A
 * client that has missed its own heartbeats for this long was suspended, most likely with the whole job. */
static const int64_t GRACE_TIME = 3 * LW_SECOND;

struct batch {
    struct lw_message message;
    struct lw_batch_event event;
    struct batch *prev, *next;
};

struct lw_client {
    const struct lw_site *site;
    struct lw_stream *stream;
    struct batch *batches; /* the first has been opened if `reading` is set */
    bool reading;
    struct lw_command command; /* the last that was read */
    bool must_retry;           /* it is waiting for memory */
    struct lw_transport *transport;
    struct lw_executor *executor;
    struct lw_heartbeat *heartbeat;
    struct lw_host_load load;
    struct lw_memory_event memory; /* as it was last reported */
    struct lw_events events;       /* the next report, less its first record */
    int64_t reports, reported, last_heartbeat, busy;
    int64_t heard, computed;    /* when the server last spoke, and a lane was last seen at work */
    int64_t last_end, interval; /* when a task last ended, and the usual time between two */
    int tasks, unreported;
    unsigned turns;
    bool dismissed;
};

static void check(const struct lw_client *client, int result)
{
    if (result < 0)
        lw_require(lw_fail(-result, "rank %d on %s: %s", client->site->network.rank, client->site->host_name,
                           lw_error()));
}

struct lw_client *lw_client_create(const struct lw_site *site, struct lw_transport *transport,
                                   struct lw_wakeup *wakeup)
{
    struct lw_client *client = lw_allocate(1, sizeof *client);
    *client = (struct lw_client){.site = site, .stream = lw_stream_create(), .busy = lw_now()};
    client->transport = transport;
    client->executor = lw_executor_create(site, wakeup, client->transport, &client->events);
    client->heartbeat = lw_heartbeat_start(site);
    return client;
}

void lw_client_destroy(struct lw_client *client)
{
    lw_heartbeat_stop(client->heartbeat);
    lw_executor_destroy(client->executor);
    lw_events_free(&client->events);
    lw_stream_destroy(client->stream);
    free(client);
}

/* A report whose number is 0 holds no events, and is not recorded. */
static void send_report(struct lw_client *client, struct lw_events *records, int64_t number)
{
    struct lw_events report = {0};
    lw_events_add_tail(&report,
                       &LW_EVENT(REPORT, report, client->site->network.rank, .report = number).header,
                       records->bytes, records->size);
    struct lw_report_event *first = (struct lw_report_event *)report.bytes;
    first->header.size = sizeof *first;
    first->sent = lw_now();
    lw_transport_send(client->transport, 0, LW_CHANNEL_EVENTS, report.bytes, report.size);
    records->size = 0;
}

static void send_alone(struct lw_client *client, const struct lw_event *record)
{
    send_report(client, &(struct lw_events){(char *)record, record->size, 0}, 0);
}

static void report(struct lw_client *client, int64_t now)
{
    send_report(client, &client->events, ++client->reports);
    client->reported = now;
    client->unreported = 0;
}

static void follow(const struct lw_client *client, const struct lw_state_changes *changes)
{
    if (lw_state_apply(changes->bytes, changes->size))
        lw_warn("rank %d on %s %s", client->site->network.rank, client->site->host_name, lw_error());
    lw_pager_modules_changed();
}

static void carry_out(struct lw_client *client, const struct lw_command *command,
                      const struct lw_batch_event *batch)
{
    if (command->type == LW_COMMAND_PING) {
        send_alone(client, &LW_EVENT(CLOCK, clock, client->site->network.rank, .asked = batch->sent,
                                     .remote = lw_now())
                                .header);
    } else if (command->type == LW_COMMAND_STOP) {
        client->dismissed = true;
    } else if (command->type == LW_COMMAND_FOLLOW) {
        follow(client, &command->changes);
    } else {
        int error = lw_executor_submit(client->executor, command, batch->received);
        client->must_retry = error == -EAGAIN && command->type == LW_COMMAND_REGISTER;
        check(client, client->must_retry ? 0 : error);
        client->tasks += command->type == LW_COMMAND_RUN || command->type == LW_COMMAND_CALL;
    }
}

static bool receive_batch(struct lw_client *client)
{
    struct lw_message message;
    if (!lw_transport_receive(client->transport, LW_CHANNEL_COMMANDS, &message))
        return false;
    client->heard = lw_now();
    if (!message.size) {
        free(message.bytes);
        return false;
    }
    struct batch *batch = lw_allocate(1, sizeof *batch);
    batch->message = message;
    batch->event = LW_EVENT(BATCH, batch, client->site->network.rank, .received = client->heard,
                            .bytes = (int64_t)message.size);
    DL_APPEND(client->batches, batch);
    return true;
}

static void open_batch(struct lw_client *client, struct batch *batch)
{
    struct lw_batch_header header;
    check(client, lw_stream_open(client->stream, batch->message.bytes, batch->message.size, &header));
    batch->event.batch = header.number;
    batch->event.sent = header.sent;
    client->reading = true;
    lw_pager_require(header.calls);
    if (header.number)
        lw_executor_rest(client->executor, false);
}

static void close_batch(struct lw_client *client, struct batch *batch)
{
    if (batch->event.batch)
        lw_events_add(&client->events, &batch->event.header);
    if (client->dismissed) {
        lw_executor_collect(client->executor);
        lw_pager_report(&client->events);
        struct lw_event farewell = lw_notice(LW_FAREWELL_NOTICE, client->site->network.rank, sizeof farewell);
        lw_events_add(&client->events, &farewell);
        report(client, lw_now());
    }
    client->reading = false;
    DL_DELETE(client->batches, batch);
    free(batch->message.bytes);
    free(batch);
}

static bool replay_one(struct lw_client *client)
{
    struct batch *batch = client->batches;
    if (!batch)
        return false;
    if (!client->reading)
        open_batch(client, batch);
    if (!client->must_retry) {
        int result = lw_stream_read(client->stream, &client->command);
        check(client, result);
        if (!result) {
            close_batch(client, batch);
            return true;
        }
        batch->event.commands++;
    }
    carry_out(client, &client->command, &batch->event);
    return !client->must_retry;
}

static bool replay(struct lw_client *client)
{
    if (!client->batches)
        return false;
    int64_t start = lw_now();
    bool worked = replay_one(client);
    for (bool more = worked; more && lw_now() - start < REPLAY_TIME;)
        more = replay_one(client);
    return worked;
}

/* How long the communication thread may sleep while all lanes are busy. A lane that ends a task wakes it, and
 * until then the lanes need nothing. The sleep is still bounded, since another rank may be waiting for a
 * large send, which only moves while MPI is called. */
static int64_t slack(const struct lw_client *client, int64_t now)
{
    const struct lw_binding *binding = &client->site->binding;
    if (binding->communication_core >= 0 || lw_pager_is_waiting() ||
        lw_transport_is_streaming(client->transport, now))
        return 0;
    for (int worker = 0; worker < lw_binding_lane_count(binding); worker++)
        if (!lw_executor_running_task(worker).task)
            return 0;
    int64_t running = now - client->last_end;
    return MAX(client->interval / 8, MIN(running, MAX(client->interval / 2, running / 8)));
}

static bool has_free_core(const struct lw_client *client)
{
    const struct lw_binding *binding = &client->site->binding;
    if (binding->communication_core >= 0 || binding->oversubscribed)
        return false;
    for (int worker = binding->lanes[LW_CUDA]; worker < lw_binding_lane_count(binding); worker++)
        if (lw_executor_lane_is_asleep(worker))
            return true;
    return false;
}

static bool may_rest(const struct lw_client *client, int64_t now)
{
    const struct lw_binding *binding = &client->site->binding;
    /* In the server's process, StarPU may need a CUDA worker at any time, to pin memory for the program. */
    if (client->site->network.rank == 0 && binding->lanes[LW_CUDA])
        return false;
    return now - client->busy > (binding->communication_core < 0 ? CROWDED_REST_AFTER : LW_WAKEFUL_TIME);
}

static int check_server(struct lw_client *client, int64_t now)
{
    int64_t timeout = client->site->settings.timeout * LW_SECOND;
    if (now - client->last_heartbeat > GRACE_TIME)
        client->heard = now;
    if (!timeout || client->site->network.rank == 0 || now - client->heard < timeout + GRACE_TIME)
        return 0;
    return lw_fail(ETIMEDOUT,
                   "the server has been silent for %.1f s, so the job ends (LANEWAY_TIMEOUT sets the limit)",
                   (double)(now - client->heard) / LW_SECOND);
}

static int check_memory(struct lw_client *client, int64_t now)
{
    const struct lw_binding *binding = &client->site->binding;
    for (int worker = 0; worker < lw_binding_lane_count(binding); worker++)
        if (lw_executor_running_task(worker).task)
            client->computed = now;
    return lw_executor_check_memory(client->executor, MAX(client->computed, client->reported), now);
}

/* The server reads the load of its own host. */
static void add_host_load(struct lw_client *client, int64_t now, struct lw_events *records)
{
    int rank = client->site->network.rank;
    struct lw_load_event load;
    if (client->site->leads_host && rank > 0 && lw_host_load_read(&client->load, rank, now, &load))
        lw_events_add(records, &load.header);
}

static void keep_server_informed(struct lw_client *client, bool idle, int64_t now)
{
    size_t size = client->events.size;
    bool pressing = 3 * client->unreported >= client->tasks;
    /* While bulk data streams in, the tasks that are left may only be waiting for it. */
    bool may_be_idle = idle || (client->unreported && ((!client->tasks && !client->batches) ||
                                                       lw_transport_is_streaming(client->transport, now)));
    if (size && (may_be_idle || size >= FULL_REPORT ||
                 now - client->reported >= (pressing ? REPORT_INTERVAL : LONG_REPORT_INTERVAL)))
        report(client, now);
    if (now - client->last_heartbeat >= HEARTBEAT_INTERVAL) {
        check(client, check_server(client, now));
        check(client, check_memory(client, now));
        lw_pager_report(&client->events);
        lw_memory_gauge_read(&client->memory, client->executor, &client->events);
        struct lw_events notices = {0};
        lw_heartbeat_take(client->heartbeat, &notices);
        add_host_load(client, now, &notices);
        send_report(client, &notices, 0);
        lw_events_free(&notices);
        client->last_heartbeat = now;
    }
}

struct lw_pace_activity lw_client_turn(struct lw_client *client, struct lw_stalls *stalls)
{
    if (client->dismissed && !client->batches)
        return (struct lw_pace_activity){0};
    size_t first_event = client->events.size;
    bool has_transfers = lw_executor_has_transfers(client->executor);
    bool has_commands = client->batches && !client->must_retry;
    bool worked = lw_executor_advance(client->executor, has_commands);
    worked |= lw_transport_progress(client->transport, has_commands);
    lw_stalls_note_work(stalls, has_transfers);
    worked |= lw_pager_turn(client->transport);
    int ended = lw_executor_collect(client->executor);
    client->tasks -= ended;
    client->unreported += ended;
    worked |= ended > 0;
    if (!has_commands || ++client->turns % TURNS_PER_PROBE == 0) {
        lw_stalls_note_work(stalls, false);
        worked |= receive_batch(client);
        /* Any call of MPI may move a transfer on. */
        lw_stalls_note_work(stalls, has_transfers);
    }
    worked |= replay(client);
    if (client->dismissed)
        return (struct lw_pace_activity){.worked = true};

    lw_stalls_note_work(stalls, false);
    if (worked || (has_transfers && lw_transport_busy(client->transport)))
        lw_stalls_record(stalls, &client->events, first_event);

    int64_t now = lw_now();
    bool idle = !client->tasks && !lw_executor_has_transfers(client->executor) && !client->batches;
    keep_server_informed(client, idle, now);
    if (!idle)
        client->busy = now;
    else if (may_rest(client, now))
        lw_executor_rest(client->executor, true);
    if (ended) {
        client->interval = (client->interval + MIN(now - client->last_end, LW_SECOND) / ended) / 2;
        client->last_end = now;
    }
    if (worked)
        return (struct lw_pace_activity){.worked = true};
    return (struct lw_pace_activity){
        false, client->events.size || lw_transport_busy(client->transport) || lw_pager_is_waiting(),
        lw_executor_has_transfers(client->executor) && has_free_core(client), slack(client, now)};
}

void lw_client_serve(const struct lw_site *site)
{
    struct lw_wakeup wakeup = {0};
    struct lw_transport *transport =
        lw_transport_open(&site->network, site->binding.lanes[LW_CUDA] > 0, &wakeup);
    struct lw_client *client = lw_client_create(site, transport, &wakeup);
    lw_host_bind_thread(site->host, site->binding.communication_core);
    struct lw_pace pace = lw_pace_start(&wakeup, site->binding.communication_core >= 0);
    lw_signals_watch();
    struct lw_stalls *stalls =
        lw_settings_want_trace(&site->settings) ? lw_stalls_create(site->network.rank) : NULL;
    while (!client->dismissed || client->batches) {
        struct lw_pace_activity activity = lw_client_turn(client, stalls);
        lw_stalls_note_work(stalls, false);
        lw_stalls_note_rest(stalls, lw_pace_rest(&pace, activity));
    }
    lw_stalls_destroy(stalls);
    lw_signals_unwatch();
    lw_host_bind_thread(site->host, -1);
    lw_transport_close(transport);
    lw_client_destroy(client);
}
