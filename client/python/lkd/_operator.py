"""Products with host arrays."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, convert, numbers
from ._buffers import DeviceBuffer, shared
from ._link import Held
from ._policy import Policy
from ._staging import Stage, Stages
from ._steps import plan_step

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator


class Operator:
    """
    A matrix in the daemon, or its transpose. `A @ x` takes a host array, and gives a new one in A's
    precision.
    """

    shape: tuple[int, int]
    dtype: np.dtype[Any]
    ndim = 2
    __array_ufunc__ = None  # so that NumPy leaves `x @ A` to this class

    def __matmul__(self, x: ArrayLike) -> Array:
        raise NotImplementedError

    @property
    def T(self) -> Operator:
        """From its first product on, the matrix keeps a transposed copy in the daemon."""
        raise NotImplementedError

    @property
    def H(self) -> Operator:
        """The conjugate transpose, likewise."""
        raise NotImplementedError

    def __rmatmul__(self, x: ArrayLike) -> Array:
        array = numbers("x", x)
        if array.shape[-1:] != self.shape[:1] or array.ndim > 2:
            raise ValueError(
                f"cannot multiply an array of the shape {array.shape} by a matrix of {self.shape}"
            )
        return (self.T @ array.T).T

    def matvec(self, x: ArrayLike) -> Array:
        return self @ x

    dot = matvec

    def rmatvec(self, x: ArrayLike) -> Array:
        return self.H @ x

    def operator(self) -> LinearOperator:
        """As a scipy.sparse.linalg.LinearOperator."""
        from scipy.sparse.linalg import aslinearoperator

        return aslinearoperator(self)


class Product:
    """The plan behind `@`. `transpose` is as for the kind spmv, and `shape` is the one after that."""

    def __init__(
        self, matrix: Held, policy: Policy, transpose: str, shape: tuple[int, int], dtype: np.dtype[Any]
    ) -> None:
        self._shape, self._x_shape, self._dtype = shape, shape[1:], dtype
        self._stages = Stages(functools.partial(_stage, matrix, policy, transpose, shape, dtype))

    def apply(self, x: ArrayLike) -> Array:
        if type(x) is np.ndarray and x.dtype == self._dtype and x.shape == self._x_shape:
            return self._stages.apply(x)
        return self._apply_to_any(x)

    def _apply_to_any(self, given: ArrayLike) -> Array:
        if isinstance(given, DeviceBuffer):
            raise TypeError(
                '`@` takes host arrays: for a DeviceBuffer, use the client\'s plan("spmv", a=, x=, y=)'
            )
        x = numbers("x", given)
        if x.ndim not in (1, 2) or len(x) != self._shape[1]:
            raise ValueError(f"cannot multiply a matrix of the shape {self._shape} by an array of {x.shape}")
        if x.dtype.kind == "c" and self._dtype.kind != "c":
            y = self.apply(x.real).astype(np.result_type(self._dtype, np.complex64))
            y.imag = self.apply(x.imag)
            return y
        if x.ndim == 1:
            return self._stages.apply(convert("x", x, self._dtype))
        y = np.empty((self._shape[0], x.shape[1]), self._dtype)
        for column in range(x.shape[1]):
            y[:, column] = self.apply(x[:, column])
        return y


def _stage(
    matrix: Held, policy: Policy, transpose: str, shape: tuple[int, int], dtype: np.dtype[Any]
) -> Stage:
    y, x = (shared(matrix._link, side, dtype) for side in shape)
    return Stage(plan_step(matrix._link, policy, "spmv", a=matrix, x=x, y=y, transpose=transpose), [x], y)
