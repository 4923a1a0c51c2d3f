#include "runtime/discovery/discovery.h"

#include "common/error.h"
#include "common/memory.h"
#include "common/time.h"
#include "config.h"
#include "runtime/discovery/alarm.h"
#include "runtime/discovery/facts.h"
#include "runtime/discovery/lanes.h"
#include "runtime/discovery/links.h"
#include "runtime/discovery/problems.h"
#include "runtime/discovery/threading.h"
#include "runtime/protocol/notices.h"
#include "runtime/starpu/start.h"
#include "runtime/transport/network.h"

#include "runtime/discovery/neighbours.h"
#include "runtime/protocol/modules.h"
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    FAILURES_NAMED = 6
};

/* The first thing that ranks exchange. Its layout is the same in every version. */
struct greeting {
    int32_t protocol;
    char release[28], host_name[64];
};

struct outcome {
    int error, lanes[LW_KINDS];
};

struct discovery {
    struct lw_site *site;
    struct lw_alarm *alarm; /* on the server */
    struct lw_roster roster;
    struct lw_events measurements; /* phases, links and clocks */
    int64_t phase_start;
    int lane_count;
    bool uses_tcp_within_host;
};

static void end_phase(struct discovery *discovery, enum lw_phase phase)
{
    int64_t now = lw_now();
    lw_events_add(&discovery->measurements,
                  &LW_EVENT(PHASE, phase, discovery->site->network.rank, .start = discovery->phase_start,
                            .end = now, .phase = phase)
                       .header);
    discovery->phase_start = now;
}

static int greet(const struct lw_network *network)
{
    struct greeting own = {LW_PROTOCOL_VERSION, PACKAGE_VERSION, ""};
    gethostname(own.host_name, sizeof own.host_name - 1);
    struct greeting *all = lw_network_share(network, &own, sizeof own);
    int error = 0;
    for (int rank = 1; rank < network->rank_count && !error; rank++)
        if (all[rank].protocol != all->protocol)
            error = lw_fail(
                EPROTO,
                "rank %d on %s has Laneway %s (protocol %d), but the server has %s (protocol %d): install "
                "one version on every host",
                rank, all[rank].host_name, all[rank].release, all[rank].protocol, all->release,
                all->protocol);
    free(all);
    return error;
}

/* Every rank reads the same settings, so all agree on whether they are good. */
static int share_settings(struct lw_site *site)
{
    bool is_server = site->network.rank == 0;
    size_t size = 0;
    char *variables = is_server ? lw_settings_export(&size) : NULL;
    site->variables = lw_network_broadcast(&site->network, variables, &size);
    free(variables);
    if (!is_server)
        lw_settings_import(site->variables);
    return lw_settings_read(&site->settings, is_server);
}

static int start_lanes(struct discovery *discovery, const struct starpu_conf *conf)
{
    struct lw_site *site = discovery->site;
    const struct lw_network *network = &site->network;
    bool wants_gpus = site->settings.cuda_lanes && (network->rank || network->rank_count == 1);
    struct lw_gpus gpus = wants_gpus ? lw_gpus_list() : (struct lw_gpus){0};
    site->host = lw_host_open();
    struct lw_member member = lw_member_describe(site->host, &gpus);
    discovery->roster =
        lw_roster_create(lw_network_share(network, &member, sizeof member), network->rank_count);
    site->leads_host = discovery->roster.leaders[discovery->roster.hosts[network->rank]] == network->rank;
    lw_alarm_describe(discovery->alarm, lw_format("measuring the links between hosts"));
    /* Links are measured before idle lanes start to spin. */
    discovery->uses_tcp_within_host = lw_links_measure(network, &discovery->roster, &discovery->measurements);
    lw_links_compare_clocks(network, &discovery->roster, &discovery->measurements);
    end_phase(discovery, LW_PHASE_DISCOVERY);

    lw_alarm_describe(discovery->alarm, lw_format("starting its own StarPU"));
    int error = site->host ? lw_lanes_start(site, &discovery->roster, &gpus, conf) : -EIO;
    free(gpus.at);
    end_phase(discovery, LW_PHASE_STARPU);
    if (!error) {
        lw_lanes_warm_up(site);
        /* Until the run starts, spinning lanes would only slow the ranks that share their cores. */
        lw_starpu_rest(site->binding.communication_core < 0 || !lw_binding_lane_count(&site->binding));
    }
    end_phase(discovery, LW_PHASE_WARM_UP);
    return error;
}

static struct lw_events gather(const struct lw_site *site, struct lw_events *records)
{
    struct lw_events all = {.size = records->size};
    all.bytes = lw_network_gather(&site->network, records->bytes, &all.size);
    lw_events_free(records);
    return all;
}

/* On the server, the error's message names each rank that failed. */
static int share_failure(const struct discovery *discovery, int own_error, int error)
{
    int rank = discovery->site->network.rank;
    struct lw_events records = {0};
    struct lw_event notice = lw_notice(LW_FAILURE_NOTICE, rank, sizeof notice);
    if (own_error)
        lw_events_add_texts(&records, &notice, lw_error(), NULL);
    records = gather(discovery->site, &records);

    int count = 0;
    lw_fail(-error, "%s", "");
    const struct lw_event *failure;
    for (size_t at = 0; (failure = lw_events_next(records.bytes, records.size, &at));)
        if (count++ < FAILURES_NAMED)
            lw_fail(-error, "%s%srank %d on %s: %s", lw_error(), count > 1 ? "; " : "", failure->rank,
                    discovery->roster.members[failure->rank].host_name, lw_notice_text(failure));
    if (count > FAILURES_NAMED)
        lw_fail(-error, "%s; and %d more ranks", lw_error(), count - FAILURES_NAMED);
    lw_events_free(&records);
    return rank ? lw_fail(-error, "Laneway could not start: the server has the cause") : error;
}

/* The server hears from each rank in turn, so that the alarm can name the one that is late. A collective call
 * could not tell. */
static void await_each_rank(const struct discovery *discovery)
{
    const struct lw_network *network = &discovery->site->network;
    if (network->rank)
        lw_network_put(network, 0, NULL, 0);
    for (int rank = 1; network->rank == 0 && rank < network->rank_count; rank++) {
        lw_alarm_describe(discovery->alarm, lw_format("waiting for rank %d on %s to start its lanes", rank,
                                                      discovery->roster.members[rank].host_name));
        lw_network_get(network, rank, NULL, 0);
    }
    lw_alarm_describe(discovery->alarm, lw_format("gathering what the clients have found"));
}

static int number_lanes(struct discovery *discovery, int own_error)
{
    struct lw_site *site = discovery->site;
    struct outcome own = {own_error, {site->binding.lanes[LW_CPU], site->binding.lanes[LW_CUDA]}};
    await_each_rank(discovery);
    struct outcome *all = lw_network_share(&site->network, &own, sizeof own);
    int error = 0;
    for (int rank = 0; rank < site->network.rank_count; rank++) {
        if (rank == site->network.rank)
            site->first_lane = discovery->lane_count;
        if (rank < site->network.rank)
            site->first_device += all[rank].lanes[LW_CUDA];
        discovery->lane_count += all[rank].lanes[LW_CPU] + all[rank].lanes[LW_CUDA];
        error = error ? error : all[rank].error;
    }
    free(all);
    if (error)
        return share_failure(discovery, own_error, error);
    if (!discovery->lane_count)
        return lw_fail(ENODEV, "there are no lanes: no client has a GPU to use, and CPU lanes are set to 0");
    return 0;
}

static void send_facts_to_server(struct discovery *discovery)
{
    struct lw_site *site = discovery->site;
    struct lw_events records = {0};
    if (site->network.rank == 0)
        lw_facts_of_run(site, discovery->lane_count, &records);
    lw_facts_of_rank(site, &discovery->roster, &records);
    end_phase(discovery, LW_PHASE_DISCOVERY);
    const struct lw_event *record;
    for (size_t at = 0;
         (record = lw_events_next(discovery->measurements.bytes, discovery->measurements.size, &at));)
        lw_events_add(&records, record);

    records = gather(site, &records);
    if (site->network.rank == 0)
        site->cluster = lw_cluster_create(site->network.rank_count, &records);
    lw_events_free(&records);
}

static void connect_ranks(struct discovery *discovery)
{
    struct lw_network *network = &discovery->site->network;
    struct lw_settings settings = {0};
    /* A bad setting is reported once all ranks can hear of it. */
    if (network->rank == 0 && lw_settings_read(&settings, false) == 0)
        discovery->alarm = lw_alarm_set(settings.timeout);
    lw_alarm_describe(
        discovery->alarm,
        lw_format("waiting for the other ranks: all must call laneway_init, and MPI must be able to "
                  "connect their hosts"));
    lw_network_connect(network);
    if (network->rank == 0 && lw_network_distrusts_threads())
        lw_problem("start MPI with MPI_THREAD_MULTIPLE",
                   "this Open MPI tells UCX that only one thread calls it, so UCX may abort the server");
    end_phase(discovery, LW_PHASE_MPI);
}

int lw_site_open(struct lw_site *site, const void *parent, const struct starpu_conf *conf)
{
    *site = (struct lw_site){.started = lw_now(), .arena = -1};
    gethostname(site->host_name, HOST_NAME_MAX);
    int error = lw_network_open(&site->network, parent);
    if (error)
        return error;
    struct discovery discovery = {.site = site, .phase_start = site->started};
    connect_ranks(&discovery);
    if (!(error = greet(&site->network)) && !(error = share_settings(site))) {
        lw_network_connect_rest(&site->network);
        site->spaces = lw_spaces_separate(&site->network);
        error = number_lanes(&discovery, start_lanes(&discovery, conf));
    }
    lw_modules_mark_start();
    if (!error) {
        lw_neighbours_meet(site, &discovery.roster, discovery.uses_tcp_within_host);
        send_facts_to_server(&discovery);
    }
    lw_alarm_clear(discovery.alarm);
    /* Those of a start that failed are not to turn up in the next one. */
    lw_problems_collect(site->network.rank, &discovery.measurements);
    if (error)
        lw_site_close(site);
    lw_roster_destroy(&discovery.roster);
    lw_events_free(&discovery.measurements);
    return error;
}

void lw_site_close(struct lw_site *site)
{
    if (site->has_cupti)
        lw_cuda_release_cupti();
    if (site->starpu_started)
        lw_starpu_stop();
    lw_threading_end();
    if (site->cluster)
        lw_cluster_destroy(site->cluster);
    if (site->host)
        lw_host_close(site->host);
    if (site->arena >= 0)
        close(site->arena);
    lw_spaces_release(&site->spaces);
    free(site->binding.lane_cores);
    free(site->devices);
    free(site->signal_stacks);
    free(site->variables);
    lw_network_close(&site->network);
}
