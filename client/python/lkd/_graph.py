"""Graphs, and breadth-first search."""

from __future__ import annotations

from ctypes import byref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _abi
from ._arrays import Array, Shape, address, numbers, vector
from ._buffers import device, to_shared
from ._link import Held, Link
from ._pointer import Pointer
from ._policy import Policy
from ._sparse import entries_of, is_sparse, plane_of
from ._steps import plan_step


class Search(NamedTuple):
    depths: Array
    """For each vertex; -1 where it was not reached."""
    parents: Array | None
    """If they were asked for: each vertex's lowest-numbered one. A source is its own, and -1 is none."""


class Graph(Held):
    """A graph in the daemon. Its vertices count from 0."""

    _type = "graph"

    def __init__(self, link: Link, pointer: Pointer, policy: Policy) -> None:
        super().__init__(link, pointer)
        self._policy = policy
        self.vertices: int = link.lib.lk_graph_vertices(pointer)
        self.arcs: int = link.lib.lk_graph_arcs(pointer)
        self.directed: bool = link.lib.lk_graph_is_directed(pointer)

    def bfs(self, source: ArrayLike, *, parents: bool = False, max_depth: int | None = None) -> Search:
        """Searches from one vertex, or from several at once."""
        link = self._link
        given = np.atleast_1d(numbers("source", source))
        if given.dtype == bool:
            raise TypeError("source takes the numbers of vertices, and no mask: use np.flatnonzero()")
        sources = vector("source", given, np.int32)
        # The daemon would skip these.
        if len(strays := sources[(sources < 0) | (sources >= self.vertices)]):
            raise ValueError(f"source {strays[0]} is outside 0..{self.vertices - 1}")
        depths = device(link, self.vertices, np.int32)
        tree = device(link, self.vertices, np.int32) if parents else None
        start = {"source": sources[0]} if len(sources) == 1 else {"sources": to_shared(link, sources)}
        plan_step(
            link, self._policy, "bfs", graph=self, depths=depths, parents=tree, max_depth=max_depth, **start
        ).run()
        return Search(depths.read(), None if tree is None else tree.read())

    def __repr__(self) -> str:
        return f"<lkd.Graph with {self.vertices} vertices and {self.arcs} arcs>"


def upload_graph(link: Link, given: Any, shape: Shape | None, undirected: bool) -> Pointer:
    if not is_sparse(given):
        dense = numbers("the adjacency matrix", given)
        shape, ends = plane_of(dense, shape), np.nonzero(dense)
        given = (dense[ends], ends)
    elif getattr(given, "format", None) == "bsr":
        # Its zeros only fill its blocks.
        given = given.tocsr()
        given.eliminate_zeros()
    entries = entries_of(given, shape)
    if entries.shape[0] != entries.shape[1]:
        raise ValueError(f"an adjacency matrix must be square, not of the shape {entries.shape}")
    arcs = _abi.lk_arcs(
        vertices=entries.shape[0],
        count=len(entries.columns),
        from_=address(entries.rows),
        to=address(entries.columns),
        offsets=address(entries.offsets),
        undirected=undirected,
    )
    return link.make("graph", link.lib.lk_graph_from_arcs, byref(arcs))
