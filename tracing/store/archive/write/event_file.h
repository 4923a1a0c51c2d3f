/* Writes one location's file of OTF2 records, with the very bytes that OTF2 3.0.2 would write. The
 * library takes several times as long for each record, and does not let the disk start before the file is
 * closed. It still writes all the other files of an archive. */
#ifndef LANEWAY_TRACING_STORE_ARCHIVE_WRITE_EVENT_FILE_H
#define LANEWAY_TRACING_STORE_ARCHIVE_WRITE_EVENT_FILE_H

#include <otf2/otf2.h>
#include <stdbool.h>

/* Records that differ only in their meaning share a function. The values are OTF2's. */
enum lw_region_record {
    LW_ENTER = 12,
    LW_LEAVE = 13
};

enum lw_message_record {
    LW_MPI_SEND = 14,
    LW_MPI_ISEND = 15,
    LW_MPI_RECV = 18,
    LW_MPI_IRECV = 19
};

enum lw_request_record {
    LW_MPI_ISEND_COMPLETE = 16,
    LW_MPI_IRECV_REQUEST = 17
};

enum lw_copy_record {
    LW_RMA_PUT = 46,
    LW_RMA_GET = 47
};

struct lw_mpi_message {
    uint32_t peer;
    OTF2_CommRef communicator;
    uint32_t tag;
    uint64_t bytes;
    uint64_t request; /* of LW_MPI_ISEND and LW_MPI_IRECV */
};

struct lw_event_file;

/* In the archive that lw_otf2_create has begun in `directory`. If it `will_be_synced`, the disk starts on
 * each part as soon as that is written. */
struct lw_event_file *lw_event_file_create(const char *directory, uint32_t location, bool will_be_synced);
/* 0, or the first error in writing. Records after that are dropped. */
int lw_event_file_result(const struct lw_event_file *file);
uint64_t lw_event_file_record_count(const struct lw_event_file *file);
/* Writes the rest, frees the file, and returns its result. */
int lw_event_file_close(struct lw_event_file *file);

/* Gives the next record an attribute, of which it may have 32. The type is INT32, INT64, a reference, or
 * DOUBLE, whose `value` is its bits. */
void lw_put_attribute(struct lw_event_file *file, OTF2_AttributeRef attribute, OTF2_Type type, int64_t value);

/* Times must not decrease. */
void lw_put_region(struct lw_event_file *file, int64_t time, enum lw_region_record kind,
                   OTF2_RegionRef region);
void lw_put_parameter(struct lw_event_file *file, int64_t time, OTF2_ParameterRef parameter, int64_t value);
void lw_put_message(struct lw_event_file *file, int64_t time, enum lw_message_record kind,
                    const struct lw_mpi_message *message);
void lw_put_request(struct lw_event_file *file, int64_t time, enum lw_request_record kind, uint64_t request);
void lw_put_copy(struct lw_event_file *file, int64_t time, enum lw_copy_record kind, OTF2_RmaWinRef window,
                 uint32_t remote, uint64_t bytes, uint64_t id);
/* RmaOpCompleteBlocking. */
void lw_put_copy_end(struct lw_event_file *file, int64_t time, OTF2_RmaWinRef window, uint64_t id);
/* At most 24 values. */
void lw_put_metric(struct lw_event_file *file, int64_t time, OTF2_MetricRef metric, const uint64_t *values,
                   int count);

#endif
