"""Genetic algorithms: making a population, anew or from a checkpoint."""

from __future__ import annotations

import os
from ctypes import byref
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _abi
from ._arrays import Array, address, convert, element_of, numbers
from ._link import Link
from ._pointer import Pointer


class PopulationOptions(TypedDict, total=False):
    """
    docs/ga.md gives the defaults and the limits.

    genes: follows from `distances`, or from `bounds` for each gene.
    size: by default 256.
    bounds: a (low, high) for all genes, or one for each. Both are inclusive.
    distances: for "tsp", integers from city i to city j at [i, j].
    dtype: of reals, float64 or float32.
    seed: by default 0, so that a run repeats.
    """

    genes: int
    size: int
    bounds: ArrayLike
    distances: ArrayLike
    genome: Literal["bits", "integers", "reals", "permutation"]
    dtype: DTypeLike
    goal: Literal["minimise", "maximise", "minimize", "maximize"]
    seed: int
    tournament: int
    elites: int
    crossover: Literal["one-point", "two-point", "uniform", "sbx", "order"]
    mutation: Literal["flip", "reset", "gaussian", "polynomial", "swap", "inversion"]
    crossover_rate: float
    mutation_rate: float
    crossover_eta: float
    mutation_eta: float
    sigma: float
    islands: int
    migrants: int
    migration_interval: int
    local_search: bool
    history: int


_USUAL_SIZE = 256


def _distances(given: ArrayLike | None) -> Array | None:
    if given is None:
        return None
    table = numbers("distances", given)
    if table.ndim != 2:
        raise ValueError(f"distances must be a square table, but has the shape {table.shape}")
    return convert("distances", table, np.int32, (len(table), len(table)))


def _encode_option(name: str, value: Any) -> Any:
    """To liblk 0 asks for the default, and LK_NONE for 0."""
    if name == "local_search":
        return _abi.choice(name, value if isinstance(value, str) else "on" if value else "off")
    if name in _abi.CHOICES:
        return _abi.choice(name, value)
    if name == "seed":
        return value
    if value < 0:
        raise ValueError(f"{name} cannot be {value}")
    return value or _abi.NONE


def create_population(link: Link, fitness: str, options: PopulationOptions) -> Pointer:
    _abi.check_options(options, PopulationOptions)
    rest: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    distances = _distances(rest.pop("distances", None))
    bounds = numbers("bounds", rest.pop("bounds")) if "bounds" in rest else None
    table = distances  # whichever has a row for each gene
    if table is None and bounds is not None and bounds.ndim == 2:
        table = bounds
    if table is None and "genes" not in rest:
        raise TypeError("give the number of `genes`, or `bounds` for each")
    problem = _abi.lk_ga_problem(
        fitness=_abi.choice("fitness", fitness),
        genome=_abi.choice("genome", rest.pop("genome", "auto")),
        goal=_abi.choice("goal", str(rest.pop("goal", "auto")).replace("mize", "mise")),
        genes=rest.pop("genes", None if table is None else len(table)),
        size=rest.pop("size", _USUAL_SIZE),
        precision=element_of(rest.pop("dtype")) if "dtype" in rest else 0,
        distances=address(distances),
    )
    problem.options = _abi.lk_ga_options(
        **{name: _encode_option(name, value) for name, value in rest.items()}
    )
    if table is not None and len(table) != problem.genes:
        raise ValueError(f"there are {problem.genes} genes, but bounds or distances for {len(table)}")
    if bounds is not None and bounds.ndim == 1:
        problem.low, problem.high = convert("bounds", bounds, np.float64, (2,))
        # liblk would take that for no bounds at all.
        if not bounds.any():
            raise ValueError("the bounds (0, 0) leave nothing to search")
    elif bounds is not None:
        bounds = convert("bounds", bounds, np.float64, (problem.genes, 2))
        problem.bounds = address(bounds)
    return link.make("population", link.lib.lk_population_create, byref(problem))


def load_population(link: Link, path: str | os.PathLike[str], distances: ArrayLike | None) -> Pointer:
    table = _distances(distances)
    return link.make(
        "population",
        link.lib.lk_population_load,
        _abi.text(path),
        address(table),
        0 if table is None else len(table),
    )
