/* CUPTI, as far as Laneway uses it: callbacks for launches and copies, and a record of each kernel. As with
 * the real one, records come only when they are asked for, and only in buffers whose kernels have all ended.
 */
#include "tests/simulated/simulator.h"

#include "common/time.h"

#pragma GCC visibility push(default)
#include <cupti.h>
#pragma GCC visibility pop

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

struct buffer {
    CUpti_ActivityKernel9 *records;
    size_t count, capacity;
    uint64_t end;
    struct buffer *prev, *next;
};

static const char *const NAMES[CUPTI_DRIVER_TRACE_CBID_SIZE] = {
    [CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel] = "cuLaunchKernel",
    [CUPTI_DRIVER_TRACE_CBID_cuMemcpyAsync] = "cuMemcpyAsync",
    [CUPTI_DRIVER_TRACE_CBID_cuEventQuery] = "cuEventQuery"};

static CUpti_CallbackFunc subscribed;
static bool is_enabled[CUPTI_DRIVER_TRACE_CBID_SIZE];
static CUpti_BuffersCallbackRequestFunc give;
static CUpti_BuffersCallbackCompleteFunc take;
static atomic_bool is_recording;
static atomic_uint last_id;
static _Thread_local uint32_t current_id;
static pthread_mutex_t buffers_lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer *buffers;

static bool is_set_to(const char *behaviour)
{
    const char *value = getenv("SIMULATED_CUPTI");
    return value && strcmp(value, behaviour) == 0;
}

static void call_back(CUpti_CallbackId function, const void *parameters)
{
    current_id = ++last_id;
    CUpti_CallbackData data = {.callbackSite = CUPTI_API_ENTER,
                               .functionName = NAMES[function],
                               .functionParams = parameters,
                               .correlationId = current_id};
    if (subscribed && is_enabled[function])
        subscribed(NULL, CUPTI_CB_DOMAIN_DRIVER_API, function, &data);
}

void announce_launch(cudaStream_t stream)
{
    call_back(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &(cuLaunchKernel_params){.hStream = stream});
}

void announce_copy(cudaStream_t stream)
{
    call_back(CUPTI_DRIVER_TRACE_CBID_cuMemcpyAsync, &(cuMemcpyAsync_params){.hStream = stream});
}

static struct buffer *buffer_with_room(void)
{
    if (buffers && buffers->prev->count < buffers->prev->capacity)
        return buffers->prev;
    struct buffer *buffer = calloc(1, sizeof *buffer);
    give((uint8_t **)&buffer->records, &buffer->capacity, &(size_t){0});
    buffer->capacity /= sizeof *buffer->records;
    DL_APPEND(buffers, buffer);
    return buffer;
}

void record_kernel(int64_t start, int64_t end)
{
    if (!is_recording || is_set_to("lossy"))
        return;
    pthread_mutex_lock(&buffers_lock);
    struct buffer *buffer = buffer_with_room();
    buffer->records[buffer->count++] = (CUpti_ActivityKernel9){.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                                               .start = (uint64_t)start,
                                                               .end = (uint64_t)end,
                                                               .correlationId = current_id};
    buffer->end = buffer->end > (uint64_t)end ? buffer->end : (uint64_t)end;
    pthread_mutex_unlock(&buffers_lock);
}

CUptiResult cuptiActivityFlushAll(uint32_t flag)
{
    pthread_mutex_lock(&buffers_lock);
    for (struct buffer *first; (first = buffers) && (flag || first->end <= (uint64_t)lw_now()); free(first)) {
        DL_DELETE(buffers, first);
        take(NULL, 0, (uint8_t *)first->records, 0, first->count * sizeof *first->records);
    }
    pthread_mutex_unlock(&buffers_lock);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t validBufferSizeBytes, CUpti_Activity **record)
{
    uint8_t *next = *record ? (uint8_t *)*record + sizeof(CUpti_ActivityKernel9) : buffer;
    *record = (CUpti_Activity *)next;
    return next < buffer + validBufferSizeBytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback, void *userdata)
{
    (void)subscriber, (void)userdata;
    if (subscribed || is_set_to("taken"))
        return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    subscribed = callback;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle subscriber)
{
    (void)subscriber;
    subscribed = NULL;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t cbid, const char **name)
{
    (void)domain;
    *name = cbid < CUPTI_DRIVER_TRACE_CBID_SIZE ? NAMES[cbid] : NULL;
    return *name ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid)
{
    (void)subscriber, (void)domain;
    is_enabled[cbid] = enable;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute attr, size_t *valueSize, void *value)
{
    (void)attr, (void)valueSize, (void)value;
    return CUPTI_SUCCESS;
}

/* Simulated times are on the host's clock already. */
CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc funcTimestamp)
{
    (void)funcTimestamp;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted)
{
    give = funcBufferRequested;
    take = funcBufferCompleted;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind)
{
    is_recording = kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind)
{
    (void)kind;
    is_recording = false;
    return CUPTI_SUCCESS;
}

CUresult cuEventSynchronize(CUevent hEvent)
{
    return (CUresult)cudaEventSynchronize(hEvent);
}
