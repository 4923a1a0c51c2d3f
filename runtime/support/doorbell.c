#include "runtime/support/doorbell.h"

#include "tracing/support/time.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

void lw_doorbell_ring(struct lw_doorbell *doorbell, int threads)
{
    doorbell->rings++;
    if (doorbell->sleepers)
        syscall(SYS_futex, &doorbell->rings, FUTEX_WAKE_PRIVATE, threads, NULL, NULL, 0);
}

unsigned lw_doorbell_rings(struct lw_doorbell *doorbell)
{
    return doorbell->rings;
}

void lw_doorbell_wait(struct lw_doorbell *doorbell, unsigned rings, int64_t timeout)
{
    struct timespec limit = lw_timespec(timeout);
    doorbell->sleepers++;
    syscall(SYS_futex, &doorbell->rings, FUTEX_WAIT_PRIVATE, rings, &limit, NULL, 0);
    doorbell->sleepers--;
}
