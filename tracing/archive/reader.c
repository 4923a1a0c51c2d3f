#include "tracing/archive/reader.h"

#include "tracing/archive/decoder.h"
#include "tracing/archive/input.h"
#include "tracing/archive/library.h"
#include "tracing/archive/vocabulary.h"
#include "tracing/support/error.h"
#include "tracing/validator.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    /* Records read from a location at a time, and more of them from one that has to be opened for it. */
    BATCH = 512,
    REOPENED_BATCH = 2048,
    MOST_OPEN_FILES = 512
};

struct location {
    struct lw_strand strand;
    const struct lw_definition *definition;
    OTF2_EvtReader *records; /* while it is open */
    uint64_t position;
};

struct lw_archive_reader {
    struct lw_input *input;
    struct lw_decoder *decoder;
    struct lw_validator *validator;
    struct location *locations;
    size_t location_count;
    long files_left; /* that may stay open */
    int64_t events_left, clock_error;
    char *failure;
};

/* The location that has been read least far, which keeps few events waiting for earlier ones. */
static struct location *laggard(const struct lw_archive_reader *reader)
{
    struct location *found = NULL;
    for (size_t i = 0; i < reader->location_count; i++) {
        struct location *location = &reader->locations[i];
        if (location->position < location->definition->record_count &&
            (!found || location->strand.time < found->strand.time))
            found = location;
    }
    return found;
}

static void open_location(struct lw_archive_reader *reader, struct location *location)
{
    location->records = OTF2_Reader_GetEvtReader(reader->input->reader, location->definition->id);
    if (!location->records)
        return;
    reader->files_left--;
    lw_decoder_attach(&location->strand, location->records);
    if (location->position)
        OTF2_EvtReader_Seek(location->records, location->position + 1);
}

static int read_batch(struct lw_archive_reader *reader, struct location *location)
{
    lw_otf2_begin();
    if (!location->records)
        open_location(reader, location);
    uint64_t left = location->definition->record_count - location->position;
    uint64_t wanted = MIN(left, reader->files_left < 0 ? REOPENED_BATCH : BATCH), count = 0;
    bool sound =
        !lw_otf2_failed() && OTF2_EvtReader_ReadEvents(location->records, wanted, &count) == OTF2_SUCCESS;
    location->position += count;
    if (!sound || count < wanted)
        return lw_input_damaged(reader->input, "%" PRIu64 ".evt, at record %" PRIu64 ": %s",
                                location->definition->id, location->position,
                                lw_otf2_result() ? lw_error() : "it is missing or out of place");
    if (count == left || reader->files_left < 0) {
        OTF2_Reader_CloseEvtReader(reader->input->reader, location->records);
        location->records = NULL;
        reader->files_left++;
    }
    return 0;
}

static int next_sound(struct lw_archive_reader *reader, const struct lw_event **event)
{
    int result = 0;
    while (result == 0 && reader->events_left) {
        *event = lw_decoder_next(reader->decoder);
        if (*event) {
            reader->events_left--;
            result = lw_validate(reader->validator, *event);
            if (result > 0)
                result = lw_validate_times(*event);
            if (result < 0)
                lw_input_damaged(reader->input, "%s", lw_error());
        } else {
            struct location *location = laggard(reader);
            result = location ? read_batch(reader, location)
                              : lw_input_damaged(reader->input, "an event is missing");
        }
    }
    return result;
}

int lw_archive_reader_next(struct lw_archive_reader *reader, const struct lw_event **event)
{
    if (reader->failure)
        return lw_fail(EBADMSG, "%s", reader->failure);
    int result = next_sound(reader, event);
    if (result < 0)
        reader->failure = lw_format("%s", lw_error());
    return result;
}

static int read_properties(struct lw_archive_reader *reader)
{
    const struct lw_input *input = reader->input;
    int64_t version = lw_input_number(input, LW_FORMAT_PROPERTY);
    if (version < 0)
        return lw_fail(ENOTSUP,
                       "%s was written by another tool; `laneway-trace export` can convert it to perfetto "
                       "or paje",
                       input->anchor);
    if (version != LW_ARCHIVE_VERSION)
        return lw_fail(EPROTO, "%s has archive format %" PRId64 ", and this Laneway reads format %d",
                       input->anchor, version, LW_ARCHIVE_VERSION);
    reader->events_left = lw_input_number(input, LW_EVENTS_PROPERTY);
    reader->clock_error = lw_input_number(input, LW_CLOCK_ERROR_PROPERTY);
    if (reader->events_left < 1 || reader->clock_error < 0 || input->catalog.tick_count > LW_LARGEST_VALUE)
        return lw_input_damaged(input, "its length or its properties are wrong");
    return 0;
}

static int prepare_locations(struct lw_archive_reader *reader)
{
    const struct lw_catalog *catalog = &reader->input->catalog;
    reader->decoder = lw_decoder_new(catalog, reader->events_left);
    reader->locations =
        lw_allocate(lw_table_count(&catalog->tables[LW_LOCATIONS]), sizeof *reader->locations);
    reader->files_left = MIN(sysconf(_SC_OPEN_MAX) / 4, MOST_OPEN_FILES);
    for (const struct lw_definition *definition = lw_catalog_first(catalog, LW_LOCATIONS); definition;
         definition = lw_table_next(definition)) {
        const struct lw_definition *group = definition->parent;
        if (!group)
            return lw_input_damaged(reader->input, "a location is in no group");
        int32_t rank = (int32_t)(group->creator ? group->creator->id : group->id);
        reader->locations[reader->location_count++] =
            (struct location){.strand = {.decoder = reader->decoder, .rank = rank}, .definition = definition};
        int result = lw_input_prepare(reader->input, definition);
        if (result < 0)
            return result;
    }
    return 0;
}

struct lw_archive_reader *lw_archive_reader_open(const char *path)
{
    struct lw_input *input = lw_input_open(path);
    if (!input)
        return NULL;
    struct lw_archive_reader *reader = lw_allocate(1, sizeof *reader);
    reader->input = input;
    reader->validator = lw_validator_new();
    int result = read_properties(reader);
    if (result == 0)
        result = prepare_locations(reader);
    if (result == 0)
        return reader;
    lw_archive_reader_close(reader);
    errno = -result;
    return NULL;
}

void lw_archive_reader_close(struct lw_archive_reader *reader)
{
    for (size_t i = 0; i < reader->location_count; i++)
        lw_events_free(&reader->locations[i].strand.open);
    if (reader->decoder)
        lw_decoder_free(reader->decoder);
    lw_input_close(reader->input);
    lw_validator_free(reader->validator);
    free(reader->locations);
    free(reader->failure);
    free(reader);
}

int64_t lw_archive_reader_length(const struct lw_archive_reader *reader)
{
    return (int64_t)reader->input->catalog.tick_count;
}

int64_t lw_archive_reader_clock_error(const struct lw_archive_reader *reader)
{
    return reader->clock_error;
}
