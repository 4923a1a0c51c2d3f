/* The start and the end of a run, and what the program may ask about it. */
#include "runtime/api/codelets.h"
#include "runtime/api/handles.h"
#include "runtime/client/client.h"
#include "tracing/support/error.h"

#include <errno.h>
#include <laneway_mpi.h>
#include <strings.h>
#include <unistd.h>

static struct {
    struct lw_site site;
    struct lw_journal *journal;
    bool running, served;
    pthread_t thread;
    pid_t process;
} session;

static struct lw_journal *open_journal(const struct lw_settings *settings)
{
    if (settings->trace && strcasecmp(settings->trace, "off") == 0)
        return NULL;
    struct lw_journal *journal = lw_journal_open(settings->trace, settings->trace_limit);
    if (!journal)
        lw_warn("this run has no trace: %s", lw_error());
    return journal;
}

static void close_journal(struct lw_journal *journal)
{
    char *directory = lw_format("%s", lw_journal_directory(journal));
    if (lw_journal_close(journal))
        lw_warn("the archive was not written, but `laneway-trace recover %s` can try again: %s", directory,
                lw_error());
    else
        fprintf(stderr, "laneway: the trace is in %s\n", directory);
    free(directory);
}

/* Open tasks may use memory that has gone with main's stack, so after a failure the job just ends, with its
 * journal. */
static void on_exit_without_shutdown(int status, void *unused)
{
    (void)unused;
    if (!session.running || getpid() != session.process)
        return;
    if (status == 0 && pthread_equal(pthread_self(), session.thread)) {
        lw_warn("the program ended without calling laneway_shutdown");
        laneway_shutdown();
    }
}

static int start(MPI_Comm comm, const struct starpu_conf *conf)
{
    if (session.running)
        return lw_fail(EALREADY, "Laneway is running already");
    struct lw_site *site = &session.site;
    int error = lw_site_open(site, comm, conf);
    if (error)
        return error;
    session.served = site->network.rank > 0;
    if (session.served) {
        lw_client_serve(site);
        lw_site_close(site);
        return 0;
    }
    if (!session.process && comm == MPI_COMM_NULL)
        on_exit(on_exit_without_shutdown, NULL);
    session.process = getpid();
    session.thread = pthread_self();
    session.journal = open_journal(&site->settings);
    session.running = true;
    lw_front_open(site, session.journal);
    return 0;
}

int laneway_init(struct starpu_conf *conf)
{
    int error = start(MPI_COMM_NULL, conf);
    if (session.site.network.rank == 0)
        return error;
    /* Even after a failure: a client's bad status would have the launcher kill the server before it has said
     * why. */
    int ended = 0;
    MPI_Finalized(&ended);
    if (!ended)
        MPI_Finalize();
    exit(EXIT_SUCCESS);
}

int laneway_init_comm(MPI_Comm comm, struct starpu_conf *conf)
{
    int started = 0;
    MPI_Initialized(&started);
    if (!started || comm == MPI_COMM_NULL)
        return lw_fail(EINVAL, "%s needs %s", __func__, started ? "a communicator" : "MPI to be running");
    return start(comm, conf);
}

void laneway_shutdown(void)
{
    if (session.served)
        return;
    int error = lw_front_may_block(__func__);
    lw_front_defer(error);
    if (error)
        return;
    lw_front_lock();
    lw_handles_release_all();
    lw_front_await_all();
    lw_handles_remove_all();
    lw_front_await_all();
    lw_front_unlock();

    lw_front_close();
    lw_codelets_clear();
    session.running = false;
    if (session.journal)
        close_journal(session.journal);
    lw_site_close(&session.site);
}

unsigned laneway_worker_get_count(void)
{
    const struct lw_cluster *cluster = lw_front_cluster(__func__);
    return cluster ? (unsigned)cluster->lane_count : 0;
}

enum starpu_worker_archtype laneway_worker_get_type(int lane)
{
    const struct lw_cluster *cluster = lw_front_cluster(__func__);
    if (!cluster)
        return STARPU_ANY_WORKER;
    if (lane >= 0 && lane < cluster->lane_count)
        return lw_cluster_lane_kind(cluster, lane) == LW_CUDA ? STARPU_CUDA_WORKER : STARPU_CPU_WORKER;
    lw_fail(EINVAL, "%s: there is no lane %d, since the lanes are 0 to %d", __func__, lane,
            cluster->lane_count - 1);
    return STARPU_ANY_WORKER;
}

void laneway_iteration_push(unsigned long iteration)
{
    if (!lw_front_cluster(__func__)) {
        lw_front_defer(-EINVAL);
        return;
    }
    lw_front_lock();
    lw_front_mark((int64_t)(iteration & INT64_MAX));
    lw_front_unlock();
}

void laneway_iteration_pop(void)
{
    int error = -EINVAL;
    if (lw_front_cluster(__func__)) {
        lw_front_lock();
        error = lw_front_unmark();
        lw_front_unlock();
    }
    lw_front_defer(error);
}

const char *laneway_last_error(void)
{
    return lw_error();
}
