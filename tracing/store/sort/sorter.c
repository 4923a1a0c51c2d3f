#include "tracing/store/sort/sorter.h"

#include "common/array.h"
#include "common/error.h"
#include "common/files.h"
#include "common/memory.h"
#include "common/threads.h"
#include "tracing/store/sort/spill.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    LOAD_SIZE = 2 << 20,
    MOST_LOADS = 8,
    PREFETCH_KEYS = 12,
    PREFETCH_DISTANCE = 2048,
    PREFETCH_BYTES = 192,
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS
};

struct key {
    int64_t time;
    uint32_t stream, offset;
};

/* Items of one stream that lie sorted in a file, and the time of the first. */
struct span {
    int64_t time, start;
    uint32_t size;
    uint32_t batch; /* how many loads were written before its own */
};

/* Items in memory. While one load fills, each of the others is sorted and written by a thread. Each has a
 * file of its own, since writes to one file wait for one another. */
struct load {
    char *items;
    unsigned char *packed;
    struct key *keys, *spare_keys;
    size_t size, capacity, count;
    uint32_t batch;
    int file, error;
    int64_t file_size;
    LW_ARRAY(struct span) spans; /* by stream, of the latest batch */
};

struct slot {
    struct load load; /* belongs to the thread while it runs */
    pthread_t thread;
    bool thread_runs;
};

struct stream {
    LW_ARRAY(struct span) spans;
};

/* Batches take the slots in turn. */
struct lw_sorter {
    struct slot *filling;
    uint32_t slot_count, batch_count;
    LW_ARRAY(struct stream) streams;
    struct slot slots[MOST_LOADS];
};

static void reserve(struct load *load, size_t capacity)
{
    load->capacity = capacity;
    load->items = lw_resize(load->items, capacity, 1);
    load->packed = lw_resize(load->packed, lw_packed_size(capacity), 1);
    load->keys = lw_resize(load->keys, capacity / sizeof(struct lw_sorted_item), sizeof(struct key));
    load->spare_keys =
        lw_resize(load->spare_keys, capacity / sizeof(struct lw_sorted_item), sizeof(struct key));
}

static int create_file(const char *directory)
{
    char *path = lw_format("%s/.laneway-XXXXXX", directory);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        lw_fail(errno, "cannot create a file in %s: %s", directory, strerror(errno));
    else
        unlink(path);
    free(path);
    return file;
}

struct lw_sorter *lw_sorter_new(const char *directory)
{
    struct lw_sorter *sorter = lw_allocate(1, sizeof *sorter);
    sorter->filling = sorter->slots;
    int wanted = lw_team_size(MOST_LOADS);
    for (int i = 0; i < MAX(2, wanted); i++) {
        sorter->slots[i].load.file = create_file(directory);
        if (sorter->slots[i].load.file < 0) {
            lw_sorter_free(sorter);
            return NULL;
        }
        sorter->slot_count++;
    }
    return sorter;
}

static size_t digit_of(const struct key *key, bool of_stream, int64_t earliest, int shift)
{
    return (size_t)((of_stream ? key->stream : key->time - earliest) >> shift) % DIGITS;
}

static void sort_by_digit(struct load *load, bool of_stream, int64_t earliest, int shift)
{
    uint32_t starts[DIGITS + 1] = {0};
    struct key *from = load->keys, *to = load->spare_keys;
    size_t count = load->count;
    for (size_t i = 0; i < count; i++)
        starts[digit_of(&from[i], of_stream, earliest, shift) + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[digit_of(&from[i], of_stream, earliest, shift)]++] = from[i];
    load->keys = to;
    load->spare_keys = from;
}

/* By stream and time. A radix sort, as qsort is not stable and would take as long as all the rest. */
static void sort_keys(struct load *load)
{
    int64_t earliest = INT64_MAX, latest = 0;
    uint32_t last_stream = 0;
    for (size_t i = 0; i < load->count; i++) {
        earliest = MIN(earliest, load->keys[i].time);
        latest = MAX(latest, load->keys[i].time);
        last_stream = MAX(last_stream, load->keys[i].stream);
    }
    for (int shift = 0; shift < 64 && (latest - earliest) >> shift; shift += DIGIT_BITS)
        sort_by_digit(load, false, earliest, shift);
    for (int shift = 0; shift < 32 && last_stream >> shift; shift += DIGIT_BITS)
        sort_by_digit(load, true, 0, shift);
}

/* Packs the items from `*next` on that are in its stream, and returns the end of what it wrote. */
static unsigned char *pack_span(struct load *load, const struct key **next, unsigned char *start)
{
    const struct key *first = *next, *key = first, *last = load->keys + load->count;
    const char *items = load->items;
    unsigned char *end = start;
    for (uint32_t stream = first->stream; key < last && key->stream == stream; key++) {
        /* Another core wrote the items, and in sorted order they lie far apart. */
        size_t coming = key[MIN(PREFETCH_KEYS, last - key - 1)].offset;
        lw_prefetch(items + coming, PREFETCH_BYTES);
        end = lw_pack(end, (const struct lw_sorted_item *)(items + key->offset));
    }
    *LW_REACH(load->spans, first->stream) = (struct span){.time = first->time,
                                                          .start = load->file_size + (start - load->packed),
                                                          .size = (uint32_t)(end - start),
                                                          .batch = load->batch};
    *next = key;
    return end;
}

static void *write_load(void *argument)
{
    struct load *load = argument;
    sort_keys(load);
    unsigned char *end = load->packed;
    for (const struct key *key = load->keys; key < load->keys + load->count;)
        end = pack_span(load, &key, end);
    if (!load->error)
        load->error = -lw_write_all(load->file, load->packed, (size_t)(end - load->packed));
    load->file_size += end - load->packed;
    load->size = load->count = 0;
    return NULL;
}

/* Waits until the slot's load is written, and gives its spans to their streams. */
static void settle(struct lw_sorter *sorter, struct slot *slot)
{
    if (slot->thread_runs)
        pthread_join(slot->thread, NULL);
    slot->thread_runs = false;
    for (size_t i = 0; i < slot->load.spans.count; i++) {
        struct stream *stream = LW_REACH(sorter->streams, i);
        if (slot->load.spans.at[i].size)
            *LW_APPEND(stream->spans) = slot->load.spans.at[i];
    }
    slot->load.spans.count = 0;
}

static struct slot *slot_of(struct lw_sorter *sorter, uint32_t batch)
{
    return &sorter->slots[batch % sorter->slot_count];
}

static void spill(struct lw_sorter *sorter)
{
    struct slot *slot = sorter->filling;
    slot->load.batch = sorter->batch_count++;
    slot->thread_runs = lw_thread_start(&slot->thread, write_load, &slot->load) == 0;
    if (!slot->thread_runs)
        write_load(&slot->load);
    sorter->filling = slot_of(sorter, sorter->batch_count);
    settle(sorter, sorter->filling);
}

/* Returns the load that has room for the bytes. */
static struct load *make_room(struct lw_sorter *sorter, size_t size)
{
    if (sorter->filling->load.count)
        spill(sorter);
    struct load *load = &sorter->filling->load;
    if (size > load->capacity)
        reserve(load, MAX(size, LOAD_SIZE));
    return load;
}

void *lw_sorter_add(struct lw_sorter *sorter, uint32_t stream, int64_t time, size_t size)
{
    struct load *load = &sorter->filling->load;
    size = sizeof(struct lw_sorted_item) + roundup(size, sizeof(struct lw_sorted_item));
    if (load->size + size > load->capacity)
        load = make_room(sorter, size);
    struct lw_sorted_item *item = (struct lw_sorted_item *)(load->items + load->size);
    /* Another core had this memory last. */
    lw_prefetch((char *)item + PREFETCH_DISTANCE, PREFETCH_BYTES);
    item[size / sizeof *item - 1] = (struct lw_sorted_item){0};
    *item = (struct lw_sorted_item){time, size};
    load->keys[load->count++] = (struct key){time, stream, (uint32_t)load->size};
    load->size += size;
    return item + 1;
}

int lw_sorter_seal(struct lw_sorter *sorter)
{
    if (sorter->filling->load.count)
        spill(sorter);
    int error = 0;
    for (struct slot *slot = sorter->slots; slot < sorter->slots + sorter->slot_count; slot++) {
        settle(sorter, slot);
        error = error ? error : slot->load.error;
    }
    return error ? lw_fail(error, "%s", strerror(error)) : 0;
}

static void free_load(struct load *load)
{
    close(load->file);
    free(load->items);
    free(load->packed);
    free(load->keys);
    free(load->spare_keys);
    free(load->spans.at);
}

void lw_sorter_free(struct lw_sorter *sorter)
{
    for (struct slot *slot = sorter->slots; slot < sorter->slots + sorter->slot_count; slot++) {
        settle(sorter, slot);
        free_load(&slot->load);
    }
    for (size_t i = 0; i < sorter->streams.count; i++)
        free(sorter->streams.at[i].spans.at);
    free(sorter->streams.at);
    free(sorter);
}

static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

struct open_span {
    struct lw_unpacker unpacker;
    uint32_t batch;
};

/* The spans that have begun and not ended. They are few, as items come nearly in order. */
struct merge {
    struct open_span *spans;
    size_t count;
};

static struct open_span *earliest_span(const struct merge *merge)
{
    struct open_span *earliest = merge->count ? merge->spans : NULL;
    for (size_t i = 1; i < merge->count; i++) {
        struct open_span *span = &merge->spans[i];
        int64_t lead = earliest->unpacker.item->time - span->unpacker.item->time;
        if (lead > 0 || (lead == 0 && span->batch < earliest->batch))
            earliest = span;
    }
    return earliest;
}

static struct open_span open_span(struct lw_sorter *sorter, const struct span *span)
{
    int file = slot_of(sorter, span->batch)->load.file;
    return (struct open_span){{.file = file, .position = span->start, .end = span->start + span->size},
                              span->batch};
}

static int advance(struct merge *merge, struct open_span *span)
{
    int result = lw_unpack(&span->unpacker);
    if (result > 0)
        return 0;
    lw_unpacker_free(&span->unpacker);
    *span = merge->spans[--merge->count];
    return result;
}

int lw_sorter_drain(struct lw_sorter *sorter, uint32_t stream,
                    int (*visit)(void *context, int64_t time, const void *item), void *context)
{
    if (stream >= sorter->streams.count || !sorter->streams.at[stream].spans.count)
        return 0;
    struct span *waiting = sorter->streams.at[stream].spans.at;
    struct span *end = waiting + sorter->streams.at[stream].spans.count;
    qsort(waiting, (size_t)(end - waiting), sizeof *waiting, compare_spans);
    struct merge merge = {.spans = lw_allocate((size_t)(end - waiting), sizeof *merge.spans)};
    int result = 0;
    while (result == 0 && (merge.count || waiting < end)) {
        struct open_span *span = earliest_span(&merge);
        if (!span || (waiting < end && waiting->time <= span->unpacker.item->time)) {
            span = &merge.spans[merge.count++];
            *span = open_span(sorter, waiting++);
        } else {
            result = visit(context, span->unpacker.item->time, span->unpacker.item + 1);
        }
        if (result == 0)
            result = advance(&merge, span);
    }
    while (merge.count)
        lw_unpacker_free(&merge.spans[--merge.count].unpacker);
    free(merge.spans);
    return result;
}
