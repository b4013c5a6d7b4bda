/*
 * The CUDA back end: device memory that a client can map. Ordinary blocks share the pages of a pool, so these
 * get pages of their own. None of the calls here waits for the resident kernel.
 */
#include <fcntl.h>

#include "daemon/backend/cuda.h"

static CUmemAllocationProp exportable_on(CUdevice device)
{
    return (CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                 .location = {CU_MEM_LOCATION_TYPE_DEVICE, device}};
}

size_t cuda_page_bytes(CUdevice device)
{
    CUmemAllocationProp properties = exportable_on(device);
    size_t bytes = 0;
    if (driver_attribute(device, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED))
        cu.cuMemGetAllocationGranularity(&bytes, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    return bytes;
}

lk_status cuda_allocate_exportable(struct backend *backend, size_t bytes, void **address, int *fd,
                                   struct cause *cause)
{
    const char *doing = "allocate exportable memory";
    CUmemAllocationProp properties = exportable_on(cuda_enter(backend)->device);
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle pages = 0;
    CUdeviceptr start = 0;
    if (!driver_ok(cu.cuMemCreate(&pages, bytes, &properties, 0), doing, cause))
        return cause->status;
    if (!driver_ok(cu.cuMemAddressReserve(&start, bytes, 0, 0, 0), doing, cause))
        goto release;
    if (!driver_ok(cu.cuMemMap(start, bytes, 0, pages, 0), doing, cause))
        goto unreserve;
    if (!driver_ok(cu.cuMemSetAccess(start, bytes, &access, 1), doing, cause) ||
        !driver_ok(cu.cuMemExportToShareableHandle(fd, pages, properties.requestedHandleTypes, 0), doing,
                   cause))
        goto unmap;
    fcntl(*fd, F_SETFD, FD_CLOEXEC);
    /* The driver keeps the pages until their last mapping and descriptor have gone, in any process. */
    cu.cuMemRelease(pages);
    *address = (void *)start;
    return LK_OK;

unmap:
    cu.cuMemUnmap(start, bytes);
unreserve:
    cu.cuMemAddressFree(start, bytes);
release:
    cu.cuMemRelease(pages);
    return cause->status;
}

void cuda_release_exportable(struct backend *backend, void *address, size_t bytes)
{
    cuda_enter(backend);
    cu.cuMemUnmap((CUdeviceptr)address, bytes);
    cu.cuMemAddressFree((CUdeviceptr)address, bytes);
}
