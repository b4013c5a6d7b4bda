"""An exported buffer, mapped into this process and offered to other libraries."""

import ctypes
import mmap
import os
import sys
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from ._abi import lk_export
from ._cuda import CudaMapping

_DLPACK_CPU, _DLPACK_CUDA = 1, 2


class _TensorHead(ctypes.Structure):
    """How DLPack's DLManagedTensor begins."""

    _fields_ = [("data", ctypes.c_void_p), ("device_type", ctypes.c_int32), ("device_id", ctypes.c_int32)]


_capsule_tensor = ctypes.PYFUNCTYPE(ctypes.POINTER(_TensorHead), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Export:
    """It is made before the call that fills its descriptors, and closes them when it goes."""

    # For one whose making was interrupted.
    descriptors = lk_export(memory=-1, lease=-1)
    _mapping: CudaMapping | mmap.mmap | None = None

    def __init__(self) -> None:
        self.descriptors = lk_export(memory=-1, lease=-1)

    def map(self, describe: Callable[[int], dict[str, Any]]) -> None:
        """`describe` gives the array interface for an address."""
        exported = self.descriptors
        if exported.on_gpu:
            self._mapping = CudaMapping(exported.memory, exported.bytes, bytes(exported.gpu_uuid))
            address, self.dlpack_device = self._mapping.address, (_DLPACK_CUDA, self._mapping.device)
            _on_gpu.add(self)
        else:
            self._mapping = mmap.mmap(exported.memory, exported.bytes)
            address, self.dlpack_device = np.frombuffer(self._mapping, "u1").ctypes.data, (_DLPACK_CPU, 0)
        self._close("memory")
        # On a GPU this describes memory that the host cannot read. Only dlpack() makes an array of it.
        self.__array_interface__ = describe(address)

    def _close(self, name: str) -> None:
        if (descriptor := getattr(self.descriptors, name)) >= 0:
            setattr(self.descriptors, name, -1)
            os.close(descriptor)

    def __del__(self, is_exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        # Python may have emptied any module by then, and the end of the process releases everything.
        if is_exiting():
            return
        # Not left to the reaper: a wait for the GPU at a moment of its choosing could break a graph's
        # capture. Views and the buffer hold this through arrays, so it is never part of a cycle of garbage.
        try:
            if self._mapping is not None:
                self._mapping.close()
        finally:
            self._close("memory")
            self._close("lease")

    def disown(self) -> None:
        """A child of fork() has no part in its parent's GPU memory, and must not keep that charged."""
        self._mapping = None
        self._close("lease")

    def cuda_interface(self) -> dict[str, Any]:
        if self.dlpack_device[0] != _DLPACK_CUDA:
            raise AttributeError("the daemon runs on the CPU, so its buffers have no CUDA array interface")
        return dict(self.__array_interface__)

    def dlpack(self, **options: Any) -> Any:
        """
        NumPy makes the capsule, and only its device is corrected. So the deleter, which consumers call from
        any thread and even while Python exits, is NumPy's C function, and it holds this export.
        """
        array = np.asarray(self)
        if self.dlpack_device[0] == _DLPACK_CPU:
            return array.__dlpack__(**options)
        if options.get("copy") or options.get("dl_device") not in (None, self.dlpack_device):
            raise BufferError("a DeviceBuffer gives only views on its own GPU: copy the view, or use read()")
        capsule = array.__dlpack__()
        tensor = _capsule_tensor(capsule, b"dltensor").contents
        tensor.device_type, tensor.device_id = self.dlpack_device
        return capsule


_on_gpu: weakref.WeakSet[Export] = weakref.WeakSet()


def _disown_inherited() -> None:
    for export in _on_gpu:
        export.disown()


os.register_at_fork(after_in_child=_disown_inherited)
