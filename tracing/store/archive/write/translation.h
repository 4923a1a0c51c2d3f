/* The first half of a conversion, from a journal to its steps (steps.h) in a sorter. It may begin while the
 * journal still grows. One thread at a time uses it. */
#ifndef LANEWAY_TRACING_STORE_ARCHIVE_WRITE_TRANSLATION_H
#define LANEWAY_TRACING_STORE_ARCHIVE_WRITE_TRANSLATION_H

#include "tracing/store/archive/write/steps.h"
#include "tracing/store/sort/sorter.h"

/* What a translation leaves for the second half. */
struct lw_translated {
    struct lw_archive_layout layout;
    struct lw_sorter *sorter;
    struct lw_tally tally;
    int64_t clock_error;
    char *damage; /* why the steps end before the journal does, or NULL */
};

struct lw_translation;

/* Its temporary files are in the directory `scratch`, and have no names. A failure sets errno. */
struct lw_translation *lw_translation_begin(const char *run, const char *scratch);
void lw_translation_free(struct lw_translation *translation);

/* Translates one more event, and returns its size, or 0 if there is none for now. Errors wait for the finish.
 */
size_t lw_translation_advance(struct lw_translation *translation);

/* Translates the rest. The outcome lasts as long as the translation, or is NULL with errno set. */
struct lw_translated *lw_translation_finish(struct lw_translation *translation);

#endif
