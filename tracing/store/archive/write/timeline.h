/* The second half of a conversion: takes each location's steps (steps.h) from a sorter, in time order, and
 * writes their OTF2 records. */
#ifndef LANEWAY_TRACING_STORE_ARCHIVE_WRITE_TIMELINE_H
#define LANEWAY_TRACING_STORE_ARCHIVE_WRITE_TIMELINE_H

#include "tracing/store/archive/write/layout.h"
#include "tracing/store/archive/write/steps.h"
#include "tracing/store/sort/sorter.h"

struct lw_archive_target {
    OTF2_Archive *archive;
    const char *directory; /* in which it was created */
    bool will_be_synced;
};

int lw_timelines_write(const struct lw_archive_target *target, struct lw_archive_layout *layout,
                       struct lw_sorter *sorter, struct lw_tally *tally);

#endif
