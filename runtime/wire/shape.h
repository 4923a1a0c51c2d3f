/* A handle's dimensions, which travel, and its place in one rank's memory, which does not. */
#ifndef LANEWAY_SHAPE_H
#define LANEWAY_SHAPE_H

#include <stddef.h>
#include <stdint.h>

enum lw_layout {
    LW_VARIABLE,
    LW_VECTOR,
    LW_MATRIX,
    LW_BLOCK,
    LW_LAYOUTS
};

enum {
    LW_DIMENSIONS = 3
};

/* Dimensions that the layout lacks have extent 1. */
struct lw_shape {
    enum lw_layout layout;
    uint64_t element_size;
    uint64_t extents[LW_DIMENSIONS];
};

/* Strides are in bytes. Elements are adjacent along the first dimension. */
struct lw_region {
    void *start;
    size_t strides[LW_DIMENSIONS];
};

static inline int64_t lw_shape_bytes(const struct lw_shape *shape)
{
    return (int64_t)(shape->element_size * shape->extents[0] * shape->extents[1] * shape->extents[2]);
}

#endif
