"""Plans of any kind, chains, and users' kernels."""

import pickle

import numpy as np
import pytest

import lkd

KERNELS = """#include <lk_module.h>
LK_KERNEL(blend, (i), "", LK_READ(float, x, ""), LK_UPDATE(float, y, ""), LK_REAL(a, ""))
{
    y[i] = a * x[i] + (1 - a) * y[i];
}
LK_KERNEL(mark, (i, j), "", LK_WRITE_ARRAY(int32_t, grid, ""), LK_INTEGER(policy, 1, 99, "the width"))
{
    grid[i * policy + j] = 1;
}
"""


def test_inputs_hold_until_they_are_replaced(lk):
    x, y = lk.to_shared([1.0]), lk.shared(1)
    plan = lk.plan("axpy", x=x, y=y, alpha=lkd.Input(0), beta=lkd.Input(1))
    for inputs, wanted in [((), 0), ((3, 10), 3), ((), 33), ((np.float32(0.5),), 330.5)]:
        plan.run(*inputs)
        assert y[0] == wanted
    with pytest.raises(TypeError, match="has 2 inputs, not 3"):
        plan.run(1, 2, 3)
    with pytest.raises(TypeError, match="not str"):
        plan.run("1")
    with pytest.raises(TypeError, match="has 0 inputs"):
        lk.plan("axpy", x=x, y=y).submit(2)
    assert lk.plan("fill", y=y, value=lkd.Formula("input2 + 1")).run(0, 0, 4) and y[0] == 5


def test_a_completion_has_named_results_of_their_own_types(lk):
    depths = lk.shared(3, "i4")
    completion = lk.plan("bfs", graph=lk.graph(np.eye(3, k=1)), depths=depths, parents=None).run()
    assert repr(completion.results) == "{'reached': 3, 'max_depth': 2}"
    assert not completion.late and 0 < completion.run_us <= completion.total_us
    assert pickle.loads(pickle.dumps(completion)).results == completion.results
    assert lk.plan("noop").run().results == {}


def test_power_iteration_finds_numpys_eigenvalue(lk, rng):
    a = rng.random((40, 40))
    x, y = lk.to_device(rng.random(40)), lk.device(40)
    iteration = [
        lkd.step("spmv", a=lk.matrix(a), x=x, y=y),
        lkd.step("dot", x=y, y=y).into(dot="yy"),
        lkd.assign("change = abs(sqrt(yy) - lambda); lambda = sqrt(yy); k = k + 1"),
        lkd.step("axpy", x=y, y=x, alpha=lkd.Formula("1 / lambda"), beta=0),
        lkd.until("change < 1e-12"),
    ]

    def within(times):
        ending = [lkd.stop_if("!(change < 1e-12)", lkd.NotConverged), lkd.results("lambda, int k")]
        return lk.chain([lkd.assign("lambda = 0; k = 0"), lkd.loop(iteration, times), *ending])

    with pytest.raises(lkd.NotConverged) as caught:
        within(2).run()
    assert caught.value.completion.results["k"] == 2
    assert within(None).run().results["lambda"] == pytest.approx(abs(np.linalg.eigvals(a)).max(), rel=1e-11)


def test_loops_nest_and_steps_repeat(lk):
    one, count = lk.to_shared([1.0]), lk.shared(1)
    steps = (lkd.step("axpy", x=one, y=count).repeat(5) for _ in range(2))
    lk.chain([lkd.loop([lkd.loop(steps, 3)], 7)]).run()
    assert count[0] == 210


def test_a_chain_keeps_the_buffers_that_a_generator_makes(lk):
    steps = (lkd.step("dot", x=lk.to_shared([k]), y=lk.to_shared([2.0])) for k in (3.0, 4.0))
    assert lk.chain(steps).run().results == {"dot": 8}


def test_a_choice_is_a_word_or_a_bool(lk):
    keys, values = lk.to_shared([2, 3, 1]), lk.to_shared([20j, 30j, 10j])
    lk.plan("sort", keys=keys, values=values, descending=True).run()
    assert values.tolist() == [30j, 20j, 10j]
    lk.plan("sort", keys=keys, descending="no").run()
    assert keys.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda y: [lkd.step("fill", y=y).repeat(0)], "at least 1"),
        (lambda y: [lkd.loop([], 2**32)], "out of range"),
        (lambda y: [lkd.step("fill", y=y, value=lkd.Input(2**32))], "out of range"),
        (lambda y: [lkd.step("fill", y=y, value=1j)], "complex"),
        (lambda y: [lkd.step("fill", y=y, valu=1)], "valu"),
        (lambda y: [lkd.assign("a = b +")], "step 1|formula|set"),
        (lambda y: [lkd.stop_if("1", ValueError)], "NotConverged"),
        (lambda y: ["fill"], "made of lkd.step"),
        (lambda y: [], "1 to 256 steps"),
    ],
)
def test_a_bad_chain_is_refused(lk, make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        lk.chain(make(lk.shared(1)))


def test_a_module_gives_kernels_with_ranges(lk, rng, tmp_path):
    (tmp_path / "mine.c").write_text(KERNELS)
    assert [kernel["name"] for kernel in lk.load_module(tmp_path / "mine.c")["kernels"]] == ["blend", "mark"]
    x, y = lk.to_shared(rng.random(3000, "f4")), lk.to_shared(rng.random(3000, "f4"))
    wanted = 0.25 * x + 0.75 * y
    lk.plan("blend", x=x, y=y, a=0.25).run()
    np.testing.assert_allclose(y, wanted, rtol=1e-6)

    grid = lk.shared((5, 6), "i4")
    lk.chain(
        [lkd.step("mark", grid=grid, policy=6).over(lkd.Policy(range=(range(1, 3), 4), tiling=(1, 2)))]
    ).run()
    assert grid[1:3, :4].all() and grid.sum() == 8
    lk.unload_module("mine")
    with pytest.raises(lkd.NotFound):
        lk.plan("blend", x=x, y=y, a=0.25)


def test_a_compilers_error_has_its_line(lk):
    with pytest.raises(lkd.BadArgument, match="4.*undeclared|4.*undefined"):
        lk.load_source("broken", KERNELS.replace("(1 - a)", "b"))
