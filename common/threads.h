/* Threads that work in the background of someone else's program. */
#ifndef LANEWAY_THREADS_H
#define LANEWAY_THREADS_H

#include <pthread.h>

/* The thread takes no signal but its own faults. So the program's handlers stay on the program's threads, and
 * passing `ulimit -f` is an error from write rather than the end of the process. */
int lw_thread_start(pthread_t *thread, void *(*function)(void *), void *argument);

/* How many threads should share a job in which each may keep a file open: one for each core that the caller
 * may use, but at most `most`, and few enough to leave the process most of its files. At least 1. */
int lw_team_size(int most);

/* Starts all of such a team but the caller, and returns how many it started. */
int lw_helpers_start(pthread_t *threads, int most_helpers, void *(*function)(void *), void *argument);

#endif
