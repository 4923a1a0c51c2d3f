#include "tracing/store/archive/write/conveyor.h"

#include "common/memory.h"
#include "common/threads.h"

#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCHES = 4,
    BATCH_SIZE = 480 << 10, /* a little under the size to which its buffer grows */
    PREFETCH_DISTANCE = 2048,
    PREFETCH_BYTES = 128
};

/* The batches are used in turn, and an empty one ends the thread. Each side prefetches, since the memory
 * that it comes to was last in the other's core. */
struct lw_conveyor {
    void (*receive)(void *context, const struct lw_event *event);
    void *context;
    pthread_t thread;
    bool has_thread;
    sem_t sent, spare;
    struct lw_events batches[BATCHES];
    size_t sent_count;
    struct lw_events filling;
};

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *receive_batches(void *argument)
{
    struct lw_conveyor *conveyor = argument;
    /* These are copied, since the sender keeps writing next to them. */
    void (*receive)(void *context, const struct lw_event *event) = conveyor->receive;
    void *context = conveyor->context;
    for (size_t count = 0;; count++) {
        await(&conveyor->sent);
        struct lw_events batch = conveyor->batches[count % BATCHES];
        if (!batch.size)
            return NULL;
        for (size_t offset = 0; offset < batch.size;) {
            const struct lw_event *event = (const struct lw_event *)(batch.bytes + offset);
            lw_prefetch(batch.bytes + offset + PREFETCH_DISTANCE, PREFETCH_BYTES);
            offset += event->size;
            receive(context, event);
        }
        sem_post(&conveyor->spare);
    }
}

struct lw_conveyor *lw_conveyor_start(void (*receive)(void *context, const struct lw_event *event),
                                      void *context)
{
    struct lw_conveyor *conveyor = lw_allocate(1, sizeof *conveyor);
    conveyor->receive = receive;
    conveyor->context = context;
    sem_init(&conveyor->sent, 0, 0);
    sem_init(&conveyor->spare, 0, BATCHES);
    conveyor->has_thread = lw_thread_start(&conveyor->thread, receive_batches, conveyor) == 0;
    return conveyor;
}

static void send_batch(struct lw_conveyor *conveyor)
{
    await(&conveyor->spare);
    struct lw_events *batch = &conveyor->batches[conveyor->sent_count++ % BATCHES];
    struct lw_events emptied = {.bytes = batch->bytes, .capacity = batch->capacity};
    *batch = conveyor->filling;
    conveyor->filling = emptied;
    sem_post(&conveyor->sent);
}

void lw_conveyor_add(struct lw_conveyor *conveyor, const struct lw_event *event)
{
    if (!conveyor->has_thread) {
        conveyor->receive(conveyor->context, event);
        return;
    }
    char *place = lw_events_extend(&conveyor->filling, event->size);
    lw_prefetch(place + PREFETCH_DISTANCE, PREFETCH_BYTES);
    memcpy(place, event, event->size);
    if (conveyor->filling.size >= BATCH_SIZE)
        send_batch(conveyor);
}

void lw_conveyor_finish(struct lw_conveyor *conveyor)
{
    if (conveyor->filling.size)
        send_batch(conveyor);
    if (conveyor->has_thread) {
        send_batch(conveyor);
        pthread_join(conveyor->thread, NULL);
    }
    for (int i = 0; i < BATCHES; i++)
        lw_events_free(&conveyor->batches[i]);
    lw_events_free(&conveyor->filling);
    sem_destroy(&conveyor->sent);
    sem_destroy(&conveyor->spare);
    free(conveyor);
}
