#include "tracing/store/archive/write/head_start.h"

#include "common/memory.h"
#include "common/threads.h"
#include "common/time.h"
#include "common/wakeup.h"
#include "tracing/store/archive/write/translation.h"

#include <sched.h>
#include <stdlib.h>

/* The temporary files of a longer run would take a share of the disk's speed from the journal. */
static const size_t MOST_BYTES = 1 << 30;

struct lw_head_start {
    struct lw_translation *translation;
    pthread_t thread;
    struct lw_wakeup wakeup;
    atomic_bool ending;
};

static void *follow_journal(void *argument)
{
    struct lw_head_start *head_start = argument;
    /* The sorter's threads inherit this. */
    if (pthread_setschedparam(pthread_self(), SCHED_IDLE, &(struct sched_param){0}) != 0)
        return NULL;
    for (size_t bytes = 0; bytes < MOST_BYTES;) {
        unsigned signals = lw_wakeup_count(&head_start->wakeup);
        if (head_start->ending)
            break;
        size_t size = lw_translation_advance(head_start->translation);
        if (!size)
            lw_wakeup_wait(&head_start->wakeup, signals, 60 * LW_SECOND);
        bytes += size;
    }
    return NULL;
}

struct lw_head_start *lw_head_start_begin(const char *run)
{
    struct lw_head_start *head_start = lw_allocate(1, sizeof *head_start);
    head_start->translation = lw_translation_begin(run, run);
    if (head_start->translation && lw_thread_start(&head_start->thread, follow_journal, head_start) == 0)
        return head_start;
    lw_translation_free(head_start->translation);
    free(head_start);
    return NULL;
}

void lw_head_start_wake(struct lw_head_start *head_start)
{
    if (head_start)
        lw_wakeup_signal(&head_start->wakeup, 1);
}

struct lw_translation *lw_head_start_end(struct lw_head_start *head_start)
{
    if (!head_start)
        return NULL;
    head_start->ending = true;
    lw_head_start_wake(head_start);
    pthread_join(head_start->thread, NULL);
    struct lw_translation *translation = head_start->translation;
    free(head_start);
    return translation;
}
