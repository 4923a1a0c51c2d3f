/* A site is one rank's place in the run: all that discovery has found out and started there. */
#ifndef LANEWAY_DISCOVERY_SITE_H
#define LANEWAY_DISCOVERY_SITE_H

#include "runtime/discovery/binding.h"
#include "runtime/discovery/cluster.h"
#include "runtime/discovery/settings.h"
#include "runtime/starpu/cuda.h"
#include "runtime/starpu/lane_threads.h"
#include "runtime/transport/network.h"

#include "runtime/discovery/allowance.h"
#include "runtime/discovery/spaces.h"
#include <limits.h>

struct lw_site {
    int64_t started;
    struct lw_network network;
    char host_name[HOST_NAME_MAX + 1];
    struct lw_settings settings;
    struct lw_spaces spaces;
    char *variables; /* as the server exported them */
    struct lw_host *host;
    struct lw_binding binding;
    struct lw_device *devices; /* by CUDA lane */
    char *signal_stacks;       /* by lane */
    int first_lane, first_device;
    struct lw_memory_share memory; /* before LANEWAY_MEMORY has its say */
    int arena;                     /* a descriptor of the server's, on a client that may map it; or -1 */
    bool stages_within_host;       /* its MPI takes GPU memory, but has proved slow with it there */
    bool leads_host;               /* it is the lowest rank there */
    bool names_scheduler;          /* the program or the user has chosen one of StarPU's */
    bool has_cupti;
    bool starpu_started;
    struct lw_cluster *cluster; /* on the server */
};

/* For the replicas of its lanes. */
static inline struct lw_memory_share lw_site_memory(const struct lw_site *site)
{
    int64_t set = site->settings.memory;
    return set ? (struct lw_memory_share){set, set} : site->memory;
}

#endif
