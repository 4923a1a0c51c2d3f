#include "runtime/discovery/lanes.h"

#include "common/error.h"
#include "common/memory.h"
#include "runtime/discovery/calibration.h"
#include "runtime/discovery/devices.h"
#include "runtime/discovery/problems.h"
#include "runtime/discovery/threading.h"
#include "runtime/starpu/start.h"

#include <errno.h>
#include <signal.h>
#include <starpu.h>
#include <sys/param.h>

enum {
    SIGNAL_STACK_SIZE = 256 << 10
};

struct claim {
    struct lw_site *site;
    const struct lw_roster *roster;
    const char *host_name;
    int rank;
    bool is_client;
};

/* StarPU's own setting serves where Laneway's is not given. Both are -1 if absent. */
static int wanted_lanes(const struct claim *claim, int64_t ours, int starpus, const char *our_name,
                        const char *starpu_name)
{
    if (ours >= 0 && starpus >= 0 && ours != starpus && claim->rank == 0)
        lw_warn("%s is ignored, since %s is set", starpu_name, our_name);
    return ours >= 0 ? (int)ours : starpus;
}

static void warn_of_binding(const struct claim *claim, struct lw_sharers sharers)
{
    const struct lw_host *host = claim->site->host;
    const char *cure = "use laneway-run, or give mpirun --bind-to none, or srun --cpus-per-task";
    int other = lw_roster_core_overlap(claim->roster, claim->rank);
    if (other >= 0)
        lw_problem(cure, "ranks %d and %d on %s have some cores in common, so their lanes may collide", other,
                   claim->rank, claim->host_name);
    int ranks_here = 0;
    for (int rank = 0; rank < claim->roster->count; rank++)
        ranks_here += claim->roster->hosts[rank] == claim->roster->hosts[claim->rank];
    if (claim->rank && sharers.position == 0 && lw_host_core_count(host) == 1 &&
        lw_host_all_core_count(host) > 2 * ranks_here)
        lw_problem(cure, "rank %d is bound to one of the %d cores of %s", claim->rank,
                   lw_host_all_core_count(host), claim->host_name);
}

/* A share that is too small for one lane of the wanted width gets one as wide as itself. */
static void fit_lane_width(const struct claim *claim)
{
    struct lw_binding *binding = &claim->site->binding;
    int spare = binding->cores.count - binding->lanes[LW_CUDA];
    if (spare < 1 || spare >= binding->cores_per_lane)
        return;
    lw_problem("start fewer clients on the host, or lower LANEWAY_CORES_PER_LANE",
               "rank %d on %s has room for only %d of the %d cores that a CPU lane is to have", claim->rank,
               claim->host_name, spare, binding->cores_per_lane);
    binding->cores_per_lane = spare;
}

static int count_cpu_lanes(const struct claim *claim, int wanted, bool speaks_for_host)
{
    struct lw_binding *binding = &claim->site->binding;
    int most = lw_starpu_most_lanes(LW_CPU);
    if (wanted > most)
        return lw_fail(EINVAL, "%d CPU lanes are wanted, but its StarPU was built for at most %d", wanted,
                       most);
    if (wanted)
        fit_lane_width(claim);
    int lanes = wanted >= 0 ? wanted
                            : lw_share_cpu_lanes(binding->cores.count, binding->lanes[LW_CUDA],
                                                 binding->cores_per_lane);
    if (lanes > most && speaks_for_host)
        lw_problem(
            "start more clients, or use a StarPU configured with --enable-maxcpus",
            "clients on %s have %d of the %d CPU lanes that fit, the most that their StarPU was built for",
            claim->host_name, most, lanes);
    binding->lanes[LW_CPU] = MIN(lanes, most);
    return 0;
}

static int claim_cores(const struct claim *claim, int wanted)
{
    struct lw_site *site = claim->site;
    struct lw_binding *binding = &site->binding;
    struct lw_sharers sharers = lw_roster_core_sharers(claim->roster, claim->rank);
    int total = lw_host_core_count(site->host);
    binding->cores_per_lane = (int)site->settings.cores_per_lane;
    sharers.server_lane_cores = (int)site->settings.server_lanes * binding->cores_per_lane;
    binding->cores = lw_share_cores(total, sharers);
    binding->oversubscribed = claim->is_client && sharers.clients > total;
    warn_of_binding(claim, sharers);
    return count_cpu_lanes(claim, claim->is_client ? wanted : (int)site->settings.server_lanes,
                           sharers.position == 0);
}

static void assign_cores(struct lw_site *site)
{
    int cuda_lanes = site->binding.lanes[LW_CUDA];
    int *numa_nodes = lw_allocate((size_t)cuda_lanes, sizeof *numa_nodes);
    for (int lane = 0; lane < cuda_lanes; lane++)
        numa_nodes[lane] = site->devices[lane].numa_node;
    lw_binding_assign(&site->binding, site->host, numa_nodes, lw_host_device_numa_node(site->host, NULL));
    free(numa_nodes);
    /* The preference is set for all of a client's threads, since any of them may be the one that allocates a
     * pinned buffer. On the server it would also affect the program's own memory, so it is not set there. */
    if (site->network.rank && site->binding.memory_node >= 0)
        lw_host_prefer_memory(site->host, site->binding.memory_node);
    /* A server confined to one core must leave it to the program. */
    if (site->network.rank == 0 && lw_host_core_count(site->host) == 1)
        site->binding.communication_core = -1;
}

int lw_lanes_start(struct lw_site *site, const struct lw_roster *roster, const struct lw_gpus *gpus,
                   const struct starpu_conf *conf)
{
    int rank = site->network.rank;
    struct claim claim = {site, roster, roster->members[rank].host_name, rank,
                          rank > 0 || roster->count == 1};
    struct starpu_conf own;
    int error = lw_starpu_configure(&own, conf, rank == 0);
    if (error)
        return error;
    site->names_scheduler = lw_starpu_names_scheduler(&own);
    int cuda_wanted =
        wanted_lanes(&claim, site->settings.cuda_lanes, own.ncuda, "LANEWAY_CUDA_LANES", "StarPU's ncuda");
    int cpu_wanted =
        wanted_lanes(&claim, site->settings.cpu_lanes, own.ncpus, "LANEWAY_CPU_LANES", "StarPU's ncpus");

    if ((error = lw_devices_claim(site, roster, gpus, cuda_wanted)) ||
        (error = claim_cores(&claim, cpu_wanted)))
        return error;
    assign_cores(site);

    struct lw_calibration calibration = lw_calibration_begin(site, roster, own.bus_calibrate > 0);
    error = lw_starpu_start(&own, site->binding.lanes, site->devices, calibration.name);
    lw_calibration_end(&calibration, site);
    site->starpu_started = !error;
    return error;
}

/* A kernel that overflows its stack leaves none for the signal handler that reports the crash, so the handler
 * gets its own. */
static void lend_signal_stack(void *memory)
{
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = SIGNAL_STACK_SIZE}, NULL);
}

/* StarPU cuts small buffers from large ones. The first large one, pinned or on the GPU, is slow to allocate,
 * so that is done before the run starts. */
static void allocate_first_buffers(int worker)
{
    const unsigned nodes[] = {STARPU_MAIN_RAM, starpu_worker_get_memory_node((unsigned)worker)};
    for (int i = 0; i < 2; i++) {
        uintptr_t buffer = starpu_malloc_on_node(nodes[i], 1);
        if (buffer)
            starpu_free_on_node(nodes[i], buffer, 1);
    }
}

static void warm_up(void *context)
{
    const struct lw_site *site = context;
    int worker = starpu_worker_get_id();
    char name[16];
    snprintf(name, sizeof name, LW_LANE_THREAD_NAME, worker);
    pthread_setname_np(pthread_self(), name);
    /* This starts the lane's OpenMP team, which is to inherit the name. */
    lw_threading_confine_lane(site, worker);
    lend_signal_stack(site->signal_stacks + (size_t)worker * SIGNAL_STACK_SIZE);
    if (worker < site->binding.lanes[LW_CUDA])
        allocate_first_buffers(worker);
    /* A CPU lane may allocate pinned memory, which takes a context on its thread's GPU. */
    else if (site->binding.lanes[LW_CUDA])
        lw_cuda_choose(site->devices[0].ordinal);
}

void lw_lanes_warm_up(struct lw_site *site)
{
    int lanes = lw_binding_lane_count(&site->binding);
    site->signal_stacks = lw_allocate((size_t)lanes, SIGNAL_STACK_SIZE);
    lw_threading_begin(site);
    if (lanes)
        starpu_execute_on_each_worker(warm_up, site, STARPU_CPU | STARPU_CUDA);
    /* Only lists need CUPTI. A lane with a share of its GPU waits for each kernel, so it has none. */
    site->has_cupti = site->binding.lanes[LW_CUDA] && !site->names_scheduler && !site->settings.gpu_share &&
                      lw_cuda_claim_cupti();
}
