/* Hand-written MPI: a rank is a lane, and runs the tasks whose output it owns, in order. It knows its
 * messages before the clock starts. Each leaves as soon as its value is made, and is expected as soon as its
 * buffer is free. */
#include "common/memory.h"
#include "tests/bench/engine.h"

#include <mpi.h>
#include <stdlib.h>

struct message {
    int data, peer;
    bool sending;
};

/* A task of this rank, or with NULL the start of a run, and the messages to post after it. */
struct step {
    const struct graph_task *task;
    LW_ARRAY(struct message) messages;
};

struct datum {
    uint64_t *words;
    int owner;
    /* By rank: the send to it, or under the owner the receive. */
    MPI_Request *requests;
    /* While planning: which ranks have the present value, and this rank's last step that wrote or used it. */
    bool *is_at;
    size_t written, used;
};

static int rank, ranks, word_count;
static struct datum *data;
static LW_ARRAY(struct step) steps;

struct engine engine_start(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    return (struct engine){.lanes = ranks, .reports = rank == 0};
}

void engine_stop(void)
{
    MPI_Finalize();
}

static void plan_input(int input, int reader)
{
    struct datum *datum = &data[input];
    if (reader != datum->owner && !datum->is_at[reader]) {
        if (rank == datum->owner)
            *LW_APPEND(steps.at[datum->written].messages) = (struct message){input, reader, true};
        if (rank == reader)
            *LW_APPEND(steps.at[datum->used].messages) = (struct message){input, datum->owner, false};
    }
    datum->is_at[reader] = true;
    if (rank == reader)
        datum->used = steps.count;
}

static void plan_task(const struct graph_task *task)
{
    struct datum *output = &data[task->output];
    for (int i = 0; i < task->input_count; i++)
        plan_input(task->inputs[i], output->owner);
    memset(output->is_at, 0, ranks * sizeof *output->is_at);
    output->written = steps.count;
    if (rank == output->owner)
        *LW_APPEND(steps) = (struct step){.task = task};
}

void engine_load(const struct graph *graph, uint64_t **values, int words)
{
    word_count = words;
    data = lw_allocate(graph->data_count, sizeof *data);
    for (int i = 0; i < graph->data_count; i++) {
        data[i] =
            (struct datum){values[i], graph_owner(graph, i, ranks), lw_allocate(ranks, sizeof(MPI_Request)),
                           .is_at = lw_allocate(ranks, sizeof(bool))};
        for (int peer = 0; peer < ranks; peer++)
            data[i].requests[peer] = MPI_REQUEST_NULL;
    }
    steps.count = 0;
    *LW_APPEND(steps) = (struct step){0};
    for (size_t index = 0; index < graph->tasks.count; index++)
        plan_task(&graph->tasks.at[index]);
}

void engine_unload(const struct graph *graph)
{
    for (int i = 0; i < graph->data_count; i++) {
        MPI_Bcast(data[i].words, word_count, MPI_UINT64_T, data[i].owner, MPI_COMM_WORLD);
        free(data[i].requests);
        free(data[i].is_at);
    }
    free(data);
    for (size_t i = 0; i < steps.count; i++)
        free(steps.at[i].messages.at);
}

static void run_task(const struct graph_task *task, int64_t nanoseconds)
{
    uint64_t *words[WORK_MAX_BUFFERS] = {data[task->output].words + word_count - 1};
    for (int i = 0; i < task->input_count; i++) {
        struct datum *input = &data[task->inputs[i]];
        if (input->owner != rank)
            MPI_Wait(&input->requests[input->owner], MPI_STATUS_IGNORE);
        words[i + 1] = input->words + word_count - 1;
    }
    MPI_Waitall(ranks, data[task->output].requests, MPI_STATUSES_IGNORE);
    work_on_words(words, (struct work){nanoseconds, task->input_count + 1, !task->updates}, work_clock());
}

static void post(struct message message)
{
    struct datum *datum = &data[message.data];
    MPI_Request *request = &datum->requests[message.peer];
    if (message.sending)
        MPI_Isend(datum->words, word_count, MPI_UINT64_T, message.peer, message.data, MPI_COMM_WORLD,
                  request);
    else
        MPI_Irecv(datum->words, word_count, MPI_UINT64_T, message.peer, message.data, MPI_COMM_WORLD,
                  request);
}

void engine_run(const struct graph *graph, struct starpu_codelet *codelet, int64_t nanoseconds)
{
    (void)codelet;
    for (const struct step *step = steps.at; step < steps.at + steps.count; step++) {
        if (step->task)
            run_task(step->task, nanoseconds);
        for (size_t i = 0; i < step->messages.count; i++)
            post(step->messages.at[i]);
    }
    for (int i = 0; i < graph->data_count; i++)
        MPI_Waitall(ranks, data[i].requests, MPI_STATUSES_IGNORE);
}

void engine_wait(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}
