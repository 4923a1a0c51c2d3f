#include "runtime/frontend/core/operations.h"

#include "common/array.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    /* Class n has blocks of n granules. Class 0 is for all that is not kept. */
    GRANULE = 128,
    CLASSES = 48,
    MOST_KEPT_BYTES = 8 << 20
};

static struct {
    pthread_mutex_t lock;
    size_t bytes;
    LW_ARRAY(void *) of_class[CLASSES];
} kept = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};

static void *take_block(size_t class)
{
    void *block = NULL;
    const void *next = NULL;
    pthread_mutex_lock(&kept.lock);
    size_t count = kept.of_class[class].count;
    if (count) {
        block = kept.of_class[class].at[--kept.of_class[class].count];
        next = kept.of_class[class].at[count > 1 ? count - 2 : 0];
        kept.bytes -= class * GRANULE;
    }
    pthread_mutex_unlock(&kept.lock);
    /* The server's core had it last. */
    if (next)
        lw_prefetch_to_write(next, MIN(class, 8) * GRANULE);
    return block ? block : lw_resize(NULL, class, GRANULE);
}

struct lw_operation *lw_operation_create(enum lw_operation_type type, size_t use_count, size_t extra_bytes)
{
    size_t size = sizeof(struct lw_operation) + use_count * sizeof(struct lw_use) + extra_bytes;
    size_t class =
        type == LW_OPERATION_TASK && size <= (size_t)(CLASSES - 1) * GRANULE ? howmany(size, GRANULE) : 0;
    struct lw_operation *operation = class ? take_block(class) : lw_resize(NULL, 1, size);
    *operation =
        (struct lw_operation){.type = type, .size_class = (unsigned char)class, .use_count = use_count};
    return operation;
}

void lw_operations_free(struct lw_operation *first)
{
    if (!first)
        return;
    pthread_mutex_lock(&kept.lock);
    for (struct lw_operation *operation = first, *next; operation; operation = next) {
        next = operation->next;
        if (operation->type == LW_OPERATION_TASK)
            free(operation->task.result);
        if (operation->size_class && kept.bytes < MOST_KEPT_BYTES) {
            *LW_APPEND(kept.of_class[operation->size_class]) = operation;
            kept.bytes += (size_t)operation->size_class * GRANULE;
        } else {
            free(operation);
        }
    }
    pthread_mutex_unlock(&kept.lock);
}

void lw_operation_free(struct lw_operation *operation)
{
    if (operation)
        operation->next = NULL;
    lw_operations_free(operation);
}

void lw_operations_clear(void)
{
    for (int class = 0; class < CLASSES; class ++) {
        for (size_t i = 0; i < kept.of_class[class].count; i++)
            free(kept.of_class[class].at[i]);
        free((void *)kept.of_class[class].at);
    }
    memset(kept.of_class, 0, sizeof kept.of_class);
    kept.bytes = 0;
}
