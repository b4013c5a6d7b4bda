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

template <typename Kernel, typename... Arguments>
void launch_kernel(Kernel kernel, unsigned blocks, unsigned threads, cudaStream_t stream, bool overlaps,
                   Arguments... arguments)
{
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config{};
    config.gridDim = blocks;
    config.blockDim = threads;
    config.stream = stream;
    config.attrs = &overlap;
    config.numAttrs = overlaps;
    must(cudaLaunchKernelEx(&config, kernel, arguments...));
}

#endif
