/* Turns a run's journal into its archive. */
#ifndef LANEWAY_TRACING_STORE_ARCHIVE_WRITE_CONVERT_H
#define LANEWAY_TRACING_STORE_ARCHIVE_WRITE_CONVERT_H

#include <stdbool.h>
#include <stdint.h>

struct lw_translation;

struct lw_conversion {
    char summary[256]; /* a sentence on what the archive holds and lacks */
    /* Why the archive ends before the journal does, or "". A damaged journal is kept. */
    char damage[1024];
};

/* The archive appears whole or not at all. With a NULL `target` it takes the journal's place once it is on
 * the disk, and the caller holds the journal's lock. Otherwise it is made in that directory, and the journal
 * stays. */
int lw_convert(const char *run, const char *target, struct lw_conversion *conversion);
/* The same with a NULL `target`, going on from a translation that has `begun`. It frees that. */
int lw_convert_rest(const char *run, struct lw_translation *begun, struct lw_conversion *conversion);

#endif
