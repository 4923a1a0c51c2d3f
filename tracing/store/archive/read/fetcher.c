#include "tracing/store/archive/read/fetcher.h"

#include "common/error.h"
#include "common/memory.h"
#include "common/threads.h"
#include "tracing/store/archive/library.h"
#include "tracing/store/archive/read/decoder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    /* How many records are read from a location at a time. With many locations it is fewer, so that one batch
     * of each stays within ALL_BATCHES records. */
    BATCH = 4096,
    ALL_BATCHES = 2 << 20,
    MOST_HELPERS = 3,
    MOST_READY = 32,
    MOST_OPEN_FILES = 256
};

struct location {
    struct lw_location_decoder decoding;
    const struct lw_catalog_entry *definition;
    OTF2_EvtReader *records; /* while it is open */
    /* Under the lock: how far it has been read, and the times at which the latest batch began and ended. */
    uint64_t position;
    int64_t began, reached;
    bool busy;
};

struct lw_fetcher {
    const struct lw_input *input;
    struct lw_decoder *decoder;
    struct location *locations;
    size_t location_count;
    uint64_t batch;
    pthread_t helpers[MOST_HELPERS];
    int helper_count;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct lw_events ready[MOST_READY + MOST_HELPERS + 1]; /* those past the count are spare */
    int ready_count;
    size_t unfinished; /* locations */
    long files_left;   /* that may stay open between batches */
    char *failure;
    bool closing;
};

/* The free location that has been read least far, unless it is a whole batch ahead of a busy one. */
static struct location *choose(const struct lw_fetcher *fetcher)
{
    if (fetcher->ready_count >= MOST_READY || fetcher->failure)
        return NULL;
    struct location *chosen = NULL;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < fetcher->location_count; i++) {
        struct location *location = &fetcher->locations[i];
        if (location->position == location->definition->record_count)
            continue;
        least = MIN(least, location->reached);
        if (!location->busy && (!chosen || location->reached < chosen->reached))
            chosen = location;
    }
    return chosen && MIN(chosen->began, chosen->reached) <= least ? chosen : NULL;
}

static void open_location(struct lw_fetcher *fetcher, struct location *location)
{
    location->records = OTF2_Reader_GetEvtReader(fetcher->input->reader, location->definition->id);
    if (!location->records)
        return;
    fetcher->files_left--;
    lw_decoder_attach(&location->decoding, location->records);
    if (location->position)
        OTF2_EvtReader_Seek(location->records, location->position + 1);
}

static void hand_in(struct lw_fetcher *fetcher, struct location *location)
{
    struct lw_events spare = fetcher->ready[fetcher->ready_count];
    fetcher->ready[fetcher->ready_count++] = location->decoding.placed;
    location->decoding.placed = spare;
    location->decoding.placed.size = 0;
    location->began = location->reached;
    location->reached = location->decoding.time;
    bool finished = location->position == location->definition->record_count;
    fetcher->unfinished -= finished;
    if (finished || fetcher->files_left < 0) {
        OTF2_Reader_CloseEvtReader(fetcher->input->reader, location->records);
        location->records = NULL;
        fetcher->files_left++;
    }
}

/* Reads one batch, or waits for a change. The lock is held, except while doing either. */
static void work(struct lw_fetcher *fetcher)
{
    struct location *location = choose(fetcher);
    if (!location) {
        pthread_cond_wait(&fetcher->changed, &fetcher->lock);
        return;
    }
    lw_otf2_begin();
    if (!location->records)
        open_location(fetcher, location);
    location->busy = true;
    pthread_mutex_unlock(&fetcher->lock);
    uint64_t wanted = MIN(location->definition->record_count - location->position, fetcher->batch), count = 0;
    bool sound =
        !lw_otf2_failed() && OTF2_EvtReader_ReadEvents(location->records, wanted, &count) == OTF2_SUCCESS;
    pthread_mutex_lock(&fetcher->lock);
    location->busy = false;
    location->position += count;
    if (sound && count == wanted)
        hand_in(fetcher, location);
    else if (!fetcher->failure)
        fetcher->failure =
            lw_format("%" PRIu64 ".evt, after record %" PRIu64 ": %s", location->definition->id,
                      location->position, lw_otf2_result() ? lw_error() : "one is missing or out of place");
    pthread_cond_broadcast(&fetcher->changed);
}

static void *help(void *argument)
{
    struct lw_fetcher *fetcher = argument;
    pthread_mutex_lock(&fetcher->lock);
    while (fetcher->unfinished && !fetcher->closing)
        work(fetcher);
    pthread_mutex_unlock(&fetcher->lock);
    return NULL;
}

int lw_fetcher_next(struct lw_fetcher *fetcher, struct lw_events *placed)
{
    pthread_mutex_lock(&fetcher->lock);
    while (!fetcher->ready_count && fetcher->unfinished && !fetcher->failure)
        work(fetcher);
    int result = fetcher->ready_count > 0;
    if (result) {
        struct lw_events spare = *placed;
        *placed = fetcher->ready[0];
        fetcher->ready_count--;
        for (int i = 0; i < fetcher->ready_count; i++)
            fetcher->ready[i] = fetcher->ready[i + 1];
        fetcher->ready[fetcher->ready_count] = spare;
        pthread_cond_broadcast(&fetcher->changed);
    } else if (fetcher->failure) {
        result = lw_fail(EBADMSG, "%s", fetcher->failure);
    }
    pthread_mutex_unlock(&fetcher->lock);
    return result;
}

struct lw_fetcher *lw_fetcher_new(const struct lw_input *input)
{
    size_t count = lw_table_count(&input->catalog.tables[LW_LOCATIONS]);
    struct lw_fetcher *fetcher = lw_allocate(1, sizeof *fetcher);
    *fetcher = (struct lw_fetcher){.input = input,
                                   .decoder = lw_decoder_new(&input->catalog),
                                   .locations = lw_allocate(count, sizeof *fetcher->locations),
                                   .batch = MIN(BATCH, ALL_BATCHES / (count + 1) + 1),
                                   .lock = PTHREAD_MUTEX_INITIALIZER,
                                   .changed = PTHREAD_COND_INITIALIZER,
                                   .files_left = MIN(sysconf(_SC_OPEN_MAX) / 4, MOST_OPEN_FILES)};
    const struct lw_catalog_entry *definition = lw_catalog_first(&input->catalog, LW_LOCATIONS);
    for (; definition; definition = lw_table_next(definition)) {
        const struct lw_catalog_entry *group = definition->parent;
        int32_t rank = (int32_t)(group->creator ? group->creator->id : group->id);
        fetcher->locations[fetcher->location_count++] = (struct location){
            .decoding = {.decoder = fetcher->decoder, .rank = rank}, .definition = definition};
        fetcher->unfinished += definition->record_count > 0;
    }
    fetcher->helper_count = lw_helpers_start(fetcher->helpers, MOST_HELPERS, help, fetcher);
    return fetcher;
}

void lw_fetcher_free(struct lw_fetcher *fetcher)
{
    pthread_mutex_lock(&fetcher->lock);
    fetcher->closing = true;
    pthread_cond_broadcast(&fetcher->changed);
    pthread_mutex_unlock(&fetcher->lock);
    for (int i = 0; i < fetcher->helper_count; i++)
        pthread_join(fetcher->helpers[i], NULL);
    for (size_t i = 0; i < fetcher->location_count; i++) {
        lw_events_free(&fetcher->locations[i].decoding.open);
        lw_events_free(&fetcher->locations[i].decoding.placed);
    }
    for (size_t i = 0; i < sizeof fetcher->ready / sizeof *fetcher->ready; i++)
        lw_events_free(&fetcher->ready[i]);
    lw_decoder_free(fetcher->decoder);
    free(fetcher->locations);
    free(fetcher->failure);
    free(fetcher);
}
