/* The server's side of a run directory. Once it is open, trouble with the disk costs events and a warning,
 * and never blocks or fails the caller. One thread at a time uses a journal. */
#ifndef LANEWAY_TRACING_STORE_WRITER_H
#define LANEWAY_TRACING_STORE_WRITER_H

#include "tracing/events/events.h"
#include "tracing/store/status.h"

#include <stdbool.h>

struct lw_journal;

/* Makes the run directory and its journal, which stops growing at `size_limit` bytes. With a NULL `path`
 * the directory is a new dated one here; if `path` holds an earlier run, a new one beside it. */
struct lw_journal *lw_journal_open(const char *path, int64_t size_limit);
const char *lw_journal_directory(const struct lw_journal *journal);

/* Copies whole records for a thread of the journal's own to write within 0.1 s. */
void lw_journal_append(struct lw_journal *journal, const void *records, size_t size);

/* Copies the status for that thread to publish. Its rank and lane counts never change. */
void lw_journal_publish(struct lw_journal *journal, const struct lw_status *status);

/* The conversion may begin during the run, if that grows long enough to gain by it (head_start.h). */
void lw_journal_allow_head_start(struct lw_journal *journal);

/* Before the first record: the journal is to take several runs in a row, as the rounds of one (rounds.h). */
void lw_journal_expect_rounds(struct lw_journal *journal);
/* After a round's END, when its shutdown returns at `time`. The round is written out, since the process may
 * now end without warning. */
void lw_journal_end_round(struct lw_journal *journal, int64_t time);
/* Whether a round with these facts of discovery has the lanes of the journal's rounds, as it must. */
bool lw_journal_has_lanes(const struct lw_journal *journal, const struct lw_events *facts);

/* For a process that is about to die: waits up to 0.3 s for all that it has been given to be written. */
void lw_journal_hurry(struct lw_journal *journal);

/* Writes what is left, turns the journal into the archive and frees `journal`. After an error the journal
 * file stays, for `laneway-trace recover`. */
int lw_journal_close(struct lw_journal *journal);

#endif
