#include "bench/green.cuh"

#if CUDART_VERSION >= 12050

#include <cudaTypedefs.h>

#include "protocol/clock.h"

namespace
{

enum { DRIVER_VERSION = 12050, WARM_CONTEXTS = 10, TIMED_CONTEXTS = 200 };

/* A function of the driver's, which is not linked. Calling it throws if it fails. */
template <typename Pointer> struct driver_function {
    const char *name;
    void *address = nullptr;

    explicit driver_function(const char *name) : name(name)
    {
        if (cudaGetDriverEntryPointByVersion(name, &address, DRIVER_VERSION, cudaEnableDefault) !=
                cudaSuccess ||
            !address)
            throw std::runtime_error(std::string("the driver has no ") + name);
    }

    Pointer unchecked() const
    {
        return reinterpret_cast<Pointer>(address);
    }

    template <typename... Arguments> void operator()(Arguments... arguments) const
    {
        CUresult result = unchecked()(arguments...);
        if (result != CUDA_SUCCESS)
            throw std::runtime_error(std::string(name) + " gives error " + std::to_string(result));
    }
};

struct driver {
    driver_function<PFN_cuDeviceGet_v2000> get_device{"cuDeviceGet"};
    driver_function<PFN_cuDeviceGetDevResource_v12040> get_resource{"cuDeviceGetDevResource"};
    driver_function<PFN_cuDevSmResourceSplitByCount_v12040> split{"cuDevSmResourceSplitByCount"};
    driver_function<PFN_cuDevResourceGenerateDesc_v12040> describe{"cuDevResourceGenerateDesc"};
    driver_function<PFN_cuGreenCtxCreate_v12040> create{"cuGreenCtxCreate"};
    driver_function<PFN_cuGreenCtxDestroy_v12040> destroy{"cuGreenCtxDestroy"};
    driver_function<PFN_cuGreenCtxStreamCreate_v12050> create_stream{"cuGreenCtxStreamCreate"};
    driver_function<PFN_cuCtxFromGreenCtx_v12040> as_context{"cuCtxFromGreenCtx"};
    driver_function<PFN_cuCtxPushCurrent_v4000> push{"cuCtxPushCurrent"};
    driver_function<PFN_cuCtxPopCurrent_v4000> pop{"cuCtxPopCurrent"};
};

struct card : driver {
    CUdevice device = 0;
    CUdevResource all{};

    card()
    {
        get_device(&device, 0);
        get_resource(device, &all, CU_DEV_RESOURCE_TYPE_SM);
    }

    /* `rest` may be null. */
    CUdevResource take(unsigned sms, CUdevResource *rest) const
    {
        CUdevResource part{};
        unsigned groups = 1;
        split(&part, &groups, &all, rest, 0U, sms);
        if (groups != 1)
            throw std::runtime_error("the card has no group of " + std::to_string(sms) + " SMs");
        return part;
    }
};

struct green_context : place {
    std::shared_ptr<const card> gpu;
    owned<CUgreenCtx> green;

    green_context(const std::shared_ptr<const card> &gpu, CUdevResource sms) : gpu(gpu)
    {
        CUdevResourceDesc description = nullptr;
        CUgreenCtx made = nullptr;
        gpu->describe(&description, &sms, 1U);
        gpu->create(&made, description, gpu->device, CU_GREEN_CTX_DEFAULT_STREAM);
        green.reset(made, gpu->destroy.unchecked());
    }

    owned_stream stream(int priority) const
    {
        CUstream made = nullptr;
        gpu->create_stream(&made, green.get(), CU_STREAM_NON_BLOCKING, priority);
        return own(made);
    }

    void visit(urgency urgency, const std::function<void(cudaStream_t)> &work) const override
    {
        must(cudaSetDevice(0));
        int priority = priority_of(urgency);
        CUcontext context = nullptr;
        gpu->as_context(&context, green.get());
        gpu->push(context);
        owned<CUcontext> current(context, [this](CUcontext popped) { gpu->pop.unchecked()(&popped); });
        work(stream(priority).get());
    }
};

} // namespace

std::pair<std::shared_ptr<place>, std::shared_ptr<place>> split_card(unsigned sms)
{
    auto gpu = std::make_shared<const card>();
    CUdevResource rest{}, part = gpu->take(sms, &rest);
    return {std::make_shared<green_context>(gpu, part), std::make_shared<green_context>(gpu, rest)};
}

static spread measure_making(unsigned sms)
{
    auto gpu = std::make_shared<const card>();
    std::vector<uint64_t> samples(WARM_CONTEXTS + TIMED_CONTEXTS);
    for (uint64_t &sample : samples) {
        uint64_t began = clock_ns();
        green_context context(gpu, gpu->take(sms, nullptr));
        owned_stream stream = context.stream(0);
        sample = clock_ns() - began;
    }
    return spread_of(&samples[WARM_CONTEXTS], TIMED_CONTEXTS);
}

#else

static const char TOO_OLD[] = "lkbench was built with a CUDA older than 12.5";

std::pair<std::shared_ptr<place>, std::shared_ptr<place>> split_card(unsigned)
{
    throw std::runtime_error(TOO_OLD);
}

static spread measure_making(unsigned)
{
    throw std::runtime_error(TOO_OLD);
}

#endif

void peers_green_context(struct figures *figures, unsigned sms)
{
    run_peer("the green context",
             [&] { figures_add(figures, PEER, "green context", "with a stream", measure_making(sms)); });
}
