/* NVIDIA's driver, found at run time so that lkd starts on a machine without one. */
#ifndef DAEMON_DRIVER_H
#define DAEMON_DRIVER_H

#include <cuda.h>
#include <stdbool.h>

#include "protocol/cause.h"

// clang-format off
#define EACH_DRIVER_FUNCTION(X) \
    X(cuInit) X(cuGetErrorString) \
    X(cuDeviceGet) X(cuDeviceGetCount) X(cuDeviceGetName) X(cuDeviceGetUuid_v2) X(cuDeviceGetAttribute) \
    X(cuDeviceTotalMem) X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) \
    X(cuCtxSetCurrent) X(cuCtxDestroy) \
    X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) \
    X(cuFuncGetAttribute) X(cuFuncSetAttribute) X(cuLaunchCooperativeKernel) \
    X(cuStreamCreate) X(cuStreamQuery) X(cuStreamSynchronize) \
    X(cuMemAlloc) X(cuMemsetD8Async) X(cuMemAllocAsync) X(cuMemFreeAsync) \
    X(cuMemHostAlloc) X(cuMemHostRegister) X(cuMemHostUnregister) X(cuMemHostGetDevicePointer) \
    X(cuMemGetAllocationGranularity) X(cuMemCreate) X(cuMemRelease) X(cuMemExportToShareableHandle) \
    X(cuMemAddressReserve) X(cuMemAddressFree) X(cuMemMap) X(cuMemUnmap) X(cuMemSetAccess) \
    X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync)
// clang-format on

extern struct driver {
#define DRIVER_MEMBER(name) __typeof__(name) *(name);
    EACH_DRIVER_FUNCTION(DRIVER_MEMBER)
    /* cuCtxCreate() in the form that CUDA 12 and 13 both have. */
    CUresult (*create_context)(CUcontext *context, unsigned flags, CUdevice device);
} cu;

/* Fills `cu` and finds a device by its index or UUID; NULL means the first. */
lk_status driver_open(const char *name, CUdevice *device, int *index, struct cause *cause);

/* True on success. Otherwise the cause is "cannot `doing`" and the driver's own words. */
bool driver_ok(CUresult result, const char *doing, struct cause *cause);

int driver_attribute(CUdevice device, CUdevice_attribute attribute);

#endif
