#include "runtime/client/faults.h"

#include "runtime/client/tasks.h"

#include <inttypes.h>
#include <limits.h>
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
static char host_name[HOST_NAME_MAX + 1];

/* glibc's snprintf takes no lock and no memory for these formats. */
static void tell(const struct fault *fault)
{
    int worker = starpu_worker_get_id();
    struct lw_occupant occupant = worker < 0 ? (struct lw_occupant){0} : lw_tasks_occupant(worker);
    bool on_gpu = worker < watched->seating.lanes[LW_CUDA];
    int rank = watched->network.rank;
    char line[512];
    if (occupant.task && occupant.codelet)
        snprintf(line, sizeof line,
                 "laneway: error: task %" PRId64 " (%.200s) crashed with %s%s on %s lane %d, rank %d on %s\n",
                 occupant.task, occupant.codelet,
                 on_gpu && fault->signal == SIGABRT ? "a CUDA fault or " : "", fault->name,
                 on_gpu ? "cuda" : "cpu", watched->first_lane + worker, rank, host_name);
    else
        snprintf(line, sizeof line, "laneway: error: rank %d on %s crashed with %s, outside any task\n", rank,
                 host_name, fault->name);
    (void)!write(STDERR_FILENO, line, strlen(line));
}

static void on_fault(int signal, siginfo_t *information, void *context)
{
    (void)context;
    struct fault *fault = faults;
    while (fault->signal != signal)
        fault++;
    tell(fault);
    lw_faults_unwatch();
    /* A fault of the processor's comes again by itself when this returns. */
    if (information->si_code <= 0)
        raise(signal);
}

void lw_faults_watch(const struct lw_site *site)
{
    watched = site;
    gethostname(host_name, HOST_NAME_MAX);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (int i = 0; i < FAULT_COUNT; i++)
        sigaction(faults[i].signal, &action, &faults[i].before);
}

void lw_faults_unwatch(void)
{
    for (int i = 0; i < FAULT_COUNT; i++)
        sigaction(faults[i].signal, &faults[i].before, NULL);
}
