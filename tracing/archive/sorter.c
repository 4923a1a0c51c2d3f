#include "tracing/archive/sorter.h"

#include "tracing/journal/cursor.h"
#include "tracing/support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MEMORY = 4 << 20,
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS
};

/* Items are framed like events of no known type, so that a cursor can read them back. */
struct frame {
    struct lw_event header;
    int64_t time;
};

struct key {
    int64_t time;
    uint32_t stream, offset;
};

/* A span that is being read. */
struct block {
    int64_t time; /* of the first item not yet visited */
    int64_t start;
    struct lw_cursor cursor;
    const struct frame *frame;
};

/* Items of one stream that lie sorted in the file, and the time of the first. */
struct span {
    int64_t time, start, end;
};

struct stream {
    struct span *spans;
    size_t count;
};

struct lw_sorter {
    int file, error;
    int64_t file_size;
    char *items, *sorted;
    size_t size, capacity;
    struct key *keys, *spare_keys;
    size_t key_count;
    struct stream *streams;
    uint32_t stream_count;
};

static void reserve(struct lw_sorter *sorter, size_t capacity)
{
    sorter->capacity = capacity;
    sorter->items = lw_resize(sorter->items, capacity, 1);
    sorter->sorted = lw_resize(sorter->sorted, capacity, 1);
    sorter->keys = lw_resize(sorter->keys, capacity / sizeof(struct frame), sizeof(struct key));
    sorter->spare_keys = lw_resize(sorter->spare_keys, capacity / sizeof(struct frame), sizeof(struct key));
}

struct lw_sorter *lw_sorter_new(const char *directory)
{
    char *path = lw_format("%s/.laneway-XXXXXX", directory);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        lw_fail(errno, "cannot create a file in %s: %s", directory, strerror(errno));
    else
        unlink(path);
    free(path);
    if (file < 0)
        return NULL;
    struct lw_sorter *sorter = lw_allocate(1, sizeof *sorter);
    sorter->file = file;
    reserve(sorter, MEMORY);
    return sorter;
}

void lw_sorter_free(struct lw_sorter *sorter)
{
    for (uint32_t i = 0; i < sorter->stream_count; i++)
        free(sorter->streams[i].spans);
    close(sorter->file);
    free(sorter->streams);
    free(sorter->items);
    free(sorter->sorted);
    free(sorter->keys);
    free(sorter->spare_keys);
    free(sorter);
}

static size_t digit_of(const struct key *key, bool of_stream, int64_t earliest, int shift)
{
    return (size_t)((of_stream ? key->stream : key->time - earliest) >> shift) % DIGITS;
}

static void sort_by_digit(struct lw_sorter *sorter, bool of_stream, int64_t earliest, int shift)
{
    size_t starts[DIGITS + 1] = {0};
    struct key *from = sorter->keys, *to = sorter->spare_keys;
    size_t count = sorter->key_count;
    for (size_t i = 0; i < count; i++)
        starts[digit_of(&from[i], of_stream, earliest, shift) + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[digit_of(&from[i], of_stream, earliest, shift)]++] = from[i];
    sorter->keys = to;
    sorter->spare_keys = from;
}

/* A radix sort, as qsort is not stable and would take as long as the rest of a conversion. */
static void sort_keys(struct lw_sorter *sorter)
{
    int64_t earliest = INT64_MAX, latest = 0;
    for (size_t i = 0; i < sorter->key_count; i++) {
        earliest = MIN(earliest, sorter->keys[i].time);
        latest = MAX(latest, sorter->keys[i].time);
    }
    for (int shift = 0; shift < 64 && (latest - earliest) >> shift; shift += DIGIT_BITS)
        sort_by_digit(sorter, false, earliest, shift);
    for (int shift = 0; shift < 32 && (sorter->stream_count - 1) >> shift; shift += DIGIT_BITS)
        sort_by_digit(sorter, true, 0, shift);
}

static void write_sorted(struct lw_sorter *sorter)
{
    for (size_t written = 0; written < sorter->size && !sorter->error;) {
        ssize_t count = write(sorter->file, sorter->sorted + written, sorter->size - written);
        if (count <= 0)
            sorter->error = count < 0 ? errno : ENOSPC;
        written += (size_t)count;
    }
}

static void spill(struct lw_sorter *sorter)
{
    if (!sorter->key_count)
        return;
    sort_keys(sorter);
    char *end = sorter->sorted;
    for (size_t i = 0; i < sorter->key_count; i++) {
        const struct key *key = &sorter->keys[i];
        const struct frame *frame = (const struct frame *)(sorter->items + key->offset);
        struct stream *stream = &sorter->streams[key->stream];
        if (i == 0 || key->stream != key[-1].stream) {
            stream->spans = lw_resize(stream->spans, stream->count + 1, sizeof *stream->spans);
            stream->spans[stream->count++] = (struct span){.time = key->time, .start = sorter->file_size};
        }
        end = mempcpy(end, frame, frame->header.size);
        stream->spans[stream->count - 1].end = sorter->file_size += frame->header.size;
    }
    write_sorted(sorter);
    sorter->size = sorter->key_count = 0;
}

void *lw_sorter_add(struct lw_sorter *sorter, uint32_t stream, int64_t time, size_t size)
{
    size = sizeof(struct frame) + roundup(size, 8);
    if (sorter->size + size > sorter->capacity)
        spill(sorter);
    if (size > sorter->capacity)
        reserve(sorter, size);
    while (sorter->stream_count <= stream) {
        sorter->streams = lw_resize(sorter->streams, sorter->stream_count + 1, sizeof *sorter->streams);
        sorter->streams[sorter->stream_count++] = (struct stream){0};
    }
    struct frame *frame = (struct frame *)(sorter->items + sorter->size);
    memset((char *)frame + size - 8, 0, 8);
    *frame = (struct frame){.header.size = (uint32_t)size, .time = time};
    sorter->keys[sorter->key_count++] = (struct key){time, stream, (uint32_t)sorter->size};
    sorter->size += size;
    return frame + 1;
}

static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* The blocks that have begun and not ended. They are few, as items come nearly in order. */
struct merge {
    struct block *blocks;
    size_t count;
};

static struct block *earliest_block(const struct merge *merge)
{
    struct block *earliest = merge->count ? merge->blocks : NULL;
    for (size_t i = 1; i < merge->count; i++) {
        struct block *block = &merge->blocks[i];
        if (block->time < earliest->time || (block->time == earliest->time && block->start < earliest->start))
            earliest = block;
    }
    return earliest;
}

static int advance(struct merge *merge, struct block *block)
{
    struct lw_event *header;
    int result = lw_cursor_next(&block->cursor, &header);
    if (result > 0) {
        block->frame = (const struct frame *)header;
        block->time = block->frame->time;
        return 0;
    }
    lw_cursor_free(&block->cursor);
    *block = merge->blocks[--merge->count];
    return result;
}

int lw_sorter_drain(struct lw_sorter *sorter, uint32_t stream,
                    int (*visit)(void *context, int64_t time, const void *item), void *context)
{
    spill(sorter);
    if (sorter->error)
        return lw_fail(sorter->error, "%s", strerror(sorter->error));
    if (stream >= sorter->stream_count || !sorter->streams[stream].count)
        return 0;
    struct span *waiting = sorter->streams[stream].spans, *end = waiting + sorter->streams[stream].count;
    qsort(waiting, (size_t)(end - waiting), sizeof *waiting, compare_spans);
    struct merge merge = {.blocks = lw_allocate((size_t)(end - waiting), sizeof *merge.blocks)};
    int result = 0;
    while (result == 0 && (merge.count || waiting < end)) {
        struct block *block = earliest_block(&merge);
        if (!block || (waiting < end && waiting->time <= block->time)) {
            block = &merge.blocks[merge.count++];
            *block = (struct block){
                .start = waiting->start,
                .cursor = {.file = sorter->file, .position = waiting->start, .end = waiting->end}};
            waiting++;
        } else {
            result = visit(context, block->time, block->frame + 1);
        }
        if (result == 0)
            result = advance(&merge, block);
    }
    while (merge.count)
        lw_cursor_free(&merge.blocks[--merge.count].cursor);
    free(merge.blocks);
    return result;
}
