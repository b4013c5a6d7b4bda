"""Users' arrays, converted to what liblk reads or else refused."""

from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _abi

Array = NDArray[Any]
Shape = SupportsIndex | Iterable[SupportsIndex]

# Indexed by lk_element. A buffer of plain bytes shows as the first.
ELEMENTS = tuple(np.dtype(code) for code in ("u1", "u1", "i4", "u4", "i8", "u8", "f4", "f8", "c8", "c16"))


def element_of(dtype: DTypeLike) -> int:
    if np.dtype(dtype) not in ELEMENTS:
        raise TypeError(f"lkd's elements are {', '.join(map(str, ELEMENTS[1:]))}, and not {np.dtype(dtype)}")
    return ELEMENTS.index(np.dtype(dtype), 1)


def shape_of(shape: Shape) -> tuple[int, ...]:
    sides = tuple(
        _abi.integer("a side", side) for side in (shape if isinstance(shape, Iterable) else (shape,))
    )
    if any(side < 0 for side in sides):
        raise ValueError(f"the shape {sides} has a negative side")
    return sides


def numbers(name: str, given: ArrayLike) -> Array:
    """As an array, in whatever layout it has."""
    if isinstance(given, np.ma.MaskedArray) and np.any(given.mask):
        raise TypeError(f"{name} has masked elements: fill them first")
    array = np.asarray(given)
    if array.dtype.kind not in "biufc":
        what = type(given).__name__ if array.ndim == 0 else f"an array of {array.dtype}"
        raise TypeError(f"{name} must be an array of numbers, not {what}")
    return array


def convert(name: str, given: ArrayLike, dtype: DTypeLike, shape: tuple[int, ...] | None = None) -> Array:
    """Row-major, aligned and of that type, without a copy if it is so. Only reals are ever rounded."""
    array, wanted = numbers(name, given), np.dtype(dtype)
    if shape is not None and array.shape != shape:
        raise ValueError(f"{name} has the shape {array.shape}, but it needs {shape}")
    if array.size and not np.can_cast(array.dtype, wanted):
        if array.dtype.kind in "iu" and wanted.kind in "iu":
            for extreme in (int(array.min()), int(array.max())):
                if not np.iinfo(wanted).min <= extreme <= np.iinfo(wanted).max:
                    raise ValueError(f"{name} has {extreme}, which does not fit {wanted}")
        elif not np.can_cast(array.dtype, wanted, "same_kind"):
            raise TypeError(f"{name} holds {array.dtype}, but it needs {wanted}")
    return np.require(array, wanted, ["C", "A"])


def vector(name: str, given: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    array = numbers(name, given)
    if array.ndim != 1:
        raise ValueError(f"{name} must have one axis, but has the shape {array.shape}")
    return array if dtype is None else convert(name, array, dtype)


def element_for(name: str, dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The first of lkd's types that holds every value of this one."""
    for element in ELEMENTS:
        if (element.kind in "fc") == (dtype.kind in "fc") and np.can_cast(dtype, element):
            return element
    raise TypeError(f"{name} holds {dtype}, which is wider than any of lkd's elements")


def precision_for(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Single for what is no more than that, and double for all else, integers too."""
    if dtype.kind == "c":
        return np.dtype("c8" if dtype.itemsize <= 8 else "c16")
    return np.dtype("f4" if dtype.kind == "f" and dtype.itemsize <= 4 else "f8")


def address(array: Array | None) -> int | None:
    return None if array is None else array.ctypes.data
