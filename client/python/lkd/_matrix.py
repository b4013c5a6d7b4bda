"""Matrices: uploading, new values, and conjugate gradients."""

from __future__ import annotations

import functools
from ctypes import byref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _abi
from ._abi import Status
from ._arrays import ELEMENTS, Array, Shape, address, convert, element_of, numbers, precision_for
from ._buffers import DeviceBuffer, buffer_of, shared, to_shared
from ._errors import Breakdown, NotConverged, error_for
from ._info import ask
from ._jobs import Plan
from ._link import Held, Link
from ._operator import Operator, Product
from ._pointer import Pointer
from ._policy import Policy, without_limits
from ._sparse import Entries, entries_of, is_sparse, place_keys, plane_of, values_in_order
from ._steps import make_plan, plan_step


class Solution(NamedTuple):
    x: Array
    residual: float
    """|b - A x| / |b|, worked out afresh."""
    iterations: int


# What a plain array of new values follows. Anything else is the name of a format whose order cannot be
# trusted.
_ENTRIES, _DENSE = "entries", "dense"


class Matrix(Held, Operator):
    """A matrix in the daemon. `A @ x` takes a host array, and gives a new one in the matrix's precision."""

    _type = "matrix"

    def __init__(self, link: Link, pointer: Pointer, policy: Policy, order: str = _ENTRIES) -> None:
        super().__init__(link, pointer)
        self._policy, self._order = policy, order
        self._products: dict[str, Product] = {}
        self.shape = (link.lib.lk_matrix_rows(pointer), link.lib.lk_matrix_cols(pointer))
        self.dtype = ELEMENTS[link.lib.lk_matrix_precision(pointer)]
        self.nnz: int = link.lib.lk_matrix_entries(pointer)

    def _product(self, transpose: str) -> Product:
        if transpose not in self._products:
            shape = self.shape if transpose == "no" else self.shape[::-1]
            self._products[transpose] = Product(self._twin(), self._policy, transpose, shape, self.dtype)
        return self._products[transpose]

    def __matmul__(self, x: ArrayLike) -> Array:
        return (self._products.get("no") or self._product("no")).apply(x)

    @property
    def T(self) -> Operator:
        return _Mirrored(self, True, False)

    @property
    def H(self) -> Operator:
        return _Mirrored(self, True, True)

    def set_values(self, values: Any) -> None:
        """
        Takes new values from a sparse matrix with the same pattern, or for a dense one from an array. Its
        plans stay good. A flat array in the order of the `data` that it was made from is quicker, where that
        is safe.
        """
        if is_sparse(values):
            array = convert(
                "values", values_in_order(entries_of(values, self.shape), self._places), self.dtype
            )
        elif self._order in (_ENTRIES, _DENSE):
            array = convert(
                "values", values, self.dtype, self.shape if self._order == _DENSE else (self.nnz,)
            )
        else:
            raise TypeError(
                f"the matrix was made from {self._order}, whose `data` may have another order by now: "
                "give the sparse matrix itself"
            )
        plan_step(self._link, self._policy, "set_values", a=self, values=to_shared(self._link, array)).run()

    @functools.cached_property
    def _places(self) -> Array:
        rows, columns, values = (shared(self._link, self.nnz, dtype) for dtype in ("i4", "i4", self.dtype))
        policy = without_limits(self._policy)
        plan_step(
            self._link, policy, "entries", a=self, row_indices=rows, columns=columns, values=values
        ).run()
        return place_keys(rows, columns)

    def permute(self, order: ArrayLike) -> Matrix:
        """A new B with B[order[i], order[j]] = A[i, j]."""
        rows, made = convert("order", order, np.int32, self.shape[:1]), self._link.new_pointer("matrix")
        self._link.call(self._link.lib.lk_matrix_permute, self._pointer, rows.ctypes.data, byref(made))
        return Matrix(self._link, made, self._policy, _ENTRIES if self._order == _DENSE else self._order)

    def plan_cg(
        self,
        b: Array | DeviceBuffer,
        x: Array | DeviceBuffer,
        *,
        tolerance: float | None = None,
        max_iterations: int | None = None,
        jacobi: bool = False,
        from_x: bool = False,
        policy: Policy | None = None,
    ) -> Plan:
        """Conjugate gradients on buffers, as one job with the results `residual` and `iterations`."""
        link = self._link
        if tolerance is not None and not tolerance >= 0:
            raise ValueError(f"the tolerance cannot be {tolerance}")
        if max_iterations is not None and max_iterations < 1:
            raise ValueError(f"max_iterations must be at least 1, not {max_iterations}")
        cg = _abi.lk_cg(
            a=self._pointer,
            b=buffer_of("b", b)._pointer_for(link, "b"),
            x=buffer_of("x", x)._pointer_for(link, "x"),
            tolerance=0 if tolerance is None else tolerance or _abi.NONE,
            max_iterations=max_iterations or 0,
            jacobi=jacobi,
            from_x=from_x,
        )
        return make_plan(link, policy or self._policy, link.lib.lk_plan_cg, byref(cg))

    def cg(
        self,
        b: ArrayLike,
        x0: ArrayLike | None = None,
        *,
        tolerance: float | None = None,
        max_iterations: int | None = None,
        jacobi: bool = False,
    ) -> Solution:
        """Solves A x = b for a real, symmetric, positive definite A, or raises NotConverged or Breakdown."""
        right = to_shared(self._link, convert("b", b, self.dtype, self.shape[:1]))
        x = shared(self._link, self.shape[1], self.dtype)
        if x0 is not None:
            x[...] = convert("x0", x0, self.dtype, x.shape)
        plan = self.plan_cg(
            right, x, tolerance=tolerance, max_iterations=max_iterations, jacobi=jacobi, from_x=x0 is not None
        )
        try:
            results = plan.run().results
        except (NotConverged, Breakdown) as error:
            reached = "the residual is {residual:.3g} after {iterations} iterations".format(
                **error.completion.results
            )
            error.args = (f"{error}: {reached}. The matrix must be symmetric and positive definite",)
            raise
        return Solution(x.copy(), results["residual"], results["iterations"])

    def __repr__(self) -> str:
        return f"<lkd.Matrix {self.shape[0]} x {self.shape[1]} with {self.nnz} entries of {self.dtype}>"


class _Mirrored(Operator):
    def __init__(self, matrix: Matrix, transposed: bool, conjugated: bool) -> None:
        self._matrix, self._transposed = matrix, transposed
        self._conjugated = conjugated and matrix.dtype.kind == "c"
        self.shape, self.dtype = matrix.shape[::-1] if transposed else matrix.shape, matrix.dtype

    def __matmul__(self, x: ArrayLike) -> Array:
        if self._transposed:
            return self._matrix._product("conjugate" if self._conjugated else "yes").apply(x)
        return (self._matrix @ numbers("x", x).conj()).conj() if self._conjugated else self._matrix @ x

    @property
    def T(self) -> Operator:
        return _Mirrored(self._matrix, not self._transposed, self._conjugated)

    @property
    def H(self) -> Operator:
        return _Mirrored(self._matrix, not self._transposed, not self._conjugated)


# Asking the daemon for its limit costs little beside a copy of this size.
_LARGE_BYTES = 1 << 26


def _values_of(link: Link, given: Array, dtype: DTypeLike | None) -> Array:
    precision = precision_for(given.dtype) if dtype is None else np.dtype(dtype)
    if precision != precision_for(precision):
        raise TypeError(f"a matrix holds float32, float64, complex64 or complex128, not {precision}")
    needs = given.size * precision.itemsize
    if needs > _LARGE_BYTES and needs > (
        limit := ask(link, link.lib.lk_query, b"status")["shared_limit_bytes"]
    ):
        raise error_for(
            Status.ERR_MEMORY, f"the matrix's values have {needs} bytes, and lkd takes at most {limit}"
        )
    return convert("the matrix", given, precision)


def _order_of(sparse: Any) -> str:
    if isinstance(sparse, tuple):
        return _ENTRIES
    if sparse.format not in ("csr", "csc", "coo"):
        return f"a {sparse.format.upper()} matrix"
    # SciPy sorts the others in place, even in calls that only seem to read.
    return _ENTRIES if sparse.has_canonical_format else f"an unsorted {sparse.format.upper()} matrix"


def _common_fields(shape: tuple[int, int], values: Array) -> dict[str, Any]:
    """Of lk_dense, lk_csr and lk_coo."""
    return {
        "rows": shape[0],
        "cols": shape[1],
        "values": address(values),
        "precision": element_of(values.dtype),
    }


def _upload_dense(
    link: Link, given: Any, shape: Shape | None, dtype: DTypeLike | None, format: str
) -> Pointer:
    array = numbers("the matrix", given)
    sides = plane_of(array, shape)
    if format != "auto":
        raise ValueError(f'a dense array cannot have the format "{format}": make it sparse first')
    values = _values_of(link, array, dtype)
    dense = _abi.lk_dense(**_common_fields(sides, values))
    return link.make("matrix", link.lib.lk_matrix_from_dense, byref(dense))


def _upload_sparse(link: Link, entries: Entries, dtype: DTypeLike | None, storage: int) -> Pointer:
    values = _values_of(link, entries.values, dtype)
    fields = {**_common_fields(entries.shape, values), "columns": address(entries.columns), "format": storage}
    if entries.offsets is not None:
        csr = _abi.lk_csr(offsets=address(entries.offsets), **fields)
        return link.make("matrix", link.lib.lk_matrix_from_csr, byref(csr))
    coo = _abi.lk_coo(entries=len(values), row_indices=address(entries.rows), **fields)
    return link.make("matrix", link.lib.lk_matrix_from_coo, byref(coo))


def upload_matrix(
    link: Link, policy: Policy, given: Any, shape: Shape | None, dtype: DTypeLike | None, format: str
) -> Matrix:
    storage = _abi.choice("format", format)
    if not is_sparse(given):
        return Matrix(link, _upload_dense(link, given, shape, dtype, format), policy, _DENSE)
    made = _upload_sparse(link, entries_of(given, shape), dtype, storage)
    # Only now, since SciPy trusts the indices that the daemon has just checked.
    return Matrix(link, made, policy, _order_of(given))
