#include "tracing/store/archive/write/translation.h"

#include "common/error.h"
#include "common/memory.h"
#include "tracing/store/archive/write/conveyor.h"
#include "tracing/store/archive/write/translator.h"
#include "tracing/store/journal/reader.h"

#include <errno.h>
#include <stdlib.h>

struct lw_translation {
    struct lw_journal_reader *reader;
    struct lw_translator *translator;
    struct lw_translated outcome;
};

struct lw_translation *lw_translation_begin(const char *run, const char *scratch)
{
    struct lw_journal_reader *reader = lw_journal_reader_open(run);
    if (!reader)
        return NULL;
    struct lw_sorter *sorter = lw_sorter_new(scratch);
    if (!sorter) {
        lw_journal_reader_close(reader);
        errno = EIO;
        return NULL;
    }
    struct lw_translation *translation = lw_allocate(1, sizeof *translation);
    translation->reader = reader;
    translation->outcome.sorter = sorter;
    translation->translator =
        lw_translator_new(&translation->outcome.layout, sorter, &translation->outcome.tally);
    return translation;
}

void lw_translation_free(struct lw_translation *translation)
{
    if (!translation)
        return;
    lw_translator_free(translation->translator);
    lw_journal_reader_close(translation->reader);
    lw_sorter_free(translation->outcome.sorter);
    lw_archive_layout_free(&translation->outcome.layout);
    free(translation->outcome.damage);
    free(translation);
}

size_t lw_translation_advance(struct lw_translation *translation)
{
    const struct lw_event *event;
    if (lw_journal_reader_next_recorded(translation->reader, &event) <= 0)
        return 0;
    lw_translate(translation->translator, event);
    return event->size;
}

static void translate(void *translator, const struct lw_event *event)
{
    lw_translate(translator, event);
}

/* Returns the reader's last result. */
static int translate_rest(struct lw_journal_reader *reader, struct lw_translator *translator)
{
    struct lw_conveyor *conveyor = lw_conveyor_start(translate, translator);
    const struct lw_event *event;
    int result;
    while ((result = lw_journal_reader_next(reader, &event)) > 0)
        lw_conveyor_add(conveyor, event);
    lw_conveyor_finish(conveyor);
    return result;
}

struct lw_translated *lw_translation_finish(struct lw_translation *translation)
{
    struct lw_translated *outcome = &translation->outcome;
    int result = translate_rest(translation->reader, translation->translator);
    if (result == -EBADMSG && outcome->tally.events) {
        outcome->damage = lw_format("%s", lw_error());
        result = 0;
    }
    if (result == 0 && !outcome->tally.events)
        result = lw_fail(ENODATA, "the run ended before it recorded anything");
    if (result == 0) {
        lw_translator_finish(translation->translator);
        result = lw_sorter_seal(outcome->sorter);
    }
    outcome->clock_error = lw_journal_reader_clock_error(translation->reader);
    outcome->tally.repairs += lw_journal_reader_repairs(translation->reader);
    errno = -result;
    return result == 0 ? outcome : NULL;
}
