/* Times task graphs on one engine, and checks their results against sequential execution. */
#include "common/memory.h"
#include "tests/bench/engine.h"

#include <argp.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_LENGTHS = 32
};

struct options {
    int width, steps, words, repeats;
    int length_count, microseconds[MAX_LENGTHS];
    int graph_count;
    char **graphs;
};

/* By datum. */
struct data {
    uint64_t **words;
    uint64_t *expected;
};

static int parse_number(const char *text, int least, int most, const struct argp_state *state)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > most)
        argp_error(state, "'%s' is not a number from %d to %d", text, least, most);
    return (int)number;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct options *options = state->input;
    switch (key) {
    case 'w':
        options->width = parse_number(text, 1, WORK_MAX_BUFFERS - 1, state);
        return 0;
    case 's':
        options->steps = parse_number(text, 1, 1000000, state);
        return 0;
    case 'b':
        options->words = parse_number(text, sizeof(uint64_t), 1 << 30, state) / (int)sizeof(uint64_t);
        return 0;
    case 'r':
        options->repeats = parse_number(text, 1, 1000, state);
        return 0;
    case 'l':
        if (options->length_count == MAX_LENGTHS)
            argp_error(state, "at most %d lengths", MAX_LENGTHS);
        options->microseconds[options->length_count++] = parse_number(text, 0, 60000000, state);
        return 0;
    case ARGP_KEY_ARGS:
        options->graphs = state->argv + state->next;
        options->graph_count = state->argc - state->next;
        return 0;
    case ARGP_KEY_SUCCESS:
        if (!options->graph_count || !options->length_count)
            argp_error(state, "name a graph and a --length");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static struct options parse_options(int argc, char **argv)
{
    static const struct argp_option table[] = {
        {"length", 'l', "MICROSECONDS", 0, "A task length to try; may be repeated", 0},
        {"width", 'w', "N", 0, "Tasks in a step (8)", 0},
        {"steps", 's', "N", 0, "Steps in a run (200)", 0},
        {"bytes", 'b', "N", 0, "Size of a handle (1024)", 0},
        {"repeats", 'r', "N", 0, "Runs of each graph and length (3)", 0},
        {0}};
    static const struct argp parser = {
        .options = table,
        .parser = parse_option,
        .args_doc = "independent|stencil|all-pairs|cholesky...",
        .doc = "Prints a line for each run: graph, task length, tasks, lanes, seconds."};
    struct options options = {.width = 8, .steps = 200, .words = 128, .repeats = 3};
    argp_err_exit_status = 2;
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    return options;
}

static struct data load_data(const struct graph *graph, int words)
{
    struct data data = {lw_allocate(graph->data_count, sizeof(uint64_t *)),
                        lw_allocate(graph->data_count, sizeof(uint64_t))};
    for (int i = 0; i < graph->data_count; i++) {
        data.words[i] = lw_allocate(words, sizeof(uint64_t));
        data.words[i][words - 1] = data.expected[i] = i;
    }
    engine_load(graph, data.words, words);
    return data;
}

/* Returns how many data end with a wrong value. */
static int unload_data(const struct graph *graph, struct data data, int words)
{
    int wrong = 0;
    engine_unload(graph);
    for (int i = 0; i < graph->data_count; i++) {
        wrong += data.words[i][words - 1] != data.expected[i];
        free(data.words[i]);
    }
    free(data.words);
    free(data.expected);
    return wrong;
}

static void run_sequentially(const struct graph *graph, uint64_t *values)
{
    for (size_t index = 0; index < graph->tasks.count; index++) {
        const struct graph_task *task = &graph->tasks.at[index];
        uint64_t value = task->updates ? WORK_FOLD(WORK_SEED, values[task->output]) : WORK_SEED;
        for (int i = 0; i < task->input_count; i++)
            value = WORK_FOLD(value, values[task->inputs[i]]);
        values[task->output] = value;
    }
}

static double time_run(const struct graph *graph, struct starpu_codelet *codelet, int microseconds)
{
    engine_wait(); /* so that all ranks start together */
    int64_t start = work_clock();
    engine_run(graph, codelet, microseconds * INT64_C(1000));
    engine_wait();
    return (double)(work_clock() - start) * 1e-9;
}

static void measure(const char *name, const struct options *options, struct engine engine,
                    struct starpu_codelet *codelets)
{
    struct graph *graph = graph_create(name, options->width, options->steps);
    if (!graph)
        errx(EXIT_FAILURE, "no graph is named '%s'", name);
    struct data data = load_data(graph, options->words);
    for (int length = 0; length < options->length_count; length++) {
        for (int repeat = 0; repeat < options->repeats; repeat++) {
            double seconds = time_run(graph, &codelets[length], options->microseconds[length]);
            run_sequentially(graph, data.expected);
            if (engine.reports)
                printf("%s %d %d %d %.9f\n", name, options->microseconds[length], (int)graph->tasks.count,
                       engine.lanes, seconds);
        }
    }
    int wrong = unload_data(graph, data, options->words);
    if (wrong && engine.reports)
        errx(EXIT_FAILURE, "%s: %d of %d handles are wrong", name, wrong, graph->data_count);
    graph_free(graph);
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);

    /* As in a real program, tasks of one codelet and size take one time. */
    static struct starpu_codelet codelets[MAX_LENGTHS];
    static char names[MAX_LENGTHS][32];
    for (int i = 0; i < options.length_count; i++) {
        snprintf(names[i], sizeof names[i], "work_%dus", options.microseconds[i]);
        codelets[i] = work_codelet(names[i]);
    }

    struct engine engine = engine_start();
    for (int i = 0; i < options.graph_count; i++)
        measure(options.graphs[i], &options, engine, codelets);
    engine_stop();
    return EXIT_SUCCESS;
}
