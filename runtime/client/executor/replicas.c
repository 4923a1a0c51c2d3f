#include "runtime/client/executor/replicas.h"

#include "common/index.h"
#include "common/memory.h"
#include "common/time.h"
#include "runtime/starpu/layouts.h"

#include "runtime/client/executor/blocks.h"
#include "runtime/starpu/allocations.h"
#include <malloc.h>
#include <pthread.h>
#include <sys/param.h>
#include <uthash.h>

struct lw_replica_interface {
    const void *interface;
    const struct lw_replica *replica;
    UT_hash_handle hh;
};

static struct lw_index by_id;
static struct lw_replica_interface *by_interface;
static pthread_mutex_t by_interface_lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    const struct lw_site *site;
    struct lw_wakeup *wakeup;
    _Atomic int64_t bytes;
    _Atomic int64_t untrimmed; /* the bytes that have been freed since the heap was last trimmed */
    atomic_int drops;          /* that wait for earlier commands */
    int64_t short_since;       /* when a registration first found no room, or 0 */
} memory;

void lw_replicas_start(const struct lw_site *site, struct lw_wakeup *wakeup)
{
    memory.site = site;
    memory.wakeup = wakeup;
}

void lw_replicas_stop(void)
{
    free(by_id.slots);
    by_id = (struct lw_index){0};
}

int64_t lw_replicas_bytes(void)
{
    return memory.bytes;
}

static void list_interfaces(struct lw_replica *replica)
{
    replica->interfaces = lw_allocate(starpu_memory_nodes_get_count(), sizeof *replica->interfaces);
    pthread_mutex_lock(&by_interface_lock);
    for (unsigned node = 0; node < starpu_memory_nodes_get_count(); node++) {
        struct lw_replica_interface *entry = &replica->interfaces[node];
        entry->interface = starpu_data_get_interface_on_node(replica->handle, node);
        entry->replica = replica;
        HASH_ADD_PTR(by_interface, interface, entry);
    }
    pthread_mutex_unlock(&by_interface_lock);
}

static void unlist_interfaces(struct lw_replica *replica)
{
    pthread_mutex_lock(&by_interface_lock);
    for (unsigned node = 0; by_interface && node < starpu_memory_nodes_get_count(); node++)
        HASH_DEL(by_interface, &replica->interfaces[node]);
    pthread_mutex_unlock(&by_interface_lock);
    free(replica->interfaces);
}

static void create(const struct lw_registration *registration, void *home)
{
    bool on_gpus = memory.site->binding.lanes[LW_CUDA];
    struct lw_replica *replica = lw_allocate(1, sizeof *replica);
    *replica = (struct lw_replica){registration->handle, registration->shape, .home = registration->home,
                                   .is_in_place = home != NULL};
    replica->handle = lw_layout_register(&replica->shape, home, on_gpus ? lw_cuda_copy_methods() : NULL);
    /* The server's operations must stay as they are, since it sends them to the other ranks. */
    const struct lw_network *network = &memory.site->network;
    if (replica->shape.layout == LW_PACKED && (network->rank || network->rank_count == 1))
        lw_allocations_watch_custom(starpu_data_get_interface_ops(replica->handle),
                                    lw_shape_bytes(&replica->shape));
    replica->on_host = starpu_data_get_interface_on_node(replica->handle, STARPU_MAIN_RAM);
    lw_index_add(&by_id, replica->id, replica);
    if (on_gpus)
        list_interfaces(replica);
}

/* The C library keeps what is freed, and often cannot use it for the next aligned block. That is harmless
 * until the allowance is nearly used. */
static void trim_heap(int64_t allowance)
{
    const int64_t most_untrimmed = MIN(allowance / 32, INT64_C(64) << 20);
    if (memory.untrimmed < most_untrimmed || memory.bytes + memory.untrimmed < allowance)
        return;
    memory.untrimmed = 0;
    malloc_trim(0);
}

static bool take_room(int64_t bytes, struct lw_events *events)
{
    int64_t allowance = lw_site_memory(memory.site).allowance;
    if (memory.drops && memory.bytes + bytes > allowance) {
        memory.short_since = memory.short_since ? memory.short_since : lw_now();
        return false;
    }
    if (memory.short_since)
        lw_events_add(events, &LW_EVENT(SHORTAGE, shortage, memory.site->network.rank,
                                        .start = memory.short_since, .end = lw_now(), .bytes = bytes)
                                   .header);
    memory.short_since = 0;
    memory.bytes += bytes;
    trim_heap(allowance);
    return true;
}

bool lw_replicas_register(const struct lw_registration *registration, struct lw_events *events)
{
    const struct lw_home *home = &registration->home;
    char *start = (char *)(uintptr_t)home->place;
    if (home->block.size) {
        if (!(start = lw_blocks_map(home->block)))
            return false;
        start += home->place;
        lw_blocks_add_replicas(home->block.offset, 1);
    } else if (!start && !take_room(lw_shape_footprint(&registration->shape), events)) {
        return false;
    }
    create(registration, start);
    return true;
}

struct lw_replica *lw_replicas_find(int64_t id)
{
    return lw_index_find(&by_id, id);
}

static void forget(struct lw_replica *replica)
{
    if (replica->interfaces)
        unlist_interfaces(replica);
    int64_t bytes = replica->is_in_place ? 0 : lw_shape_footprint(&replica->shape);
    memory.untrimmed += bytes;
    memory.bytes -= bytes;
    free(replica);
}

/* The release lets StarPU carry out the unregistration that is queued behind. */
static void on_unused(void *context)
{
    struct lw_replica *replica = context;
    starpu_data_release_on_node(replica->handle, STARPU_ACQUIRE_NO_NODE);
    forget(replica);
    memory.drops--;
    lw_wakeup_signal(memory.wakeup, 1);
}

/* A replica in place is dropped only with its handle, when nothing uses it. */
void lw_replicas_drop(const struct lw_drop *drop)
{
    struct lw_replica *replica = lw_index_remove(&by_id, drop->handle);
    starpu_data_handle_t handle = replica->handle;
    if (replica->home.block.size)
        lw_blocks_add_replicas(replica->home.block.offset, -1);
    if (drop->may_be_in_use) {
        memory.drops++;
        starpu_data_acquire_on_node_cb(handle, STARPU_ACQUIRE_NO_NODE, STARPU_W, on_unused, replica);
    } else {
        forget(replica);
    }
    starpu_data_unregister_submit(handle);
}

struct lw_copied lw_replicas_identify(const void *interface)
{
    const struct lw_replica_interface *entry;
    pthread_mutex_lock(&by_interface_lock);
    HASH_FIND_PTR(by_interface, &interface, entry);
    struct lw_copied copied = {0};
    if (entry)
        copied = (struct lw_copied){entry->replica->id, lw_shape_bytes(&entry->replica->shape)};
    pthread_mutex_unlock(&by_interface_lock);
    return copied;
}
