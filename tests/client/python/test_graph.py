"""Searches against scipy.sparse.csgraph."""

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse import csgraph

VERTICES = 500


@pytest.fixture
def adjacency(rng):
    return sp.csr_matrix(rng.random((VERTICES, VERTICES)) < 2 / VERTICES, dtype=float)


def depths_of(adjacency, sources, **options):
    distances = csgraph.dijkstra(adjacency, indices=sources, unweighted=True, min_only=True, **options)
    return np.where(np.isinf(distances), -1, distances)


@pytest.mark.parametrize("undirected", [False, True])
@pytest.mark.parametrize("form", [sp.csr_matrix, sp.csc_matrix, sp.coo_array, lambda a: a.toarray(order="F")])
def test_depths_are_csgraphs(lk, rng, adjacency, form, undirected):
    graph = lk.graph(form(adjacency), undirected=undirected)
    assert (graph.vertices, graph.directed) == (VERTICES, not undirected)
    for source in rng.integers(VERTICES, size=5):
        assert np.array_equal(graph.bfs(source).depths, depths_of(adjacency, source, directed=not undirected))


def test_a_search_has_several_sources_and_a_limit(lk, adjacency):
    search = lk.bfs(adjacency, [3, 77, 400], max_depth=4)
    assert np.array_equal(search.depths, depths_of(adjacency, [3, 77, 400], limit=4))
    assert search.depths.max() == 4 and search.parents is None


def test_a_parent_is_the_lowest_one_a_level_up(lk, adjacency):
    depths, parents = lk.bfs(adjacency, [0, 1, 2], parents=True)
    arcs = adjacency.toarray() > 0
    assert depths.max() > 5 and parents[:3].tolist() == [0, 1, 2] and (parents[depths < 0] == -1).all()
    for vertex in np.flatnonzero(depths > 0):
        assert parents[vertex] == np.flatnonzero(arcs[:, vertex] & (depths == depths[vertex] - 1))[0]


def test_the_zeros_that_fill_a_block_are_no_arcs(lk):
    adjacency = sp.bsr_matrix(np.array([[1, 1], [0, 1]]), blocksize=(2, 2))
    assert lk.bfs(adjacency, 1).depths.tolist() == [-1, 0] and adjacency.nnz == 4


def test_a_stored_zero_is_an_arc_as_in_csgraph(lk):
    adjacency = sp.csr_matrix(([0.0], [1], [0, 1, 1]), shape=(2, 2))
    assert lk.bfs(adjacency, 0).depths.tolist() == depths_of(adjacency, 0).tolist() == [0, 1]


@pytest.mark.parametrize("source", [-1, 2, 2**32, [0, 5], 0.5, [[0]], True, [False, True]])
def test_a_source_that_is_no_vertex_is_refused(lk, source):
    with pytest.raises((TypeError, ValueError), match="source"):
        lk.bfs(np.eye(2), source)


def test_an_adjacency_matrix_is_square(lk):
    with pytest.raises(ValueError, match="square"):
        lk.graph([[0, 1], [1, 2], [2, 0]])
