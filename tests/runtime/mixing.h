/* The random graphs' kernel, the same on a core, on a GPU and in the sequential reference. Every element that
 * a task writes depends on every element that it reads, and on the order of its buffers. */
#ifndef LANEWAY_MIXING_H
#define LANEWAY_MIXING_H

#include <stdint.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

enum {
    MOST_BUFFERS = 24
};

struct view {
    uint64_t *start;
    uint32_t nx, ny, nz, ldy, ldz;
    uint8_t reads, writes, adds;
};

/* The last two are the methods of a reduction by sums. */
enum purpose {
    MIX,
    CLEAR,
    MERGE
};

struct mixture {
    enum purpose purpose;
    uint64_t seed;
    int count;
    struct view views[MOST_BUFFERS];
};

static inline ANYWHERE uint64_t stir(uint64_t state, uint64_t value)
{
    state = (state ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ state >> 29;
}

static inline ANYWHERE uint32_t size_of(const struct view *view)
{
    return view->nx * view->ny * view->nz;
}

static inline ANYWHERE uint64_t *element(const struct view *view, uint32_t index)
{
    uint32_t row = index / view->nx;
    return view->start + index % view->nx + row % view->ny * view->ldy + row / view->ny * view->ldz;
}

static inline ANYWHERE void mix(const struct mixture *mixture)
{
    const struct view *first = mixture->views;
    for (uint32_t i = 0; mixture->purpose != MIX && i < size_of(first); i++)
        *element(first, i) = mixture->purpose == MERGE ? *element(first, i) + *element(first + 1, i) : 0;
    uint64_t state = mixture->seed;
    for (const struct view *view = mixture->views; view < mixture->views + mixture->count; view++)
        for (uint32_t i = 0; view->reads && i < size_of(view); i++)
            state = stir(state, *element(view, i));
    for (const struct view *view = mixture->views; view < mixture->views + mixture->count; view++)
        for (uint32_t i = 0; view->writes && i < size_of(view); i++)
            *element(view, i) = state = stir(state, i);
    for (const struct view *view = mixture->views; view < mixture->views + mixture->count; view++)
        for (uint32_t i = 0; view->adds && i < size_of(view); i++)
            *element(view, i) += stir(state, i);
}

#ifdef __cplusplus
extern "C"
#endif
    void
    mix_on_gpu(const struct mixture *mixture);

#endif
