#include "tracing/store/journal/reader.h"

#include "common/array.h"
#include "common/error.h"
#include "common/memory.h"
#include "common/time.h"
#include "tracing/events/fields.h"
#include "tracing/events/validator.h"
#include "tracing/store/journal/clock.h"
#include "tracing/store/journal/cursor.h"
#include "tracing/store/journal/format.h"
#include "tracing/store/run_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* The fields of one type of event that hold times. */
struct times {
    LW_ARRAY(struct lw_field) fields;
};

struct lw_journal_reader {
    char *directory, *path;
    struct lw_cursor cursor;
    /* Runs ahead for CLOCK events, so that a time is placed between two exchanges where possible. */
    struct lw_cursor lookahead;
    struct lw_validator *validator;
    struct times times[LW_EVENT_TYPES];
    int32_t rank_count;
    int32_t *clock_of;       /* by rank; 0 is the server's clock */
    struct lw_clock *clocks; /* by the lowest rank that reads each */
    int64_t origin, host_error, device_error, repairs;
    bool ended;
    /* How many lost events the journal's LOST events have counted, and how many this reader has told its
     * caller of. `latest_loss` also holds the LOST event that the reader makes up from the status file. */
    int64_t lost_in_journal, lost_told;
    struct lw_lost_event latest_loss;
    int64_t done, latest; /* `latest` is a time on the server */
    bool aborted;
    struct lw_alive_event alive;
    int failure;
    char *damage;
};

/* Keeps a damaged time from overflowing what it is added to. */
static int64_t bounded(int64_t time)
{
    return MAX(-LW_LARGEST_VALUE, MIN(time, LW_LARGEST_VALUE));
}

static void note_exchange(struct lw_journal_reader *reader, const struct lw_clock_event *exchange)
{
    int32_t clock = reader->clock_of[exchange->header.rank];
    if (clock && exchange->asked <= exchange->answered)
        lw_clock_add(&reader->clocks[clock], bounded(exchange->asked), bounded(exchange->remote),
                     bounded(exchange->answered));
}

/* Damage ahead is reported when the main cursor gets there. */
static void look_ahead(struct lw_journal_reader *reader)
{
    struct lw_event *event;
    while (lw_cursor_next(&reader->lookahead, &event) > 0) {
        if (event->rank >= reader->rank_count)
            continue;
        if (event->type == LW_CLOCK_EVENT)
            note_exchange(reader, (const struct lw_clock_event *)event);
        int32_t clock = event->type == LW_RANK_EVENT ? ((const struct lw_rank_event *)event)->clock : 0;
        if (clock > 0 && clock < reader->rank_count)
            reader->clock_of[event->rank] = clock;
    }
}

static void list_times(struct times *times, const struct lw_event_description *description)
{
    for (const struct lw_field *field = description->fields; field->name; field++)
        if (lw_field_is_time(field))
            *LW_APPEND(times->fields) = *field;
}

static int64_t *time_in(struct lw_event *event, const struct lw_field *field)
{
    return (int64_t *)((char *)event + field->offset);
}

static void move_to_server_clock(struct lw_journal_reader *reader, struct lw_event *event,
                                 struct lw_clock *clock)
{
    if (reader->lookahead.position < reader->cursor.position)
        look_ahead(reader);
    const struct times *times = &reader->times[event->type];
    for (size_t i = 0; i < times->fields.count; i++) {
        int64_t *time = time_in(event, &times->fields.at[i]);
        *time = bounded(*time);
        if (times->fields.at[i].type == LW_FIELD_TIME)
            *time = lw_clock_convert(clock, *time, &reader->host_error);
    }
}

/* Returns whether a time lies before the run. */
static bool correct_times(struct lw_journal_reader *reader, struct lw_event *event)
{
    int32_t clock = reader->clock_of[event->rank];
    if (clock)
        move_to_server_clock(reader, event, &reader->clocks[clock]);
    struct times times = reader->times[event->type];
    int64_t origin = reader->origin, signs = 0;
    for (size_t i = 0; i < times.fields.count; i++) {
        int64_t *time = time_in(event, &times.fields.at[i]);
        *time = bounded((clock ? *time : bounded(*time)) - origin);
        signs |= *time;
    }
    return signs < 0;
}

static void move_into_run(const struct times *times, struct lw_event *event)
{
    for (size_t i = 0; i < times->fields.count; i++) {
        int64_t *time = time_in(event, &times->fields.at[i]);
        *time = MAX(0, *time);
    }
}

static bool raise_to(int64_t *time, int64_t least)
{
    bool raised = *time < least;
    *time = MAX(*time, least);
    return raised;
}

static bool lower_to(int64_t *time, int64_t most)
{
    bool lowered = *time > most;
    *time = MIN(*time, most);
    return lowered;
}

/* A GPU's clock is more exact about how long a kernel took than about when it began. So a kernel that lies
 * outside the host's readings before and after it is moved as a whole, and keeps its length. */
static bool repair_kernel(struct lw_done_event *done)
{
    bool repaired = raise_to(&done->finished, done->launched);
    int64_t length = MAX(0, MIN(done->end - done->start, done->finished - done->launched));
    int64_t start = MAX(done->launched, MIN(done->start, done->finished - length));
    repaired |= start != done->start || start + length != done->end;
    done->start = start;
    done->end = start + length;
    return repaired;
}

/* Where two clocks disagree, the server's is right. */
static bool repair(struct lw_event *event)
{
    switch (event->type) {
    case LW_PHASE_EVENT:
        return raise_to(&LW_AS(phase, event)->end, LW_AS(phase, event)->start);
    case LW_WAIT_EVENT:
        return raise_to(&LW_AS(wait, event)->end, LW_AS(wait, event)->start);
    case LW_WRITE_BACK_EVENT:
        return raise_to(&LW_AS(write_back, event)->end, LW_AS(write_back, event)->start);
    case LW_COPY_EVENT:
        return raise_to(&LW_AS(copy, event)->end, LW_AS(copy, event)->start);
    case LW_PLAN_EVENT:
        return raise_to(&LW_AS(plan, event)->end, LW_AS(plan, event)->start);
    case LW_CALLBACK_EVENT:
        return raise_to(&LW_AS(callback, event)->end, LW_AS(callback, event)->start);
    case LW_STALL_EVENT:
        return raise_to(&LW_AS(stall, event)->end, LW_AS(stall, event)->start);
    case LW_SEND_EVENT:
        return raise_to(&LW_AS(send, event)->done, LW_AS(send, event)->posted);
    case LW_RECEIVE_EVENT:
        return raise_to(&LW_AS(receive, event)->done, LW_AS(receive, event)->posted);
    case LW_BATCH_EVENT:
        return raise_to(&LW_AS(batch, event)->received, LW_AS(batch, event)->sent);
    case LW_REPORT_EVENT:
        return lower_to(&LW_AS(report, event)->sent, LW_AS(report, event)->received);
    case LW_DONE_EVENT:
        return repair_kernel(LW_AS(done, event));
    default:
        return false;
    }
}

static void note_loss(struct lw_journal_reader *reader, struct lw_lost_event *lost)
{
    reader->lost_in_journal = bounded(reader->lost_in_journal + lost->count);
    lost->count = MAX(0, reader->lost_in_journal - reader->lost_told);
    reader->lost_told += lost->count;
    reader->latest_loss.time = lost->time;
    reader->latest_loss.reason = lost->reason;
}

static bool finds_untold_loss(struct lw_journal_reader *reader, const struct lw_run_status *run)
{
    int64_t count = bounded(run->lost) - reader->lost_told;
    if (count <= 0)
        return false;
    reader->lost_told += count;
    reader->latest_loss.count = count;
    return true;
}

/* If the journal lags behind the status, the time in between was not idle. */
static bool finds_silence(struct lw_journal_reader *reader, const struct lw_run_status *run)
{
    bool is_whole = !run->lost && run->done == reader->done;
    if (reader->aborted || !is_whole || run->state != LW_RUN_RUNNING ||
        bounded(run->time) - reader->latest < LW_SECOND)
        return false;
    reader->latest = bounded(run->time);
    reader->alive = LW_EVENT(ALIVE, alive, 0, .time = reader->latest);
    return true;
}

/* Only the status file of a run that goes on, was killed, or whose disk stayed full says how many events were
 * lost, and for how long the run outlasted its last event. */
static int tell_from_status(struct lw_journal_reader *reader, const struct lw_event **event)
{
    struct lw_status status = {0};
    if (reader->ended || !reader->rank_count || lw_status_read(reader->directory, &status) < 0)
        return 0;
    struct lw_run_status run = status.run;
    lw_status_free(&status);
    if (finds_untold_loss(reader, &run))
        *event = &reader->latest_loss.header;
    else if (finds_silence(reader, &run))
        *event = &reader->alive.header;
    else
        return 0;
    return 1;
}

static void note_progress(struct lw_journal_reader *reader, const struct lw_event *event)
{
    reader->done += event->type == LW_DONE_EVENT;
    reader->aborted |= event->type == LW_ABORT_EVENT;
    if (event->type == LW_DONE_EVENT)
        raise_to(&reader->latest, LW_AS(done, event)->heard);
    else if (event->type == LW_GAUGES_EVENT)
        raise_to(&reader->latest, LW_AS(gauges, event)->time);
}

static void take_in(struct lw_journal_reader *reader, struct lw_event *event)
{
    if (event->type == LW_RUN_EVENT) {
        reader->origin = bounded(LW_AS(run, event)->time);
        reader->rank_count = LW_AS(run, event)->ranks;
        reader->clock_of = lw_allocate((size_t)reader->rank_count, sizeof *reader->clock_of);
        reader->clocks = lw_allocate((size_t)reader->rank_count, sizeof *reader->clocks);
    } else if (event->type == LW_RANK_EVENT) {
        reader->clock_of[event->rank] = LW_AS(rank, event)->clock;
    } else if (event->type == LW_DEVICE_CLOCK_EVENT) {
        raise_to(&reader->device_error, LW_AS(device_clock, event)->error);
    }
    bool early = correct_times(reader, event);
    /* A client may well begin its start-up before the server does. */
    reader->repairs += repair(event) || (early && event->type != LW_PHASE_EVENT);
    if (early)
        move_into_run(&reader->times[event->type], event);
    note_progress(reader, event);
    reader->ended = event->type == LW_END_EVENT;
    if (event->type == LW_LOST_EVENT)
        note_loss(reader, LW_AS(lost, event));
    else if (!reader->lost_told && event->type == LW_DONE_EVENT)
        raise_to(&reader->latest_loss.time, LW_AS(done, event)->heard);
    else if (!reader->lost_told && event->type == LW_SUBMIT_EVENT)
        raise_to(&reader->latest_loss.time, LW_AS(submit, event)->time);
}

/* 1 once the header has been read, 0 while the file is too short for one, or an error. */
static int read_header(struct lw_journal_reader *reader)
{
    struct lw_journal_header header;
    ssize_t count = pread(reader->cursor.file, &header, sizeof header, 0);
    if (count < 0)
        return lw_fail(errno, "cannot read %s: %s", reader->path, strerror(errno));
    if (memcmp(header.magic, LW_JOURNAL_MAGIC, MIN((size_t)count, sizeof header.magic)) != 0)
        return lw_fail(EINVAL, "%s is not a Laneway journal", reader->path);
    if (count < (ssize_t)sizeof header)
        return 0;
    if (header.version < 1 || header.version > LW_JOURNAL_VERSION)
        return lw_fail(EPROTO, "%s has journal format %u, and this Laneway reads format %d", reader->path,
                       header.version, LW_JOURNAL_VERSION);
    reader->cursor.version = reader->lookahead.version = header.version;
    reader->cursor.position = reader->lookahead.position = sizeof header;
    return 1;
}

/* rsync brings a copy up to date by putting a new file in its place. */
static bool follow_replacement(struct lw_journal_reader *reader)
{
    struct stat named, opened;
    if (stat(reader->path, &named) != 0 || fstat(reader->cursor.file, &opened) != 0 ||
        named.st_ino == opened.st_ino)
        return false;
    int file = open(reader->path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    close(reader->cursor.file);
    reader->cursor.file = reader->lookahead.file = file;
    return true;
}

static int next_sound(struct lw_journal_reader *reader, struct lw_event **event)
{
    for (;;) {
        int64_t position = reader->cursor.position;
        int result = lw_cursor_next(&reader->cursor, event);
        if (result == 0)
            return 0;
        if (result > 0)
            result = lw_validate(reader->validator, *event);
        if (result < 0) {
            reader->failure = -result;
            reader->damage =
                lw_format("%s %s at byte %" PRId64 ": %s", reader->path,
                          result == -EBADMSG ? "is damaged" : "cannot be read", position, lw_error());
        }
        if (result)
            return result;
    }
}

int lw_journal_reader_next_recorded(struct lw_journal_reader *reader, const struct lw_event **event)
{
    struct lw_event *next = NULL;
    int result = 0;
    while (!reader->failure) {
        result = reader->cursor.position ? 1 : read_header(reader);
        if (result > 0)
            result = next_sound(reader, &next);
        if (result || !follow_replacement(reader))
            break;
    }
    if (reader->failure)
        return lw_fail(reader->failure, "%s", reader->damage);
    if (result > 0) {
        take_in(reader, next);
        *event = next;
    }
    return result;
}

int lw_journal_reader_next(struct lw_journal_reader *reader, const struct lw_event **event)
{
    int result = lw_journal_reader_next_recorded(reader, event);
    return result ? result : tell_from_status(reader, event);
}

struct lw_journal_reader *lw_journal_reader_open(const char *directory)
{
    struct lw_journal_reader *reader = lw_allocate(1, sizeof *reader);
    reader->path = lw_format("%s/" LW_JOURNAL_FILE, directory);
    reader->directory = lw_format("%s", directory);
    reader->latest_loss = LW_EVENT(LOST, lost, 0, .reason = LW_LOST_DISK);
    reader->validator = lw_validator_new();
    for (unsigned type = 0; type < LW_EVENT_TYPES; type++)
        if (lw_event_describe(type))
            list_times(&reader->times[type], lw_event_describe(type));
    int file = reader->cursor.file = reader->lookahead.file = open(reader->path, O_RDONLY | O_CLOEXEC);
    int result =
        file < 0 ? lw_fail(errno, "cannot open %s: %s", reader->path, strerror(errno)) : read_header(reader);
    if (result >= 0)
        return reader;
    lw_journal_reader_close(reader);
    errno = -result;
    return NULL;
}

void lw_journal_reader_close(struct lw_journal_reader *reader)
{
    if (reader->cursor.file >= 0)
        close(reader->cursor.file);
    for (int32_t rank = 0; rank < reader->rank_count; rank++)
        lw_clock_free(&reader->clocks[rank]);
    for (unsigned type = 0; type < LW_EVENT_TYPES; type++)
        free(reader->times[type].fields.at);
    lw_cursor_free(&reader->cursor);
    lw_cursor_free(&reader->lookahead);
    lw_validator_free(reader->validator);
    free(reader->clocks);
    free(reader->clock_of);
    free(reader->damage);
    free(reader->path);
    free(reader->directory);
    free(reader);
}

int64_t lw_journal_reader_clock_error(const struct lw_journal_reader *reader)
{
    return reader->host_error + reader->device_error;
}

int64_t lw_journal_reader_repairs(const struct lw_journal_reader *reader)
{
    return reader->repairs;
}
