#include "runtime/client/executor/idling.h"

#include "common/time.h"
#include "runtime/transport/pace.h"

#include <limits.h>
#include <starpu.h>

/* StarPU has work of its own for idle workers, such as allocating memory, and does not signal our wake-up for
 * it. So a spinning lane returns to StarPU this often. */
static const int64_t CHORE_INTERVAL = 200 * LW_MICROSECOND;
static const int64_t HAND_OVER_TIME = 10 * LW_MICROSECOND;
static const int64_t LONGEST_SLEEP = 4 * LW_MILLISECOND;

static struct {
    /* First the tasks that are not pinned, then those of each worker. */
    struct {
        _Alignas(64) atomic_int of[LW_IDLING_SOURCES];
    } ready[1 + STARPU_NMAXWORKERS];
    _Alignas(64) struct lw_wakeup wakeup;
    _Alignas(64) atomic_bool asleep[STARPU_NMAXWORKERS];
    atomic_bool stopped;
    bool own_cores;
    void (*start_carrier)(int worker);
    int hook;
} idling;

static _Thread_local int64_t idle_since;
static _Thread_local bool looked_in_vain;

bool lw_idling_has_ready(enum lw_idling_source source, int worker)
{
    return idling.ready[0].of[source] > 0 || idling.ready[1 + worker].of[source] > 0;
}

static bool has_ready_task(int worker)
{
    return lw_idling_has_ready(LW_IDLING_LISTED, worker) || lw_idling_has_ready(LW_IDLING_SCHEDULED, worker);
}

bool lw_idling_is_asleep(int worker)
{
    return idling.asleep[worker] && !has_ready_task(worker);
}

static bool has_work(int worker)
{
    return has_ready_task(worker) || idling.stopped;
}

/* Returns when there is work, or at the latest when StarPU's chores are due. */
static void await_work(int worker)
{
    int64_t now = lw_now();
    idle_since = idle_since ? idle_since : now;
    if (idling.own_cores && now - idle_since <= LW_WAKEFUL_TIME) {
        while (!has_work(worker) && lw_now() - now < CHORE_INTERVAL)
            lw_relax();
        return;
    }
    unsigned signals = lw_wakeup_count(&idling.wakeup);
    if (has_work(worker))
        return;
    idling.asleep[worker] = true;
    lw_wakeup_wait(&idling.wakeup, signals, LONGEST_SLEEP);
    idling.asleep[worker] = false;
}

bool lw_idling_await_listed(int worker)
{
    await_work(worker);
    return lw_idling_has_ready(LW_IDLING_LISTED, worker);
}

static unsigned on_idle(void *unused)
{
    (void)unused;
    int worker = starpu_worker_get_id();
    if (lw_idling_has_ready(LW_IDLING_SCHEDULED, worker)) {
        /* A task is counted as ready just before StarPU queues it. By waking up, this lane may have taken the
         * core from the very thread that is about to queue it, so it steps aside for a moment. */
        if (!idling.own_cores && looked_in_vain)
            lw_sleep(HAND_OVER_TIME);
        looked_in_vain = true;
    } else if (lw_idling_await_listed(worker)) {
        idling.start_carrier(worker);
    }
    return 1;
}

void lw_idling_start(bool own_cores, void (*start_carrier)(int worker))
{
    idling.own_cores = own_cores;
    idling.start_carrier = start_carrier;
    idling.stopped = false;
    idling.hook = starpu_idle_hook_register(on_idle, NULL);
}

void lw_idling_stop(void)
{
    idling.stopped = true;
    lw_idling_wake(INT_MAX);
    starpu_idle_hook_deregister(idling.hook);
}

void lw_idling_count(enum lw_idling_source source, int worker, int change)
{
    idling.ready[1 + worker].of[source] += change;
}

void lw_idling_wake(int lanes)
{
    lw_wakeup_signal(&idling.wakeup, lanes);
}

void lw_idling_note_work(void)
{
    idle_since = 0;
    looked_in_vain = false;
}
