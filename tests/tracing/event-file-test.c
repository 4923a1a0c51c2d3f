/* Laneway's files of records, against those that the OTF2 library writes. */
#include "tests/tracing/runs.h"
#include "tracing/store/archive/library.h"
#include "tracing/store/archive/write/event_file.h"

#include <errno.h>

struct writers {
    struct lw_event_file *ours;
    OTF2_EvtWriter *library;
    OTF2_AttributeList *attributes;
    uint64_t seed;
    int64_t time;
};

#define LIBRARY(kind, writers, ...)                                                                          \
    OTF2_EvtWriter_##kind((writers)->library, (writers)->attributes, (uint64_t)(writers)->time, __VA_ARGS__)

/* Of every length, with many of all zeros and all ones. */
static uint64_t any_number(struct writers *writers)
{
    uint64_t number =
        next_random(&writers->seed) % 4 ? UINT64_C(0x9E3779B97F4A7C15) * writers->seed : UINT64_MAX;
    uint32_t shift = next_random(&writers->seed) % 9;
    return shift == 8 ? 0 : number >> 8 * shift;
}

static void add_attributes(struct writers *writers)
{
    static const OTF2_Type types[] = {OTF2_TYPE_INT32, OTF2_TYPE_INT64, OTF2_TYPE_DOUBLE, OTF2_TYPE_STRING,
                                      OTF2_TYPE_SOURCE_CODE_LOCATION};
    uint32_t count = next_random(&writers->seed) % 2 ? 0 : next_random(&writers->seed) % 33;
    for (uint32_t i = 0; i < count; i++) {
        OTF2_Type type = types[next_random(&writers->seed) % 5];
        int64_t number = (int64_t)any_number(writers);
        OTF2_AttributeValue value = {.int64 = number};
        if (type != OTF2_TYPE_INT64 && type != OTF2_TYPE_DOUBLE)
            value.uint32 = (uint32_t)number;
        lw_put_attribute(writers->ours, 20 * i, type, number);
        OTF2_AttributeList_AddAttribute(writers->attributes, 20 * i, type, value);
    }
}

static void add_messages(struct writers *writers)
{
    struct lw_mpi_message message = {.peer = 1, .tag = (uint32_t)any_number(writers)};
    message.bytes = any_number(writers);
    message.request = any_number(writers);
    lw_put_message(writers->ours, writers->time, LW_MPI_SEND, &message);
    LIBRARY(MpiSend, writers, 1, 0, message.tag, message.bytes);
    lw_put_message(writers->ours, writers->time, LW_MPI_RECV, &message);
    LIBRARY(MpiRecv, writers, 1, 0, message.tag, message.bytes);
    lw_put_message(writers->ours, writers->time, LW_MPI_ISEND, &message);
    LIBRARY(MpiIsend, writers, 1, 0, message.tag, message.bytes, message.request);
    lw_put_message(writers->ours, writers->time, LW_MPI_IRECV, &message);
    LIBRARY(MpiIrecv, writers, 1, 0, message.tag, message.bytes, message.request);
    lw_put_request(writers->ours, writers->time, LW_MPI_ISEND_COMPLETE, message.request);
    LIBRARY(MpiIsendComplete, writers, message.request);
    lw_put_request(writers->ours, writers->time, LW_MPI_IRECV_REQUEST, message.request);
    LIBRARY(MpiIrecvRequest, writers, message.request);
}

static void add_copies(struct writers *writers)
{
    uint64_t bytes = any_number(writers), id = any_number(writers);
    lw_put_copy(writers->ours, writers->time, LW_RMA_PUT, 2, 0, bytes, id);
    LIBRARY(RmaPut, writers, 2, 0, bytes, id);
    lw_put_copy(writers->ours, writers->time, LW_RMA_GET, 2, 0, bytes, id);
    LIBRARY(RmaGet, writers, 2, 0, bytes, id);
    lw_put_copy_end(writers->ours, writers->time, 2, id);
    LIBRARY(RmaOpCompleteBlocking, writers, 2, id);
}

static void add_values(struct writers *writers)
{
    uint64_t number = any_number(writers);
    lw_put_metric(writers->ours, writers->time, 3, (uint64_t[]){number, 7}, 2);
    LIBRARY(Metric, writers, 3, 2, (OTF2_Type[]){OTF2_TYPE_UINT64, OTF2_TYPE_UINT64},
            (OTF2_MetricValue[]){{.unsigned_int = number}, {.unsigned_int = 7}});
    lw_put_parameter(writers->ours, writers->time, 1, (int64_t)number);
    LIBRARY(ParameterInt, writers, 1, (int64_t)number);
}

static void add_region(struct writers *writers)
{
    static void (*const contents[])(struct writers *) = {add_messages, add_copies, add_values};
    OTF2_RegionRef region = next_random(&writers->seed) % 300;
    add_attributes(writers);
    lw_put_region(writers->ours, writers->time, LW_ENTER, region);
    LIBRARY(Enter, writers, region);
    add_attributes(writers);
    contents[region % 3](writers);
    writers->time += next_random(&writers->seed) % 2;
    lw_put_region(writers->ours, writers->time, LW_LEAVE, region);
    LIBRARY(Leave, writers, region);
}

static void the_bytes_are_those_of_the_library(void **state)
{
    (void)state;
    /* Another release may make other choices within the same format. */
    if (strcmp(OTF2_VERSION, "3.0.2") != 0)
        skip();
    lw_otf2_begin();
    OTF2_Archive *archive = lw_otf2_create("run", 0);
    OTF2_Archive_OpenEvtFiles(archive);
    struct writers writers = {lw_event_file_create("run", 1, true), OTF2_Archive_GetEvtWriter(archive, 0),
                              OTF2_AttributeList_New(), 1, 0};
    for (int i = 0; i < 100000; i++)
        add_region(&writers);
    assert_int_equal(lw_event_file_close(writers.ours), 0);
    OTF2_AttributeList_Delete(writers.attributes);
    OTF2_Archive_Close(archive);
    assert_int_equal(lw_otf2_result(), 0);
    assert_same_files("run/traces/1.evt", "run/traces/0.evt");
}

static void a_file_that_cannot_be_written_says_why(void **state)
{
    (void)state;
    struct lw_event_file *file = lw_event_file_create("missing", 0, true);
    for (int64_t time = 0; time < 100000; time++)
        lw_put_region(file, time, LW_ENTER, 1);
    assert_int_equal(lw_event_file_result(file), -ENOENT);
    assert_int_equal(lw_event_file_close(file), -ENOENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_bytes_are_those_of_the_library),
        SCRATCH_TEST(a_file_that_cannot_be_written_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
