#include "runtime/client/executor/read_backs.h"

#include <utlist.h>

enum {
    COUNT = 64
};

static struct {
    char *buffers;
    struct lw_read_back all[COUNT], *unused;
    int in_use;
} pool;

void lw_read_backs_start(void)
{
    pool.buffers = lw_cuda_allocate_pinned((size_t)COUNT * LW_LARGEST_READ_BACK);
    for (size_t i = 0; pool.buffers && i < COUNT; i++) {
        pool.all[i].region.start = pool.buffers + i * LW_LARGEST_READ_BACK;
        LL_PREPEND(pool.unused, &pool.all[i]);
    }
}

void lw_read_backs_stop(void)
{
    if (pool.buffers)
        lw_cuda_free_pinned(pool.buffers);
    memset(&pool, 0, sizeof pool);
}

/* A send of a replica in place asks for StarPU's own copy to be brought up to date. */
struct lw_read_back *lw_read_backs_take(const struct lw_replica *replica)
{
    struct lw_read_back *read_back = pool.unused;
    if (!read_back || replica->is_in_place || !lw_shape_is_box(&replica->shape))
        return NULL;
    int64_t bytes = lw_shape_bytes(&replica->shape);
    if (!bytes || bytes > LW_LARGEST_READ_BACK)
        return NULL;
    pool.unused = read_back->next;
    pool.in_use++;
    read_back->handle = replica->handle;
    read_back->copied = (struct lw_copied){replica->id, bytes};
    read_back->shape = replica->shape;
    return read_back;
}

void lw_read_backs_give_back(struct lw_read_back *read_back)
{
    LL_PREPEND(pool.unused, read_back);
    pool.in_use--;
}

int lw_read_backs_in_use(void)
{
    return pool.in_use;
}
