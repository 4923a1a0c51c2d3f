/* The file is a row of chunks of one size. Each has a header with the numbers of its first and last records,
 * and is filled up with zeros. Before a record come its time, if that has changed, and its attributes, if it
 * has any. A record is its kind, the length of its fields unless it has only one, and the fields. A number is
 * a count of bytes and then those bytes. */
#include "tracing/store/archive/write/event_file.h"

#include "common/error.h"
#include "common/files.h"
#include "common/memory.h"
#include "tracing/store/archive/library.h"
#include "tracing/store/run_directory.h"

#include <assert.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Bytes with a meaning. */
enum {
    END_OF_BUFFER = 1,
    END_OF_FILE = 2,
    CHUNK_HEADER = 3,
    TIMESTAMP = 5,
    ATTRIBUTE_LIST = 6,
    METRIC = 31,
    PARAMETER_INT = 33,
    RMA_OP_COMPLETE_BLOCKING = 49,
    LITTLE_ENDIAN_CHUNK = 0x42,
    ALL_ONES = 0xFF,   /* in place of an unsigned number's count */
    LONG_LENGTH = 0xFF /* in place of a length, which follows as a word */
};

/* The most bytes that things take. */
enum {
    WORD = 8,
    MOST_32 = 5,
    MOST_64 = 9,
    MOST_ATTRIBUTE = MOST_32 + 1 + MOST_64
};

enum {
    MOST_ATTRIBUTES = 32,
    LAST_RECORD_OFFSET = 2 + WORD,
    WRITE_BACK_SIZE = 2 << 20
};

/* A number is always stored as a whole word, whose unused bytes the next thing overwrites. So both buffers
 * have a word to spare. */
struct lw_event_file {
    int descriptor, error;
    bool will_be_synced;
    int64_t size, size_sent_to_disk;
    uint64_t record_count;
    int64_t time;
    uint32_t attribute_count;
    unsigned char *attributes_end, *chunk_end;
    unsigned char attributes[MOST_ATTRIBUTES * MOST_ATTRIBUTE + WORD];
    unsigned char chunk[LW_EVENT_CHUNK_SIZE + WORD];
};

static unsigned char *put_word(unsigned char *at, uint64_t word)
{
    word = htole64(word);
    return mempcpy(at, &word, WORD);
}

/* A negative number takes all the bytes of its type. */
static unsigned char *put_signed(unsigned char *at, uint64_t bits)
{
    unsigned count = WORD - (unsigned)__builtin_clzll(bits | 1) / 8 - (bits == 0);
    *at = (unsigned char)count;
    put_word(at + 1, bits);
    return at + 1 + count;
}

static unsigned char *put_64(unsigned char *at, uint64_t number)
{
    if (number != UINT64_MAX)
        return put_signed(at, number);
    *at = ALL_ONES;
    return at + 1;
}

static unsigned char *put_32(unsigned char *at, uint32_t number)
{
    return put_64(at, number == UINT32_MAX ? UINT64_MAX : number);
}

static unsigned char *put_time(unsigned char *at, int64_t time)
{
    *at = TIMESTAMP;
    return put_word(at + 1, (uint64_t)time);
}

static void begin_chunk(struct lw_event_file *file)
{
    file->chunk[0] = CHUNK_HEADER;
    file->chunk[1] = LITTLE_ENDIAN_CHUNK;
    file->chunk_end = put_word(file->chunk + 2, file->record_count + 1) + WORD;
}

static void write_chunk(struct lw_event_file *file, size_t size)
{
    put_word(file->chunk + LAST_RECORD_OFFSET, file->record_count);
    if (!file->error)
        file->error = -lw_write_all(file->descriptor, file->chunk, size);
    file->size += (int64_t)size;
}

static void send_to_disk(struct lw_event_file *file)
{
    if (file->will_be_synced)
        sync_file_range(file->descriptor, file->size_sent_to_disk, 0, SYNC_FILE_RANGE_WRITE);
    file->size_sent_to_disk = file->size;
}

static size_t room_left(const struct lw_event_file *file)
{
    return (size_t)(file->chunk + LW_EVENT_CHUNK_SIZE - file->chunk_end);
}

static void next_chunk(struct lw_event_file *file, int64_t time)
{
    memset(file->chunk_end, 0, room_left(file));
    write_chunk(file, LW_EVENT_CHUNK_SIZE);
    if (file->size - file->size_sent_to_disk >= WRITE_BACK_SIZE)
        send_to_disk(file);
    begin_chunk(file);
    file->chunk_end = put_time(file->chunk_end, time);
    file->time = time;
}

struct lw_event_file *lw_event_file_create(const char *directory, uint32_t location, bool will_be_synced)
{
    char *path = lw_format("%s/" LW_ARCHIVE_NAME "/%u.evt", directory, location);
    struct lw_event_file *file = lw_allocate(1, sizeof *file);
    file->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    file->error = file->descriptor < 0 ? errno : 0;
    file->will_be_synced = will_be_synced;
    file->attributes_end = file->attributes;
    begin_chunk(file);
    free(path);
    return file;
}

int lw_event_file_result(const struct lw_event_file *file)
{
    return file->error ? lw_fail(file->error, "%s", strerror(file->error)) : 0;
}

uint64_t lw_event_file_record_count(const struct lw_event_file *file)
{
    return file->record_count;
}

int lw_event_file_close(struct lw_event_file *file)
{
    *file->chunk_end++ = END_OF_FILE;
    *file->chunk_end++ = END_OF_BUFFER;
    write_chunk(file, (size_t)(file->chunk_end - file->chunk));
    send_to_disk(file);
    if (file->descriptor >= 0 && close(file->descriptor) != 0 && !file->error)
        file->error = errno;
    int result = lw_event_file_result(file);
    free(file);
    return result;
}

static unsigned char *put_value(unsigned char *at, OTF2_Type type, int64_t value)
{
    if (type == OTF2_TYPE_INT64)
        return put_signed(at, (uint64_t)value);
    if (type == OTF2_TYPE_INT32)
        return put_signed(at, (uint32_t)value);
    return type == OTF2_TYPE_DOUBLE ? put_word(at, (uint64_t)value) : put_32(at, (uint32_t)value);
}

void lw_put_attribute(struct lw_event_file *file, OTF2_AttributeRef attribute, OTF2_Type type, int64_t value)
{
    assert(file->attribute_count < MOST_ATTRIBUTES);
    file->attribute_count++;
    unsigned char *at = put_32(file->attributes_end, attribute);
    *at = type;
    file->attributes_end = put_value(at + 1, type, value);
}

/* The library picks the form of a list's length by the most that the list could take. */
static size_t most_for_attributes(const struct lw_event_file *file)
{
    return MOST_32 + (size_t)file->attribute_count * MOST_ATTRIBUTE;
}

static size_t attribute_header_size(const struct lw_event_file *file)
{
    return most_for_attributes(file) < LONG_LENGTH ? 2 : 2 + WORD;
}

static unsigned char *put_attributes(unsigned char *at, struct lw_event_file *file)
{
    unsigned char *list = at + attribute_header_size(file);
    unsigned char *end = mempcpy(put_32(list, file->attribute_count), file->attributes,
                                 (size_t)(file->attributes_end - file->attributes));
    bool is_long = list > at + 2;
    at[0] = ATTRIBUTE_LIST;
    at[1] = is_long ? LONG_LENGTH : (unsigned char)(end - list);
    if (is_long)
        put_word(at + 2, (uint64_t)(end - list));
    file->attribute_count = 0;
    file->attributes_end = file->attributes;
    return end;
}

/* Returns the place for the `most` bytes that follow the record's kind. */
static inline unsigned char *begin_record(struct lw_event_file *file, int64_t time, int kind, size_t most)
{
    assert(time >= file->time);
    if (file->attribute_count)
        most += attribute_header_size(file) + most_for_attributes(file);
    if (1 + WORD + 1 + most >= room_left(file))
        next_chunk(file, time);
    unsigned char *at = time > file->time || time == 0 ? put_time(file->chunk_end, time) : file->chunk_end;
    file->time = time;
    file->record_count++;
    if (file->attribute_count)
        at = put_attributes(at, file);
    *at = (unsigned char)kind;
    return at + 1;
}

/* The same for a record of several fields, which end_fields ends. */
static unsigned char *begin_fields(struct lw_event_file *file, int64_t time, int kind, size_t most)
{
    file->chunk_end = begin_record(file, time, kind, 1 + most);
    return file->chunk_end + 1;
}

static void end_fields(struct lw_event_file *file, unsigned char *end)
{
    *file->chunk_end = (unsigned char)(end - file->chunk_end - 1);
    file->chunk_end = end;
}

void lw_put_region(struct lw_event_file *file, int64_t time, enum lw_region_record kind,
                   OTF2_RegionRef region)
{
    file->chunk_end = put_32(begin_record(file, time, (int)kind, MOST_32), region);
}

void lw_put_parameter(struct lw_event_file *file, int64_t time, OTF2_ParameterRef parameter, int64_t value)
{
    unsigned char *at = begin_fields(file, time, PARAMETER_INT, MOST_32 + MOST_64);
    end_fields(file, put_signed(put_32(at, parameter), (uint64_t)value));
}

void lw_put_message(struct lw_event_file *file, int64_t time, enum lw_message_record kind,
                    const struct lw_mpi_message *message)
{
    bool has_request = kind == LW_MPI_ISEND || kind == LW_MPI_IRECV;
    unsigned char *at =
        begin_fields(file, time, (int)kind, 3 * MOST_32 + MOST_64 + (has_request ? MOST_64 : 0));
    at = put_32(at, message->peer);
    at = put_32(at, message->communicator);
    at = put_32(at, message->tag);
    at = put_64(at, message->bytes);
    end_fields(file, has_request ? put_64(at, message->request) : at);
}

void lw_put_request(struct lw_event_file *file, int64_t time, enum lw_request_record kind, uint64_t request)
{
    file->chunk_end = put_64(begin_record(file, time, (int)kind, MOST_64), request);
}

void lw_put_copy(struct lw_event_file *file, int64_t time, enum lw_copy_record kind, OTF2_RmaWinRef window,
                 uint32_t remote, uint64_t bytes, uint64_t id)
{
    unsigned char *at = begin_fields(file, time, (int)kind, 2 * MOST_32 + 2 * MOST_64);
    at = put_32(at, window);
    at = put_32(at, remote);
    at = put_64(at, bytes);
    end_fields(file, put_64(at, id));
}

void lw_put_copy_end(struct lw_event_file *file, int64_t time, OTF2_RmaWinRef window, uint64_t id)
{
    unsigned char *at = begin_fields(file, time, RMA_OP_COMPLETE_BLOCKING, MOST_32 + MOST_64);
    end_fields(file, put_64(put_32(at, window), id));
}

void lw_put_metric(struct lw_event_file *file, int64_t time, OTF2_MetricRef metric, const uint64_t *values,
                   int count)
{
    size_t most = MOST_32 + 1 + (size_t)count * (1 + MOST_64);
    assert(most < LONG_LENGTH);
    unsigned char *at = put_32(begin_fields(file, time, METRIC, most), metric);
    *at++ = (unsigned char)count;
    for (int i = 0; i < count; i++) {
        *at = OTF2_TYPE_UINT64;
        at = put_64(at + 1, values[i]);
    }
    end_fields(file, at);
}
