/* A lane's thread has its number within the client in its name. Threads that a kernel starts inherit the
 * name, which is how their deeds are traced to its task. */
#ifndef LANEWAY_STARPU_LANE_THREADS_H
#define LANEWAY_STARPU_LANE_THREADS_H

#include <stdio.h>
#include <sys/prctl.h>

#define LW_LANE_THREAD_NAME "lane %d"

/* The number in the calling thread's name, which may be any; or -1. */
static inline int lw_lane_of_thread_name(void)
{
    int worker = -1;
    char name[16] = "";
    if (prctl(PR_GET_NAME, name) == 0)
        sscanf(name, LW_LANE_THREAD_NAME, &worker); /* NOLINT(cert-err34-c): the caller checks the range */
    return worker;
}

#endif
