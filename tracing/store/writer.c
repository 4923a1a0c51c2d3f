#include "tracing/store/writer.h"

#include "common/error.h"
#include "common/memory.h"
#include "common/threads.h"
#include "common/time.h"
#include "tracing/events/fields.h"
#include "tracing/store/archive/write/convert.h"
#include "tracing/store/archive/write/head_start.h"
#include "tracing/store/archive/write/translation.h"
#include "tracing/store/journal/format.h"
#include "tracing/store/journal/loss_filter.h"
#include "tracing/store/rounds/rounds.h"
#include "tracing/store/run_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    HURRIED_PERIODS = 6,
    STATUS_ROOM = 64 << 10,
    /* So much is written without waiting for the period's end. A buffer that grew further would have the
     * server wait for fresh pages. */
    FULL_BUFFER = 512 << 10,
    HEAD_START_SIZE = 4 << 20, /* a smaller journal is converted in no time */
    LARGEST_BACKLOG = 256 << 20
};

static const int64_t PERIOD = 50 * LW_MILLISECOND;

struct lw_journal {
    char *directory;
    int file, status_file;
    pthread_t thread;
    struct lw_rounds *rounds; /* or NULL; only the caller's thread uses it */
    atomic_bool may_start_early;

    pthread_mutex_t lock;
    pthread_cond_t wake, flushed;
    int64_t flushes;
    struct lw_events pending;
    int64_t room; /* bytes left under the size limit */
    struct lw_loss_filter filter;
    struct lw_status_image *status;
    bool status_is_new, closing;
    bool paused; /* between rounds there is no server, so the journal's thread keeps the status fresh */

    /* Only the journal's thread uses these. */
    struct lw_events writing;
    size_t written; /* bytes of `writing` */
    int64_t size;   /* bytes of records in the file */
    struct lw_head_start *head_start;
    struct lw_status_image *published;
    bool warned;
    int error; /* of the last write */
};

/* The offset of the last record boundary at or before `limit`. */
static size_t boundary(const void *records, size_t limit)
{
    size_t offset = 0;
    while (lw_events_next((void *)records, limit, &offset))
        continue;
    return offset;
}

static void start_dropping(struct lw_journal *journal, enum lw_loss reason)
{
    journal->filter.dropping = true;
    journal->filter.reason = reason;
}

static void take_records(struct lw_journal *journal, const void *records, size_t size)
{
    pthread_mutex_lock(&journal->lock);
    if (!journal->filter.dropping && journal->pending.size > LARGEST_BACKLOG)
        start_dropping(journal, LW_LOST_BACKLOG);
    size_t taken = journal->filter.dropping ? 0 : size;
    if (taken && (int64_t)size > journal->room) {
        taken = boundary(records, (size_t)journal->room);
        start_dropping(journal, LW_LOST_LIMIT);
    }
    journal->room -= (int64_t)taken;
    bool was_full = journal->pending.size >= FULL_BUFFER;
    lw_records_add(&journal->pending, records, taken);
    if (taken < size)
        lw_loss_filter_apply(&journal->filter, (const char *)records + taken, size - taken,
                             &journal->pending);
    bool is_full = journal->pending.size >= FULL_BUFFER;
    pthread_mutex_unlock(&journal->lock);
    if (is_full && !was_full)
        pthread_cond_signal(&journal->wake);
}

static void take_events(struct lw_journal *journal, const struct lw_events *events)
{
    take_records(journal, events->bytes, events->size);
}

void lw_journal_append(struct lw_journal *journal, const void *records, size_t size)
{
    if (journal->rounds)
        take_events(journal, lw_rounds_join(journal->rounds, records, size));
    else
        take_records(journal, records, size);
}

void lw_journal_publish(struct lw_journal *journal, const struct lw_status *status)
{
    if (journal->rounds)
        status = lw_rounds_status(journal->rounds, status);
    pthread_mutex_lock(&journal->lock);
    journal->paused = journal->rounds && lw_rounds_are_paused(journal->rounds);
    journal->status = lw_status_pack(journal->status, status);
    journal->status_is_new = true;
    pthread_mutex_unlock(&journal->lock);
}

/* Keeps the record that the disk cut in two, and the definitions after it, in case there is room later. */
static void give_up_backlog(struct lw_journal *journal)
{
    struct lw_events *writing = &journal->writing;
    struct lw_events kept = {0};
    size_t start = boundary(writing->bytes, journal->written);
    size_t end = start;
    lw_events_next(writing->bytes, writing->size, &end);
    lw_records_add(&kept, writing->bytes + start, end - start);

    pthread_mutex_lock(&journal->lock);
    start_dropping(journal, LW_LOST_DISK);
    lw_loss_filter_apply(&journal->filter, writing->bytes + end, writing->size - end, &kept);
    lw_loss_filter_apply(&journal->filter, journal->pending.bytes, journal->pending.size, &kept);
    journal->pending.size = 0;
    pthread_mutex_unlock(&journal->lock);

    lw_events_free(writing);
    *writing = kept;
    journal->written -= start;
}

/* Gives back the room of its temporary files, and returns whether there were any. */
static bool give_up_head_start(struct lw_journal *journal)
{
    struct lw_translation *translation = lw_head_start_end(journal->head_start);
    bool had_files = translation;
    lw_translation_free(translation);
    journal->head_start = NULL;
    return had_files;
}

static void note_growth(struct lw_journal *journal, int64_t bytes)
{
    bool was_small = journal->size < HEAD_START_SIZE;
    journal->size += bytes;
    if (was_small && journal->size >= HEAD_START_SIZE && journal->may_start_early)
        journal->head_start = lw_head_start_begin(journal->directory);
    lw_head_start_wake(journal->head_start);
}

static void write_events(struct lw_journal *journal)
{
    struct lw_events *writing = &journal->writing;
    while (journal->written < writing->size) {
        ssize_t count =
            write(journal->file, writing->bytes + journal->written, writing->size - journal->written);
        if (count > 0) {
            journal->written += (size_t)count;
            note_growth(journal, count);
            continue;
        }
        journal->error = count < 0 ? errno : ENOSPC;
        if (!give_up_head_start(journal)) {
            give_up_backlog(journal);
            return;
        }
    }
    writing->size = journal->written = 0;
    journal->error = 0;
}

/* A status that cannot be written only leaves the dashboard behind. */
static bool write_status(struct lw_journal *journal)
{
    lw_status_seal(journal->published);
    return pwrite(journal->status_file, journal->published, journal->published->size, 0) > 0;
}

static void warn_of_loss(struct lw_journal *journal, enum lw_loss reason)
{
    const char *cause = "the disk does not keep up";
    if (reason == LW_LOST_LIMIT)
        cause = "it has reached its size limit, which LANEWAY_TRACE_LIMIT sets";
    if (reason == LW_LOST_DISK)
        cause = strerror(journal->error);
    lw_warn("the trace in %s ends here (%s); the run goes on", journal->directory, cause);
    journal->warned = true;
}

static void flush(struct lw_journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    if (journal->writing.size) {
        lw_records_add(&journal->writing, journal->pending.bytes, journal->pending.size);
        journal->pending.size = 0;
    } else {
        struct lw_events emptied = journal->writing;
        journal->writing = journal->pending;
        journal->pending = emptied;
    }
    bool status_is_new = journal->status_is_new, paused = journal->paused;
    if (status_is_new) {
        struct lw_status_image *spare = journal->published;
        journal->published = journal->status;
        journal->status = spare;
        journal->status_is_new = false;
    }
    pthread_mutex_unlock(&journal->lock);

    write_events(journal);

    pthread_mutex_lock(&journal->lock);
    struct lw_loss_filter filter = journal->filter;
    pthread_mutex_unlock(&journal->lock);
    if (filter.lost && !journal->warned)
        warn_of_loss(journal, filter.reason);
    if (paused)
        lw_status_renew(journal->published, lw_read_clock(CLOCK_REALTIME));
    if (journal->published && (status_is_new || paused || journal->published->run.lost != filter.lost)) {
        journal->published->run.lost = filter.lost;
        write_status(journal);
    }
}

static struct timespec next_period(clockid_t clock)
{
    return lw_timespec(lw_read_clock(clock) + PERIOD);
}

/* Sleeps for one period, and says whether the journal is closing. */
static bool rest(struct lw_journal *journal)
{
    struct timespec deadline = next_period(CLOCK_MONOTONIC);
    pthread_mutex_lock(&journal->lock);
    if (!journal->closing && (journal->pending.size < FULL_BUFFER || journal->error))
        pthread_cond_clockwait(&journal->wake, &journal->lock, CLOCK_MONOTONIC, &deadline);
    bool closing = journal->closing;
    pthread_mutex_unlock(&journal->lock);
    return closing;
}

static void *keep_writing(void *argument)
{
    struct lw_journal *journal = argument;
    for (bool closing = false; !closing;) {
        closing = rest(journal);
        flush(journal);
        pthread_mutex_lock(&journal->lock);
        journal->flushes++;
        pthread_cond_signal(&journal->flushed);
        pthread_mutex_unlock(&journal->lock);
    }
    return NULL;
}

void lw_journal_hurry(struct lw_journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    /* A flush that is under way may have missed the latest records. */
    int64_t goal = journal->flushes + 2;
    for (int round = 0; round < HURRIED_PERIODS && journal->flushes < goal; round++) {
        struct timespec deadline = next_period(CLOCK_MONOTONIC);
        pthread_cond_signal(&journal->wake);
        pthread_cond_clockwait(&journal->flushed, &journal->lock, CLOCK_MONOTONIC, &deadline);
    }
    pthread_mutex_unlock(&journal->lock);
}

void lw_journal_allow_head_start(struct lw_journal *journal)
{
    journal->may_start_early = true;
}

void lw_journal_expect_rounds(struct lw_journal *journal)
{
    journal->rounds = lw_rounds_new();
}

void lw_journal_end_round(struct lw_journal *journal, int64_t time)
{
    lw_rounds_note_return(journal->rounds, time);
    lw_journal_hurry(journal);
}

bool lw_journal_has_lanes(const struct lw_journal *journal, const struct lw_events *facts)
{
    return lw_rounds_have_lanes(journal->rounds, facts);
}

static int create_file(const struct lw_journal *journal, const char *name)
{
    char *path = lw_format("%s/%s", journal->directory, name);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        file = lw_fail(errno, "cannot create %s: %s", path, strerror(errno));
    free(path);
    return file;
}

/* Of runs that were given one directory at the same moment, the one that creates the status file keeps it. */
static int create_files(struct lw_journal *journal, const char *path)
{
    do {
        free(journal->directory);
        journal->directory = lw_run_directory_make(path);
        if (!journal->directory)
            return -errno;
        journal->status_file = create_file(journal, LW_STATUS_FILE);
    } while (journal->status_file == -EEXIST);
    if (journal->status_file < 0)
        return journal->status_file;
    /* The status must be able to count the losses when the disk is full. */
    fallocate(journal->status_file, FALLOC_FL_KEEP_SIZE, 0, STATUS_ROOM);
    journal->file = create_file(journal, LW_JOURNAL_FILE);
    if (journal->file < 0)
        return journal->file;

    lw_run_directory_lock(journal->file);
    const struct lw_journal_header header = {.magic = LW_JOURNAL_MAGIC, .version = LW_JOURNAL_VERSION};
    errno = ENOSPC;
    if (write(journal->file, &header, sizeof header) != sizeof header)
        return lw_fail(errno, "cannot write in %s: %s", journal->directory, strerror(errno));
    return 0;
}

static void free_journal(struct lw_journal *journal)
{
    give_up_head_start(journal);
    if (journal->file >= 0)
        close(journal->file);
    if (journal->status_file >= 0)
        close(journal->status_file);
    lw_rounds_free(journal->rounds);
    lw_events_free(&journal->pending);
    lw_events_free(&journal->writing);
    free(journal->status);
    free(journal->published);
    free(journal->directory);
    free(journal);
}

struct lw_journal *lw_journal_open(const char *path, int64_t size_limit)
{
    struct lw_journal *journal = lw_allocate(1, sizeof *journal);
    int64_t room = size_limit - (int64_t)sizeof(struct lw_journal_header);
    *journal = (struct lw_journal){.file = -1,
                                   .status_file = -1,
                                   .lock = PTHREAD_MUTEX_INITIALIZER,
                                   .wake = PTHREAD_COND_INITIALIZER,
                                   .flushed = PTHREAD_COND_INITIALIZER,
                                   .room = room > 0 ? room : 0};
    if (create_files(journal, path) < 0 || lw_thread_start(&journal->thread, keep_writing, journal) < 0) {
        free_journal(journal);
        return NULL;
    }
    return journal;
}

const char *lw_journal_directory(const struct lw_journal *journal)
{
    return journal->directory;
}

static void *convert(void *argument)
{
    struct lw_journal *journal = argument;
    struct lw_conversion conversion;
    struct lw_translation *begun = lw_head_start_end(journal->head_start);
    journal->head_start = NULL;
    /* A head start may have failed on a disk that was full only for a while. */
    if (!begun || lw_convert_rest(journal->directory, begun, &conversion) < 0)
        journal->error = -lw_convert(journal->directory, NULL, &conversion);
    if (!journal->error && *conversion.damage)
        journal->error = -lw_fail(EBADMSG, "the archive ends early, as %s", conversion.damage);
    return journal->error ? lw_format("%s", lw_error()) : NULL;
}

static void publish_state(struct lw_journal *journal, enum lw_run_state state)
{
    if (!journal->published)
        return;
    journal->published->run.realtime = lw_read_clock(CLOCK_REALTIME);
    journal->published->run.state = state;
    write_status(journal);
}

/* The status stays fresh meanwhile, so that a long conversion does not look like a killed run. */
static int archive(struct lw_journal *journal)
{
    pthread_t thread;
    int result = lw_thread_start(&thread, convert, journal);
    if (result < 0)
        return result;
    void *sentence;
    struct timespec deadline;
    do {
        publish_state(journal, LW_RUN_ARCHIVING);
        deadline = next_period(CLOCK_REALTIME);
    } while (pthread_timedjoin_np(thread, &sentence, &deadline) == ETIMEDOUT);
    result = sentence ? lw_fail(journal->error, "%s", (char *)sentence) : 0;
    free(sentence);
    return result;
}

int lw_journal_close(struct lw_journal *journal)
{
    if (journal->rounds)
        take_events(journal, lw_rounds_end(journal->rounds));
    pthread_mutex_lock(&journal->lock);
    lw_loss_filter_report(&journal->filter, &journal->pending);
    journal->closing = true;
    pthread_cond_signal(&journal->wake);
    pthread_mutex_unlock(&journal->lock);
    pthread_join(journal->thread, NULL);

    int result = journal->error ? lw_fail(journal->error, "cannot write the journal in %s: %s",
                                          journal->directory, strerror(journal->error))
                                : archive(journal);
    publish_state(journal, LW_RUN_ENDED);
    free_journal(journal);
    return result;
}
