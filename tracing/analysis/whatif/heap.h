/* A priority queue of numbered things: the least key comes first, and among equal keys the first added. */
#ifndef LANEWAY_HEAP_H
#define LANEWAY_HEAP_H

#include "tracing/analysis/run/array.h"

#include <stdint.h>

struct lw_heap_item {
    int64_t key;
    uint32_t turn, type, subject;
};

/* Zero is empty. The least item is the first. */
struct lw_heap {
    LW_ARRAY(struct lw_heap_item) items;
    uint32_t turns;
};

void lw_heap_push(struct lw_heap *heap, int64_t key, uint32_t type, uint32_t subject);
struct lw_heap_item lw_heap_pop(struct lw_heap *heap);

#endif
