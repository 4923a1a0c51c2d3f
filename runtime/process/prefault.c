#include "runtime/process/prefault.h"

#include "common/threads.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    POPULATE_WRITE = 23, /* Linux's advice, which older C libraries do not name */
    MOST_HELPERS = 3,
    SLICE_SIZE = 16 << 20
};

struct work {
    char *start;
    size_t size;
    atomic_size_t taken;
};

void lw_prefault(void *start, size_t size)
{
    size_t into_page = (uintptr_t)start % (size_t)getpagesize();
    madvise((char *)start - into_page, size + into_page, POPULATE_WRITE);
}

static void *take_slices(void *context)
{
    struct work *work = context;
    for (size_t at; (at = atomic_fetch_add(&work->taken, SLICE_SIZE)) < work->size;)
        lw_prefault(work->start + at, MIN(SLICE_SIZE, work->size - at));
    return NULL;
}

void lw_prefault_in_parallel(void *start, size_t size)
{
    struct work work = {start, size, 0};
    pthread_t helpers[MOST_HELPERS];
    int count = size > SLICE_SIZE ? lw_helpers_start(helpers, MOST_HELPERS, take_slices, &work) : 0;
    take_slices(&work);
    while (count)
        pthread_join(helpers[--count], NULL);
}
