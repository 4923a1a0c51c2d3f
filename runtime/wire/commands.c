#include "runtime/wire/commands.h"

#include "runtime/wire/coder.h"
#include "tracing/support/error.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A command's first byte holds its type and, for a task, which parts differ from their model. The highest
 * value of the type's bits stands for all later types too, and is followed by the remainder. */
enum {
    TYPE_BITS = 0x07,
    NEW_CODELET = 0x08,
    NEW_SETUP = 0x10, /* lane kind, worker, priority, number and modes of buffers */
    NEW_SIZE = 0x20,  /* of the arguments, which then follow in full */
    NEW_ARGUMENTS = 0x40,
    OPCODE_BITS = 0x7f
};

/* A codelet's last task on this stream. */
struct model {
    struct lw_run run;
    struct lw_buffer *buffers;
    unsigned char *arguments;
};

struct lw_stream {
    struct lw_coder coder;
    struct model *models;
    int model_count, codelet;
    int64_t task;
    struct lw_transfer_order transfer;
    struct lw_batch_header header;
};

struct lw_stream *lw_stream_create(void)
{
    return lw_allocate(1, sizeof(struct lw_stream));
}

void lw_stream_destroy(struct lw_stream *stream)
{
    for (int i = 0; i < stream->model_count; i++) {
        free(stream->models[i].buffers);
        free(stream->models[i].arguments);
    }
    if (!stream->coder.reading)
        free(stream->coder.bytes);
    free(stream->models);
    free(stream);
}

static unsigned differences(const struct lw_stream *stream, const struct lw_run *run)
{
    const struct lw_run *last = &stream->models[run->codelet].run;
    bool same_setup = run->kind == last->kind && run->worker == last->worker &&
                      run->priority == last->priority && run->buffer_count == last->buffer_count;
    for (size_t i = 0; same_setup && i < run->buffer_count; i++)
        same_setup = run->buffers[i].mode == last->buffers[i].mode;

    unsigned parts = (run->codelet == stream->codelet ? 0 : NEW_CODELET) | (same_setup ? 0 : NEW_SETUP);
    if (run->argument_size != last->argument_size)
        return parts | NEW_SIZE;
    if (run->argument_size && memcmp(run->arguments, last->arguments, run->argument_size) != 0)
        return parts | NEW_ARGUMENTS;
    return parts;
}

static void code_setup(struct lw_coder *coder, const struct lw_run *run, struct model *model)
{
    model->run.kind = (enum lw_lane_kind)lw_code_number(coder, run->kind, LW_KINDS - 1);
    model->run.worker = (int)lw_code_number(coder, (uint64_t)run->worker + 1, INT_MAX) - 1;
    model->run.priority = (int)lw_code_near(coder, run->priority, 0);
    size_t count = lw_code_number(coder, run->buffer_count, lw_coder_room(coder));
    if (count != model->run.buffer_count)
        model->run.buffers = model->buffers = lw_resize(model->buffers, count, sizeof *model->buffers);
    for (size_t i = 0; i < count; i++) {
        if (i >= model->run.buffer_count)
            model->buffers[i].handle = 0;
        unsigned mode = coder->reading ? 0 : run->buffers[i].mode;
        model->buffers[i].mode = (unsigned)lw_code_number(coder, mode, LW_READ | LW_WRITE);
    }
    model->run.buffer_count = count;
}

static void code_all_arguments(struct lw_coder *coder, const struct lw_run *run, struct model *model)
{
    size_t size = model->run.argument_size = lw_code_number(coder, run->argument_size, lw_coder_room(coder));
    model->run.arguments = model->arguments = lw_resize(model->arguments, size, 1);
    if (!coder->reading && size)
        memcpy(model->arguments, run->arguments, size);
    lw_code_bytes(coder, model->arguments, size);
}

/* The length of the stretch at the start in which the two are `equal`, or in which they are not. */
static size_t stretch(const unsigned char *one, const unsigned char *other, size_t size, bool equal)
{
    size_t length = 0;
    while (length < size && (one[length] == other[length]) == equal)
        length++;
    return length;
}

/* Counts of unchanged and of changed bytes alternate, the latter followed by the bytes. */
static void code_changed_arguments(struct lw_coder *coder, const unsigned char *wanted, struct model *model)
{
    unsigned char *known = model->arguments;
    size_t size = model->run.argument_size;
    bool equal = true;
    for (size_t at = 0; at < size && !coder->damaged; equal = !equal) {
        size_t length = wanted ? stretch(wanted + at, known + at, size - at, equal) : 0;
        length = lw_code_number(coder, length, size - at);
        if (!equal && wanted)
            memcpy(known + at, wanted + at, length);
        if (!equal)
            lw_code_bytes(coder, known + at, length);
        at += length;
    }
}

static void code_run(struct lw_stream *stream, unsigned parts, struct lw_run *run)
{
    struct lw_coder *coder = &stream->coder;
    if (!stream->model_count) {
        coder->damaged = true;
        return;
    }
    if (parts & NEW_CODELET)
        stream->codelet =
            (int)lw_code_number(coder, (uint64_t)run->codelet, (uint64_t)stream->model_count - 1);
    struct model *model = &stream->models[stream->codelet];
    model->run.task = stream->task = lw_code_near(coder, run->task, stream->task);
    if (parts & NEW_SETUP)
        code_setup(coder, run, model);
    for (size_t i = 0; i < model->run.buffer_count; i++)
        model->buffers[i].handle =
            lw_code_near(coder, coder->reading ? 0 : run->buffers[i].handle, model->buffers[i].handle);
    if (parts & NEW_SIZE)
        code_all_arguments(coder, run, model);
    else if (parts & NEW_ARGUMENTS)
        code_changed_arguments(coder, run->arguments, model);
    *run = model->run;
}

static void code_transfer(struct lw_stream *stream, struct lw_transfer_order *order)
{
    struct lw_coder *coder = &stream->coder;
    order->transfer = lw_code_near(coder, order->transfer, stream->transfer.transfer);
    order->handle = lw_code_near(coder, order->handle, stream->transfer.handle);
    order->peer = (int)lw_code_number(coder, (uint64_t)order->peer, INT_MAX);
    order->tag = (int)lw_code_number(coder, (uint64_t)order->tag, INT_MAX);
    stream->transfer = *order;
}

static void code_definition(struct lw_stream *stream, struct lw_definition *definition)
{
    struct lw_coder *coder = &stream->coder;
    definition->codelet = stream->model_count++;
    stream->models = lw_resize(stream->models, (size_t)stream->model_count, sizeof *stream->models);
    stream->models[definition->codelet] =
        (struct model){.run = {.codelet = definition->codelet, .worker = -1}};

    definition->name = lw_code_text(coder, definition->name);
    definition->kinds = (unsigned)lw_code_number(coder, definition->kinds, (1 << LW_KINDS) - 1);
    definition->asked = (unsigned)lw_code_number(coder, definition->asked, definition->kinds);
    for (int kind = 0; kind < LW_KINDS; kind++)
        if (definition->kinds & 1U << kind)
            lw_code_name(coder, &definition->functions[kind]);
}

static void code_call(struct lw_coder *coder, struct lw_call *call)
{
    lw_code_name(coder, &call->function);
    lw_code_name(coder, &call->object);
    call->value = lw_code_number(coder, call->value, UINT64_MAX);
    call->workers = lw_code_block(coder, call->workers, &call->worker_count);
}

static void code_registration(struct lw_coder *coder, struct lw_registration *registration)
{
    struct lw_shape *shape = &registration->shape;
    registration->handle = lw_code_near(coder, registration->handle, 0);
    shape->layout = (enum lw_layout)lw_code_number(coder, shape->layout, LW_LAYOUTS - 1);
    shape->element_size = lw_code_number(coder, shape->element_size, INT64_MAX);
    if (shape->layout >= LW_NDIM)
        shape->rank = (int)lw_code_number(coder, (uint64_t)shape->rank, LW_DIMENSIONS);
    for (int i = 0; i < lw_shape_rank(shape); i++)
        shape->extents[i] = (uint32_t)lw_code_number(coder, shape->extents[i], UINT32_MAX);
    if (shape->layout == LW_PACKED)
        shape->recipe = lw_code_block(coder, shape->recipe, &shape->recipe_size);
}

static void code_command(struct lw_stream *stream, unsigned parts, struct lw_command *command)
{
    struct lw_coder *coder = &stream->coder;
    unsigned type = command->type;
    unsigned opcode = (unsigned)lw_code_number(coder, MIN(type, TYPE_BITS) | parts, OPCODE_BITS);
    command->type = (enum lw_command_type)(opcode & TYPE_BITS);
    if ((opcode & TYPE_BITS) == TYPE_BITS)
        command->type += lw_code_number(coder, type - TYPE_BITS, LW_COMMAND_CALL - TYPE_BITS);
    switch (command->type) {
    case LW_COMMAND_RUN:
        code_run(stream, opcode, &command->run);
        break;
    case LW_COMMAND_SEND:
    case LW_COMMAND_RECEIVE:
        code_transfer(stream, &command->transfer);
        break;
    case LW_COMMAND_DEFINE:
        code_definition(stream, &command->definition);
        break;
    case LW_COMMAND_REGISTER:
        code_registration(&stream->coder, &command->registration);
        break;
    case LW_COMMAND_DROP:
        command->drop.handle = lw_code_near(&stream->coder, command->drop.handle, 0);
        command->drop.only_content = lw_code_number(&stream->coder, command->drop.only_content, 1);
        break;
    case LW_COMMAND_CALL:
        code_call(coder, &command->call);
        break;
    case LW_COMMAND_PING:
    case LW_COMMAND_STOP:
        break;
    }
}

static struct lw_batch_header code_header(struct lw_coder *coder, struct lw_batch_header header,
                                          struct lw_batch_header *last)
{
    last->number = lw_code_near(coder, header.number, last->number);
    last->sent = lw_code_near(coder, header.sent, last->sent);
    return *last;
}

void lw_stream_write(struct lw_stream *stream, const struct lw_command *command)
{
    struct lw_command copy = *command;
    code_command(stream, command->type == LW_COMMAND_RUN ? differences(stream, &command->run) : 0, &copy);
}

size_t lw_stream_pending(const struct lw_stream *stream)
{
    return stream->coder.at;
}

void *lw_stream_seal(struct lw_stream *stream, struct lw_batch_header header, size_t *size)
{
    struct lw_coder batch = {0};
    code_header(&batch, header, &stream->header);
    if (stream->coder.at)
        lw_code_bytes(&batch, stream->coder.bytes, stream->coder.at);
    stream->coder.at = 0;
    *size = batch.at;
    return batch.bytes;
}

static int check(const struct lw_stream *stream, int result)
{
    return stream->coder.damaged ? lw_fail(EBADMSG, "a batch of commands from the server is damaged")
                                 : result;
}

int lw_stream_open(struct lw_stream *stream, const void *batch, size_t size, struct lw_batch_header *header)
{
    stream->coder = (struct lw_coder){.reading = true, .bytes = (unsigned char *)batch, .size = size};
    *header = code_header(&stream->coder, (struct lw_batch_header){0}, &stream->header);
    return check(stream, 0);
}

int lw_stream_read(struct lw_stream *stream, struct lw_command *command)
{
    if (stream->coder.at == stream->coder.size)
        return check(stream, 0);
    memset(command, 0, sizeof *command);
    code_command(stream, 0, command);
    return check(stream, 1);
}
