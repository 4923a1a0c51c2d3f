/* Preloaded, it plants delays from outside the product. In microseconds:
 *   DELAY_DISPATCH  before each message of commands that the server sends
 *   DELAY_LANE      on a lane, before each kernel, where no event tells of it
 *   DELAY_COPY      before each asynchronous copy of DELAY_COPY_BYTES between host and GPU */
#include "common/time.h"
#include "runtime/transport/transport.h"

#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EXPORTED __attribute__((visibility("default")))

static long setting(const char *name)
{
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

static void delay(const char *name)
{
    long length = setting(name);
    if (length)
        nanosleep(&(struct timespec){length / 1000000, length % 1000000 * 1000}, NULL);
}

EXPORTED int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                       MPI_Request *request)
{
    char name[MPI_MAX_OBJECT_NAME];
    int length;
    int rank;
    PMPI_Comm_get_name(comm, name, &length);
    PMPI_Comm_rank(comm, &rank);
    if (rank == 0 && tag == LW_CHANNEL_COMMANDS && strcmp(name, "laneway-control") == 0)
        delay("DELAY_DISPATCH");
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

typedef void *task_function(void);
EXPORTED task_function starpu_task_get_current;

void *starpu_task_get_current(void)
{
    /* Laneway calls it before each kernel, and may do so twice in quick succession. StarPU calls it too. */
    static _Thread_local int64_t delayed_until;
    Dl_info caller;
    if (dladdr(__builtin_return_address(0), &caller) && strstr(caller.dli_fname, "/liblaneway.") &&
        lw_now() - delayed_until > LW_MILLISECOND) {
        delay("DELAY_LANE");
        delayed_until = lw_now();
    }
    return ((task_function *)dlsym(RTLD_NEXT, "starpu_task_get_current"))();
}

typedef int copy_function(void *destination, const void *source, size_t size, int kind, void *stream);
EXPORTED copy_function cudaMemcpyAsync;

int cudaMemcpyAsync(void *destination, const void *source, size_t size, int kind, void *stream)
{
    if ((long)size == setting("DELAY_COPY_BYTES"))
        delay("DELAY_COPY");
    return ((copy_function *)dlsym(RTLD_NEXT, "cudaMemcpyAsync"))(destination, source, size, kind, stream);
}
