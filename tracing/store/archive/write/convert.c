#include "config.h"

#include "tracing/store/archive/write/convert.h"

#include "common/error.h"
#include "common/files.h"
#include "common/memory.h"
#include "tracing/store/archive/markers.h"
#include "tracing/store/archive/schema.h"
#include "tracing/store/archive/write/definitions.h"
#include "tracing/store/archive/write/timeline.h"
#include "tracing/store/archive/write/translation.h"
#include "tracing/store/run_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGE ".converting"
#define ANCHOR LW_ARCHIVE_NAME ".otf2"

struct converter {
    const char *run;
    bool replaces_journal;
    int directory; /* of the archive */
    char *stage;   /* the directory in which the archive is written, before it is moved into place */
    struct lw_translation *translation;
    struct lw_translated *translated; /* once that is finished */
    struct lw_conversion *outcome;
};

static const char *loss_text(enum lw_loss loss)
{
    if (loss == LW_LOST_LIMIT)
        return "the journal reached its size limit";
    return loss == LW_LOST_DISK ? "the disk was full or failed" : "the disk did not keep up";
}

static void summarise(struct converter *converter)
{
    const struct lw_tally *tally = &converter->translated->tally;
    FILE *text = fmemopen(converter->outcome->summary, sizeof converter->outcome->summary, "w");
    if (!text)
        return;
    fprintf(text, "%" PRId64 " task%s in %.3f s", tally->tasks, tally->tasks == 1 ? "" : "s",
            1e-9 * (double)tally->length);
    if (tally->unfinished_tasks)
        fprintf(text, ", %" PRId64 " of them unfinished", tally->unfinished_tasks);
    if (tally->lost)
        fprintf(text, "; %" PRId64 " events lost from %.3f s on, as %s", tally->lost,
                1e-9 * (double)tally->lost_since, loss_text(tally->loss));
    if (!tally->ended)
        fprintf(text, "; the trace stops before the run's end");
    fclose(text);
}

static void set_number(OTF2_Archive *archive, const char *name, int64_t number)
{
    char text[32];
    snprintf(text, sizeof text, "%" PRId64, number);
    OTF2_Archive_SetProperty(archive, name, text, true);
}

static void describe(const struct converter *converter, OTF2_Archive *archive)
{
    const struct lw_tally *tally = &converter->translated->tally;
    OTF2_Archive_SetCreator(archive, PACKAGE_STRING);
    OTF2_Archive_SetDescription(archive, converter->outcome->summary);
    OTF2_Archive_SetBoolProperty(archive, "OTF2::MPI_COMMUNICATION_COMPLETE", true, true);
    set_number(archive, LW_FORMAT_PROPERTY, LW_ARCHIVE_VERSION);
    set_number(archive, LW_EVENTS_PROPERTY, tally->events);
    set_number(archive, LW_CLOCK_ERROR_PROPERTY, converter->translated->clock_error);
    set_number(archive, LW_REPAIRS_PROPERTY, tally->repairs);
    set_number(archive, "LANEWAY::LOST_EVENTS", tally->lost);
    set_number(archive, "LANEWAY::UNFINISHED_TASKS", tally->unfinished_tasks);
    OTF2_Archive_SetBoolProperty(archive, "LANEWAY::ENDED", tally->ended, true);
}

static int write_contents(struct converter *converter, OTF2_Archive *archive)
{
    struct lw_translated *translated = converter->translated;
    struct lw_archive_target target = {archive, converter->stage, converter->replaces_journal};
    OTF2_Archive_OpenDefFiles(archive);
    int result = lw_otf2_result();
    if (result == 0)
        result = lw_timelines_write(&target, &translated->layout, translated->sorter, &translated->tally);
    if (result < 0)
        return result;
    OTF2_Archive_CloseDefFiles(archive);
    describe(converter, archive);
    return lw_definitions_write(archive, &translated->layout, translated->tally.length);
}

static int write_archive(struct converter *converter)
{
    const struct lw_archive_layout *layout = &converter->translated->layout;
    /* The longest definition is a group, with at most 5 bytes for each member. */
    size_t members = lw_table_count(&layout->locations) + lw_table_count(&layout->regions);
    lw_otf2_begin();
    OTF2_Archive *archive = lw_otf2_create(converter->stage, 10 * members + 1024);
    int result = archive ? write_contents(converter, archive) : lw_otf2_result();
    /* After a failed write, OTF2 3.0 would free a buffer twice in closing, so its memory is given up. */
    if (result < 0)
        return result;
    OTF2_Archive_Close(archive);
    return lw_otf2_result();
}

static int mark_early_end(const struct converter *converter)
{
    const struct lw_tally *tally = &converter->translated->tally;
    if (tally->ended && !tally->lost)
        return 0;
    int64_t start = tally->lost ? tally->lost_since : tally->length;
    struct lw_marker marker = {start, tally->length - start, LW_SEVERITY_HIGH,
                               tally->lost ? "events lost" : "unfinished run", converter->outcome->summary};
    return lw_markers_replace(converter->stage, "Laneway run", &marker, 1);
}

static bool exists(const struct converter *converter, const char *name)
{
    return faccessat(converter->directory, name, F_OK, 0) == 0;
}

/* Clears away what an interrupted conversion left, and nothing else. */
static int prepare_stage(const struct converter *converter)
{
    if (exists(converter, STAGE "/" ANCHOR) && !exists(converter, STAGE "/" LW_ARCHIVE_NAME))
        renameat(converter->directory, LW_ARCHIVE_NAME, converter->directory, STAGE "/" LW_ARCHIVE_NAME);
    lw_remove_tree(converter->stage);
    if (exists(converter, ANCHOR) || exists(converter, LW_ARCHIVE_NAME))
        return lw_fail(EEXIST, "it would replace " LW_ARCHIVE_NAME "%s",
                       exists(converter, ANCHOR) ? ".otf2" : "/");
    return mkdir(converter->stage, 0777) == 0 ? 0 : lw_fail(errno, "%s", strerror(errno));
}

/* The anchor goes last: where there is one, the archive is whole. */
static int publish(const struct converter *converter)
{
    static const char *const parts[] = {STAGE "/" LW_ARCHIVE_NAME, STAGE "/" LW_ARCHIVE_NAME ".def",
                                        STAGE "/" LW_ARCHIVE_NAME ".marker", STAGE "/" ANCHOR};
    int result = converter->replaces_journal ? lw_sync_tree(converter->stage) : 0;
    for (size_t i = 0; result == 0 && i < sizeof parts / sizeof *parts; i++)
        if (exists(converter, parts[i]) &&
            renameat(converter->directory, parts[i], converter->directory, parts[i] + sizeof STAGE) != 0)
            result = lw_fail(errno, "%s", strerror(errno));
    if (result == 0 && converter->replaces_journal && fsync(converter->directory) != 0 && errno != EINVAL)
        result = lw_fail(errno, "%s", strerror(errno));
    return result;
}

static int convert_on_stage(struct converter *converter)
{
    if (!converter->translation)
        converter->translation = lw_translation_begin(converter->run, converter->stage);
    converter->translated = converter->translation ? lw_translation_finish(converter->translation) : NULL;
    if (!converter->translated)
        return -errno;
    if (converter->translated->damage)
        snprintf(converter->outcome->damage, sizeof converter->outcome->damage, "%s",
                 converter->translated->damage);
    summarise(converter);
    int result = write_archive(converter);
    return result == 0 ? mark_early_end(converter) : result;
}

static int convert(struct converter *converter, const char *directory)
{
    *converter->outcome = (struct lw_conversion){0};
    converter->directory = open(directory, O_RDONLY | O_CLOEXEC);
    if (converter->directory < 0) {
        int result = lw_fail(errno, "cannot open %s: %s", directory, strerror(errno));
        lw_translation_free(converter->translation);
        return result;
    }
    converter->stage = lw_format("%s/" STAGE, directory);
    int result = prepare_stage(converter);
    bool has_stage = result == 0;
    if (has_stage)
        result = convert_on_stage(converter);
    /* Freeing the temporary files takes a while, in which the disk goes on with the archive. */
    lw_translation_free(converter->translation);
    if (result == 0)
        result = publish(converter);
    if (has_stage)
        lw_remove_tree(converter->stage);
    if (result == 0 && converter->replaces_journal && !*converter->outcome->damage)
        unlinkat(converter->directory, LW_JOURNAL_FILE, 0);
    close(converter->directory);
    free(converter->stage);
    return result < 0 ? lw_fail(-result, "cannot write the archive in %s: %s", directory, lw_error()) : 0;
}

int lw_convert(const char *run, const char *target, struct lw_conversion *conversion)
{
    struct converter converter = {.run = run, .replaces_journal = !target, .outcome = conversion};
    return convert(&converter, target ? target : run);
}

int lw_convert_rest(const char *run, struct lw_translation *begun, struct lw_conversion *conversion)
{
    struct converter converter = {
        .run = run, .replaces_journal = true, .translation = begun, .outcome = conversion};
    return convert(&converter, run);
}
