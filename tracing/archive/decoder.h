/* Puts events together again from the records of a Laneway archive, and back in the journal's order. */
#ifndef LANEWAY_ARCHIVE_DECODER_H
#define LANEWAY_ARCHIVE_DECODER_H

#include "tracing/archive/catalog.h"
#include "tracing/events/events.h"

struct lw_decoder;

/* What the decoder knows of one location. Set `decoder` and `rank`, and clear the rest. */
struct lw_strand {
    struct lw_decoder *decoder;
    int32_t rank;
    int64_t time;          /* of the latest record */
    struct lw_events open; /* events whose regions have not been left, each followed by a note */
    int64_t depth;         /* of open regions */
};

struct lw_decoder *lw_decoder_new(const struct lw_catalog *catalog, int64_t event_count);
void lw_decoder_free(struct lw_decoder *decoder);

/* Sends the records that `reader` reads to the strand's decoder. One that makes no sense interrupts it. */
void lw_decoder_attach(struct lw_strand *strand, OTF2_EvtReader *reader);

/* The next event in order if its records have been read, or NULL. It lasts until the next call. */
const struct lw_event *lw_decoder_next(struct lw_decoder *decoder);

#endif
