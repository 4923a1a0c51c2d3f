#include "tracing/store/sort/spill.h"

#include "common/error.h"
#include "common/memory.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* An item is packed in two parts, its header and the rest. Each has a byte with the two lengths of each pair
 * of words, and then the words, so that finding a length does not wait for the one before. A word is always
 * moved whole, with the next one overlapping its unused bytes, so buffers have WORD bytes to spare. */
enum {
    WORD = 8,
    PAIR = 2 * WORD,
    BUFFER_SIZE = 64 << 10
};

size_t lw_packed_size(size_t size)
{
    return size + size / PAIR + WORD;
}

static unsigned put_word(unsigned char *packed, const char *place)
{
    uint64_t word;
    memcpy(&word, place, WORD);
    unsigned length = WORD - (unsigned)__builtin_clzll(word | 1) / 8;
    word = htole64(word);
    memcpy(packed, &word, WORD);
    return length;
}

static unsigned char *pack_part(unsigned char *lengths, const void *part, size_t size)
{
    unsigned char *packed = lengths + size / PAIR;
    for (const char *pair = part, *end = pair + size; pair < end; pair += PAIR) {
        unsigned first = put_word(packed, pair);
        unsigned second = put_word(packed + first, pair + WORD);
        *lengths++ = (unsigned char)(first << 4 | second);
        packed += first + second;
    }
    return packed;
}

unsigned char *lw_pack(unsigned char *packed, const struct lw_sorted_item *item)
{
    return pack_part(pack_part(packed, item, sizeof *item), item + 1, item->size - sizeof *item);
}

static void get_word(char *place, const unsigned char *packed, unsigned length)
{
    uint64_t word;
    memcpy(&word, packed, WORD);
    word = le64toh(word) & UINT64_MAX >> (8 * (WORD - length) & 63);
    memcpy(place, &word, WORD);
}

/* Makes sure that the buffer holds `wanted` more bytes, or all that are left. */
static int refill(struct lw_unpacker *unpacker, size_t wanted)
{
    size_t kept = unpacker->size - unpacker->offset;
    size_t more = MIN(MAX(wanted, BUFFER_SIZE), (size_t)(unpacker->end - unpacker->position));
    if (kept)
        memmove(unpacker->buffer, unpacker->buffer + unpacker->offset, kept);
    if (kept + more + WORD > unpacker->capacity) {
        unpacker->capacity = kept + more + WORD;
        unpacker->buffer = lw_resize(unpacker->buffer, unpacker->capacity, 1);
    }
    errno = EIO;
    if (pread(unpacker->file, unpacker->buffer + kept, more, unpacker->position) != (ssize_t)more)
        return lw_fail(errno, "cannot read a temporary file: %s", strerror(errno));
    memset(unpacker->buffer + kept + more, 0, WORD);
    unpacker->position += (int64_t)more;
    unpacker->offset = 0;
    unpacker->size = kept + more;
    return 0;
}

/* Unpacks the item's bytes from `start` to `size`. */
static inline int unpack_part(struct lw_unpacker *unpacker, size_t start, size_t size)
{
    size_t wanted = lw_packed_size(size - start);
    if (unpacker->size - unpacker->offset < wanted && unpacker->position < unpacker->end &&
        refill(unpacker, wanted) < 0)
        return -EIO;
    if (size > unpacker->item_capacity) {
        unpacker->item_capacity = size;
        unpacker->item = lw_resize(unpacker->item, size, 1);
    }
    const unsigned char *lengths = unpacker->buffer + unpacker->offset;
    const unsigned char *packed = lengths + (size - start) / PAIR;
    for (char *pair = (char *)unpacker->item + start, *end = pair + (size - start); pair < end;
         pair += PAIR) {
        unsigned first = *lengths >> 4, second = *lengths++ & 15U;
        get_word(pair, packed, first);
        get_word(pair + WORD, packed + first, second);
        packed += first + second;
    }
    unpacker->offset = (size_t)(packed - unpacker->buffer);
    return 1;
}

int lw_unpack(struct lw_unpacker *unpacker)
{
    if (unpacker->offset == unpacker->size && unpacker->position == unpacker->end)
        return 0;
    int result = unpack_part(unpacker, 0, sizeof *unpacker->item);
    return result < 0 ? result : unpack_part(unpacker, sizeof *unpacker->item, unpacker->item->size);
}

void lw_unpacker_free(struct lw_unpacker *unpacker)
{
    free(unpacker->buffer);
    free(unpacker->item);
}
