/* Puts several streams of items in time order, in little memory, through temporary files. Items of equal
 * time keep their order. */
#ifndef LANEWAY_TRACING_STORE_SORT_SORTER_H
#define LANEWAY_TRACING_STORE_SORT_SORTER_H

#include <stddef.h>
#include <stdint.h>

struct lw_sorter;

struct lw_sorter *lw_sorter_new(const char *directory);
void lw_sorter_free(struct lw_sorter *sorter);

/* Room, 8-aligned, for an item that the caller fills in before the next call. Streams are numbered densely,
 * and `time` is not negative. */
void *lw_sorter_add(struct lw_sorter *sorter, uint32_t stream, int64_t time, size_t size);

/* Ends the adding, and says whether all went well. */
int lw_sorter_seal(struct lw_sorter *sorter);

/* Visits a stream's items until `visit` returns an error. Threads may drain different streams at once. */
int lw_sorter_drain(struct lw_sorter *sorter, uint32_t stream,
                    int (*visit)(void *context, int64_t time, const void *item), void *context);

#endif
