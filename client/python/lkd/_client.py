"""The client, through which everything else is made."""

from __future__ import annotations

import os
from collections.abc import Iterable
from ctypes import byref, c_uint
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _abi, _buffers, _partition, _sort
from ._abi import Status
from ._arrays import Array, Shape, element_for, numbers, precision_for
from ._buffers import DeviceBuffer
from ._errors import error_for
from ._founding import PopulationOptions, create_population, load_population
from ._graph import Graph, Search, upload_graph
from ._info import ask
from ._jobs import Plan
from ._library import HOW_TO_INSTALL, library
from ._link import Held, Link
from ._matrix import Matrix, upload_matrix
from ._partition import Partition, Workers
from ._pointer import new_pointer, settle_all
from ._poisson import PoissonOptions, Solver, Walls
from ._policy import Policy
from ._population import Best, Fitness, Population
from ._steps import Statement, Step, plan_chain

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path = str | os.PathLike[str]


def connect(path: Path | None = None, *, gpu: int | None = None, policy: Policy | None = None) -> Client:
    """
    Connects to the socket at `path`, or to the daemon of the GPU with that index. By default that is
    $LK_SOCKET, else the user's own daemon, else the system's. `policy` holds wherever no other is given.
    """
    if path is not None and gpu is not None:
        raise TypeError("give a path or a gpu, but not both")
    lib = library()
    settle_all()
    pointer = new_pointer(lib.lk_disconnect, None)
    if gpu is None:
        status = lib.lk_connect(None if path is None else _abi.text(path), byref(pointer))
    else:
        status = lib.lk_connect_gpu(_abi.integer("gpu", gpu, c_uint), byref(pointer))
    if status:
        message = lib.lk_last_error(None).decode()
        if status == Status.ERR_NO_DAEMON:
            message += f". `lkd -- python PROGRAM` runs a daemon for just that program. {HOW_TO_INSTALL}"
        raise error_for(status, message)
    return Client(Link(pointer), policy or Policy())


class Client:
    """
    A connection to the daemon, which threads may share. What is made through it ends with its last reference,
    or when the client is closed. Arrays and tensors keep their memory even then.
    """

    def __init__(self, link: Link, policy: Policy) -> None:
        self._link = link
        self.policy = policy

    def close(self) -> None:
        """Cancels its jobs. Named objects, and partitions that were asked to stay, remain."""
        self._link.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Buffers

    def shared(self, shape: Shape, dtype: DTypeLike = np.float64) -> Array:
        """
        An array of zeros that jobs read and write in place: for the small inputs and outputs of a hot loop.
        """
        return _buffers.shared(self._link, shape, dtype)

    def to_shared(self, values: ArrayLike) -> Array:
        """The same, with a copy of these values."""
        array = numbers("values", values)
        return _buffers.to_shared(self._link, array, element_for("values", array.dtype))

    def device(self, shape: Shape, dtype: DTypeLike = np.float64, *, exportable: bool = True) -> DeviceBuffer:
        """Zeros in the GPU's memory. An exportable buffer takes whole pages, of 2 MiB on most cards."""
        return _buffers.device(self._link, shape, dtype, exportable)

    def to_device(self, values: ArrayLike, *, exportable: bool = True) -> DeviceBuffer:
        """The same, with a copy of these values from the host."""
        array = numbers("values", values)
        buffer = self.device(array.shape, element_for("values", array.dtype), exportable=exportable)
        buffer.write(array)
        return buffer

    # Objects

    def matrix(
        self,
        a: Any,
        *,
        shape: Shape | None = None,
        dtype: DTypeLike | None = None,
        format: Literal["auto", "csr", "coo"] = "auto",
        policy: Policy | None = None,
    ) -> Matrix:
        """
        Uploads any of SciPy's sparse matrices and arrays, or a dense array. With `shape`, it also takes the
        tuples (data, indices, indptr) and (data, (row, col)). Integers become float64, unless `dtype` says
        otherwise.
        """
        return upload_matrix(self._link, policy or self.policy, a, shape, dtype, format)

    def graph(
        self,
        adjacency: Any,
        *,
        shape: Shape | None = None,
        undirected: bool = False,
        policy: Policy | None = None,
    ) -> Graph:
        """
        Uploads a square matrix in any form that matrix() takes. Each stored entry [i, j] of a sparse one, and
        each of a dense one that is not 0, is an arc from i to j.
        """
        return Graph(
            self._link, upload_graph(self._link, adjacency, shape, undirected), policy or self.policy
        )

    def solver(
        self,
        shape: Shape,
        dtype: DTypeLike = np.float64,
        *,
        count: int | None = None,
        policy: Policy | None = None,
        **options: Unpack[PoissonOptions],
    ) -> Solver:
        """For Poisson problems on a grid of that shape, with `count` right-hand sides in each job."""
        return Solver(self._link, policy or self.policy, shape, dtype, count, options)

    def population(
        self, fitness: str = "own", *, policy: Policy | None = None, **options: Unpack[PopulationOptions]
    ) -> Population:
        """Random individuals, for a built-in fitness or by default for one's own."""
        return Population(self._link, create_population(self._link, fitness, options), policy or self.policy)

    def load_population(
        self, path: Path, *, distances: ArrayLike | None = None, policy: Policy | None = None
    ) -> Population:
        """Goes on from a checkpoint. Tours need the distances that they were made with."""
        return Population(self._link, load_population(self._link, path, distances), policy or self.policy)

    def keep(self, thing: Array | DeviceBuffer | Matrix | Graph | Population, name: str) -> None:
        """
        Names it, so that it stays this user's until it is dropped or the daemon ends. A buffer loses its
        shape.
        """
        held: Held = (
            thing if isinstance(thing, (Matrix, Graph, Population)) else _buffers.buffer_of("it", thing)
        )
        self._link.call(held._function("lk_{}_keep"), held._pointer_for(self._link, "it"), _abi.text(name))

    def open(self, name: str, *, policy: Policy | None = None) -> Any:
        """What was kept under that name, also by another program or by `lkctl load`."""
        link, classes = self._link, {"matrix": Matrix, "graph": Graph, "population": Population}
        found = next((each["type"] for each in self.query("objects") if each.get("name") == name), None)
        # Opening an unknown name as a buffer gets the daemon's refusal.
        kind = found if found in classes else "buffer"
        pointer = link.make(kind, getattr(link.lib, f"lk_{kind}_open"), _abi.text(name))
        if kind == "buffer":
            return _buffers.adopt(link, pointer)
        return classes[kind](link, pointer, policy or self.policy)

    def drop(self, name: str) -> None:
        self._link.call(self._link.lib.lk_drop, self._link.pointer, _abi.text(name))

    # Plans

    def plan(self, kind: str, /, *, policy: Policy | None = None, **arguments: Any) -> Plan:
        """
        Prepares a built-in kind or a module's kernel: plan("spmv", a=A, x=x, y=y). Buffers are shared arrays
        and DeviceBuffers. `lkctl kinds` lists the arguments.
        """
        return self.chain([Step(kind, arguments)], policy=policy)

    def chain(self, steps: Iterable[Step | Statement], *, policy: Policy | None = None) -> Plan:
        """Prepares steps, loops and arithmetic that run as one job."""
        return plan_chain(self._link, policy or self.policy, steps)

    # One-call forms, on host arrays

    def bfs(
        self, graph: Any, source: ArrayLike, *, parents: bool = False, max_depth: int | None = None
    ) -> Search:
        """Searches a Graph, or the directed one that graph() makes of a matrix."""
        own = graph if isinstance(graph, Graph) else self.graph(graph)
        return own.bfs(source, parents=parents, max_depth=max_depth)

    def poisson(
        self,
        f: ArrayLike,
        walls: Walls | None = None,
        *,
        policy: Policy | None = None,
        **options: Unpack[PoissonOptions],
    ) -> Array:
        """The u of (-Laplacian + shift) u = f, on a grid of two or three axes."""
        array = numbers("f", f)
        solver = self.solver(array.shape, precision_for(array.real.dtype), policy=policy, **options)
        return solver.solve(array, walls)

    def ga(
        self,
        fitness: Fitness | str,
        *,
        vectorized: bool = False,
        generations: int | None = None,
        target: float | None = None,
        stall: int | None = None,
        budget_us: float | None = None,
        policy: Policy | None = None,
        **options: Unpack[PopulationOptions],
    ) -> Best:
        """Makes a population and evolves it, for a Python function or the name of a built-in fitness."""
        name, function = (fitness, None) if isinstance(fitness, str) else ("own", fitness)
        return self.population(name, policy=policy, **options).evolve(
            function,
            vectorized=vectorized,
            generations=generations,
            target=target,
            stall=stall,
            budget_us=budget_us,
        )

    def sort(self, keys: ArrayLike, *, descending: bool = False, policy: Policy | None = None) -> Array:
        """A stable sort, as a new array. NaNs come last in either direction."""
        return _sort.sort(self._link, policy or self.policy, keys, descending)

    def argsort(self, keys: ArrayLike, *, descending: bool = False, policy: Policy | None = None) -> Array:
        """The position that each key of that sort had."""
        return _sort.argsort(self._link, policy or self.policy, keys, descending)

    # The daemon

    def reserve(
        self,
        name: str,
        sms: Workers,
        *,
        guard: bool = False,
        lend: bool = False,
        may_idle: bool = False,
        stay: bool = False,
        allow: str = "",
    ) -> Partition:
        """
        Makes a partition of so many workers, or of those with these numbers. Unless it stays, it ends with
        the client.
        """
        _partition.reserve(self._link, name, sms, allow, guard=guard, lend=lend, may_idle=may_idle, stay=stay)
        return Partition(self._link, name, self.policy)

    def partition(self, name: str) -> Partition:
        """One that exists already."""
        if name not in (names := [each["name"] for each in self.query("partitions")]):
            raise error_for(
                Status.ERR_NOT_FOUND, f'there is no partition "{name}": there are {", ".join(names)}'
            )
        return Partition(self._link, name, self.policy)

    def load_module(self, path: Path, name: str | None = None) -> dict[str, Any]:
        """Compiles a file of kernels, which then are kinds. Gives the module's entry in query("modules")."""
        known_as = None if name is None else _abi.text(name)
        return dict(ask(self._link, self._link.lib.lk_module_load, _abi.text(path), known_as))

    def load_source(self, name: str, source: str) -> dict[str, Any]:
        """The same for source in a string."""
        code = source.encode()
        return dict(
            ask(self._link, self._link.lib.lk_module_load_source, _abi.text(name), code, len(code), None)
        )

    def unload_module(self, name: str) -> None:
        self._link.call(self._link.lib.lk_module_unload, self._link.pointer, _abi.text(name))

    def query(self, topic: str) -> Any:
        """
        Asks for "status", "kinds", "partitions", "jobs", "objects" or another of docs/protocol.md's queries.
        """
        return ask(self._link, self._link.lib.lk_query, _abi.text(topic))
