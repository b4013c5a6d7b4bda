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
    run_peer("the empty kernel", [&] {
        owned_stream stream = make_stream();
        auto launch = [&] { do_nothing<<<1, 1, 0, stream.get()>>>(); };
        for (const way &way : both_ways("a kernel", stream.get(), launch))
            figures_add(figures, PEER, "launch", (way.name + ", and synchronise").c_str(),
                        measure([&] { way.run(); }));
        figures_add(figures, ASIDE, "launch", "a kernel, and poll a pinned flag",
                    measure_polling(stream.get()));
    });
}
