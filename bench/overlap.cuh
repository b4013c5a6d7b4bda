/* Programmatic dependent launch: a kernel starts while the one before it still runs. */
#ifndef BENCH_OVERLAP_CUH
#define BENCH_OVERLAP_CUH

#include "bench/peer.cuh"

/* Until the kernel before has ended, and its writes can be seen. A launch that does not overlap passes. */
__device__ inline void await_last_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

__device__ inline void admit_next_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* When a step lets the next one start: once it has ended, once it has its input, or as it starts itself. */
enum class overlap { none, one_ahead, all_ahead };

/* A step touches no global memory before this. */
__device__ inline void begin_step(overlap how)
{
    if (how == overlap::all_ahead)
        admit_next_kernel();
    if (how != overlap::none)
        await_last_kernel();
    if (how == overlap::one_ahead)
        admit_next_kernel();
}

template <typename Kernel, typename... Arguments>
void launch_kernel(Kernel kernel, unsigned blocks, unsigned threads, cudaStream_t stream, bool overlaps,
                   Arguments... arguments)
{
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config{};
    config.gridDim = blocks;
    config.blockDim = threads;
    config.stream = stream;
    config.attrs = &early;
    config.numAttrs = overlaps;
    must(cudaLaunchKernelEx(&config, kernel, arguments...));
}

#endif
