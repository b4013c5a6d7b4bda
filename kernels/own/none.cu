/* What the resident kernel is linked with until a module is loaded. */
#include "kernels/own/entries.cuh"

static __device__ double no_kernel(const lk_call *, uint32_t, void *)
{
    return 0;
}

extern "C" {
__constant__ own_entry lk_own_entries[] = {no_kernel};
}
