"""Mapping a descriptor of GPU memory through NVIDIA's driver, as lk_cuda.h does for C."""

import contextlib
import ctypes
import functools
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

from ._abi import UUID_BYTES, Status
from ._errors import error_for

# From cuda.h.
_POSIX_FILE_DESCRIPTOR = 1
_LOCATION_DEVICE = 1
_READ_AND_WRITE = 3

_NO_FLAGS = c_uint64(0)


@functools.cache
def _driver() -> ctypes.CDLL:
    try:
        return ctypes.CDLL("libcuda.so.1")
    except OSError as cause:
        raise error_for(Status.ERR_DEVICE, f"mapping GPU memory needs NVIDIA's driver: {cause}") from None


def _call(name: str, *arguments: Any) -> None:
    if result := getattr(_driver(), name)(*arguments):
        words = c_char_p(b"unknown CUDA error")
        _driver().cuGetErrorString(result, byref(words))
        raise error_for(Status.ERR_DEVICE, f"cannot map the buffer: {name}: {(words.value or b'').decode()}")


def _find_device(uuid: bytes) -> int:
    count, device, found = c_int(), c_int(), ctypes.create_string_buffer(UUID_BYTES)
    _call("cuInit", 0)
    _call("cuDeviceGetCount", byref(count))
    for index in range(count.value):
        _call("cuDeviceGet", byref(device), index)
        _call("cuDeviceGetUuid_v2", found, device)
        if found.raw == uuid:
            return device.value
    raise error_for(Status.ERR_DEVICE, "this process cannot see the daemon's GPU: check CUDA_VISIBLE_DEVICES")


class CudaMapping:
    """In the device's primary context, which is the one that PyTorch and CuPy use."""

    def __init__(self, descriptor: int, size: int, uuid: bytes) -> None:
        driver, length = _driver(), c_size_t(size)
        self.device = _find_device(uuid)
        self._context, pages, start = c_void_p(), c_uint64(), c_uint64()
        access = (c_int * 3)(_LOCATION_DEVICE, self.device, _READ_AND_WRITE)
        with contextlib.ExitStack() as undo:
            _call("cuDevicePrimaryCtxRetain", byref(self._context), self.device)
            undo.callback(driver.cuDevicePrimaryCtxRelease_v2, self.device)
            _call(
                "cuMemImportFromShareableHandle", byref(pages), c_void_p(descriptor), _POSIX_FILE_DESCRIPTOR
            )
            undo.callback(driver.cuMemRelease, pages)
            _call("cuMemAddressReserve", byref(start), length, c_size_t(0), c_uint64(0), _NO_FLAGS)
            undo.callback(driver.cuMemAddressFree, start, length)
            _call("cuMemMap", start, length, c_size_t(0), pages, _NO_FLAGS)
            undo.callback(driver.cuMemUnmap, start, length)
            _call("cuMemSetAccess", start, length, access, c_size_t(1))
            self._undo = undo.pop_all()
        self.address = start.value

    def close(self) -> None:
        # Kernels that are still queued may use the memory, and unmapping does not wait for them.
        driver = _driver()
        if driver.cuCtxPushCurrent_v2(self._context) == 0:
            driver.cuCtxSynchronize()
            driver.cuCtxPopCurrent_v2(byref(c_void_p()))
        self._undo.close()
