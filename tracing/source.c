#include "tracing/source.h"

#include "tracing/directory.h"
#include "tracing/journal/reader.h"
#include "tracing/support/error.h"

#include <errno.h>
#include <stdlib.h>

struct lw_source {
    struct lw_journal_reader *journal;
};

struct lw_source *lw_source_open(const char *path)
{
    char *directory = lw_directory_of(path);
    struct lw_journal_reader *journal = lw_journal_reader_open(directory);
    free(directory);
    if (!journal)
        return NULL;
    struct lw_source *source = lw_allocate(1, sizeof *source);
    source->journal = journal;
    return source;
}

void lw_source_close(struct lw_source *source)
{
    if (!source)
        return;
    lw_journal_reader_close(source->journal);
    free(source);
}

int lw_source_next(struct lw_source *source, const struct lw_event **event)
{
    return lw_journal_reader_next(source->journal, event);
}

bool lw_source_is_archive(const struct lw_source *source)
{
    return !source->journal;
}

int64_t lw_source_clock_error(const struct lw_source *source)
{
    return lw_journal_reader_clock_error(source->journal);
}

int64_t lw_source_length(const struct lw_source *source)
{
    (void)source;
    return 0;
}
