/* Task graphs for a run with stand-ins, on handles that the caller has registered. */
#ifndef LANEWAY_SERVER_GRAPHS_H
#define LANEWAY_SERVER_GRAPHS_H

#include "tests/server/stand-in.h"

/* Each task updates its own column. */
static inline void submit_chains(struct stand_in *run, int width, int steps, double flops)
{
    for (int task = 0; task < width * steps; task++)
        stand_in_submit(run, flops, -1, &(struct stand_in_use){task % width, LW_READ | LW_WRITE}, 1);
}

/* Two rows of `width` handles take turns: a task reads three neighbours in one and writes in the other. */
static inline void submit_stencil(struct stand_in *run, int width, int steps, double flops)
{
    for (int step = 0; step < steps; step++)
        for (int column = 0; column < width; column++) {
            struct stand_in_use uses[4] = {{(step + 1) % 2 * width + column, LW_WRITE}};
            size_t count = 1;
            for (int other = column - 1; other <= column + 1; other++)
                if (other >= 0 && other < width)
                    uses[count++] = (struct stand_in_use){step % 2 * width + other, LW_READ};
            stand_in_submit(run, flops, -1, uses, count);
        }
}

static inline void submit_without_data(struct stand_in *run, int count, double flops)
{
    for (int task = 0; task < count; task++)
        stand_in_submit(run, flops, -1, NULL, 0);
}

#endif
