#include "common/threads.h"

#include "common/error.h"

#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

int lw_thread_start(pthread_t *thread, void *(*function)(void *), void *argument)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int error = pthread_create(thread, NULL, function, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error ? lw_fail(error, "cannot start a thread: %s", strerror(error)) : 0;
}

int lw_team_size(int most)
{
    const long share_of_files = 8;
    cpu_set_t cores;
    int size = sched_getaffinity(0, sizeof cores, &cores) == 0 ? MIN(CPU_COUNT(&cores), most) : 1;
    return (int)MAX(1, MIN(size, sysconf(_SC_OPEN_MAX) / share_of_files));
}

int lw_helpers_start(pthread_t *threads, int most_helpers, void *(*function)(void *), void *argument)
{
    int wanted = lw_team_size(most_helpers + 1) - 1, count = 0;
    while (count < wanted && lw_thread_start(&threads[count], function, argument) == 0)
        count++;
    return count;
}
