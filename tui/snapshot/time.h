/* All times are nanoseconds. */
#ifndef LANEWAY_TUI_TIME_H
#define LANEWAY_TUI_TIME_H

#include <stdint.h>
#include <time.h>

#define LW_MILLISECOND INT64_C(1000000)
#define LW_SECOND INT64_C(1000000000)

static inline int64_t lw_read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * LW_SECOND + now.tv_nsec;
}

#endif
