/* Copies between host memory and the GPUs, and from one GPU to another. */
#include "tests/simulated/simulator.h"

#include <string.h>

enum {
    LATENCY = 20000, /* nanoseconds */
    BYTES_PER_NANOSECOND = 10
};

struct copy {
    char *to;
    const char *from;
    size_t width, rows, to_pitch, from_pitch;
};

static void move_bytes(const void *argument)
{
    const struct copy *copy = argument;
    for (size_t row = 0; row < copy->rows; row++)
        memmove(copy->to + row * copy->to_pitch, copy->from + row * copy->from_pitch, copy->width);
}

static bool suits(enum cudaMemcpyKind kind, int to, int from)
{
    static const enum cudaMemcpyKind kinds[2][2] = {{cudaMemcpyHostToHost, cudaMemcpyHostToDevice},
                                                    {cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice}};
    return kind == cudaMemcpyDefault || kind == kinds[from != ON_HOST][to != ON_HOST];
}

/* CUDA has finished with host memory that is not pinned by the time that the call returns. */
static cudaError_t start_copy(struct copy copy, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    if (!copy.width || !copy.rows)
        return cudaSuccess;
    int to = device_of(copy.to, (copy.rows - 1) * copy.to_pitch + copy.width);
    int from = device_of(copy.from, (copy.rows - 1) * copy.from_pitch + copy.width);
    require(suits(kind, to, from), "a copy's kind does not suit its addresses");
    if (to != ON_HOST && from != ON_HOST && to != from)
        devices[to].peer_copies++;
    enqueue(stream, LATENCY + (int64_t)(copy.width * copy.rows / BYTES_PER_NANOSECOND), move_bytes, &copy,
            sizeof copy);
    if (!stream || !is_pinned(copy.to) || !is_pinned(copy.from))
        await_stream(stream);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    announce_copy(stream);
    ENTER;
    if (width > dpitch || width > spitch)
        return cudaErrorInvalidPitchValue;
    return start_copy((struct copy){dst, src, width, height, dpitch, spitch}, kind, stream);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    return cudaMemcpy2DAsync(dst, dpitch, src, spitch, width, height, kind, NULL);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return cudaMemcpy2DAsync(dst, count, src, count, count, 1, kind, stream);
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    return cudaMemcpyAsync(dst, src, count, kind, NULL);
}

static cudaError_t start_peer_copy(struct copy copy, int to, int from, cudaStream_t stream)
{
    ENTER;
    require(!copy.width || (device_of(copy.to, 1) == to && device_of(copy.from, 1) == from),
            "a peer copy names the wrong GPU");
    return start_copy(copy, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice, size_t count,
                                cudaStream_t stream)
{
    return start_peer_copy((struct copy){dst, src, count, .rows = 1}, dstDevice, srcDevice, stream);
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count)
{
    return cudaMemcpyPeerAsync(dst, dstDevice, src, srcDevice, count, NULL);
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *p, cudaStream_t stream)
{
    require(p->extent.depth == 1 && !p->srcArray && !p->dstArray, "only flat peer copies are simulated");
    struct copy copy = {p->dstPtr.ptr,    p->srcPtr.ptr,   p->extent.width,
                        p->extent.height, p->dstPtr.pitch, p->srcPtr.pitch};
    return start_peer_copy(copy, p->dstDevice, p->srcDevice, stream);
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *p)
{
    return cudaMemcpy3DPeerAsync(p, NULL);
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    ENTER;
    require(device_of(devPtr, count) != ON_HOST, "cudaMemset takes a GPU's memory");
    await_stream(NULL);
    memset(devPtr, value, count);
    return cudaSuccess;
}
