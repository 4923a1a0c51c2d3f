#include "runtime/client/executor/cuda_lists.h"

#include "common/time.h"
#include "runtime/client/executor/cuda_carriers.h"

enum {
    MOST_BUFFERS = 128,
    /* A list with no more than these hands them down to the next, so that a loop soon fits in one list. */
    FEW_BUFFERS = 16,
    /* A list needs all its buffers on the GPU at once, so they get only one part in this many of it. */
    GPU_MEMORY_PARTS = 16
};

/* StarPU's delay matters little after a longer kernel. */
static const int64_t LONGEST_LISTED = 250 * LW_MICROSECOND;
/* A list is given no more work ahead than this, which bounds how long a more urgent task waits for the lane.
 */
static const int64_t LONGEST_LIST = 2 * LW_MILLISECOND;

/* The latest list of a lane, while no later command has had to be ordered behind it. */
struct list {
    struct lw_cuda_carrier *carrier; /* NULL if there is no such list */
    bool is_submitted;
    int priority;
    int64_t newest_task, bytes;
    int64_t awaits; /* as for a replica */
    int64_t due;    /* when its tasks will have ended, if they began as they came */
    unsigned count;
    const struct lw_replica *replicas[MOST_BUFFERS];
    starpu_data_handle_t handles[MOST_BUFFERS];
    enum starpu_data_access_mode modes[MOST_BUFFERS];
};

static struct {
    const struct lw_site *site;
    int64_t fetches; /* counts the tasks that have depended on more than their lane */
    struct list of_lane[STARPU_NMAXWORKERS];
} lists;

static int lane_count(void)
{
    return lists.site->binding.lanes[LW_CUDA];
}

static uint64_t bit_of(int worker)
{
    _Static_assert(STARPU_MAXCUDADEVS <= 64, "each CUDA lane needs a bit");
    return UINT64_C(1) << worker;
}

static void submit(struct list *list)
{
    if (!list->is_submitted)
        lw_cuda_carrier_submit(list->carrier, list->count, list->handles, list->modes);
    list->is_submitted = true;
}

static void close_list(struct list *list, bool is_in_the_way)
{
    if (!list->carrier)
        return;
    submit(list);
    lw_cuda_carrier_close(list->carrier, is_in_the_way);
    list->carrier = NULL;
}

/* The place of the replica among the list's buffers, where it is written if anywhere; or -1. */
static int find(const struct list *list, const struct lw_replica *replica)
{
    int found = -1;
    for (unsigned i = 0; list->carrier && i < list->count; i++)
        if (list->replicas[i] == replica && (found < 0 || list->modes[i] & STARPU_W))
            found = (int)i;
    return found;
}

static bool writes(const struct list *list, const struct lw_replica *replica)
{
    int place = find(list, replica);
    return place >= 0 && list->modes[place] & STARPU_W;
}

/* Closes each list, but that of `spared`, behind which this use must be ordered. */
static void close_conflicting(const struct lw_replica *replica, bool is_write, int spared)
{
    for (int worker = 0; worker < lane_count(); worker++) {
        struct list *list = &lists.of_lane[worker];
        if (worker != spared && (is_write ? find(list, replica) >= 0 : writes(list, replica)))
            close_list(list, true);
    }
}

void lw_cuda_lists_close_users(const struct lw_replica *replica)
{
    close_conflicting(replica, true, -1);
}

/* StarPU ends another lane's earlier lists only when that lane has left its present one. */
static void call_other_lanes(const struct lw_replica *replica, int worker)
{
    for (int other = 0; other < lane_count(); other++)
        if (other != worker && replica->gpu_use.lanes & bit_of(other))
            close_list(&lists.of_lane[other], true);
}

void lw_cuda_lists_make_way(struct lw_replica *replica, bool is_write)
{
    close_conflicting(replica, is_write, -1);
    replica->gpu_use.is_begun = true;
    replica->gpu_use.is_read_elsewhere = !is_write;
    if (is_write)
        replica->gpu_use.lanes = 0;
}

/* Whether the task needs no copy, and waits for nothing but earlier tasks of its lane. Only such a task joins
 * others, since they would have to wait with it. */
static bool depends_only_on_lane(const struct lw_client_task *task, int worker)
{
    for (unsigned i = 0; i < task->buffer_count; i++) {
        const struct lw_gpu_use *use = &task->replicas[i]->gpu_use;
        if (!use->is_begun && task->modes[i] == STARPU_W)
            continue;
        bool is_shared = use->is_read_elsewhere || use->lanes != bit_of(worker);
        if (!(use->lanes & bit_of(worker)) || (task->modes[i] & STARPU_W && is_shared))
            return false;
    }
    return true;
}

static int64_t predecessor_of(const struct lw_client_task *task)
{
    int64_t latest = 0;
    for (unsigned i = 0; i < task->buffer_count; i++)
        latest = STARPU_MAX(latest, task->replicas[i]->gpu_use.writer);
    return latest;
}

static int64_t awaited_by(const struct lw_client_task *task)
{
    int64_t latest = 0;
    for (unsigned i = 0; i < task->buffer_count; i++)
        latest = STARPU_MAX(latest, task->replicas[i]->gpu_use.awaits);
    return latest;
}

/* The members of a list start together and run in order. So they must wait for the same data, and have the
 * same priority, unless one needs the output of the one before anyway. */
static bool goes_with(const struct list *list, const struct lw_client_task *task, int64_t awaits, int worker)
{
    int64_t fetched = lw_cuda_carriers_fetched(worker);
    return STARPU_MAX(awaits, fetched) == STARPU_MAX(list->awaits, fetched) &&
           (task->priority == list->priority || task->predecessor == list->newest_task);
}

static void note_uses(const struct lw_client_task *task, int worker, int64_t awaits)
{
    for (unsigned i = 0; i < task->buffer_count; i++) {
        struct lw_gpu_use *use = &task->replicas[i]->gpu_use;
        if (use->is_begun && !(use->lanes & bit_of(worker)))
            use->awaits = awaits;
        use->is_begun = true;
        use->lanes |= bit_of(worker);
        if (task->modes[i] & STARPU_W)
            *use = (struct lw_gpu_use){
                .is_begun = true, .lanes = bit_of(worker), .writer = task->done.task, .awaits = awaits};
    }
}

static bool suits_list(const struct lw_client_task *task)
{
    int64_t time = task->codelet->gpu_time;
    return lists.site->has_cupti && time && time <= LONGEST_LISTED && !task->has_scratch_buffer &&
           task->buffer_count <= MOST_BUFFERS - FEW_BUFFERS;
}

static int64_t most_bytes(int worker)
{
    return lists.site->devices[worker].memory / GPU_MEMORY_PARTS;
}

static bool has_room(const struct list *list, const struct lw_client_task *task, int worker)
{
    unsigned count = list->count;
    int64_t bytes = list->bytes;
    for (unsigned i = 0; i < task->buffer_count; i++) {
        int place = find(list, task->replicas[i]);
        if (list->is_submitted && (place < 0 || task->modes[i] & STARPU_W & ~list->modes[place]))
            return false;
        count += place < 0;
        bytes += place < 0 ? lw_shape_footprint(&task->replicas[i]->shape) : 0;
    }
    /* starpu_task_get_current_data_node reads the carrier's buffers, so that must have no fewer. */
    return list->due - task->done.queued < LONGEST_LIST && task->buffer_count <= count &&
           count <= MOST_BUFFERS && (count == list->count || bytes <= most_bytes(worker));
}

static void add_buffer(struct list *list, const struct lw_replica *replica, enum starpu_data_access_mode mode)
{
    list->replicas[list->count] = replica;
    list->handles[list->count] = replica->handle;
    list->modes[list->count++] = mode;
    list->bytes += lw_shape_footprint(&replica->shape);
}

/* What an earlier task of the list has written need not be fetched, so a later read adds no mode. */
static void merge_buffers(struct list *list, const struct lw_client_task *task)
{
    unsigned earlier = list->count;
    for (unsigned i = 0; i < task->buffer_count; i++) {
        int place = find(list, task->replicas[i]);
        if (place < 0)
            add_buffer(list, task->replicas[i], task->modes[i]);
        else
            list->modes[place] |= (unsigned)place < earlier ? task->modes[i] & STARPU_W : task->modes[i];
    }
}

static bool join(struct list *list, struct lw_client_task *task, int worker)
{
    /* A task that joins a running list may end at once, but it is this thread that frees it. */
    if (!has_room(list, task, worker) ||
        !lw_cuda_carrier_add(list->carrier, (struct lw_cuda_launch){.task = task}))
        return false;
    if (!list->is_submitted)
        merge_buffers(list, task);
    list->due = STARPU_MAX(list->due, task->done.queued) + task->codelet->gpu_time;
    list->newest_task = task->done.task;
    list->priority = task->priority;
    return true;
}

static void inherit(struct list *list, const struct list *last, int worker)
{
    if (last->count > FEW_BUFFERS || list->bytes + last->bytes > most_bytes(worker))
        return;
    for (unsigned i = 0; i < last->count; i++) {
        /* The program may free such memory as soon as the tasks that use it have ended. */
        if (last->replicas[i]->is_in_place)
            continue;
        int place = find(list, last->replicas[i]);
        if (place < 0)
            add_buffer(list, last->replicas[i], last->modes[i] | STARPU_R);
        else
            list->modes[place] |= last->modes[i] & STARPU_W;
    }
}

/* `last` is the list that it inherits from, or NULL. */
static void open_list(struct lw_client_task *task, int worker, int64_t awaits, const struct list *last)
{
    struct list list = {.carrier = lw_cuda_carrier_create(worker, task, LW_MOST_LAUNCHES, awaits),
                        .priority = task->priority,
                        .newest_task = task->done.task,
                        .awaits = awaits,
                        .due = task->done.queued + task->codelet->gpu_time};
    for (unsigned i = 0; i < task->buffer_count; i++)
        add_buffer(&list, task->replicas[i], task->modes[i]);
    if (last)
        inherit(&list, last, worker);
    lists.of_lane[worker] = list;
}

static void submit_alone(struct lw_client_task *task, int worker, int64_t awaits)
{
    struct lw_cuda_carrier *carrier = lw_cuda_carrier_create(worker, task, 1, awaits);
    lw_cuda_carrier_submit(carrier, task->buffer_count, task->handles, task->modes);
    lw_cuda_carrier_close(carrier, false);
}

void lw_cuda_lists_add(struct lw_client_task *task)
{
    /* The server pins a task whenever the client has several GPUs. */
    int worker = STARPU_MAX(task->pinned, 0);
    struct list *list = &lists.of_lane[worker];
    bool suits = suits_list(task);
    bool is_local = depends_only_on_lane(task, worker);
    for (unsigned i = 0; i < task->buffer_count; i++) {
        close_conflicting(task->replicas[i], task->modes[i] & STARPU_W, worker);
        if (!is_local)
            call_other_lanes(task->replicas[i], worker);
    }
    int64_t awaits = is_local ? awaited_by(task) : ++lists.fetches;
    task->predecessor = predecessor_of(task);
    bool continues = list->carrier && suits && is_local && goes_with(list, task, awaits, worker);
    note_uses(task, worker, awaits);
    if (continues && join(list, task, worker))
        return;
    close_list(list, !is_local);
    if (suits)
        open_list(task, worker, awaits, continues ? list : NULL);
    else
        submit_alone(task, worker, awaits);
}

bool lw_cuda_lists_add_read_back(const struct lw_replica *replica, struct lw_read_back *read_back)
{
    for (int worker = 0; worker < lane_count(); worker++)
        if (writes(&lists.of_lane[worker], replica))
            return lw_cuda_carrier_add(lists.of_lane[worker].carrier,
                                       (struct lw_cuda_launch){.read_back = read_back});
    return false;
}

void lw_cuda_lists_flush(void)
{
    /* A list can go on gathering while its lane is still within the one before. */
    for (int worker = 0; worker < lane_count(); worker++) {
        struct list *list = &lists.of_lane[worker];
        if (list->carrier && !list->is_submitted && !lw_cuda_carriers_occupy(worker))
            submit(list);
    }
}

void lw_cuda_lists_start(const struct lw_site *site)
{
    lists.site = site;
}

void lw_cuda_lists_stop(void)
{
    for (int worker = 0; worker < lane_count(); worker++)
        close_list(&lists.of_lane[worker], false);
}
