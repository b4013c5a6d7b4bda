/* What the resident kernel is linked with until a module is loaded. */
#include "kernels/own/lk_module.h"

extern "C" __device__ double lk_own_tile(uint32_t, const lk_call *, uint32_t, void *)
{
    return 0;
}
