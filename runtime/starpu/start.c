#include "runtime/starpu/start.h"

#include "common/error.h"
#include "common/memory.h"
#include "runtime/starpu/allocations.h"
#include "runtime/starpu/layouts.h"
#include "runtime/starpu/sharing.h"
#include "runtime/starpu/versions.h"

#include <errno.h>
#include <signal.h>

static bool resting;

int lw_starpu_most_lanes(enum lw_lane_kind kind)
{
    return kind == LW_CUDA ? STARPU_MAXCUDADEVS : STARPU_MAXCPUS;
}

static void ignore_variable(const char *name, const char *reason, bool warn)
{
    if (warn && getenv(name))
        lw_warn("%s is ignored, since %s", name, reason);
    unsetenv(name);
}

static void overrule_environment(bool warn)
{
    static const char *const names[] = {
        "STARPU_WORKERS_CPUID",     "STARPU_WORKERS_COREID",      "STARPU_WORKERS_CUDAID",
        "STARPU_WORKERS_GETBIND",   "STARPU_RESERVE_NCPU",        "STARPU_MAIN_THREAD_BIND",
        "STARPU_MAIN_THREAD_CPUID", "STARPU_MAIN_THREAD_COREID",  "STARPU_NWORKER_PER_CUDA",
        "STARPU_USE_NUMA",          "STARPU_CUDA_THREAD_PER_DEV", "STARPU_NOPENCL",
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        ignore_variable(names[i], "Laneway chooses and places the workers", warn);
    /* StarPU's limit would block the communication thread, which has to bring the submitted tasks their
     * data. */
    ignore_variable("STARPU_LIMIT_MAX_SUBMITTED_TASKS", "LANEWAY_WINDOW bounds a client's tasks", warn);
    /* These two are in the configuration by now, where the counts of lanes will replace them. */
    unsetenv("STARPU_NCPU");
    unsetenv("STARPU_NCPUS");
    unsetenv("STARPU_NCUDA");
}

int lw_starpu_configure(struct starpu_conf *own, const struct starpu_conf *conf, bool warn)
{
    if (starpu_is_initialized())
        return lw_fail(EALREADY, "StarPU is running already: call laneway_init in place of starpu_init");
    starpu_conf_init(own);
    if (conf && conf->magic != own->magic)
        return lw_fail(EINVAL, "the configuration was not set up with starpu_conf_init");
    if (conf) {
        struct starpu_conf environment = *own;
        *own = *conf;
        /* StarPU lets its variables win over the program, and on a client they have only just arrived. */
        if (!conf->precedence_over_environment_variables) {
            own->ncpus = environment.ncpus >= 0 ? environment.ncpus : conf->ncpus;
            own->ncuda = environment.ncuda >= 0 ? environment.ncuda : conf->ncuda;
        }
        if (warn && (conf->use_explicit_workers_bindid || conf->use_explicit_workers_cuda_gpuid ||
                     conf->reserve_ncpus != environment.reserve_ncpus || conf->n_not_launched_drivers))
            lw_warn("the configuration's cores, GPU ids and drivers are ignored, since Laneway places the "
                    "workers");
    }
    overrule_environment(warn);
    return 0;
}

bool lw_starpu_workers_poll(void)
{
#ifdef STARPU_NON_BLOCKING_DRIVERS
    return true;
#else
    return false;
#endif
}

bool lw_starpu_names_scheduler(const struct starpu_conf *own)
{
    const char *variable = getenv("STARPU_SCHED");
    return own->sched_policy || (own->sched_policy_name && *own->sched_policy_name) ||
           (variable && *variable);
}

/* StarPU has hwloc scan every device, which ranks cannot do at the same time, though only GPU workers need
 * it. It also has hwloc run on every core in turn, and wait for each one on which another rank's lane
 * spins. */
static int init_without_devices(struct starpu_conf *own)
{
    const char *name = "HWLOC_COMPONENTS";
    char *before = getenv(name) ? lw_format("%s", getenv(name)) : NULL;
    char *components = lw_format("-x86,-pci,-linux:io,-opencl,-cuda,-nvml,-gl,%s", before ? before : "");
    setenv(name, components, 1);
    int error = starpu_init(own);
    if (before)
        setenv(name, before, 1);
    else
        unsetenv(name);
    free(components);
    free(before);
    return error;
}

/* Lanes inherit this thread's mask, in which a program may have blocked every signal. A kernel that followed
 * a pointer would then kill its client. */
static void unblock_page_faults(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

int lw_starpu_start(struct starpu_conf *own, const int lanes[LW_KINDS], const struct lw_device *devices,
                    const char *name)
{
    /* StarPU needs one worker, even where it will only ever rest. */
    own->ncpus = lanes[LW_CPU] || lanes[LW_CUDA] ? lanes[LW_CPU] : 1;
    own->ncuda = lanes[LW_CUDA];
    own->reserve_ncpus = 0;
    own->use_explicit_workers_bindid = 0;
    own->n_not_launched_drivers = 0;
    own->catch_signals = 0;
    own->use_explicit_workers_cuda_gpuid = lanes[LW_CUDA] > 0;
    for (int lane = 0; lane < lanes[LW_CUDA]; lane++)
        own->workers_cuda_gpuid[lane] = (unsigned)devices[lane].ordinal;
    lw_starpu_disable_other_workers(own);
    lw_allocations_watch(lanes[LW_CPU] || lanes[LW_CUDA], lanes[LW_CUDA] > 0);
    lw_layout_guard_cache();
    unblock_page_faults();

    starpu_malloc_set_align(LW_REPLICA_ALIGNMENT);
    setenv("STARPU_HOSTNAME", name, 1);
    setenv("STARPU_WORKERS_NOBIND", "1", 1);
    setenv("STARPU_SILENT", "1", 0);
    /* A prefetch that waits for room on one GPU keeps its source from being evicted from another, so two full
     * GPUs would wait for each other for ever. A lane still fetches for its next task while a kernel runs. */
    if (lanes[LW_CUDA] > 1)
        setenv("STARPU_PREFETCH", "0", 0);
    int error = lanes[LW_CUDA] ? starpu_init(own) : init_without_devices(own);
    unsetenv("STARPU_WORKERS_NOBIND");
    if (error)
        return lw_fail(-error, "StarPU does not start: %s", strerror(-error));
    int cpus = (int)starpu_cpu_worker_get_count();
    int gpus = (int)starpu_cuda_worker_get_count();
    if (cpus == own->ncpus && gpus == own->ncuda)
        return 0;
    starpu_shutdown();
    return lw_fail(ENODEV, "StarPU started %d CPU and %d CUDA workers in place of %d and %d", cpus, gpus,
                   own->ncpus, own->ncuda);
}

void lw_starpu_rest(bool rest)
{
    if (rest && !resting)
        starpu_pause();
    if (!rest && resting)
        starpu_resume();
    resting = rest;
}

void lw_starpu_stop(void)
{
    lw_starpu_rest(false);
    starpu_shutdown();
}
