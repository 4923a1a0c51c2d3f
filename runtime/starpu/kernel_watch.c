#include "runtime/starpu/kernel_watch.h"

#include "common/index.h"
#include "common/memory.h"
#include "common/time.h"
#include "runtime/starpu/lane_threads.h"

#include <cupti.h>
#include <dlfcn.h>
#include <pthread.h>
#include <starpu.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Room for nine records. CUPTI hands over a buffer only when all its kernels have ended. */
static const size_t BUFFER_SIZE = 2048;

/* clang-format off */
#define FUNCTIONS(X) \
    X(cuptiSubscribe) X(cuptiUnsubscribe) X(cuptiEnableCallback) X(cuptiGetCallbackName) \
    X(cuptiActivityRegisterCallbacks) X(cuptiActivityRegisterTimestampCallback) X(cuptiActivityEnable) \
    X(cuptiActivityDisable) X(cuptiActivityFlushAll) X(cuptiActivityGetNextRecord) \
    X(cuptiActivitySetAttribute) X(cuEventSynchronize)
/* clang-format on */
#define DECLARE(name) __typeof__(name) *(name);

static struct {
    FUNCTIONS(DECLARE)
} library;

static struct {
    CUpti_SubscriberHandle subscriber;
    pthread_mutex_t recording_lock;
    int recording;
    pthread_mutex_t lock;    /* for the index, and the times of the calls in it */
    struct lw_index missing; /* calls, by CUPTI's correlation id of each launch */
} watch = {.recording_lock = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};

/* The call that each lane is making, and the same for the lane's own thread. */
static struct lw_watched_call *_Atomic calls[STARPU_MAXCUDADEVS];
static _Thread_local struct lw_watched_call *current;

static bool begins_with(const char *name, const char *beginning)
{
    return strncmp(name, beginning, strlen(beginning)) == 0;
}

/* The driver's functions that give a GPU work, by how their names begin. */
static bool gives_work(const char *name)
{
    static const char *const beginnings[] = {"cuLaunch",         "cuGraphLaunch",       "cuMemcpy",
                                             "cuMemset",         "cuMemBatch",          "cuStreamWriteValue",
                                             "cuStreamBatchMem", "cuStreamBeginCapture"};
    for (size_t i = 0; i < sizeof beginnings / sizeof *beginnings; i++)
        if (begins_with(name, beginnings[i]))
            return true;
    return false;
}

#define STREAM_CASE(name)                                                                                    \
    case CUPTI_DRIVER_TRACE_CBID_##name:                                                                     \
        return ((const name##_params *)parameters)->hStream

/* NULL, which no lane has, for the functions that are too rare to be listed. */
static CUstream stream_of(CUpti_CallbackId function, const void *parameters)
{
    switch (function) {
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz:
        return ((const cuLaunchKernelEx_params *)parameters)->config->hStream;
        STREAM_CASE(cuLaunchKernel);
        STREAM_CASE(cuLaunchKernel_ptsz);
        STREAM_CASE(cuGraphLaunch);
        STREAM_CASE(cuMemcpyAsync);
        STREAM_CASE(cuMemcpyHtoDAsync_v2);
        STREAM_CASE(cuMemcpyDtoHAsync_v2);
        STREAM_CASE(cuMemcpyDtoDAsync_v2);
        STREAM_CASE(cuMemcpy2DAsync_v2);
        STREAM_CASE(cuMemsetD8Async);
        STREAM_CASE(cuMemsetD32Async);
    default:
        return NULL;
    }
}

static void expect_record(struct lw_watched_call *call, uint32_t id)
{
    pthread_mutex_lock(&watch.lock);
    lw_index_add(&watch.missing, id, call);
    call->kernels++;
    call->missing++;
    pthread_mutex_unlock(&watch.lock);
}

/* For a thread that is no lane. */
static struct lw_watched_call *call_that_it_helps(void)
{
    int worker = starpu_worker_get_id() < 0 ? lw_lane_of_thread_name() : -1;
    return worker >= 0 && worker < STARPU_MAXCUDADEVS ? calls[worker] : NULL;
}

static void note_work(struct lw_watched_call *call, CUpti_CallbackId function,
                      const CUpti_CallbackData *facts)
{
    const char *name = facts->functionName;
    bool is_in_stream = stream_of(function, facts->functionParams) == call->stream;
    bool is_kernel = begins_with(name, "cuLaunchKernel");
    cudaEvent_t earlier = call->earlier;
    if (!is_in_stream && earlier) {
        library.cuEventSynchronize(earlier);
        call->earlier = NULL;
    }
    if (!is_kernel && !begins_with(name, "cuMemset") && !begins_with(name, "cuMemcpyDtoD"))
        call->uses_host = true;
    if (!is_kernel || !is_in_stream || call != current)
        call->is_recorded = false;
    else if (call->is_recorded)
        expect_record(call, facts->correlationId);
}

static void on_driver_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId function,
                           const void *data)
{
    (void)unused, (void)domain;
    const CUpti_CallbackData *facts = data;
    struct lw_watched_call *call = current ? current : call_that_it_helps();
    if (call && facts->callbackSite == CUPTI_API_ENTER)
        note_work(call, function, facts);
    else if (call && *(const CUresult *)facts->functionReturnValue != CUDA_SUCCESS)
        call->is_recorded = false;
}

static uint64_t read_clock(void)
{
    return (uint64_t)lw_now();
}

static void give_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = lw_resize(NULL, BUFFER_SIZE, 1);
    *size = BUFFER_SIZE;
    *most_records = 0;
}

/* A record without times is as good as none. */
static void note_kernel(const CUpti_ActivityKernel9 *kernel)
{
    struct lw_watched_call *call =
        kernel->end ? lw_index_remove(&watch.missing, kernel->correlationId) : NULL;
    if (!call)
        return;
    call->start = call->end ? MIN(call->start, (int64_t)kernel->start) : (int64_t)kernel->start;
    call->end = MAX(call->end, (int64_t)kernel->end);
    call->missing--;
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size, size_t used)
{
    (void)context, (void)stream, (void)size;
    pthread_mutex_lock(&watch.lock);
    for (CUpti_Activity *record = NULL;
         library.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;)
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
            note_kernel((const CUpti_ActivityKernel9 *)record);
    pthread_mutex_unlock(&watch.lock);
    free(buffer);
}

static void *find(void *cupti, void *driver, const char *name)
{
    return dlsym(begins_with(name, "cupti") ? cupti : driver, name);
}

#define FIND(name) is_whole = is_whole && (library.name = find(cupti, driver, #name));

/* CUPTI cannot be unloaded once it has been used. */
static bool load(void)
{
    char *name = lw_format("libcupti.so.%d", CUDART_VERSION / 1000);
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    void *cupti = driver ? dlopen(name, RTLD_LAZY) : NULL;
    free(name);
    bool is_whole = cupti != NULL;
    FUNCTIONS(FIND)
    return is_whole;
}

/* The library may be newer than the header, so the functions are counted until it knows no more. */
static bool enable_callbacks(void)
{
    const CUpti_CallbackDomain domain = CUPTI_CB_DOMAIN_DRIVER_API;
    for (CUpti_CallbackId function = 1;; function++) {
        const char *name = NULL;
        if (library.cuptiGetCallbackName(domain, function, &name) != CUPTI_SUCCESS || !name) {
            if (function >= CUPTI_DRIVER_TRACE_CBID_SIZE)
                return true;
        } else if (gives_work(name) && library.cuptiEnableCallback(1, watch.subscriber, domain, function)) {
            return false;
        }
    }
}

/* Otherwise another thread's long kernel would hold up the records of a lane's short ones. */
static bool keep_threads_apart(void)
{
    uint8_t yes = 1;
    return library.cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_PER_THREAD_ACTIVITY_BUFFER,
                                             &(size_t){sizeof yes}, &yes) == CUPTI_SUCCESS;
}

bool lw_kernel_watch_start(void)
{
    if (!load() || library.cuptiSubscribe(&watch.subscriber, on_driver_call, NULL) != CUPTI_SUCCESS)
        return false;
    if (enable_callbacks() && keep_threads_apart() &&
        library.cuptiActivityRegisterTimestampCallback(read_clock) == CUPTI_SUCCESS &&
        library.cuptiActivityRegisterCallbacks(give_buffer, take_buffer) == CUPTI_SUCCESS)
        return true;
    library.cuptiUnsubscribe(watch.subscriber);
    return false;
}

void lw_kernel_watch_stop(void)
{
    lw_kernel_watch_record(-watch.recording);
    library.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    library.cuptiUnsubscribe(watch.subscriber);
    free(watch.missing.slots);
    watch.missing = (struct lw_index){0};
}

void lw_kernel_watch_enter(struct lw_watched_call *call, int worker)
{
    calls[worker] = current = call;
}

void lw_kernel_watch_leave(int worker)
{
    calls[worker] = current = NULL;
}

void lw_kernel_watch_record(int change)
{
    pthread_mutex_lock(&watch.recording_lock);
    bool was_recording = watch.recording > 0;
    watch.recording += change;
    if (watch.recording && !was_recording)
        library.cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    else if (!watch.recording && was_recording)
        library.cuptiActivityDisable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    pthread_mutex_unlock(&watch.recording_lock);
}

void lw_kernel_watch_fetch(void)
{
    library.cuptiActivityFlushAll(0);
}

void lw_kernel_watch_forget(struct lw_watched_call *call)
{
    pthread_mutex_lock(&watch.lock);
    /* Removing an entry may move others, so the search goes round until all are found. */
    for (size_t at = 0; call->missing; at = (at + 1) % watch.missing.capacity) {
        if (watch.missing.slots[at].object == call) {
            lw_index_remove(&watch.missing, watch.missing.slots[at].id);
            call->missing--;
        }
    }
    pthread_mutex_unlock(&watch.lock);
}
