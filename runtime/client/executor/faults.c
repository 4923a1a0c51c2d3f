#include "runtime/client/executor/faults.h"

#include "runtime/client/executor/kernels.h"

#include "runtime/client/pager/pager.h"
#include <inttypes.h>
#include <signal.h>
#include <starpu.h>
#include <unistd.h>

/* StarPU aborts when CUDA reports a fault. */
static struct fault {
    int signal;
    const char *name;
    struct sigaction before;
} faults[] = {
    {.signal = SIGSEGV, .name = "a segmentation fault"},
    {.signal = SIGBUS, .name = "a bus error"},
    {.signal = SIGFPE, .name = "an arithmetic fault"},
    {.signal = SIGILL, .name = "an illegal instruction"},
    {.signal = SIGABRT, .name = "an abort"},
};

enum {
    FAULT_COUNT = sizeof faults / sizeof *faults
};

static const struct lw_site *watched;
static pid_t watched_process;
static pthread_t watcher; /* on a client, its communication thread */

/* Prints a line that names the task that a lane is running, if it is running one. This is safe in a signal
 * handler, since glibc's snprintf takes no lock and no memory for these formats. */
static bool blame_task(int worker, const char *action, const char *detail)
{
    struct lw_running_task running = worker < 0 ? (struct lw_running_task){0} : lw_kernels_running(worker);
    if (!running.task || !running.codelet)
        return false;
    char line[768];
    snprintf(line, sizeof line,
             "laneway: error: task %" PRId64 " (%.200s) %s%.300s on %s lane %d, rank %d on %s\n",
             running.task, running.codelet, action, detail,
             worker < watched->binding.lanes[LW_CUDA] ? "cuda" : "cpu", watched->first_lane + worker,
             watched->network.rank, watched->host_name);
    (void)!write(STDERR_FILENO, line, strlen(line));
    return true;
}

static void blame_rank(const char *action, const char *detail, const char *place)
{
    char line[768];
    snprintf(line, sizeof line, "laneway: error: rank %d on %s %s%.300s%s\n", watched->network.rank,
             watched->host_name, action, detail, place);
    (void)!write(STDERR_FILENO, line, strlen(line));
}

/* A thread that no lane has started, such as one of a library's pool, may be working for any of them. */
static void blame(const char *action, const char *detail)
{
    int worker = lw_kernels_worker_of_thread();
    if (blame_task(worker, action, detail))
        return;
    bool may_be_helper = worker < 0 && watched->network.rank && !pthread_equal(pthread_self(), watcher);
    blame_rank(action, detail, may_be_helper ? ", in a thread that is no lane" : ", outside any task");
    for (int lane = 0; may_be_helper && lane < lw_binding_lane_count(&watched->binding); lane++)
        blame_task(lane, "was running", "");
}

void lw_faults_refuse(const char *deed)
{
    blame(deed, ", which cannot work,");
    _Exit(EXIT_FAILURE);
}

static void report_fault(const struct fault *fault, const siginfo_t *information)
{
    int worker = starpu_worker_get_id();
    bool may_be_cuda = fault->signal == SIGABRT && worker >= 0 && worker < watched->binding.lanes[LW_CUDA];
    if (information->si_code <= 0 && information->si_pid != getpid())
        blame_rank("was ended by another process, with the signal for ", fault->name, "");
    else
        blame(may_be_cuda ? "crashed with a CUDA fault or " : "crashed with ", fault->name);
}

/* The server's program would otherwise take a kernel's exit(0) for a good end. */
static void on_exit_in_kernel(void)
{
    if (!watched || getpid() != watched_process ||
        !blame_task(lw_kernels_worker_of_thread(), "called exit", ""))
        return;
    fflush(NULL);
    _Exit(EXIT_FAILURE);
}

static void restore_handlers(void)
{
    for (int i = 0; i < FAULT_COUNT; i++)
        sigaction(faults[i].signal, &faults[i].before, NULL);
}

static bool serve_page_fault(const siginfo_t *information, void *context)
{
    int worker = lw_kernels_worker_of_thread();
    int64_t task = worker < 0 ? 0 : lw_kernels_running(worker).task;
    return lw_pager_serve(information, context, task ? worker : -1, task);
}

static void on_fault(int signal, siginfo_t *information, void *context)
{
    if (signal == SIGSEGV && serve_page_fault(information, context))
        return;
    struct fault *fault = faults;
    while (fault->signal != signal)
        fault++;
    if (getpid() == watched_process)
        report_fault(fault, information);
    restore_handlers();
    /* A fault that the processor raised occurs again by itself when this returns. A signal that was sent has
     * to be sent again. */
    if (information->si_code <= 0)
        raise(signal);
}

void lw_faults_watch(const struct lw_site *site)
{
    if (!watched_process)
        atexit(on_exit_in_kernel);
    watched = site;
    watched_process = getpid();
    watcher = pthread_self();
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (int i = 0; i < FAULT_COUNT; i++)
        sigaction(faults[i].signal, &action, &faults[i].before);
}

void lw_faults_unwatch(void)
{
    restore_handlers();
    watched = NULL;
}
