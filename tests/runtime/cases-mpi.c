/* Cases that watch Laneway's MPI calls, or make their own in its place. */
#include "tests/runtime/cases.h"

#include <mpi.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int highest_tag;
static atomic_bool freezing;

/* MPI's profiling interface shows what the library sends. */
int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    highest_tag = tag > highest_tag ? tag : highest_tag;
    if (freezing) {
        /* Only the first piece of so long a message leaves without the sender's help. */
        static char long_message[1 << 20];
        PMPI_Isend(long_message, sizeof long_message, MPI_BYTE, dest, tag, comm, request);
        raise(SIGSTOP);
    }
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

/* Handles change clients 40,000 times, more often than MPI promises tags for.
 * Prints the highest tag of the server's sends, of which each round has one. */
static void many_transfers(const char *unused)
{
    (void)unused;
    enum {
        HANDLES = 100,
        ROUNDS = 400
    };
    long values[HANDLES];
    starpu_data_handle_t handles[HANDLES];
    for (int i = 0; i < HANDLES; i++) {
        values[i] = 1000L * i;
        handles[i] = register_long(&values[i]);
    }
    for (int round = 0; round < ROUNDS; round++) {
        SUCCEEDS(laneway_data_acquire(handles[0], STARPU_RW));
        laneway_data_release(handles[0]);
        for (int i = 0; i < HANDLES; i++)
            SUCCEEDS(laneway_task_insert(&increment, STARPU_RW, handles[i], STARPU_EXECUTE_ON_WORKER,
                                         (round + i) % 2, 0));
    }
    for (int i = 0; i < HANDLES; i++) {
        laneway_data_unregister(handles[i]);
        EXPECT(values[i] == 1000L * i + ROUNDS);
    }
    printf("%d\n", highest_tag);
}

static void freeze_in_next_send(void *buffers[], void *arguments)
{
    (void)buffers, (void)arguments;
    freezing = true;
}

static void half_a_message(const char *unused)
{
    (void)unused;
    struct starpu_codelet freeze = {.cpu_funcs = {freeze_in_next_send}};
    count_on_every_lane();
    SUCCEEDS(laneway_task_insert(&freeze, STARPU_EXECUTE_ON_WORKER, (int)laneway_worker_get_count() - 1, 0));
    SUCCEEDS(laneway_task_wait_for_all());
}

static void wait_for(MPI_Request request)
{
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Greets as a later Laneway would. These steps and this layout must never change. */
static void later_version(const char *unused)
{
    (void)unused;
    struct greeting {
        int32_t protocol;
        char release[28], host_name[64];
    } own = {9999, "99.0", "elsewhere"}, all[16];
    MPI_Comm control;
    MPI_Comm data;
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Comm_idup(MPI_COMM_WORLD, &control, &request);
    wait_for(request);
    MPI_Comm_idup(control, &data, &request);
    wait_for(request);
    MPI_Iallgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, control, &request);
    wait_for(request);
    MPI_Finalize();
}

static void never_init(const char *unused)
{
    (void)unused;
    MPI_Init(NULL, NULL);
    pause();
}

const struct test_case mpi_cases[] = {{"many-transfers", many_transfers, false},
                                      {"half-a-message", half_a_message, false},
                                      {"later-version", later_version, true},
                                      {"never-init", never_init, true},
                                      {0}};
