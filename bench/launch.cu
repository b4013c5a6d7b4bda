/* The peer of an empty job: an empty kernel. */
#include "bench/peer.cuh"

static __global__ void do_nothing()
{
}

static __global__ void raise_flag(volatile unsigned *flag, unsigned value)
{
    *flag = value;
}

const char *peers_gpu(void)
{
    static cudaDeviceProp properties;
    return cudaGetDeviceProperties(&properties, 0) == cudaSuccess ? properties.name : nullptr;
}

static spread measure_polling(cudaStream_t stream)
{
    unsigned *pinned = nullptr, value = 0;
    must(cudaHostAlloc(&pinned, sizeof *pinned, cudaHostAllocMapped));
    volatile unsigned *flag = pinned;
    *flag = 0;
    spread times = measure([&] {
        raise_flag<<<1, 1, 0, stream>>>(flag, ++value);
        must(cudaGetLastError());
        while (*flag != value)
            ;
    });
    must(cudaStreamSynchronize(stream));
    must(cudaFreeHost(pinned));
    return times;
}

void peers_launch(struct figures *figures)
{
    {
        peer_stream peer;
        auto launch = [&] { do_nothing<<<1, 1, 0, peer.stream>>>(); };
        figures_add(figures, PEER, "launch", "and synchronise", peer.measure_direct(launch));
        figures_add(figures, PEER, "launch", "a graph, and synchronise", peer.measure_graph(launch));
        figures_add(figures, ASIDE, "launch", "and poll a pinned flag", measure_polling(peer.stream));
    }
    /* The next case's lkd has the card to itself. */
    must(cudaDeviceReset());
}
