"""Buffers: shared ones, which users see as NumPy arrays, and those on the device."""

from __future__ import annotations

import math
from ctypes import byref
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _abi
from ._arrays import ELEMENTS, Array, Shape, convert, element_of, shape_of
from ._export import Export
from ._link import Held, Link
from ._pointer import Pointer


class Buffer(Held):
    _type = "buffer"

    def __init__(self, link: Link, pointer: Pointer, shape: tuple[int, ...] | None = None) -> None:
        super().__init__(link, pointer)
        self.shape: tuple[int, ...] = (link.lib.lk_buffer_length(pointer),) if shape is None else shape
        self.dtype: np.dtype[Any] = ELEMENTS[link.lib.lk_buffer_element(pointer)]
        self.size = math.prod(self.shape)
        self.nbytes = self.size * self.dtype.itemsize

    def _interface(self, address: int) -> dict[str, Any]:
        return {"version": 3, "shape": self.shape, "typestr": self.dtype.str, "data": (address, False)}


class _Shared(Buffer):
    """The base of an array, and so of all its views, which thus keep the memory mapped."""

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return self._interface(self._link.lib.lk_buffer_data(self._pointer))


class DeviceBuffer(Buffer):
    """
    Elements in the GPU's memory. torch.from_dlpack() and cupy.asarray() give a view of an exportable one.
    Such a view stays valid as long as it lives, and docs/gpu-memory.md says how to order its work against
    jobs.
    """

    # The export, in an array. The collector does not know those, so it cannot unmap the memory while another
    # finaliser in a cycle of garbage can still reach this buffer.
    _mapped: Array | None = None

    def read(self) -> Array:
        """A copy on the host. Like write(), it does not wait for jobs that use the buffer."""
        array = np.empty(self.shape, self.dtype)
        self._link.call(self._link.lib.lk_buffer_read, self._pointer, 0, array.ctypes.data, self.nbytes)
        return array

    def write(self, values: ArrayLike) -> None:
        array = convert("values", values, self.dtype, self.shape)
        self._link.call(self._link.lib.lk_buffer_write, self._pointer, 0, array.ctypes.data, self.nbytes)

    @property
    def _export(self) -> Export:
        # Only one, since the CUDA array interface gives its address without a reference to it.
        with self._link.lock:
            if self._mapped is None:
                export = Export()
                self._link.call(self._link.lib.lk_buffer_export, self._pointer, byref(export.descriptors))
                export.map(self._interface)
                holder = np.empty(1, object)
                holder[0] = export
                self._mapped = holder
            return cast(Export, self._mapped[0])

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return self._export.cuda_interface()

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._export.dlpack_device

    def __dlpack__(self, *, stream: Any = None, **options: Any) -> Any:
        # Jobs are on no stream, so there is nothing for the consumer's to wait for.
        return self._export.dlpack(**options)

    def __repr__(self) -> str:
        return f"<lkd.DeviceBuffer {self.shape} of {self.dtype}>"


def _create(link: Link, place: str, shape: tuple[int, ...], dtype: DTypeLike) -> Pointer:
    length = _abi.integer("the number of elements", math.prod(shape))
    return link.make(
        "buffer", link.lib.lk_buffer_create_typed, _abi.choice("place", place), element_of(dtype), length
    )


def shared(link: Link, shape: Shape, dtype: DTypeLike) -> Array:
    sides = shape_of(shape)
    return np.asarray(_Shared(link, _create(link, "shared", sides, dtype), sides))


def to_shared(link: Link, values: Array, dtype: DTypeLike | None = None) -> Array:
    """`dtype` must hold every value."""
    array = shared(link, values.shape, values.dtype if dtype is None else dtype)
    array[...] = values
    return array


def device(link: Link, shape: Shape, dtype: DTypeLike, exportable: bool = False) -> DeviceBuffer:
    sides = shape_of(shape)
    return DeviceBuffer(link, _create(link, "exportable" if exportable else "device", sides, dtype), sides)


def adopt(link: Link, pointer: Pointer) -> Array | DeviceBuffer:
    is_shared = link.lib.lk_buffer_data(pointer)
    return np.asarray(_Shared(link, pointer)) if is_shared else DeviceBuffer(link, pointer)


def buffer_of(name: str, given: object) -> Buffer:
    """The buffer that a step would work on, given a DeviceBuffer or the array of a shared one."""
    if isinstance(given, Buffer):
        return given
    owner = given
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if not isinstance(given, np.ndarray) or not isinstance(owner, _Shared):
        raise TypeError(
            f"{name} is of the type {type(given).__name__}, in memory that the daemon cannot reach: "
            "make it with the client's shared(), to_shared(), device() or to_device()"
        )
    if given.dtype != owner.dtype or given.size != owner.size or not given.flags.c_contiguous:
        raise ValueError(
            f"{name} is a slice, a transpose or a cast of a shared array, but a step takes the whole of one: "
            "give it a shared array of its own"
        )
    return owner
