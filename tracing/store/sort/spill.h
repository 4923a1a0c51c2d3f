/* The sorter's temporary files. Their items are mostly small integers, so each 64-bit word is stored without
 * its leading zero bytes, which more than halves the room that a conversion needs. */
#ifndef LANEWAY_TRACING_STORE_SORT_SPILL_H
#define LANEWAY_TRACING_STORE_SORT_SPILL_H

#include <stddef.h>
#include <stdint.h>

struct lw_sorted_item {
    int64_t time;
    uint64_t size; /* of the whole item, a multiple of 16 */
};

/* The most bytes that packing items of `size` bytes touches. */
size_t lw_packed_size(size_t size);
/* Returns the end of what it wrote. */
unsigned char *lw_pack(unsigned char *packed, const struct lw_sorted_item *item);

/* Reads back the items between two places in a file. Set the first three members and clear the rest. */
struct lw_unpacker {
    int file;
    int64_t position, end;
    unsigned char *buffer;
    size_t capacity, size, offset;
    struct lw_sorted_item *item;
    size_t item_capacity;
};

/* 1 with the next `item`, 0 at the end, or an error. */
int lw_unpack(struct lw_unpacker *unpacker);
void lw_unpacker_free(struct lw_unpacker *unpacker);

#endif
