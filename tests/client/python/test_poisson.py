"""Poisson solves against scipy.fft."""

import numpy as np
import pytest
import scipy.fft as fft
from numpy.testing import assert_allclose

# For each kind of wall: the transform, its inverse, and the angles of the n eigenvectors.
BASES = {
    "dirichlet": (
        lambda f, axis: fft.dst(f, 1, axis=axis),
        lambda f, axis: fft.idst(f, 1, axis=axis),
        lambda n: np.pi * np.arange(1, n + 1) / (n + 1),
    ),
    "neumann": (fft.dct, fft.idct, lambda n: np.pi * np.arange(n) / n),
    "periodic": (fft.fft, fft.ifft, lambda n: 2 * np.pi * np.arange(n) / n),
}


def solve_by_fft(f, boundary=("dirichlet",) * 3, spacing=(1, 1, 1), shift=0):
    eigenvalues = np.full(f.shape, float(shift))
    for axis, n in enumerate(f.shape):
        forward, _, angles = BASES[boundary[axis]]
        f = forward(f, axis=axis)
        np.moveaxis(eigenvalues, axis, -1)[...] += (2 - 2 * np.cos(angles(n))) / spacing[axis] ** 2
    u = f / np.where(eigenvalues == 0, np.inf, eigenvalues)
    for axis in range(f.ndim):
        u = BASES[boundary[axis]][1](u, axis=axis)
    return u.real


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((63, 40), {}),
        ((9, 12, 7), {}),
        ((20, 33), {"boundary": ("periodic", "neumann"), "spacing": (0.5, 2)}),
        (
            (6, 8, 10),
            {"boundary": ("neumann", "dirichlet", "periodic"), "spacing": (1, 0.1, 3), "shift": 0.7},
        ),
    ],
)
def test_a_solve_is_that_by_fft(lk, rng, shape, options):
    f = rng.standard_normal(shape)
    before = f.copy()
    assert_allclose(lk.poisson(f, **options), solve_by_fft(f, **options), atol=1e-10)
    assert np.array_equal(f, before)


@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        lambda f: np.repeat(f, 2, 0)[::2],
        lambda f: f.astype("i8"),
        lambda f: f.astype("f4"),
    ],
)
def test_any_layout_gives_the_same(lk, rng, form):
    f = rng.integers(-9, 9, (15, 31)).astype(float)
    u = lk.poisson(form(f), method="bcr2")
    assert u.dtype == ("f4" if form(f).dtype == "f4" else "f8")
    assert_allclose(u, solve_by_fft(f), atol=2000 * np.finfo(u.dtype).eps)


def test_a_solver_takes_many_right_hand_sides_again_and_again(lk, rng):
    solver = lk.solver((10, 14), count=3, boundary="neumann")
    fs = rng.standard_normal((2, 3, 10, 14))
    assert solver.singular
    assert_allclose(
        [solver.solve(f) for f in fs],
        [[solve_by_fft(f, ["neumann"] * 2) for f in job] for job in fs],
        atol=1e-10,
    )


def test_walls_give_the_harmonic_function_that_they_belong_to(lk):
    x, y, z = np.meshgrid(np.arange(7.0), np.arange(9.0), np.arange(6.0), indexing="ij")
    u, inner = np.array([x * y + 2 * z, x * x - z * z + y]), slice(1, -1)
    walls = [
        (u[:, 0, inner, inner], u[:, -1, inner, inner]),
        (u[:, inner, 0, inner], u[:, inner, -1, inner]),
        (u[:, inner, inner, 0], u[:, inner, inner, -1]),
    ]
    solved = lk.solver((5, 7, 4), count=2).solve(np.zeros((2, 5, 7, 4)), walls)
    assert_allclose(solved, u[:, inner, inner, inner], atol=1e-10)


def test_a_value_at_one_end_and_a_slope_at_the_other_give_a_line(lk):
    u = lk.poisson(
        np.zeros((4, 3)), [(10, 2), (0, 0)], boundary=["dirichlet:neumann", "periodic"], grid="cell"
    )
    assert_allclose(u.T, [[11, 13, 15, 17]] * 3)


@pytest.mark.parametrize(
    ("f", "options", "words"),
    [
        (np.ones(4), {}, "two or three axes"),
        (np.ones((4, 4, 0)), {}, "some points"),
        (np.ones((4, 4), complex), {}, "f holds complex128"),
        (np.ones((4, 4)), {"spacing": 0}, "above 0"),
        (np.ones((4, 4)), {"spacing": (1, 1, 1)}, "2 axes"),
        (np.ones((4, 4)), {"boundary": "robin"}, "dirichlet, neumann, periodic"),
        (np.ones((4, 4)), {"spacng": 2}, "no option 'spacng'"),
        (np.ones((4, 4)), {"method": "bcr2"}, "bcr"),
        (np.ones((4, 5)), {"walls": [(np.ones(4), 0), (0, 0)]}, r"wall of axis 0 .* needs \(5,\)"),
    ],
)
def test_a_bad_problem_is_refused(lk, f, options, words):
    with pytest.raises((TypeError, ValueError), match=f"(?i){words}"):
        lk.poisson(f, **options)
