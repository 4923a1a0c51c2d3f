#include "runtime/api/rounds.h"

#include "runtime/wire/network.h"

static struct announcement {
    bool again;
    int cpus, gpus;
    char scheduler[64];
} latest;

static bool owns_mpi;

static void announce(void)
{
    MPI_Request request;
    MPI_Ibcast(&latest, sizeof latest, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    lw_await(&request);
}

void lw_rounds_begin(const struct starpu_conf *conf)
{
    if (!owns_mpi) {
        int started = 0;
        MPI_Initialized(&started);
        owns_mpi = !started && lw_network_start_mpi() == 0;
        return;
    }
    latest = (struct announcement){true, conf ? conf->ncpus : -1, .gpus = conf ? conf->ncuda : -1};
    if (conf && conf->sched_policy_name)
        snprintf(latest.scheduler, sizeof latest.scheduler, "%s", conf->sched_policy_name);
    announce();
}

bool lw_rounds_await(struct starpu_conf *conf)
{
    if (!owns_mpi)
        return false;
    announce();
    starpu_conf_init(conf);
    conf->ncpus = latest.cpus;
    conf->ncuda = latest.gpus;
    if (*latest.scheduler)
        conf->sched_policy_name = latest.scheduler;
    return latest.again;
}

void lw_rounds_stop(void)
{
    if (owns_mpi)
        MPI_Finalize();
    owns_mpi = false;
}

void lw_rounds_end(void)
{
    latest.again = false;
    if (owns_mpi)
        announce();
    lw_rounds_stop();
}
