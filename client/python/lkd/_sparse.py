"""Sparse input in any of its forms, as arrays that liblk can safely read."""

from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, Shape, shape_of, vector


class Entries(NamedTuple):
    """Compressed rows if there are `offsets`, and else coordinates. The daemon checks the indices."""

    shape: tuple[int, int]
    offsets: Array | None
    rows: Array | None
    columns: Array
    values: Array


def is_sparse(given: object) -> bool:
    return isinstance(given, tuple) or hasattr(given, "tocoo")


def _plane(shape: Shape) -> tuple[int, int]:
    sides = shape_of(shape)
    if len(sides) != 2:
        raise ValueError(f"a matrix has two axes, but this has the shape {sides}")
    return sides[0], sides[1]


def _compressed(shape: tuple[int, int], data: Any, indices: Any, indptr: Any) -> Entries:
    offsets, columns, values = (
        vector("indptr", indptr, np.int64),
        vector("indices", indices),
        vector("data", data),
    )
    if len(offsets) != shape[0] + 1:
        raise ValueError(
            f"indptr has {len(offsets)} elements, but {shape[0]} rows need one more than that many"
        )
    count = int(offsets[-1])
    if not 0 <= count <= len(values) == len(columns):
        raise ValueError(
            f"indptr ends with {count}, data has {len(values)} elements and indices {len(columns)}"
        )
    # SciPy allows spare room after the last entry.
    return Entries(shape, offsets, None, vector("indices", columns[:count], np.int32), values[:count])


def _coordinates(shape: tuple[int, int], data: Any, row: Any, col: Any) -> Entries:
    rows, columns, values = vector("row", row, np.int32), vector("col", col, np.int32), vector("data", data)
    if not len(values) == len(rows) == len(columns):
        raise ValueError(
            f"data, row and col must be equally long, not {len(values)}, {len(rows)} and {len(columns)}"
        )
    return Entries(shape, None, rows, columns, values)


def entries_of(given: Any, shape: Shape | None) -> Entries:
    """For whatever is_sparse(). The entries of CSR, CSC and COO keep the order of their `data`."""
    if isinstance(given, tuple):
        if shape is not None and len(given) == 3:
            return _compressed(_plane(shape), *given)
        if shape is not None and len(given) == 2 and len(given[1]) == 2:
            return _coordinates(_plane(shape), given[0], *given[1])
        raise TypeError("a tuple is (data, indices, indptr) or (data, (row, col)), and needs `shape`")
    sides = plane_of(given, shape)
    if given.format == "csr":
        return _compressed(sides, given.data, given.indices, given.indptr)
    coo = given.tocoo()
    return _coordinates(sides, coo.data, coo.row, coo.col)


def plane_of(given: Any, shape: Shape | None) -> tuple[int, int]:
    """The shape of what has its own. One that is given as well must agree."""
    if shape is not None and shape_of(shape) != tuple(given.shape):
        raise ValueError(f"the matrix has the shape {given.shape}, not {shape}")
    return _plane(given.shape)


def place_keys(rows: Array, columns: Array) -> Array:
    """A number for each entry, by its place in the matrix."""
    return rows.astype(np.int64) << 32 | columns.astype(np.uint32)


def values_in_order(entries: Entries, wanted: Array) -> Array:
    """Sorts the values as the same places are in `wanted`, which is from place_keys()."""
    rows = entries.rows
    if rows is None:
        rows = np.repeat(np.arange(entries.shape[0]), np.diff(np.asarray(entries.offsets)))
    given = place_keys(rows, entries.columns)
    if np.array_equal(given, wanted):
        return entries.values
    sources, targets = np.argsort(given), np.argsort(wanted)
    if not np.array_equal(given[sources], wanted[targets]):
        raise ValueError(
            f"these {len(given)} entries are not in the places of the matrix's {len(wanted)}: make a new one"
        )
    values = np.empty_like(entries.values)
    values[targets] = entries.values[sources]
    return values
