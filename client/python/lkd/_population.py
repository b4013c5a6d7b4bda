"""Genetic algorithms: advancing and reading a population. docs/ga.md gives the operators."""

from __future__ import annotations

import functools
import math
import os
import time
from collections.abc import Callable, Mapping
from ctypes import byref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _abi
from ._arrays import ELEMENTS, Array, convert, numbers
from ._buffers import shared, to_shared
from ._jobs import Plan
from ._link import Held, Link
from ._pointer import Pointer
from ._policy import Policy, encode_policy, without_limits
from ._steps import Encoder, make_plan, plan_step

Fitness = Callable[[Array], ArrayLike]

_USUAL_GENERATIONS = 100
_STATISTICS = [(name, "f8") for name in ("generation", "best", "mean", "variance", "worst")]


class Best(NamedTuple):
    """The best individual that a population has ever had."""

    genome: Array
    fitness: float
    found: int
    """In which generation."""
    generation: int
    """The population's own by now. The first is 0."""


class Stops(NamedTuple):
    """Evolving ends when any that is given holds. With none, that is after 100 further generations."""

    generations: int | None
    target: float | None
    stall: int | None
    budget_us: float | None

    def encode(self) -> dict[str, Any]:
        """As fields of lk_ga, where 0 means that there is no such stop."""
        for name, value in (("stall", self.stall), ("budget_us", self.budget_us)):
            if value is not None and not value > 0:
                raise ValueError(f"{name} must be above 0, not {value}")
        if self.target is not None and math.isnan(self.target):
            raise ValueError("target is NaN, which no fitness reaches")
        if self.generations is not None and _abi.integer("generations", self.generations) < 0:
            raise ValueError(f"generations must be at least 0, not {self.generations}")
        if self.generations == 0:
            return {}
        if all(stop is None for stop in self):
            return {"generations": _USUAL_GENERATIONS}
        given = {name: value for name, value in self._asdict().items() if value is not None}
        return {**given, "has_target": self.target is not None}


class Population(Held):
    """Individuals in the daemon, which jobs advance. It serves one thread at a time."""

    _type = "population"

    def __init__(self, link: Link, pointer: Pointer, policy: Policy) -> None:
        super().__init__(link, pointer)
        self._policy = policy
        self._problem: _abi.lk_ga_problem = link.lib.lk_population_get_problem(pointer)
        self.size: int = self._problem.size
        self.genes: int = self._problem.genes
        self.dtype: np.dtype[Any] = ELEMENTS[link.lib.lk_population_element(pointer)]

    @functools.cached_property
    def _asking(self) -> tuple[Array, Plan]:
        genomes = shared(self._link, (self.size, self.genes), self.dtype)
        return genomes, plan_step(self._link, self._policy, "ga_ask", population=self, genomes=genomes)

    @functools.cached_property
    def _telling(self) -> tuple[Array, Plan]:
        fitness = shared(self._link, self.size, np.float64)
        return fitness, plan_step(self._link, self._policy, "ga_tell", population=self, fitness=fitness)

    def ask(self) -> Array:
        """The next generation's genomes, one in each row. Asking again gives the same."""
        genomes, plan = self._asking
        plan.run()
        return genomes.copy()

    def tell(self, fitness: ArrayLike) -> float:
        """
        Makes what was asked the population, given each one's fitness. NaN ranks last. Gives the best so far.
        """
        self._link.check_open()
        told, plan = self._telling
        told[...] = convert("fitness", fitness, np.float64, told.shape)
        results = plan.run().results
        if results["ignored"]:
            raise ValueError("no genomes wait for their fitness: ask before each tell")
        return float(results["best_fitness"])

    def plan(
        self,
        kernel: str | None = None,
        arguments: Mapping[str, Any] | None = None,
        *,
        generations: int | None = None,
        target: float | None = None,
        stall: int | None = None,
        budget_us: float | None = None,
        policy: Policy | None = None,
    ) -> Plan:
        """
        Generations as one job, with a built-in fitness, or a module's kernel and its further arguments.
        The results are `best_fitness`, `generation` and `stop`.
        """
        encoder = Encoder(self._link)
        ga = _abi.lk_ga(
            population=self._pointer,
            kernel=None if kernel is None else _abi.text(kernel),
            **encoder.arguments(arguments or {}),
            **Stops(generations, target, stall, budget_us).encode(),
        )
        return make_plan(
            self._link, policy or self._policy, self._link.lib.lk_plan_ga, byref(ga), inputs=encoder.inputs
        )

    def evolve(
        self,
        fitness: Fitness | None = None,
        *,
        vectorized: bool = False,
        generations: int | None = None,
        target: float | None = None,
        stall: int | None = None,
        budget_us: float | None = None,
    ) -> Best:
        """
        Advances until one of the stops holds; with none, by 100 generations. `fitness` is for a population
        without a built-in one. It takes a genome, or if it is `vectorized` all of them as rows.
        """
        if fitness is None:
            self.plan(generations=generations, target=target, stall=stall, budget_us=budget_us).run()
        else:
            stops = _abi.lk_ga(**Stops(generations, target, stall, budget_us).encode())
            self._ask_and_tell(fitness if vectorized else functools.partial(_one_by_one, fitness), stops)
        return self.best()

    def _ask_and_tell(self, fitness: Fitness, stops: _abi.lk_ga) -> None:
        """The stops are those of the kind `ga`."""
        now = time.perf_counter()
        end, took = now + (stops.budget_us or math.inf) / 1e6, 0.0
        _, best, found, generation = self.best()
        has_other = stops.has_target or stops.stall or stops.budget_us
        last = max(generation, 0) + (stops.generations or (math.inf if has_other else 0))
        sign = -1 if self._problem.goal == _abi.choice("goal", "maximise") else 1
        while generation < 0 or not (
            generation >= last
            or (stops.has_target and sign * best <= sign * stops.target)
            or 0 < stops.stall <= generation - found
            or now + took >= end
        ):
            genomes = self.ask()
            # Arithmetic on unsigned bits, such as 2 * genome - 1, would wrap.
            told = self.tell(fitness(genomes.astype(np.int32) if genomes.dtype == np.uint8 else genomes))
            generation += 1
            if told != best and not math.isnan(told):
                best, found = told, generation
            took, now = time.perf_counter() - now, time.perf_counter()

    def _read(self, **outputs: Array) -> dict[str, Any]:
        return (
            plan_step(self._link, without_limits(self._policy), "ga_read", population=self, **outputs)
            .run()
            .results
        )

    def best(self) -> Best:
        genome = shared(self._link, self.genes, self.dtype)
        results = self._read(best_genome=genome)
        return Best(genome.copy(), results["best_fitness"], results["best_generation"], results["generation"])

    def individuals(self) -> tuple[Array, Array]:
        """The genomes as rows, and the fitness of each."""
        genomes = shared(self._link, (self.size, self.genes), self.dtype)
        fitness = shared(self._link, self.size, np.float64)
        self._read(genomes=genomes, fitness=fitness)
        return genomes.copy(), fitness.copy()

    def history(self) -> Array:
        """
        The generations that are kept, oldest first, as records: generation, best, mean, variance and worst.
        """
        rows = shared(self._link, (max(self._problem.options.history, 1), len(_STATISTICS)), np.float64)
        self._read(statistics=rows)
        return rows[rows[:, 0] >= 0].view(_STATISTICS)[:, 0]

    def put(self, genomes: ArrayLike, fitness: ArrayLike | None = None) -> None:
        """
        Replaces the last individuals by these rows. `fitness` is for one that is not built in, once it has
        begun.
        """
        link = self._link
        rows = np.atleast_2d(numbers("genomes", genomes))
        new = to_shared(link, convert("genomes", rows, self.dtype, (len(rows), self.genes)))
        told = (
            None
            if fitness is None
            else to_shared(link, convert("fitness", fitness, np.float64, (len(rows),)))
        )
        plan = plan_step(
            link, without_limits(self._policy), "ga_put", population=self, genomes=new, fitness=told
        )
        if refused := plan.run().results["refused"]:
            raise ValueError(f"genome {refused - 1} is out of bounds or no permutation, so none was put in")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a checkpoint, which appears whole or not at all."""
        self._read()  # waits for earlier jobs where Ctrl-C is heard, which it is not within liblk
        policy = encode_policy(without_limits(self._policy))
        self._link.call(self._link.lib.lk_population_save, self._pointer, policy, _abi.text(path))

    def __repr__(self) -> str:
        return f"<lkd.Population of {self.size} with {self.genes} genes of {self.dtype}>"


def _one_by_one(fitness: Fitness, genomes: Array) -> ArrayLike:
    return np.array([fitness(genome) for genome in genomes])
