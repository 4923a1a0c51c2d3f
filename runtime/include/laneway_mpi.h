/* For programs that start MPI themselves. */
#ifndef LANEWAY_MPI_H
#define LANEWAY_MPI_H

#include <laneway.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Like laneway_init, among the ranks of `comm`, whose rank 0 is the server. Clients return too, with 0, once
 * the server has called laneway_shutdown; their own call of it does nothing.
 *
 * MPI must provide MPI_THREAD_SERIALIZED, and MPI_THREAD_MULTIPLE if the server's program makes MPI calls
 * while Laneway runs. Laneway works on duplicates of `comm`, and leaves MPI running. */
LANEWAY_API int laneway_init_comm(MPI_Comm comm, struct starpu_conf *conf);

#ifdef __cplusplus
}
#endif

#endif
