#include "runtime/server/directory.h"

#include "tracing/support/error.h"

#include <stdlib.h>

/* Below this size, relaying a handle costs more in latency than it saves in bandwidth. */
static const int64_t RELAY_SIZE = INT64_C(256) * 1024;

void lw_copies_create(struct lw_copies *copies, int node_count)
{
    size_t words = (size_t)node_count / 64 + 1;
    uint64_t *sets = lw_allocate(4 * words, sizeof *sets);
    *copies = (struct lw_copies){
        .current = sets, .registered = sets + words, .resident = sets + 2 * words, .stale = sets + 3 * words};
}

void lw_copies_destroy(struct lw_copies *copies)
{
    free(copies->holders);
    free(copies->current);
}

void lw_copies_add(struct lw_copies *copies, int node)
{
    if (copies->count == copies->capacity) {
        copies->capacity = 2 * copies->capacity + 4;
        copies->holders = lw_resize(copies->holders, (size_t)copies->capacity, sizeof *copies->holders);
    }
    copies->holders[copies->count++] = node;
    lw_set_put(copies->current, node, true);
}

void lw_copies_supersede(struct lw_copies *copies, int node)
{
    while (copies->count)
        copies->current[copies->holders[--copies->count] / 64] = 0;
    lw_copies_add(copies, node);
}

int lw_copies_next_registered(const struct lw_copies *copies, int node, int node_count)
{
    for (node++; node < node_count; node = (node | 63) + 1) {
        uint64_t rest = copies->registered[node / 64] >> node % 64;
        if (rest)
            return node + __builtin_ctzll(rest);
    }
    return 0;
}

/* In a binomial tree, the `count`th to receive is fed by this one, so that holders double each round. */
static int parent_in_tree(int count)
{
    return count - (1 << (31 - __builtin_clz((unsigned)count)));
}

int lw_copies_source(const struct lw_copies *copies, const struct lw_cluster *cluster, int destination,
                     int64_t bytes)
{
    if (bytes < RELAY_SIZE || destination == LW_SERVER_NODE)
        return copies->holders[0];
    int host = cluster->nodes[destination].host;
    int neighbours = 0;
    for (int i = 0; i < copies->count; i++)
        neighbours += cluster->nodes[copies->holders[i]].host == host;
    if (!neighbours)
        return copies->holders[parent_in_tree(copies->count)];
    for (int i = 0, skip = parent_in_tree(neighbours);; i++)
        if (cluster->nodes[copies->holders[i]].host == host && skip-- == 0)
            return copies->holders[i];
}
