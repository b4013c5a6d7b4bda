"""Matrices against SciPy."""

import concurrent.futures

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from numpy.testing import assert_allclose

import lkd


def random_array(rng, shape, dtype="f8"):
    values = rng.standard_normal(shape)
    return (values + 1j * rng.standard_normal(shape) if np.dtype(dtype).kind == "c" else values).astype(dtype)


def random_csr(rng, rows, cols, dtype="f8"):
    return sp.csr_matrix(random_array(rng, (rows, cols), dtype) * (rng.random((rows, cols)) < 0.1))


def assert_close(got, wanted):
    assert got.shape == wanted.shape
    assert_allclose(got, wanted, rtol=0, atol=200 * np.finfo(got.dtype).eps)


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16"])
def test_products_are_scipys(lk, rng, dtype):
    a = random_csr(rng, 130, 70, dtype)
    A, x, z = lk.matrix(a), random_array(rng, 70, dtype), random_array(rng, 130, dtype)
    assert (A.shape, A.dtype, A.nnz, (A @ x).dtype) == (a.shape, a.dtype, a.nnz, a.dtype)
    assert_close(A @ x, a @ x)
    assert_close(A.T @ z, a.T @ z)
    assert_close(A.H @ z, a.conj().T @ z)
    assert_close(z @ A, a.T @ z)
    assert_close(x @ A.H, a.conj() @ x)
    assert_close(A.T.T.dot(x), a @ x)
    assert_close(A.T.operator().rmatvec(x), a.conj() @ x)


def with_wide_indices(a):
    a.indices, a.indptr = a.indices.astype("i8"), a.indptr.astype("i8")
    return a


def with_strided_arrays(a):
    a.data, a.indices = np.repeat(a.data, 2)[::2], np.repeat(a.indices, 3)[::3]
    return a


def with_spare_room(a):
    a.data, a.indices = np.append(a.data, 9.0), np.append(a.indices, np.int32(-5))
    return a


def with_repeats(a):
    coo = a.tocoo()
    return sp.coo_matrix((np.tile(coo.data / 2, 2), (np.tile(coo.row, 2), np.tile(coo.col, 2))), a.shape)


@pytest.mark.parametrize(
    "form",
    [
        *(sp.csr_array, sp.csc_matrix, sp.coo_array, sp.lil_matrix, sp.dok_matrix, sp.dia_matrix),
        lambda a: a.tobsr((2, 2)),
        *(with_wide_indices, with_strided_arrays, with_spare_room, with_repeats),
        lambda a: a.toarray(order="F"),
        lambda a: a.todense(),
        lambda a: np.repeat(a.toarray(), 2, axis=1)[:, ::2],
        lambda a: a.toarray().astype(">f8"),
        lambda a: a.toarray().tolist(),
        lambda a: (a.data.tolist(), a.indices.astype("u8"), a.indptr.astype("u2")),
        lambda a: (a.data, a.nonzero()),
    ],
)
def test_every_form_of_a_matrix_gives_the_same_product(lk, rng, form):
    a, x = random_csr(rng, 30, 20), random_array(rng, 20)
    assert_close(lk.matrix(form(a.copy()), shape=(30, 20)) @ x, a @ x)


def test_integers_become_doubles_unless_a_type_is_given(lk):
    a = sp.csr_matrix([[2**40 + 1, 0]])
    assert (lk.matrix(a) @ [1, 1]).tolist() == [2**40 + 1]
    assert (lk.matrix(a, dtype="f4", format="coo") @ [1, 1]).tolist() == [2**40]


@pytest.mark.parametrize(
    "form",
    [
        lambda x: x[::-2, 0],
        lambda x: x[:20, 0].tolist(),
        lambda x: np.frombuffer(x[:20, 0].tobytes()),
        lambda x: np.broadcast_to(x[0, 0], 20),
        lambda x: (10 * x[:20, 0]).astype("i2"),
        lambda x: x[:20, 0].astype(">f4"),
        lambda x: x[:20, 0] + 1j * x[20:, 1],
        lambda x: x[:20, :1],
        lambda x: x[:20, :0],
        lambda x: np.asfortranarray(x[:20]),
        lambda x: x[:20].view(np.matrix),
    ],
)
def test_every_form_of_a_vector_gives_scipys_product(lk, rng, form):
    a, x = random_csr(rng, 30, 20), form(random_array(rng, (40, 3)))
    assert_close(lk.matrix(a) @ x, a @ np.asarray(x))


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 2)])
def test_a_matrix_without_entries_gives_zeros(lk, shape):
    assert (lk.matrix(sp.csr_matrix(shape)) @ np.ones(shape[1])).tolist() == [0] * shape[0]


@pytest.mark.parametrize(
    ("given", "options", "words"),
    [
        (([1.0], [2**32], [0, 1]), {"shape": (1, 1)}, "4294967296, which does not fit int32"),
        (([1.0], ([-(2**32)], [0])), {"shape": (1, 1)}, "does not fit int32"),
        (([1.0], [0], [0, 1]), {"shape": (1, 2**32 + 1)}, "cols"),
        (([1.0], [1], [0, 1]), {"shape": (1, 1)}, "outside 0..0"),
        (([1.0], [0.0], [0, 1]), {"shape": (1, 1)}, "indices holds float64"),
        (([1.0], [0], [0, 2]), {"shape": (1, 1)}, "indptr ends with 2"),
        (([1.0], [0], [0, 1]), {"shape": (5, 1)}, "indptr has 2 elements"),
        (([1.0, 2.0], ([0], [0])), {"shape": (1, 1)}, "equally long"),
        (([1, 1], [0, 0], [0, 2]), {}, "needs `shape`"),
        (np.ones(3), {}, "two axes"),
        (np.ones((2, 3)), {"shape": (3, 2)}, "has the shape"),
        (np.ones((1, 1), complex), {"dtype": "f8"}, "holds complex128"),
        (np.ones((1, 1)), {"dtype": "i4"}, "not int32"),
        (sp.eye(2), {"format": "ell"}, "auto, csr, coo"),
        ("west0479.mtx", {}, "not str"),
    ],
)
def test_what_could_be_misread_is_refused(lk, given, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        lk.matrix(given, **options)


@pytest.mark.parametrize("x", [np.ones(1), np.ones(3), 2.0, np.ones((1, 2)), np.ones((2, 1, 1))])
def test_a_vector_of_another_shape_is_not_broadcast(lk, x):
    with pytest.raises(ValueError, match="cannot multiply"):
        lk.matrix(np.ones((3, 2))) @ x


def test_threads_each_get_their_own_product(lk, rng):
    a = random_csr(rng, 50, 50)
    A, xs = lk.matrix(a), random_array(rng, (400, 50))
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert_close(np.array(list(pool.map(A.matvec, xs))), (a @ xs.T).T)


@pytest.mark.parametrize("dtype", ["f8", "c16"])
@pytest.mark.parametrize("solver", [sla.gmres, sla.bicg, sla.bicgstab])
def test_scipys_solvers_take_the_operator(lk, rng, solver, dtype):
    a, b = random_csr(rng, 200, 200, dtype) + 15 * sp.eye(200), random_array(rng, 200, dtype)
    operator = lk.matrix(a).operator()
    assert isinstance(operator, sla.LinearOperator)
    x, failure = solver(operator, b, atol=0)
    assert failure == 0
    assert_allclose(x, sla.spsolve(a.tocsc(), b), atol=1e-5)


def test_scipy_takes_the_matrix_itself(lk, rng):
    a, b = random_csr(rng, 90, 30), random_array(rng, 90)
    A = lk.matrix(a)
    assert_allclose(
        sla.lsqr(A, b, atol=1e-12, btol=1e-12)[0], np.linalg.lstsq(a.toarray(), b, None)[0], atol=1e-8
    )
    assert_allclose(sla.svds(A, 1, v0=np.ones(30))[1], np.linalg.norm(a.toarray(), 2))


@pytest.mark.parametrize("form", [sp.csr_matrix, sp.csc_matrix])
def test_new_values_come_in_the_order_of_data(lk, rng, form):
    a, x = form(random_csr(rng, 40, 40)), random_array(rng, 40)
    A = lk.matrix(a)
    A.T @ (A @ x)
    a.data[:] = random_array(rng, a.nnz)
    A.set_values(a.data)
    assert_close(A @ x, a @ x)
    assert_close(A.T @ x, a.T @ x)


@pytest.mark.parametrize("form", [sp.csr_matrix, sp.csc_matrix, sp.coo_matrix, sp.dia_matrix, sp.lil_matrix])
def test_new_values_come_from_a_matrix_in_any_order(lk, rng, form):
    root, x = random_csr(rng, 40, 40), random_array(rng, 40)
    a = root @ root
    assert not a.has_sorted_indices
    A = lk.matrix(a)
    A.set_values(a / 2)
    assert_close(A @ x, a @ x / 2)
    a.sort_indices()
    A.set_values(form(-a))
    assert_close(A @ x, -a @ x)
    for other in (root, a.T):
        with pytest.raises(ValueError, match="not in the places of the matrix's"):
            A.set_values(form(other))


def test_new_values_whose_order_is_in_doubt_are_refused(lk):
    unsorted, full = sp.csr_matrix(([1.0, 2.0], [1, 0], [0, 2])), np.arange(1.0, 5).reshape(2, 2)
    for a, values in [
        (unsorted, unsorted.data),
        (sp.eye(2, format="dia"), [1, 2]),
        (sp.csc_matrix(full), full),
    ]:
        with pytest.raises((TypeError, ValueError), match="give the sparse matrix itself|but it needs"):
            lk.matrix(a).set_values(values)


def test_what_is_too_large_is_refused_before_it_is_copied(lk):
    huge = np.broadcast_to(np.int8(1), (2**19, 2**20))
    for take in (lk.matrix, lk.to_shared, lk.to_device, lambda _: lk.sort(np.broadcast_to(1.0, 2**31))):
        with pytest.raises(lkd.OverLimit):
            take(huge)


def test_a_dense_matrix_takes_new_values_in_its_shape(lk):
    A = lk.matrix(np.zeros((2, 3)))
    A.set_values(np.asfortranarray([[1, 2, 3], [4, 5, 6]]))
    assert (A @ [100, 10, 1]).tolist() == [123, 456]


def test_a_permutation_moves_rows_and_columns(lk, rng):
    a, order = random_csr(rng, 25, 25), rng.permutation(25)
    assert_close((lk.matrix(a).permute(order) @ np.eye(25))[np.ix_(order, order)], a.toarray())


def test_conjugate_gradients_agree_with_a_direct_solve(lk, rng):
    root, b = random_csr(rng, 100, 100), random_array(rng, 100)
    a = root @ root.T + sp.eye(100)
    A = lk.matrix(a)
    solution = A.cg(b, tolerance=1e-12, jacobi=True)
    assert_allclose(solution.x, sla.spsolve(a.tocsc(), b), atol=1e-10)
    assert solution.residual <= 1e-12 and solution.iterations > 3
    assert A.cg(b, solution.x).iterations == 0
    with pytest.raises(lkd.NotConverged, match="after 3 iterations") as caught:
        A.cg(b, max_iterations=3)
    assert caught.value.completion.results["iterations"] == 3
    with pytest.raises(lkd.Breakdown):
        lk.matrix(-a).cg(b)
