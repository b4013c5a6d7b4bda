/* What the CUDA peers share. */
#ifndef BENCH_PEER_CUH
#define BENCH_PEER_CUH

#include <cuda_runtime.h>

#include "bench/peers.h"

inline void must(cudaError_t error)
{
    if (error != cudaSuccess)
        die("a peer failed: %s", cudaGetErrorString(error));
}

template <typename Once> spread measure(Once once)
{
    return measure([](void *context) { (*static_cast<Once *>(context))(); }, &once);
}

/* A stream, and the two ways to send work down it and wait. */
struct peer_stream {
    cudaStream_t stream = nullptr;

    peer_stream()
    {
        must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    }

    ~peer_stream()
    {
        cudaStreamDestroy(stream);
    }

    template <typename Enqueue> spread measure_direct(Enqueue enqueue)
    {
        return measure([&] {
            enqueue();
            must(cudaStreamSynchronize(stream));
        });
    }

    template <typename Enqueue> spread measure_graph(Enqueue enqueue)
    {
        cudaGraph_t graph = nullptr;
        cudaGraphExec_t instance = nullptr;
        must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        enqueue();
        must(cudaStreamEndCapture(stream, &graph));
        must(cudaGraphInstantiate(&instance, graph));
        spread times = measure_direct([&] { must(cudaGraphLaunch(instance, stream)); });
        must(cudaGraphExecDestroy(instance));
        must(cudaGraphDestroy(graph));
        return times;
    }
};

#endif
