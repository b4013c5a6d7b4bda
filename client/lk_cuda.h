/*
 * Maps an exported buffer into this process's CUDA address space. liblk itself needs no CUDA: only programs
 * that include this header link the driver, with -lcuda. docs/gpu-memory.md gives the rules.
 *
 *     lk_buffer_create_typed(lk, LK_EXPORTABLE, LK_F32, n, &x);
 *     lk_buffer_export(x, &exported);
 *     lk_cuda_map(&exported, &mapping);
 *     my_kernel<<<blocks, threads, 0, stream>>>((float *)mapping.data);
 *     cudaStreamSynchronize(stream);
 *     lk_run(plan, NULL);
 */
#ifndef LK_CUDA_H
#define LK_CUDA_H

#include <cuda.h>
#include <string.h>
#include <unistd.h>

#include "lk.h"

typedef struct lk_cuda_mapping {
    void *data;      /* a device pointer; NULL while nothing is mapped */
    size_t bytes;    /* whole pages */
    CUdevice device; /* the daemon's GPU as this process numbers it, for cudaSetDevice() */
    int lease;
} lk_cuda_mapping;

/* The two processes may see different GPUs, or the same in another order. */
static inline CUresult lk_cuda_find_device(const lk_export *exported, CUdevice *device)
{
    int count = 0;
    CUresult result = exported->on_gpu ? cuInit(0) : CUDA_ERROR_NOT_SUPPORTED;
    if (result || (result = cuDeviceGetCount(&count)))
        return result;
    for (int index = 0; index < count; index++) {
        CUuuid uuid;
        if ((result = cuDeviceGet(device, index)) || (result = cuDeviceGetUuid_v2(&uuid, *device)) ||
            memcmp(uuid.bytes, exported->gpu_uuid, LK_UUID_BYTES) == 0)
            return result;
    }
    return CUDA_ERROR_NO_DEVICE;
}

/*
 * Ends a mapping, whether or not its buffer and client still exist. Your own work on it must have ended,
 * since this does not wait. It takes a mapping that failed, or has ended already.
 */
static inline void lk_cuda_unmap(lk_cuda_mapping *mapping)
{
    if (!mapping->data)
        return;
    cuMemUnmap((CUdeviceptr)mapping->data, mapping->bytes);
    cuMemAddressFree((CUdeviceptr)mapping->data, mapping->bytes);
    close(mapping->lease);
    mapping->data = NULL;
}

/*
 * Takes over both of the export's descriptors, also if it fails. CUDA_ERROR_NOT_SUPPORTED means that the
 * daemon runs on the CPU, and CUDA_ERROR_NO_DEVICE that this process cannot see its GPU.
 */
static inline CUresult lk_cuda_map(lk_export *exported, lk_cuda_mapping *mapping)
{
    CUmemGenericAllocationHandle pages = 0;
    CUdeviceptr start = 0;
    CUmemAccessDesc access;
    memset(&access, 0, sizeof access);
    memset(mapping, 0, sizeof *mapping);
    mapping->bytes = exported->bytes;
    mapping->lease = exported->lease;

    CUresult result = lk_cuda_find_device(exported, &mapping->device);
    if (!result && !(result = cuMemImportFromShareableHandle(&pages, (void *)(intptr_t)exported->memory,
                                                             CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR))) {
        access.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
        access.location.id = mapping->device;
        access.flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
        if (!(result = cuMemAddressReserve(&start, mapping->bytes, 0, 0, 0)) &&
            !(result = cuMemMap(start, mapping->bytes, 0, pages, 0)))
            result = cuMemSetAccess(start, mapping->bytes, &access, 1);
        cuMemRelease(pages); /* the mapping keeps them */
    }
    close(exported->memory);
    exported->memory = exported->lease = -1;
    mapping->data = (void *)start;
    if (!start)
        close(mapping->lease);
    else if (result)
        lk_cuda_unmap(mapping);
    return result;
}

#endif
