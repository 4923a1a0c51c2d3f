/* Submits a seeded random task graph, runs the same graph sequentially beside it, and compares every value.
 *
 * usage: random-graph SEED TASKS [THREADS [HELD]]
 * Each thread has a graph of its own, but all read one shared handle. With HELD, the program holds a handle
 * while that many tasks that need it are submitted, and meanwhile waits for other work.
 *
 * Tasks read, write, reduce and commute, on whole handles and on their parts, with callbacks and tags. */
#include "tests/runtime/random-kernels.h"

#include <err.h>
#include <laneway.h>
#include <pthread.h>
#include <stdbool.h>

enum {
    HANDLES = 20,
    MOST_PARTS = 16,
    MOST_THREADS = 8,
    GAP = 0x5a
};

struct item {
    starpu_data_handle_t handle;
    struct view home, expected; /* `home.start` is NULL without a home node */
    size_t span;
    bool written, read_only;
};

struct graph {
    uint64_t random;
    struct item items[HANDLES];
    long tasks, held, compared;
    starpu_tag_t tag;
    struct item tally; /* callbacks submit tasks that add to it */

    /* One item at a time is divided. Its parts' expected values lie within its own. */
    struct item *divided, parts[MOST_PARTS];
    int part_count;
    bool synchronous;
    struct {
        starpu_data_handle_t whole, parts[3];
        unsigned count;
    } plans[4];
    int plan_count;
};

static struct item shared;
static bool has_kind[2];

static uint32_t draw(struct graph *graph, uint32_t bound)
{
    graph->random = stir(graph->random, 1);
    return (uint32_t)(graph->random >> 33) % bound;
}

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
    item->home = item->expected = (struct view){NULL, nx, ny, nz, .ldy = ldy, .ldz = ldz};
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
    laneway_data_set_reduction_methods(item->handle, &merging, &clearing);
}

static struct view view_on_server(starpu_data_handle_t handle)
{
    return view_of(starpu_data_get_interface_on_node(handle, STARPU_MAIN_RAM));
}

/* Along the first dimension or the last; vectors get ghost cells in place of the latter. False if too short.
 */
static bool choose_filter(struct graph *graph, starpu_data_handle_t handle, bool last,
                          struct starpu_data_filter *filter)
{
    struct view view = view_on_server(handle);
    uint32_t length = view.nx;
    *filter = (struct starpu_data_filter){.nchildren = 2 + draw(graph, 2)};
    switch (starpu_data_get_interface_id(handle)) {
    case STARPU_VECTOR_INTERFACE_ID:
        filter->filter_func = last ? starpu_vector_filter_block_shadow : starpu_vector_filter_block;
        filter->filter_arg_ptr = last ? (void *)1 : NULL;
        return length >= filter->nchildren + 2 * last;
    case STARPU_MATRIX_INTERFACE_ID:
        filter->filter_func = last ? starpu_matrix_filter_vertical_block : starpu_matrix_filter_block;
        return (last ? view.ny : length) >= filter->nchildren;
    case STARPU_BLOCK_INTERFACE_ID:
        filter->filter_func = last ? starpu_block_filter_depth_block : starpu_block_filter_block;
        return (last ? view.nz : length) >= filter->nchildren;
    default:
        return false;
    }
}

static void add_part(struct graph *graph, starpu_data_handle_t handle, bool read_only)
{
    const struct item *whole = graph->divided;
    struct view outer = view_on_server(whole->handle);
    struct view view = view_on_server(handle);
    uint32_t at = (uint32_t)(view.start - outer.start);
    uint32_t z = outer.ldz ? at / outer.ldz : 0;
    uint32_t y = outer.ldy ? (at - z * outer.ldz) / outer.ldy : 0;
    view.ldy = whole->expected.ldy;
    view.ldz = whole->expected.ldz;
    view.start = whole->expected.start + (at - z * outer.ldz - y * outer.ldy) + y * view.ldy + z * view.ldz;
    graph->parts[graph->part_count++] =
        (struct item){handle, .expected = view, .written = true, .read_only = read_only};
}

static void split(struct graph *graph, starpu_data_handle_t handle, bool last, int depth)
{
    struct starpu_data_filter filter;
    if (!choose_filter(graph, handle, last, &filter))
        return;
    starpu_data_handle_t *parts = graph->plans[graph->plan_count].parts;
    graph->plans[graph->plan_count].whole = handle;
    graph->plans[graph->plan_count++].count = filter.nchildren;
    if (graph->synchronous)
        laneway_data_partition(handle, &filter);
    else
        laneway_data_partition_plan(handle, &filter, parts);
    for (unsigned i = 0; i < filter.nchildren; i++) {
        if (graph->synchronous)
            parts[i] = starpu_data_get_child(handle, i);
        if (i == 0 && depth && !filter.filter_arg_ptr)
            split(graph, parts[i], !last, depth - 1);
        if (!starpu_data_get_nb_children(parts[i]))
            add_part(graph, parts[i], filter.filter_arg_ptr != NULL);
    }
}

static void reunite(struct graph *graph)
{
    const struct item *item = graph->divided;
    if (graph->synchronous && graph->plan_count) {
        bool home = draw(graph, 2);
        laneway_data_unpartition(item->handle, home ? STARPU_MAIN_RAM : (unsigned)-1);
        if (home && item->home.start && memcmp(item->home.start, item->expected.start, 8 * item->span) != 0)
            errx(EXIT_FAILURE, "a handle is wrong after it was unpartitioned");
    }
    for (int i = graph->plan_count - 1; !graph->synchronous && i >= 0; i--)
        laneway_data_partition_clean(graph->plans[i].whole, graph->plans[i].count, graph->plans[i].parts);
    graph->divided = NULL;
    graph->plan_count = graph->part_count = 0;
}

static void divide(struct graph *graph, struct item *item)
{
    reunite(graph);
    graph->divided = item;
    graph->synchronous = !draw(graph, 3);
    bool last = draw(graph, 2);
    split(graph, item->handle, last, 1);
    if (!graph->synchronous)
        split(graph, item->handle, !last, 1);
}

/* The item, or one of its parts. */
static struct item *pick(struct graph *graph, struct item *item)
{
    if (item != graph->divided || !graph->part_count || (!graph->synchronous && !draw(graph, 4)))
        return item;
    return &graph->parts[draw(graph, (uint32_t)graph->part_count)];
}

/* The comparison takes in the gaps between rows, which must be untouched. */
static void destroy(struct graph *graph, struct item *item)
{
    if (item == graph->divided)
        reunite(graph);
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
    struct view view = view_on_server(item->handle);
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
    if (item->read_only)
        return STARPU_R;
    return item->written ? modes[draw(graph, 4)] : STARPU_W;
}

static void insert(struct starpu_codelet *codelet, const struct mixture *mixture,
                   struct starpu_data_descr *buffers, int lane, int priority, starpu_tag_t tag,
                   void (*callback)(void *), void *argument)
{
    int modes[MOST_BUFFERS] = {0};
    for (int i = 0; i < mixture->count; i++)
        modes[i] = buffers[i].mode;
    check(laneway_task_insert(codelet, STARPU_DATA_MODE_ARRAY, buffers, mixture->count, STARPU_VALUE,
                              &mixture->seed, sizeof mixture->seed, STARPU_VALUE, &mixture->count,
                              sizeof mixture->count, STARPU_VALUE, modes, sizeof modes, STARPU_PRIORITY,
                              priority, STARPU_EXECUTE_ON_WORKER, lane, tag ? STARPU_TAG : STARPU_TAG_ONLY,
                              tag, STARPU_CALLBACK_WITH_ARG_NFREE, callback, argument, 0));
}

static void add_to_tally(void *tally)
{
    struct starpu_data_descr buffer = {((struct item *)tally)->handle, STARPU_REDUX};
    insert(&codelets[2], &(struct mixture){.count = 1}, &buffer, -1, 0, 0, NULL, NULL);
}

/* The task will wait for the last one that had a tag. */
static starpu_tag_t next_tag(struct graph *graph)
{
    graph->tag++;
    laneway_tag_declare_deps(graph->tag, 1, graph->tag - 1);
    return graph->tag;
}

struct snapshot {
    starpu_data_handle_t handle;
    uint64_t values[];
};

static void compare_snapshot(void *context)
{
    struct snapshot *snapshot = context;
    struct view view = view_on_server(snapshot->handle);
    for (uint32_t i = 0; i < size_of(&view); i++)
        if (*element(&view, i) != snapshot->values[i])
            errx(EXIT_FAILURE, "a handle is wrong in an acquire's callback");
    laneway_data_release(snapshot->handle);
    free(snapshot);
}

static void compare_later(struct graph *graph, const struct item *item)
{
    struct snapshot *snapshot = malloc(sizeof *snapshot + sizeof(uint64_t) * size_of(&item->expected));
    snapshot->handle = item->handle;
    for (uint32_t i = 0; i < size_of(&item->expected); i++)
        snapshot->values[i] = *element(&item->expected, i);
    check(laneway_data_acquire_cb(item->handle, STARPU_R, compare_snapshot, snapshot));
    graph->compared++;
}

/* The task uses some of the items from `first` to before `end`, and always `first` if `surely` says so. */
static void submit(struct graph *graph, int first, int end, bool surely)
{
    struct mixture mixture = {.seed = draw(graph, 1000)};
    struct starpu_data_descr buffers[MOST_BUFFERS];
    int odds = draw(graph, 20) ? 7 : 1;
    for (int i = first; i <= end; i++) {
        struct item *item = i < end ? &graph->items[i] : &shared;
        if (draw(graph, item == graph->divided ? 2 : (uint32_t)odds) && !(surely && i == first))
            continue;
        item = pick(graph, item);
        enum starpu_data_access_mode mode = i < end ? draw_mode(graph, item) : STARPU_R;
        if (mode & STARPU_W && item->written && draw(graph, 2))
            mode = draw(graph, 2) ? STARPU_REDUX : STARPU_RW | STARPU_COMMUTE;
        buffers[mixture.count] = (struct starpu_data_descr){item->handle, mode};
        mixture.views[mixture.count++] = used_as(item->expected, mode);
        if (item != &shared)
            item->written = true;
    }
    mix(&mixture);

    /* Placement would keep such short tasks together, so half of them are pinned. */
    int lane = draw(graph, 2) ? (int)draw(graph, laneway_worker_get_count()) : -1;
    int kind = lane < 0 ? (int)draw(graph, 2) : laneway_worker_get_type(lane) == STARPU_CUDA_WORKER;
    struct starpu_codelet *codelet = &codelets[has_kind[kind] && draw(graph, 2) ? kind : 2];
    bool calls_back = !draw(graph, 10);
    if (calls_back)
        mix(&(struct mixture){.count = 1, .views = {used_as(graph->tally.expected, STARPU_REDUX)}});
    starpu_tag_t tag = surely || draw(graph, 10) ? 0 : next_tag(graph);
    insert(codelet, &mixture, buffers, lane, (int)draw(graph, 3) - 1, tag, calls_back ? add_to_tally : NULL,
           &graph->tally);
}

static void step(struct graph *graph)
{
    struct item *item = &graph->items[draw(graph, HANDLES)];
    struct item *view = pick(graph, graph->divided && draw(graph, 2) ? graph->divided : item);
    uint32_t choice = draw(graph, 200);
    if (choice < 6) {
        acquire(graph, view, draw_mode(graph, view));
        laneway_data_release(view->handle);
    } else if (choice < 8) {
        destroy(graph, item);
        create(graph, item, draw(graph, 3));
    } else if (choice == 8) {
        check(laneway_task_wait_for_all());
    } else if (choice < 20 && view->written) {
        compare_later(graph, view);
    } else if (choice < (graph->part_count ? 24 : 100) && item->written) {
        divide(graph, item);
    } else if (choice == 100 && item != graph->divided) {
        laneway_data_invalidate_submit(item->handle);
        struct mixture mixture = {.count = 1, .views = {used_as(item->expected, STARPU_W)}};
        mix(&mixture);
        insert(&codelets[2], &mixture, &(struct starpu_data_descr){item->handle, STARPU_W}, -1, 0, 0, NULL,
               NULL);
        item->written = true;
    }
    submit(graph, 0, HANDLES, false);
}

/* The first half of the items waits, directly or not, for the held one. The second half must still get on. */
static void hold(struct graph *graph)
{
    reunite(graph);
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
    create(graph, &graph->tally, true);
    laneway_tag_notify_from_apps(graph->tag);
    for (long i = 0; i < graph->tasks; i++) {
        if (graph->held && i == graph->tasks / 2)
            hold(graph);
        step(graph);
    }
    reunite(graph);
    check(laneway_task_wait_for_all());
    destroy(graph, &graph->tally);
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
        graphs[i] = (struct graph){stir(common.random, (uint64_t)i), .tasks = numbers[1], .held = numbers[3],
                                   .tag = (starpu_tag_t)i << 32};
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
