/* What the CUDA peers share. A failure is thrown, and caught by attempt(). */
#ifndef BENCH_PEER_CUH
#define BENCH_PEER_CUH

#include <cuda_runtime.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/peers.h"

using action = std::function<void()>;

inline void must(cudaError_t error)
{
    if (error != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(error));
}

/* If `part` fails, says that `what` is skipped, and returns false. */
bool attempt(const std::string &what, const action &part);

/* Attempts a whole peer, and then resets the device: that frees its memory, and leaves the card to lkd. */
void run_peer(const std::string &what, const action &peer);

/* For C to call, and for threads: here a failure ends the program. */
template <typename Once> void call(void *once) noexcept
{
    try {
        (*static_cast<Once *>(once))();
    } catch (const std::exception &failure) {
        die("a peer failed: %s", failure.what());
    }
}

template <typename Once> spread measure(Once once)
{
    return measure(call<Once>, &once);
}

/* A handle of CUDA's, which its last owner destroys. */
template <typename Handle> using owned = std::shared_ptr<std::remove_pointer_t<Handle>>;
using owned_stream = owned<cudaStream_t>;

inline owned_stream own(cudaStream_t stream)
{
    return {stream, [](cudaStream_t last) { cudaStreamDestroy(last); }};
}

/* Of the card. */
int attribute(cudaDeviceAttr which);

enum class urgency { ordinary, highest };

int priority_of(urgency urgency);
owned_stream make_stream(urgency urgency = urgency::ordinary);

owned<cudaEvent_t> make_event();

/* What `follower` gets from now on waits for what `leader` has got so far. */
void follow(cudaStream_t follower, cudaStream_t leader, cudaEvent_t junction);

/* One way to get some work done. */
struct way {
    std::string name;
    cudaStream_t stream;
    action enqueue;

    void run() const
    {
        enqueue();
        must(cudaStreamSynchronize(stream));
    }
};

/* Captures `enqueue`. The graph runs at the priority of the stream that it is launched on. */
action as_graph(cudaStream_t stream, const action &enqueue);

/* Directly and then as a graph, as far as they work. Each has run once, so nothing is left to load. */
std::vector<way> both_ways(const std::string &name, cudaStream_t stream, const action &enqueue);

#endif
