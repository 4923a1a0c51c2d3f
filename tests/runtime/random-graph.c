/* Submits a seeded random task graph, runs the same graph sequentially beside it, and compares every value.
 *
 * usage: random-graph SEED TASKS [THREADS [HELD]]
 * Each thread has a graph of its own, but all read one shared handle. With HELD, the program holds a handle
 * while that many tasks that need it are submitted, and meanwhile waits for other work. */
#include "tests/runtime/mixing.h"

#include <err.h>
#include <laneway.h>
#include <pthread.h>
#include <stdbool.h>

enum {
    HANDLES = 20,
    MOST_THREADS = 8,
    GAP = 0x5a
};

struct item {
    starpu_data_handle_t handle;
    struct view home, expected; /* `home.start` is NULL without a home node */
    size_t span;
    bool written;
};

struct graph {
    uint64_t random;
    struct item items[HANDLES];
    long tasks, held, compared;
};

static struct item shared;
static bool has_kind[2];

static uint32_t draw(struct graph *graph, uint32_t bound)
{
    graph->random = stir(graph->random, 1);
    return (uint32_t)(graph->random >> 33) % bound;
}

static struct view view_of(const void *interface)
{
    const struct starpu_vector_interface *vector = interface;
    const struct starpu_matrix_interface *matrix = interface;
    const struct starpu_block_interface *block = interface;
    uint64_t *start = (uint64_t *)STARPU_VARIABLE_GET_PTR(interface);
    switch (*(const enum starpu_data_interface_id *)interface) {
    case STARPU_VECTOR_INTERFACE_ID:
        return (struct view){start, vector->nx, 1, 1, .ldy = 0};
    case STARPU_MATRIX_INTERFACE_ID:
        return (struct view){start, matrix->nx, matrix->ny, 1, .ldy = matrix->ld};
    case STARPU_BLOCK_INTERFACE_ID:
        return (struct view){start, block->nx, block->ny, block->nz, .ldy = block->ldy, .ldz = block->ldz};
    default:
        return (struct view){start, 1, 1, 1, .ldy = 0};
    }
}

static struct mixture unpack(void *buffers[], void *arguments)
{
    struct mixture mixture;
    int modes[MOST_BUFFERS];
    starpu_codelet_unpack_args(arguments, &mixture.seed, &mixture.count, modes);
    for (int i = 0; i < mixture.count; i++) {
        mixture.views[i] = view_of(buffers[i]);
        mixture.views[i].reads = modes[i] & STARPU_R;
        mixture.views[i].writes = modes[i] & STARPU_W;
    }
    return mixture;
}

static void mix_cpu(void *buffers[], void *arguments)
{
    struct mixture mixture = unpack(buffers, arguments);
    mix(&mixture);
}

#ifdef STARPU_USE_CUDA
static void mix_cuda(void *buffers[], void *arguments)
{
    struct mixture mixture = unpack(buffers, arguments);
    mix_on_gpu(&mixture);
}
#else
#define mix_cuda NULL
#endif

static struct starpu_codelet codelets[] = {
    {.name = "on cpu", .nbuffers = STARPU_VARIABLE_NBUFFERS, .cpu_funcs = {mix_cpu}},
    {.name = "on cuda",
     .nbuffers = STARPU_VARIABLE_NBUFFERS,
     .cuda_funcs = {mix_cuda},
     .cuda_flags = {STARPU_CUDA_ASYNC}},
    {.name = "on either",
     .nbuffers = STARPU_VARIABLE_NBUFFERS,
     .cpu_funcs = {mix_cpu},
     .cuda_funcs = {mix_cuda},
     .cuda_flags = {STARPU_CUDA_ASYNC}},
};

static void check(int error)
{
    if (error)
        errx(EXIT_FAILURE, "%s", laneway_last_error());
}

static void create(struct graph *graph, struct item *item, bool at_home)
{
    uint32_t layout = draw(graph, 4);
    /* A few vectors are long enough for MPI's rendezvous protocol, and one in a while is empty. */
    uint32_t nx = layout == 0                          ? 1
                  : layout == 1 && draw(graph, 4) == 0 ? 1500 * draw(graph, 3)
                                                       : 1 + draw(graph, 6);
    uint32_t ny = layout >= 2 ? 1 + draw(graph, 4) : 1;
    uint32_t nz = layout == 3 ? 1 + draw(graph, 3) : 1;
    uint32_t ldy = nx + draw(graph, 3);
    uint32_t ldz = ldy * ny + draw(graph, 2);
    *item = (struct item){.span = (size_t)ldz * nz + 1, .written = at_home};
    item->home = item->expected = (struct view){NULL, nx, ny, nz, ldy, ldz, 0, 0};
    item->expected.start = memset(malloc(8 * item->span), GAP, 8 * item->span);
    for (uint32_t i = 0; i < size_of(&item->expected); i++)
        *element(&item->expected, i) = draw(graph, 1000);
    if (at_home)
        item->home.start = memcpy(malloc(8 * item->span), item->expected.start, 8 * item->span);

    int node = at_home ? STARPU_MAIN_RAM : -1;
    uintptr_t start = (uintptr_t)item->home.start;
    if (layout == 0)
        starpu_variable_data_register(&item->handle, node, start, 8);
    else if (layout == 1)
        starpu_vector_data_register(&item->handle, node, start, nx, 8);
    else if (layout == 2)
        starpu_matrix_data_register(&item->handle, node, start, ldy, nx, ny, 8);
    else
        starpu_block_data_register(&item->handle, node, start, ldy, ldz, nx, ny, nz, 8);
}

/* The comparison takes in the gaps between rows, which must be untouched. */
static void destroy(struct graph *graph, struct item *item)
{
    laneway_data_unregister(item->handle);
    if (item->home.start && memcmp(item->home.start, item->expected.start, 8 * item->span) != 0)
        errx(EXIT_FAILURE, "a handle is wrong after it was unregistered");
    graph->compared += item->home.start != NULL;
    free(item->home.start);
    free(item->expected.start);
}

static void acquire(struct graph *graph, struct item *item, enum starpu_data_access_mode mode)
{
    check(laneway_data_acquire(item->handle, mode));
    struct view view = view_of(starpu_data_get_interface_on_node(item->handle, STARPU_MAIN_RAM));
    for (uint32_t i = 0; i < size_of(&view); i++) {
        if (mode & STARPU_R && *element(&view, i) != *element(&item->expected, i))
            errx(EXIT_FAILURE, "an acquired handle is wrong");
        if (mode & STARPU_W)
            *element(&view, i) = *element(&item->expected, i) = draw(graph, 1000);
    }
    graph->compared += (mode & STARPU_R) != 0;
    item->written = true;
}

static enum starpu_data_access_mode draw_mode(struct graph *graph, const struct item *item)
{
    static const enum starpu_data_access_mode modes[] = {STARPU_R, STARPU_R, STARPU_W, STARPU_RW};
    return item->written ? modes[draw(graph, 4)] : STARPU_W;
}

/* The task uses some of the items from `first` to before `end`, and always `first` if `surely` says so. */
static void submit(struct graph *graph, int first, int end, bool surely)
{
    struct mixture mixture = {.seed = draw(graph, 1000)};
    struct starpu_data_descr buffers[MOST_BUFFERS];
    int modes[MOST_BUFFERS] = {0};
    int odds = draw(graph, 20) ? 7 : 1;
    for (int i = first; i <= end; i++) {
        struct item *item = i < end ? &graph->items[i] : &shared;
        if (draw(graph, (uint32_t)odds) && !(surely && i == first))
            continue;
        enum starpu_data_access_mode mode = i < end ? draw_mode(graph, item) : STARPU_R;
        buffers[mixture.count] = (struct starpu_data_descr){item->handle, mode};
        modes[mixture.count] = mode;
        struct view *view = &mixture.views[mixture.count++];
        *view = item->expected;
        view->reads = mode & STARPU_R;
        view->writes = mode & STARPU_W;
        if (!item->written)
            item->written = true;
    }
    mix(&mixture);

    /* Placement would keep such short tasks together, so half of them are pinned. */
    int lane = draw(graph, 2) ? (int)draw(graph, laneway_worker_get_count()) : -1;
    int kind = lane < 0 ? (int)draw(graph, 2) : laneway_worker_get_type(lane) == STARPU_CUDA_WORKER;
    struct starpu_codelet *codelet = &codelets[has_kind[kind] && draw(graph, 2) ? kind : 2];
    check(laneway_task_insert(codelet, STARPU_DATA_MODE_ARRAY, buffers, mixture.count, STARPU_VALUE,
                              &mixture.seed, sizeof mixture.seed, STARPU_VALUE, &mixture.count,
                              sizeof mixture.count, STARPU_VALUE, modes, sizeof modes, STARPU_PRIORITY,
                              (int)draw(graph, 3) - 1, STARPU_EXECUTE_ON_WORKER, lane, 0));
}

static void step(struct graph *graph)
{
    struct item *item = &graph->items[draw(graph, HANDLES)];
    uint32_t choice = draw(graph, 200);
    if (choice < 4) {
        acquire(graph, item, draw_mode(graph, item));
        laneway_data_release(item->handle);
    } else if (choice < 6) {
        destroy(graph, item);
        create(graph, item, draw(graph, 3));
    } else if (choice == 6) {
        check(laneway_task_wait_for_all());
    }
    submit(graph, 0, HANDLES, false);
}

/* The first half of the items waits, directly or not, for the held one. The second half must still get on. */
static void hold(struct graph *graph)
{
    acquire(graph, &graph->items[0], STARPU_W);
    for (long i = 0; i < graph->held; i++)
        submit(graph, 0, HANDLES / 2, true);
    for (int i = 0; i < 50; i++)
        submit(graph, HANDLES / 2, HANDLES, true);
    acquire(graph, &graph->items[HANDLES / 2], STARPU_R);
    laneway_data_release(graph->items[HANDLES / 2].handle);
    laneway_data_release(graph->items[0].handle);
}

static void *run(void *context)
{
    struct graph *graph = context;
    for (int i = 0; i < HANDLES; i++)
        create(graph, &graph->items[i], draw(graph, 3));
    for (long i = 0; i < graph->tasks; i++) {
        if (graph->held && i == graph->tasks / 2)
            hold(graph);
        step(graph);
    }
    for (struct item *item = graph->items; item < graph->items + HANDLES; item++) {
        if (item->written && !item->home.start) {
            acquire(graph, item, STARPU_R);
            laneway_data_release(item->handle);
        }
        destroy(graph, item);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    long numbers[] = {0, 0, 1, 0};
    for (int i = 1; i < argc && i <= 4; i++)
        numbers[i - 1] = strtol(argv[i], NULL, 10);
    int thread_count = (int)numbers[2];
    if (argc < 3 || thread_count < 1 || thread_count > MOST_THREADS)
        errx(2, "usage: random-graph SEED TASKS [THREADS [HELD]]");
    check(laneway_init(NULL));
    for (int lane = 0; lane < (int)laneway_worker_get_count(); lane++)
        has_kind[laneway_worker_get_type(lane) == STARPU_CUDA_WORKER] = true;

    static struct graph graphs[MOST_THREADS];
    pthread_t threads[MOST_THREADS];
    struct graph common = {.random = (uint64_t)numbers[0]};
    create(&common, &shared, true);
    for (int i = 0; i < thread_count; i++) {
        graphs[i] = (struct graph){stir(common.random, (uint64_t)i), .tasks = numbers[1], .held = numbers[3]};
        pthread_create(&threads[i], NULL, run, &graphs[i]);
    }
    for (int i = 0; i < thread_count; i++) {
        pthread_join(threads[i], NULL);
        common.compared += graphs[i].compared;
    }
    destroy(&common, &shared);
    check(laneway_task_wait_for_all());
    printf("%ld values on %u lanes match the sequential run\n", common.compared, laneway_worker_get_count());
    laneway_shutdown();
    return EXIT_SUCCESS;
}
