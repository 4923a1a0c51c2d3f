#include "tracing/store/archive/write/timeline.h"

#include "common/error.h"
#include "common/memory.h"
#include "common/threads.h"
#include "tracing/events/fields.h"
#include "tracing/store/archive/library.h"
#include "tracing/store/archive/schema.h"
#include "tracing/store/archive/write/event_file.h"

#include <stdlib.h>

enum {
    MOST_HELPERS = 15
};

struct timeline {
    const struct lw_event_encoding *encodings;
    struct lw_archive_layout *layout; /* holds all the texts already */
    struct lw_location *location;
    int64_t length, repairs;
    struct lw_event_file *file;
    /* The regions that are open: iteration marks, and at most one span inside them. */
    int64_t mark_count;
    OTF2_RegionRef mark_region;
    bool in_span;
    struct lw_archive_step span;
};

static void add_integer(struct timeline *timeline, enum lw_attribute attribute, int64_t value)
{
    lw_put_attribute(timeline->file, attribute, OTF2_TYPE_INT64, value);
}

static void add_unfinished(struct timeline *timeline)
{
    lw_put_attribute(timeline->file, LW_UNFINISHED_ATTRIBUTE, OTF2_TYPE_INT32, 1);
}

static void add_name(struct timeline *timeline, enum lw_attribute attribute, const struct lw_table *names,
                     int64_t id)
{
    const OTF2_StringRef *string = id ? lw_table_find(names, id) : NULL;
    if (string)
        lw_put_attribute(timeline->file, attribute, OTF2_TYPE_STRING, *string);
}

static void add_handle_name(struct timeline *timeline, int64_t handle)
{
    add_name(timeline, LW_HANDLE_NAME_ATTRIBUTE, &timeline->layout->handle_names, handle);
}

static void add_origin(struct timeline *timeline, const struct lw_step_origin *origin)
{
    if (origin->site)
        lw_put_attribute(timeline->file, LW_SITE_ATTRIBUTE, OTF2_TYPE_SOURCE_CODE_LOCATION, origin->site);
    add_name(timeline, LW_TASK_NAME_ATTRIBUTE, &timeline->layout->task_names, origin->name);
    add_handle_name(timeline, origin->handle);
}

static void add_tag(struct timeline *timeline, const struct lw_archive_step *step,
                    const struct lw_event *event)
{
    lw_put_attribute(timeline->file, timeline->encodings[event->type].tag, OTF2_TYPE_INT64, step->sequence);
    if (event->rank != timeline->location->rank)
        lw_put_attribute(timeline->file, LW_RANK_ATTRIBUTE, OTF2_TYPE_INT32, event->rank);
}

static void add_event(struct timeline *timeline, const struct lw_archive_step *step,
                      const struct lw_event *event)
{
    const struct lw_event_encoding *encoding = &timeline->encodings[event->type];
    add_tag(timeline, step, event);
    for (int i = 0; i < encoding->count; i++) {
        int64_t value = lw_field_get(event, encoding->fields[i].field);
        if (value || encoding->fields[i].is_id)
            lw_put_attribute(timeline->file, encoding->fields[i].attribute, encoding->fields[i].type, value);
    }
    if (encoding->handle)
        add_handle_name(timeline, lw_field_get(event, encoding->handle));
    for (int i = 0; encoding->description->tail == LW_TEXTS && i < LW_MOST_TEXTS; i++)
        if (*lw_event_text(event, i))
            lw_put_attribute(timeline->file, (OTF2_AttributeRef)(LW_TEXT_ATTRIBUTE + i), OTF2_TYPE_STRING,
                             lw_strings_add(&timeline->layout->strings, lw_event_text(event, i)));
}

static void write_accesses(struct timeline *timeline, int64_t time, const struct lw_submit_event *submit)
{
    size_t count;
    const struct lw_access *accesses = lw_event_accesses(submit, &count);
    for (size_t i = 0; i < count; i++) {
        add_integer(timeline, LW_VERSION_ATTRIBUTE, accesses[i].version);
        lw_put_parameter(timeline->file, time, accesses[i].mode, accesses[i].handle);
    }
}

static void write_message(struct timeline *timeline, int64_t time, const struct lw_archive_step *step)
{
    static const enum lw_message_record records[] = {[LW_MESSAGE_SEND] = LW_MPI_SEND,
                                                     [LW_MESSAGE_RECEIVE] = LW_MPI_RECV,
                                                     [LW_REQUEST_SEND] = LW_MPI_ISEND,
                                                     [LW_REQUEST_RECEIVED] = LW_MPI_IRECV};
    const struct lw_step_message *message = (const struct lw_step_message *)(step + 1);
    if (message->handle) {
        add_integer(timeline, LW_HANDLE_ATTRIBUTE, message->handle);
        add_integer(timeline, LW_VERSION_ATTRIBUTE, message->version);
        add_handle_name(timeline, message->handle);
    }
    struct lw_mpi_message fields = {.peer = (uint32_t)message->peer,
                                    .communicator = (OTF2_CommRef)message->channel,
                                    .tag = (uint32_t)(step->id & INT32_MAX),
                                    .bytes = (uint64_t)message->bytes,
                                    .request = 2 * (uint64_t)step->id + (step->kind == LW_REQUEST_RECEIVED)};
    lw_put_message(timeline->file, time, records[step->kind], &fields);
}

static void write_copy(struct timeline *timeline, int64_t time, int64_t id, const struct lw_copy_event *copy)
{
    const uint32_t host = 0; /* its place in the window's communicator */
    lw_put_copy(timeline->file, time, copy->direction == LW_TO_DEVICE ? LW_RMA_GET : LW_RMA_PUT,
                timeline->location->gpu->index, host, (uint64_t)copy->bytes, (uint64_t)id);
}

static void enter(struct timeline *timeline, int64_t time, const struct lw_archive_step *step,
                  const struct lw_event *event)
{
    if (event)
        add_event(timeline, step, event);
    else if (step->kind < LW_INSTANT && step->task)
        add_integer(timeline, LW_TASK_ATTRIBUTE, step->task);
    if (step->has_origin)
        add_origin(timeline, (const struct lw_step_origin *)(step + 1));
    if (step->kind == LW_UNFINISHED_SPAN || step->kind == LW_UNFINISHED_INSTANT)
        add_unfinished(timeline);
    lw_put_region(timeline->file, time, LW_ENTER, step->region);

    if (step->has_message)
        write_message(timeline, time, step);
    else if (step->kind == LW_REQUEST_SENT)
        lw_put_request(timeline->file, time, LW_MPI_ISEND_COMPLETE, 2 * (uint64_t)step->id);
    else if (step->kind == LW_REQUEST_RECEIVE)
        lw_put_request(timeline->file, time, LW_MPI_IRECV_REQUEST, 2 * (uint64_t)step->id + 1);
    else if (event && event->type == LW_COPY_EVENT)
        write_copy(timeline, time, step->sequence, LW_AS(copy, event));
    else if (event && event->type == LW_SUBMIT_EVENT)
        write_accesses(timeline, time, LW_AS(submit, event));
}

static void leave(struct timeline *timeline, int64_t time, const struct lw_archive_step *step)
{
    if (step->kind == LW_COPY_SPAN)
        lw_put_copy_end(timeline->file, time, timeline->location->gpu->index, (uint64_t)step->sequence);
    lw_put_region(timeline->file, time, LW_LEAVE, step->region);
}

/* Regions must nest, so a span that would outlast `time` is cut there. */
static void end_span(struct timeline *timeline, int64_t time)
{
    if (!timeline->in_span)
        return;
    bool cut = timeline->span.end > time;
    timeline->repairs += cut && timeline->span.has_event;
    leave(timeline, cut ? time : timeline->span.end, &timeline->span);
    timeline->in_span = false;
}

static void begin_span(struct timeline *timeline, int64_t time, const struct lw_archive_step *step,
                       const struct lw_event *event)
{
    /* Where two spans overlap, one that carries no event is only there for viewers, and gives way to one that
     * does. */
    if (timeline->in_span && timeline->span.has_event && !event)
        return;
    end_span(timeline, time);
    enter(timeline, time, step, event);
    timeline->span = *step;
    timeline->in_span = true;
}

static void write_mark(struct timeline *timeline, int64_t time, const struct lw_archive_step *step,
                       const struct lw_event *event)
{
    end_span(timeline, time);
    timeline->mark_region = step->region;
    add_event(timeline, step, event);
    if (step->kind == LW_MARK_OPEN) {
        lw_put_region(timeline->file, time, LW_ENTER, step->region);
        timeline->mark_count++;
    } else {
        lw_put_region(timeline->file, time, LW_LEAVE, step->region);
        timeline->mark_count--;
    }
}

static void write_sample(struct timeline *timeline, int64_t time, const struct lw_archive_step *step,
                         const struct lw_event *event)
{
    const struct lw_event_encoding *encoding = &timeline->encodings[event->type];
    uint64_t values[LW_MOST_EVENT_FIELDS];
    for (int i = 0; i < encoding->count; i++)
        values[i] = (uint64_t)lw_field_get(event, encoding->fields[i].field);
    add_tag(timeline, step, event);
    lw_put_metric(timeline->file, time, (OTF2_MetricRef)step->id, values, encoding->count);
}

static int write_step(void *context, int64_t time, const void *item)
{
    struct timeline *timeline = context;
    const struct lw_archive_step *step = item;
    const char *tail = (const char *)(step + 1) + lw_step_detail_size(step);
    const struct lw_event *event = step->has_event ? (const struct lw_event *)tail : NULL;
    if (timeline->in_span && timeline->span.end <= time)
        end_span(timeline, time);

    if (event && step->kind == LW_SAMPLE) {
        write_sample(timeline, time, step, event);
    } else if (event &&
               (step->kind == LW_MARK_OPEN || (step->kind == LW_MARK_CLOSE && timeline->mark_count))) {
        write_mark(timeline, time, step, event);
    } else if (step->kind < LW_INSTANT && step->end > time) {
        begin_span(timeline, time, step, event);
    } else {
        enter(timeline, time, step, event);
        leave(timeline, time, step);
    }
    return lw_event_file_result(timeline->file);
}

static int write_records(struct timeline *timeline, struct lw_sorter *sorter)
{
    int result = lw_sorter_drain(sorter, timeline->location->id, write_step, timeline);
    if (result < 0)
        return result;
    end_span(timeline, timeline->length);
    for (; timeline->mark_count; timeline->mark_count--) {
        add_unfinished(timeline);
        lw_put_region(timeline->file, timeline->length, LW_LEAVE, timeline->mark_region);
    }
    return 0;
}

/* Each thread writes one location at a time, so few files are open however many there are. */
struct location_queue {
    const struct lw_archive_target *target;
    struct lw_archive_layout *layout;
    struct lw_sorter *sorter;
    pthread_mutex_t lock;
    struct lw_tally *tally;
    struct lw_location *next;
    int result;
    char *failure;
};

static int write_location(const struct location_queue *queue, struct timeline *timeline)
{
    const struct lw_archive_target *target = queue->target;
    struct lw_location *location = timeline->location;
    timeline->file = lw_event_file_create(target->directory, location->id, target->will_be_synced);
    int result = write_records(timeline, queue->sorter);
    location->record_count = lw_event_file_record_count(timeline->file);
    int closed = lw_event_file_close(timeline->file);
    if (closed < 0 || result < 0)
        return closed < 0 ? closed : result;
    /* Readers want a file of local definitions, though it is empty. */
    OTF2_Archive_CloseDefWriter(target->archive, OTF2_Archive_GetDefWriter(target->archive, location->id));
    return lw_otf2_result();
}

static void *write_locations(void *argument)
{
    struct location_queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (queue->next && !queue->failure) {
        struct timeline timeline = {.encodings = lw_archive_schema()->encodings,
                                    .layout = queue->layout,
                                    .location = queue->next,
                                    .length = queue->tally->length};
        queue->next = lw_table_next(queue->next);
        pthread_mutex_unlock(&queue->lock);
        int result = write_location(queue, &timeline);
        pthread_mutex_lock(&queue->lock);
        queue->tally->repairs += timeline.repairs;
        if (result < 0 && !queue->failure) {
            queue->result = result;
            queue->failure = lw_format("%s", lw_error());
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

int lw_timelines_write(const struct lw_archive_target *target, struct lw_archive_layout *layout,
                       struct lw_sorter *sorter, struct lw_tally *tally)
{
    struct location_queue queue = {.target = target,
                                   .layout = layout,
                                   .sorter = sorter,
                                   .lock = PTHREAD_MUTEX_INITIALIZER,
                                   .tally = tally,
                                   .next = lw_table_first(&layout->locations)};
    pthread_t helpers[MOST_HELPERS];
    int helper_count = lw_helpers_start(helpers, MOST_HELPERS, write_locations, &queue);
    write_locations(&queue);
    while (helper_count)
        pthread_join(helpers[--helper_count], NULL);
    int result = queue.failure ? lw_fail(-queue.result, "%s", queue.failure) : 0;
    free(queue.failure);
    return result;
}
