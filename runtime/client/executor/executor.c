#include "runtime/client/executor/executor.h"

#include "common/memory.h"
#include "common/time.h"
#include "runtime/client/executor/blocks.h"
#include "runtime/client/executor/calls.h"
#include "runtime/client/executor/cpu_lists.h"
#include "runtime/client/executor/cuda_carriers.h"
#include "runtime/client/executor/cuda_lists.h"
#include "runtime/client/executor/faults.h"
#include "runtime/client/executor/holds.h"
#include "runtime/client/executor/idling.h"
#include "runtime/client/executor/kernels.h"
#include "runtime/client/executor/launches.h"
#include "runtime/client/executor/ready_list.h"
#include "runtime/client/executor/scheduling.h"
#include "runtime/client/executor/transfers.h"
#include "runtime/client/pager/pager.h"
#include "runtime/starpu/allocations.h"
#include "runtime/starpu/start.h"
#include <errno.h>
#include <starpu.h>

/* A replica's passing between StarPU and the lists costs as much as a task of StarPU's. So after a command
 * that only StarPU can carry out, it keeps all commands until there have been this many CPU tasks without
 * one. */
static const int TASKS_BEFORE_LISTING = 256;

struct lw_executor {
    const struct lw_site *site;
    struct lw_wakeup *wakeup;
    struct lw_events *events;
    struct lw_transfers transfers;
    bool may_list;
    int tasks_before_listing;
};

static bool has_gpus(const struct lw_executor *executor)
{
    return executor->site->binding.lanes[LW_CUDA] > 0;
}

/* A replica that is held cannot be evicted, as the user wants it to be if StarPU has a disk. And
 * workers that block when they are idle would not hear of listed tasks. */
static bool may_list(const struct lw_site *site)
{
    bool has_disk = starpu_memory_nodes_get_count() > 1 + (unsigned)site->binding.lanes[LW_CUDA];
    return site->binding.lanes[LW_CPU] && !site->names_scheduler && !has_disk && lw_starpu_workers_poll();
}

static void start_gpus(const struct lw_site *site, struct lw_wakeup *wakeup)
{
    lw_cuda_start_timing(&(struct lw_timing_setup){site->network.rank, site->first_device,
                                                   site->binding.lanes[LW_CUDA], site->devices,
                                                   lw_replicas_identify});
    lw_launches_start(site);
    lw_read_backs_start();
    lw_cuda_carriers_start(wakeup);
    lw_cuda_lists_start(site);
}

static void stop_gpus(void)
{
    lw_cuda_lists_stop();
    lw_read_backs_stop();
    lw_launches_stop();
    lw_cuda_free_spans();
    lw_cuda_stop_timing();
}

struct lw_executor *lw_executor_create(const struct lw_site *site, struct lw_wakeup *wakeup,
                                       struct lw_transport *transport, struct lw_events *events)
{
    struct lw_executor *executor = lw_allocate(1, sizeof *executor);
    *executor = (struct lw_executor){
        site, wakeup, events, {site, transport, .events = events}, .may_list = may_list(site)};
    lw_blocks_start(site, wakeup);
    lw_replicas_start(site, wakeup);
    lw_tasks_start(site, wakeup);
    lw_kernels_start(site);
    lw_ready_list_start(wakeup);
    lw_holds_start(events);
    lw_cpu_lists_start();
    lw_pager_start(site, wakeup, (struct lw_pager_tasks){lw_faults_refuse, lw_kernels_have_within_buffer});
    lw_faults_watch(site);
    lw_idling_start(site->binding.communication_core >= 0, lw_cpu_lists_start_carrier);
    lw_executor_rest(executor, false);
    if (has_gpus(executor))
        start_gpus(site, wakeup);
    return executor;
}

void lw_executor_destroy(struct lw_executor *executor)
{
    lw_starpu_rest(false);
    lw_idling_stop();
    /* Carriers outlast their tasks. */
    starpu_task_wait_for_all();
    lw_ready_list_start_others();
    lw_faults_unwatch();
    lw_pager_stop();
    lw_cpu_lists_stop();
    lw_ready_list_stop();
    lw_kernels_stop();
    lw_client_codelets_free();
    lw_replicas_stop();
    lw_blocks_stop();
    lw_allocations_collect(0, NULL);
    if (has_gpus(executor))
        stop_gpus();
    free(executor);
}

/* Whether a command is listed, given whether it could be. */
static bool choose_lists(struct lw_executor *executor, bool suits)
{
    if (!suits)
        executor->tasks_before_listing = TASKS_BEFORE_LISTING;
    return executor->may_list && !executor->tasks_before_listing;
}

/* Orders a use of the replica, other than by a CUDA task, behind those that StarPU does not know of yet. */
static void make_way(const struct lw_executor *executor, struct lw_replica *replica, bool writes,
                     bool is_listed)
{
    if (has_gpus(executor))
        lw_cuda_lists_make_way(replica, writes);
    if (!is_listed)
        lw_holds_give_back(replica);
}

/* To hold such a replica would take a copy that the trace could not put down to a task. */
static bool is_only_on_gpu(const struct lw_replica *replica)
{
    return replica->gpu_use.lanes && !replica->gpu_use.is_read_elsewhere;
}

static bool suits_lists(const struct lw_client_task *task)
{
    for (unsigned i = 0; i < task->buffer_count; i++)
        if (is_only_on_gpu(task->replicas[i]))
            return false;
    return !task->has_scratch_buffer;
}

static void run_on_cpu(struct lw_executor *executor, struct lw_client_task *task)
{
    executor->tasks_before_listing -= executor->tasks_before_listing > 0;
    bool is_listed = choose_lists(executor, suits_lists(task));
    /* To hold a replica is to write it, as StarPU sees it. */
    for (unsigned i = 0; i < task->buffer_count; i++)
        make_way(executor, task->replicas[i], is_listed || task->modes[i] & STARPU_W, is_listed);
    if (is_listed)
        lw_cpu_lists_submit(task);
    else
        lw_scheduling_submit(task);
}

static void run_on_cuda(struct lw_executor *executor, struct lw_client_task *task)
{
    choose_lists(executor, false);
    for (unsigned i = 0; i < task->buffer_count; i++)
        lw_holds_give_back(task->replicas[i]);
    lw_cuda_lists_add(task);
}

static int run(struct lw_executor *executor, const struct lw_run *command, int64_t arrived)
{
    struct lw_client_task *task = lw_tasks_create(command, arrived);
    if (!task)
        return -ENOENT;
    if (task->kind == LW_CUDA)
        run_on_cuda(executor, task);
    else
        run_on_cpu(executor, task);
    return 0;
}

static void transfer(struct lw_executor *executor, const struct lw_transfer_order *order, bool sending)
{
    if (sending && has_gpus(executor) && lw_transfers_read_back(&executor->transfers, order))
        return;
    struct lw_replica *replica = lw_replicas_find(order->handle);
    bool is_for_gpu = lw_transfers_gpu_worker(order, replica) >= 0;
    bool is_listed = choose_lists(executor, !is_for_gpu && !is_only_on_gpu(replica));
    /* Even a send holds up the replica's later readers while it waits for room on a GPU. */
    if (is_for_gpu)
        lw_cuda_lists_close_users(replica);
    make_way(executor, replica, is_listed || !sending, is_listed);
    lw_transfers_order(&executor->transfers, order, sending, is_listed);
}

int lw_executor_submit(struct lw_executor *executor, const struct lw_command *command, int64_t arrived)
{
    switch (command->type) {
    case LW_COMMAND_RUN:
        return run(executor, &command->run, arrived);
    case LW_COMMAND_CALL:
        return lw_calls_start(&command->call, executor->site->network.rank, executor->wakeup);
    case LW_COMMAND_SEND:
    case LW_COMMAND_RECEIVE:
        transfer(executor, &command->transfer, command->type == LW_COMMAND_SEND);
        break;
    case LW_COMMAND_DEFINE:
        lw_client_codelets_define(executor->site, &command->definition, executor->events);
        break;
    case LW_COMMAND_REGISTER:
        return lw_replicas_register(&command->registration, executor->events) ? 0 : -EAGAIN;
    case LW_COMMAND_DROP:
        make_way(executor, lw_replicas_find(command->drop.handle), true, false);
        lw_replicas_drop(&command->drop);
        break;
    case LW_COMMAND_MAP:
        lw_blocks_map(command->block);
        break;
    case LW_COMMAND_UNMAP:
        lw_blocks_unmap(command->block);
        break;
    case LW_COMMAND_FOLLOW:
    case LW_COMMAND_PING:
    case LW_COMMAND_STOP:
        break;
    }
    return 0;
}

bool lw_executor_advance(struct lw_executor *executor, bool more_may_come)
{
    if (has_gpus(executor)) {
        lw_cuda_carriers_note_other_work(executor->transfers.open > lw_read_backs_in_use() ||
                                         lw_scheduling_has_tasks());
        if (!more_may_come)
            lw_cuda_lists_flush();
    }
    return lw_ready_list_start_others();
}

bool lw_executor_has_transfers(const struct lw_executor *executor)
{
    return executor->transfers.open > 0;
}

int lw_executor_collect(struct lw_executor *executor)
{
    lw_allocations_collect(executor->site->network.rank, executor->events);
    int calls = lw_calls_collect(executor->events);
    return calls + lw_tasks_collect(executor->events);
}

struct lw_running_task lw_executor_running_task(int worker)
{
    return lw_kernels_running(worker);
}

bool lw_executor_lane_is_asleep(int worker)
{
    return lw_idling_is_asleep(worker);
}

void lw_executor_rest(struct lw_executor *executor, bool rest)
{
    /* A client without lanes has a worker only because StarPU needs one, and that never has to wake. */
    lw_starpu_rest(rest || !lw_binding_lane_count(&executor->site->binding));
}

struct lw_memory_event lw_executor_memory(const struct lw_executor *executor)
{
    const struct lw_site *site = executor->site;
    struct lw_memory_event memory =
        LW_EVENT(MEMORY, memory, site->network.rank, .allowance = lw_site_memory(site).allowance,
                 .replicas = lw_replicas_bytes(), .device_used = lw_allocations_on_gpus());
    for (int worker = 0; worker < site->binding.lanes[LW_CUDA]; worker++)
        memory.device_total += site->devices[worker].memory;
    return memory;
}

int lw_executor_check_memory(struct lw_executor *executor, int64_t progress, int64_t now)
{
    /* A copy to or from a GPU that ends is progress too, but is reported only once someone has looked. */
    if (has_gpus(executor) && now - progress > LW_SECOND)
        lw_cuda_settle_copies();
    return lw_allocations_check(progress);
}
