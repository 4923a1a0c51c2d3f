#include "runtime/client/executor/cuda_carriers.h"

#include "common/memory.h"
#include "common/time.h"
#include "runtime/client/executor/carriers.h"

enum {
    /* With fewer members than these left for the GPU, a lane does nothing that might let it run dry. So it
     * leaves a closed list, for StarPU to prepare the next. */
    FEW_MEMBERS = 8,
    LAUNCHES_PER_POLL = 16,
    /* With so many unreported, the server would soon have to stop sending more. */
    MANY_MEMBERS = 48,
    CLOSED = 1 << 30
};

/* How long an idle lane waits for another member. That covers a round trip to the program. */
static const int64_t PATIENCE = 200 * LW_MICROSECOND;

struct lw_cuda_carrier {
    atomic_uint state; /* the number of members, with CLOSED once no more may join */
    atomic_int owners; /* the communication thread and StarPU */
    atomic_bool is_in_the_way;
    bool is_awaited; /* it had many members when it became ready */
    int worker;
    unsigned capacity;
    int64_t fetch, ready, picked;
    int64_t launch_count; /* the lane's, after the last member */
    struct lw_cuda_launch members[];
};

static struct {
    struct lw_wakeup *wakeup;
    _Alignas(64) atomic_bool has_other_work;
    _Alignas(64) atomic_bool occupy[STARPU_NMAXWORKERS];
    /* The carriers that are ready and have not begun, and those of them that are awaited. */
    atomic_int ready[STARPU_NMAXWORKERS], awaited[STARPU_NMAXWORKERS];
    _Atomic int64_t fetched[STARPU_NMAXWORKERS];
} carriers;

void lw_cuda_carriers_start(struct lw_wakeup *wakeup)
{
    carriers.wakeup = wakeup;
}

void lw_cuda_carriers_note_other_work(bool has_other_work)
{
    if (carriers.has_other_work != has_other_work)
        carriers.has_other_work = has_other_work;
}

bool lw_cuda_carriers_occupy(int worker)
{
    return carriers.occupy[worker];
}

int64_t lw_cuda_carriers_fetched(int worker)
{
    return carriers.fetched[worker];
}

static void disown(struct lw_cuda_carrier *carrier)
{
    if (--carrier->owners == 0)
        free(carrier);
}

static void launch(struct lw_cuda_carrier *carrier, unsigned index, unsigned count,
                   struct starpu_task *starpu, void *buffers[])
{
    struct lw_client_task *task = carrier->members[index].task;
    if (!task) {
        lw_launches_add_read_back(carrier->worker, carrier->members[index].read_back);
        return;
    }
    unsigned node = starpu_worker_get_memory_node((unsigned)carrier->worker);
    for (unsigned i = 0; i < task->buffer_count; i++)
        task->interfaces[i] = index ? starpu_data_get_interface_on_node(task->handles[i], node) : buffers[i];
    task->done.ready = STARPU_MAX(carrier->ready, task->done.queued);
    task->done.picked = index ? lw_now() : carrier->picked;
    lw_launches_add_task(carrier->worker, task, starpu, index > 0, (int)(count - index - 1));
}

/* Whether the lane, which has launched all members so far, should wait for more and report those that end. */
static bool should_stay(const struct lw_cuda_carrier *carrier, bool is_closed, int64_t *busy_at)
{
    int worker = carrier->worker;
    bool is_needed_elsewhere = carriers.has_other_work || carriers.ready[worker] || carrier->is_in_the_way;
    if (carrier->capacity == 1 || is_needed_elsewhere ||
        (is_closed && !lw_launches_keep_gpu_busy(worker, FEW_MEMBERS)) || !lw_launches_poll(worker))
        return false;
    int64_t now = lw_now();
    *busy_at = lw_launches_running(worker) || !*busy_at ? now : *busy_at;
    return now - *busy_at < PATIENCE;
}

static bool should_poll(int worker)
{
    return lw_launches_running(worker) >= MANY_MEMBERS || lw_launches_keep_gpu_busy(worker, FEW_MEMBERS);
}

static void follow(struct lw_cuda_carrier *carrier, struct starpu_task *starpu, void *buffers[])
{
    int64_t busy_at = 0;
    for (unsigned launched = 0;;) {
        unsigned state = carrier->state;
        if (launched < (state & ~CLOSED)) {
            launch(carrier, launched++, state & ~CLOSED, starpu, buffers);
            busy_at = 0;
            if (launched % LAUNCHES_PER_POLL == 0 && should_poll(carrier->worker))
                lw_launches_poll(carrier->worker);
        } else if (!should_stay(carrier, state & CLOSED, &busy_at) &&
                   atomic_compare_exchange_strong(&carrier->state, &state, state | CLOSED)) {
            return;
        }
    }
}

static void carry(void *buffers[], void *context)
{
    struct lw_cuda_carrier *carrier = context;
    struct starpu_task *starpu = starpu_task_get_current();
    struct starpu_task original = *starpu;
    carriers.occupy[carrier->worker] = carrier->capacity > 1;
    if (carrier->fetch > carriers.fetched[carrier->worker])
        carriers.fetched[carrier->worker] = carrier->fetch;
    carriers.ready[carrier->worker]--;
    carriers.awaited[carrier->worker] -= carrier->is_awaited;
    follow(carrier, starpu, buffers);
    carrier->launch_count = lw_launches_count(carrier->worker);
    lw_carrier_undress(starpu, &original);
    if (atomic_exchange(&carriers.occupy[carrier->worker], false))
        lw_wakeup_signal(carriers.wakeup, 1);
}

static void on_ready(void *context)
{
    struct lw_cuda_carrier *carrier = context;
    carrier->ready = lw_now();
    carrier->is_awaited = (carrier->state & ~CLOSED) >= FEW_MEMBERS;
    carriers.ready[carrier->worker]++;
    carriers.awaited[carrier->worker] += carrier->is_awaited;
}

static void on_picked(void *context)
{
    ((struct lw_cuda_carrier *)context)->picked = lw_now();
}

/* Fetching the members' times would hold up a list that is about to begin, so that is left to do it. */
static void on_finished(void *context)
{
    struct lw_cuda_carrier *carrier = context;
    int64_t kept = carriers.awaited[carrier->worker] ? carrier->state & ~CLOSED : 0;
    lw_launches_end(carrier->worker, carrier->launch_count - kept);
    disown(carrier);
}

struct lw_cuda_carrier *lw_cuda_carrier_create(int worker, struct lw_client_task *first, unsigned capacity,
                                               int64_t fetch)
{
    struct lw_cuda_carrier *carrier =
        lw_resize(NULL, 1, sizeof *carrier + capacity * sizeof *carrier->members);
    *carrier = (struct lw_cuda_carrier){
        .state = 1, .owners = 2, .worker = worker, .capacity = capacity, .fetch = fetch};
    carrier->members[0] = (struct lw_cuda_launch){.task = first};
    return carrier;
}

void lw_cuda_carrier_submit(struct lw_cuda_carrier *carrier, unsigned count,
                            const starpu_data_handle_t *handles, const enum starpu_data_access_mode *modes)
{
    /* Even a synchronous function is followed by a timing event, for which StarPU must wait. */
    static struct starpu_codelet codelet = {
        .cuda_funcs = {carry}, .cuda_flags = {STARPU_CUDA_ASYNC}, .nbuffers = STARPU_VARIABLE_NBUFFERS};
    const struct lw_client_task *first = carrier->members[0].task;
    struct starpu_task *starpu = lw_carrier_create(&codelet, first->pinned, carrier);
    starpu->name = first->codelet->starpu.name;
    starpu->priority = first->priority;
    starpu->prologue_callback_func = on_ready;
    starpu->prologue_callback_pop_func = on_picked;
    starpu->callback_func = on_finished;
    lw_carrier_set_buffers(starpu, count, handles, modes);
    lw_carrier_submit(starpu);
}

bool lw_cuda_carrier_add(struct lw_cuda_carrier *carrier, struct lw_cuda_launch member)
{
    unsigned state = carrier->state;
    if (state >= carrier->capacity)
        return false;
    carrier->members[state] = member;
    return atomic_compare_exchange_strong(&carrier->state, &state, state + 1);
}

void lw_cuda_carrier_close(struct lw_cuda_carrier *carrier, bool is_in_the_way)
{
    carrier->is_in_the_way = is_in_the_way;
    carrier->state |= CLOSED;
    disown(carrier);
}
