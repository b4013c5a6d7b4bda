#include "bench/peer.cuh"

#include <cstdio>

bool attempt(const std::string &what, const action &part)
{
    try {
        part();
        return true;
    } catch (const std::exception &failure) {
        fprintf(stderr, "lkbench: skipping %s: %s\n", what.c_str(), failure.what());
        /* Or the next launch would be blamed for it. */
        cudaGetLastError();
        return false;
    }
}

void run_peer(const std::string &what, const action &peer)
{
    attempt(what, [&] {
        must(cudaSetDevice(0));
        peer();
    });
    cudaError_t error = cudaDeviceReset();
    if (error != cudaSuccess)
        die("cannot leave the card after %s: %s", what.c_str(), cudaGetErrorString(error));
}

int attribute(cudaDeviceAttr which)
{
    int value = 0;
    must(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

int priority_of(urgency urgency)
{
    int least = 0, greatest = 0;
    must(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    return urgency == urgency::highest ? greatest : least;
}

owned_stream make_stream(urgency urgency)
{
    cudaStream_t stream = nullptr;
    must(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority_of(urgency)));
    return own(stream);
}

owned<cudaEvent_t> make_event()
{
    cudaEvent_t event = nullptr;
    must(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    return {event, [](cudaEvent_t last) { cudaEventDestroy(last); }};
}

void follow(cudaStream_t follower, cudaStream_t leader, cudaEvent_t junction)
{
    must(cudaEventRecord(junction, leader));
    must(cudaStreamWaitEvent(follower, junction));
}

action as_graph(cudaStream_t stream, const action &enqueue)
{
    cudaGraph_t captured = nullptr;
    must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    try {
        enqueue();
    } catch (...) {
        if (cudaStreamEndCapture(stream, &captured) == cudaSuccess)
            cudaGraphDestroy(captured);
        throw;
    }
    must(cudaStreamEndCapture(stream, &captured));
    owned<cudaGraph_t> graph(captured, cudaGraphDestroy);
    cudaGraphExec_t made = nullptr;
    must(cudaGraphInstantiate(&made, captured));
    owned<cudaGraphExec_t> instance(made, cudaGraphExecDestroy);
    /* `enqueue` may own what the graph uses. */
    return [instance, stream, enqueue] { must(cudaGraphLaunch(instance.get(), stream)); };
}

std::vector<way> both_ways(const std::string &name, cudaStream_t stream, const action &enqueue)
{
    std::vector<way> ways;
    for (bool graph : {false, true}) {
        std::string full_name = name + (graph ? ", in a graph" : "");
        attempt(full_name, [&] {
            way way{full_name, stream, graph ? as_graph(stream, enqueue) : enqueue};
            way.run();
            ways.push_back(way);
        });
    }
    return ways;
}
