/* Green contexts. They take CUDA 12.5: with an older toolkit or driver, asking for them fails. */
#ifndef BENCH_GREEN_CUH
#define BENCH_GREEN_CUH

#include <utility>

#include "bench/peer.cuh"

/* Where a peer's work goes. This one is the whole card. */
struct place {
    virtual ~place() = default;

    /* Does `work` on a new stream, with the place's context current. For one thread at a time. */
    virtual void visit(urgency urgency, const std::function<void(cudaStream_t)> &work) const
    {
        must(cudaSetDevice(0));
        work(make_stream(urgency).get());
    }
};

/* A green context of `sms` SMs, and one of the rest. */
std::pair<std::shared_ptr<place>, std::shared_ptr<place>> split_card(unsigned sms);

#endif
