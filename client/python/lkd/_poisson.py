"""Poisson solves. docs/poisson.md gives the equations and the methods."""

from __future__ import annotations

import functools
from collections.abc import Sequence, Sized
from ctypes import byref
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _abi
from ._arrays import Array, Shape, convert, element_of, numbers, shape_of
from ._buffers import shared
from ._link import Held, Link
from ._policy import Policy
from ._staging import Stage, Stages
from ._steps import plan_step

Walls = Sequence[tuple[ArrayLike, ArrayLike]]


class PoissonOptions(TypedDict, total=False):
    """
    (-Laplacian + shift) u = f, in second-order differences.

    spacing: one for all axes, or one for each. By default 1.
    boundary: likewise "dirichlet", "neumann" or "periodic", or on a cell grid two ends: "neumann:dirichlet".
    """

    spacing: ArrayLike
    shift: float
    boundary: str | Sequence[str]
    grid: Literal["node", "cell"]
    method: Literal["auto", "transform", "bcr2", "bcr4"]
    transform: Literal["auto", "fft", "dense"]
    tile: int


def _for_each_axis(name: str, given: Any, axes: int) -> Sequence[Any]:
    values = [given] * axes if np.ndim(given) == 0 else given
    if len(values) != axes:
        raise ValueError(f"{name} has {len(values)} values, but the grid has {axes} axes")
    return values


def _problem(shape: tuple[int, ...], options: PoissonOptions) -> _abi.lk_poisson_problem:
    _abi.check_options(options, PoissonOptions)
    if len(shape) not in (2, 3) or 0 in shape:
        raise ValueError(f"a grid has two or three axes and some points, but this has the shape {shape}")
    problem = _abi.lk_poisson_problem(
        n=shape, shift=options.get("shift", 0), grid=_abi.choice("grid", options.get("grid", "node"))
    )
    problem.options = _abi.lk_solver_options(
        method=_abi.choice("method", options.get("method", "auto")),
        transform=_abi.choice("transform", options.get("transform", "auto")),
        tile=options.get("tile", 0),
    )
    for axis, spacing in enumerate(_for_each_axis("spacing", options.get("spacing", 1), len(shape))):
        if not spacing > 0:
            raise ValueError(f"a spacing must be above 0, not {spacing}")
        problem.spacing[axis] = spacing
    for axis, ends in enumerate(_for_each_axis("boundary", options.get("boundary", "dirichlet"), len(shape))):
        if not isinstance(ends, str):
            raise TypeError(f'an axis\'s boundary is text, such as "neumann:dirichlet", not {ends!r}')
        low, _, high = ends.partition(":")
        problem.boundary[axis] = (_abi.choice("boundary", low), _abi.choice("boundary", high or low))
    return problem


class Solver(Held):
    """A Poisson problem without its data. Any number of plans can share one."""

    _type = "solver"

    def __init__(
        self,
        link: Link,
        policy: Policy,
        shape: Shape,
        dtype: DTypeLike,
        count: int | None,
        options: PoissonOptions,
    ) -> None:
        self._sides = shape_of(shape)
        self._batch = () if count is None else shape_of(count)
        if 0 in self._batch:
            raise ValueError("count must be at least 1")
        self.shape = self._batch + self._sides
        """That of f: with a `count`, the right-hand sides are its first axis."""
        self.dtype: np.dtype[Any] = np.dtype(dtype)
        if self.dtype not in (np.float32, np.float64):
            raise TypeError(f"a solver works in float32 or float64, not {self.dtype}")
        problem = _problem(self._sides, options)
        problem.count, problem.precision = count or 1, element_of(dtype)
        super().__init__(link, link.make("solver", link.lib.lk_solver_create, byref(problem)))
        self.singular: bool = link.lib.lk_solver_is_singular(self._pointer)
        """It has no shift and no Dirichlet wall. A solve takes the mean out of f, and u's mean is 0."""
        self._policy = policy

    def _stages(self, wall_shape: tuple[int, ...] | None) -> Stages:
        twin, link, policy, shape, dtype = self._twin(), self._link, self._policy, self.shape, self.dtype

        def make() -> Stage:
            f, walls = (
                shared(link, shape, dtype),
                None if wall_shape is None else shared(link, wall_shape, dtype),
            )
            plan = plan_step(link, policy, "poisson", solver=twin, f=f, boundary_values=walls)
            return Stage(plan, [f] if walls is None else [f, walls], f)

        return Stages(make)

    @functools.cached_property
    def _plain(self) -> Stages:
        return self._stages(None)

    @functools.cached_property
    def _walled(self) -> Stages:
        return self._stages(self.boundary_values([(0, 0)] * len(self._sides)).shape)

    def boundary_values(self, walls: Walls) -> Array:
        """
        Lays out a (low, high) pair for each axis as a step's `boundary_values`. Each is the value or the
        slope on that wall: a number, or an array in the shape of f without that axis. A periodic axis's are
        ignored.
        """
        if len(walls) != len(self._sides) or not all(
            isinstance(pair, Sized) and len(pair) == 2 for pair in walls
        ):
            raise ValueError(f"walls needs a (low, high) pair for each of the {len(self._sides)} axes")
        parts = []
        for axis, pair in enumerate(walls):
            shape = self._sides[:axis] + self._sides[axis + 1 :]
            for given in pair:
                name = f"a wall of axis {axis}"
                wall = numbers(name, given)
                wall = convert(
                    name, wall, self.dtype, wall.shape if wall.shape in ((), shape) else self._batch + shape
                )
                parts.append(np.broadcast_to(wall, self._batch + shape).reshape(*self._batch, -1))
        return np.concatenate(parts, axis=-1)

    def solve(self, f: ArrayLike, walls: Walls | None = None) -> Array:
        """Gives u as a new array. Without `walls`, which are as for boundary_values(), those have zeros."""
        array = convert("f", f, self.dtype, self.shape)
        return (
            self._plain.apply(array)
            if walls is None
            else self._walled.apply(array, self.boundary_values(walls))
        )

    def __repr__(self) -> str:
        return f"<lkd.Solver for {self.shape} of {self.dtype}>"
