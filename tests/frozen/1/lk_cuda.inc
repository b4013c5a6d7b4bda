#include <lk_cuda.h>
TYPE(lk_cuda_find_device, CUresult(const lk_export *exported, CUdevice *device))
TYPE(lk_cuda_map, CUresult(lk_export *exported, lk_cuda_mapping *mapping))
TYPE(lk_cuda_unmap, void(lk_cuda_mapping *mapping))
FIELD(lk_cuda_mapping, data, 0, void *)
FIELD(lk_cuda_mapping, bytes, 8, size_t)
FIELD(lk_cuda_mapping, device, 16, CUdevice)
FIELD(lk_cuda_mapping, lease, 20, int)
