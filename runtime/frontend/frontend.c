#include "runtime/frontend/frontend.h"

#include "common/error.h"
#include "common/fatal.h"
#include "common/memory.h"
#include "common/time.h"
#include "runtime/frontend/core/codelets.h"
#include "runtime/frontend/core/completions.h"
#include "runtime/frontend/core/iterations.h"
#include "runtime/frontend/core/profiling.h"
#include "runtime/frontend/core/sites.h"
#include "runtime/frontend/core/task_names.h"
#include "runtime/frontend/core/waits.h"
#include "runtime/frontend/data/abandon.h"
#include "runtime/frontend/lanes/properties.h"
#include "runtime/frontend/strays.h"
#include "runtime/frontend/tasks/dependencies.h"
#include "runtime/frontend/tasks/jobs.h"

#include "runtime/frontend/core/handover.h"
#include "runtime/process/arena.h"
#include "runtime/starpu/sharing.h"
#include <dlfcn.h>

/* With this many tasks left for each lane, a wait is about to end. */
static const int64_t LAST_TASKS_PER_LANE = 8;

static void hand_back(void *frontend, struct lw_operation *ended, int64_t absorbed)
{
    lw_completions_take(frontend, ended, absorbed);
}

static struct lw_program_state describe(void *context, struct lw_run_status *status)
{
    struct lw_frontend *frontend = context;
    lw_strays_check(frontend);
    lw_describe_wait(frontend, status);
    lw_frontend_lock(frontend);
    struct lw_program_state state = {frontend->backlog.tasks,
                                     .runs_callback = frontend->callbacks.due != NULL};
    lw_frontend_unlock(frontend);
    return state;
}

/* A signal may have interrupted the thread that holds the lock. */
static void tell_waits(void *context, int64_t before, struct lw_events *events)
{
    struct lw_frontend *frontend = context;
    struct timespec limit = lw_timespec(lw_read_clock(CLOCK_REALTIME) + 50 * LW_MILLISECOND);
    if (pthread_mutex_timedlock(&frontend->lock, &limit))
        return;
    lw_tell_open_waits(frontend, before, events);
    lw_frontend_unlock(frontend);
}

/* A program that is linked with Laneway may reuse or free `cl_arg` once it has submitted the task, so nothing
 * may be written there. The preloaded library knows which kind this is. */
static bool is_linked_with_plain_starpu(void)
{
    const _Atomic bool *is_plain = dlsym(RTLD_DEFAULT, "lw_has_loaded_laneway");
    return is_plain && *is_plain;
}

/* Clients hear of a block at once, so that those with GPUs pin it while the program fills it. */
static void announce_block(void *server, struct lw_arena_block block, bool is_freed)
{
    struct lw_operation *operation = lw_operation_create(LW_OPERATION_SHARE, 0, 0);
    operation->share.block = block;
    operation->share.is_freed = is_freed;
    lw_server_hand_over(server, operation);
}

struct lw_frontend *lw_frontend_open(const struct lw_site *site, struct lw_journal *journal,
                                     bool stands_in_for_starpu)
{
    int own_lanes = lw_binding_lane_count(&site->binding);
    bool program_has_core = site->binding.cores.count >= own_lanes + 2;
    struct lw_frontend *frontend = lw_allocate(1, sizeof *frontend);
    *frontend = (struct lw_frontend){
        .cluster = site->cluster,
        .stands_in_for_starpu = stands_in_for_starpu,
        .returns_arguments = is_linked_with_plain_starpu(),
        .spaces = &site->spaces,
        .writes_back = site->settings.write_back,
        .has_own_lanes = own_lanes > 0,
        .is_traced = journal != NULL,
        /* The server's thread takes it often and briefly, and had better spin for it than sleep. */
        .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
        .waits = {.few_tasks = program_has_core ? LAST_TASKS_PER_LANE * site->cluster->lane_count : -1,
                  .set_up = PTHREAD_MUTEX_INITIALIZER},
        .callbacks.wake = PTHREAD_COND_INITIALIZER,
        .sites.wake = PTHREAD_COND_INITIALIZER,
        .codelets.lock = PTHREAD_MUTEX_INITIALIZER,
        .jobs.current_lane = -1,
        .properties.lock = PTHREAD_MUTEX_INITIALIZER,
    };
    int error = pthread_key_create(&frontend->threads.key, NULL);
    if (error)
        lw_require(lw_fail(error, "cannot number the program's threads: %s", strerror(error)));
    lw_thread_number(frontend);
    lw_profiling_reset(frontend);
    lw_completions_start(frontend);
    frontend->server =
        lw_server_start(site, journal, (struct lw_program){frontend, hand_back, describe, tell_waits});
    if (site->cluster->proximities & LW_SAME_HOST) {
        lw_arena_listen(announce_block, frontend->server);
        lw_sharing_start((size_t)site->cluster->bulk_size);
    }
    return frontend;
}

void lw_frontend_finish(struct lw_frontend *frontend)
{
    lw_frontend_lock(frontend);
    lw_completions_await_due(frontend);
    lw_abandon_holds(frontend);
    lw_await_all_but(frontend, 0);
    lw_abandon_handles(frontend);
    lw_await_all_but(frontend, 0);
    lw_jobs_clear(frontend);
    lw_tags_clear(frontend);
    lw_iterations_close(frontend);
    lw_frontend_unlock(frontend);
}

void lw_frontend_close(struct lw_frontend *frontend)
{
    lw_completions_stop(frontend);
    lw_sites_close(frontend);
    lw_sharing_stop();
    lw_arena_listen(NULL, NULL);
    lw_server_stop(frontend->server);
    lw_task_names_clear(frontend);
    lw_table_free(&frontend->early_names);
    lw_codelets_clear(frontend);
    lw_properties_clear(frontend);
    lw_operations_clear();
    pthread_key_delete(frontend->threads.key);
    free(frontend->lane_totals);
    free(frontend->pending_error.text);
    free(frontend);
}
