/* A journal's events, validated and on one clock. This is the journal's half of a source (source.h). */
#ifndef LANEWAY_TRACING_STORE_JOURNAL_READER_H
#define LANEWAY_TRACING_STORE_JOURNAL_READER_H

#include "tracing/events/events.h"

struct lw_journal_reader;

/* errno is ENOENT if the directory has no journal. */
struct lw_journal_reader *lw_journal_reader_open(const char *directory);
void lw_journal_reader_close(struct lw_journal_reader *reader);

/* As lw_source_next. -EBADMSG: the journal is damaged here, and the events before were sound. */
int lw_journal_reader_next(struct lw_journal_reader *reader, const struct lw_event **event);
/* The same, without the events that are made up from the status file at the journal's present end. */
int lw_journal_reader_next_recorded(struct lw_journal_reader *reader, const struct lw_event **event);

int64_t lw_journal_reader_clock_error(const struct lw_journal_reader *reader);
/* The events so far whose times were impossible and have been moved. */
int64_t lw_journal_reader_repairs(const struct lw_journal_reader *reader);

#endif
