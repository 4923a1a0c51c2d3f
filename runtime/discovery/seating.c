#include "runtime/discovery/seating.h"

#include "tracing/support/error.h"

#include <stdlib.h>

static int take_core(const struct lw_host *host, struct lw_share share, bool *taken, int numa_node)
{
    int chosen = -1;
    for (int i = share.count - 1; i >= 0; i--) {
        bool near = lw_host_numa_node(host, share.first + i) == numa_node;
        if (!taken[i] && (chosen < 0 || near || lw_host_numa_node(host, share.first + chosen) != numa_node))
            chosen = i;
    }
    taken[chosen] = true;
    return share.first + chosen;
}

void lw_seating_assign(struct lw_seating *seating, const struct lw_host *host, const int *gpu_numa_nodes,
                       int network_numa_node)
{
    int lanes = lw_seating_lane_count(seating);
    int cuda_lanes = seating->lanes[LW_CUDA];
    seating->oversubscribed |= lanes > seating->cores.count;
    seating->communication_core = -1;
    seating->memory_node = cuda_lanes ? gpu_numa_nodes[0] : -1;
    for (int lane = 1; lane < cuda_lanes; lane++)
        if (gpu_numa_nodes[lane] != gpu_numa_nodes[0])
            seating->memory_node = -1;
    seating->lane_cores = lw_allocate((size_t)lanes, sizeof *seating->lane_cores);
    if (seating->oversubscribed) {
        for (int lane = 0; lane < lanes; lane++)
            seating->lane_cores[lane] = -1;
        return;
    }
    bool *taken = lw_allocate((size_t)seating->cores.count, sizeof *taken);
    for (int lane = 0; lane < cuda_lanes; lane++)
        seating->lane_cores[lane] = take_core(host, seating->cores, taken, gpu_numa_nodes[lane]);
    if (lanes < seating->cores.count)
        seating->communication_core = take_core(host, seating->cores, taken, network_numa_node);
    for (int lane = cuda_lanes; lane < lanes; lane++)
        seating->lane_cores[lane] = take_core(host, seating->cores, taken, -1);
    free(taken);
}
