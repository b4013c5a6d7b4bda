"""Shared arrays and device buffers."""

import gc

import numpy as np
import pytest

import lkd

TYPES = ["u1", "i4", "u4", "i8", "u8", "f4", "f8", "c8", "c16"]


@pytest.mark.parametrize("dtype", TYPES)
def test_jobs_work_on_the_arrays_own_bytes(lk, rng, dtype):
    x, y, between = lk.shared((3, 5), dtype), lk.shared((3, 5), dtype), lk.device((3, 5), dtype)
    assert type(x) is np.ndarray and x.dtype == dtype and not x.any() and not between.read().any()
    plan = lk.chain([lkd.step("copy", x=x, y=between), lkd.step("copy", x=between, y=y.reshape(-1))])
    for _ in range(2):
        x[...] = values = rng.integers(1, 200, x.shape)
        plan.run()
        assert np.array_equal(y, values) and np.array_equal(between.read(), values)


def test_a_view_keeps_its_memory_after_all_else_has_gone(lk):
    with lkd.connect() as other:
        whole = other.to_shared(np.arange(100_000.0))
        views = [whole[::-2], memoryview(whole)]
    del whole, other
    gc.collect()
    views[0][0] = -1
    assert views[0][1] == 99_997 and views[1][99_999] == -1


def test_a_buffer_ends_with_its_last_view(lk):
    view = lk.shared(10)[2:4]
    assert len(lk.query("objects")) == 1
    del view
    assert lk.query("objects") == []


@pytest.mark.parametrize(
    "part", [lambda a: a[1:], lambda a: a[::-1], lambda a: a.T, lambda a: a[:, ::2], lambda a: a.view("i8")]
)
def test_a_step_refuses_a_part_of_a_shared_array(lk, part):
    with pytest.raises(ValueError, match="y is a slice, a transpose or a cast"):
        lk.plan("fill", y=part(lk.shared((4, 4))))


@pytest.mark.parametrize("make", [lambda lk: np.zeros(4), lambda lk: lk.shared(4).copy(), lambda lk: [0.0]])
def test_a_step_refuses_memory_that_the_daemon_cannot_reach(lk, make):
    with pytest.raises(TypeError, match=r"y is of the type .*shared\(\)"):
        lk.plan("fill", y=make(lk))


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        (np.arange(24.0).reshape(4, 6)[::-1, ::2], "f8"),
        (np.asfortranarray(np.arange(6, dtype="f4").reshape(2, 3)), "f4"),
        (np.arange(5, dtype=">i4"), "i4"),
        (np.frombuffer(b"\0" + np.arange(3.0).tobytes(), offset=1), "f8"),
        (np.array([-3, 4], "i2"), "i4"),
        (np.array([True, False]), "u1"),
        (np.array([0.5], "f2"), "f4"),
        (np.float64(7), "f8"),
        (np.zeros((0, 3)), "f8"),
    ],
)
def test_any_layout_is_copied_by_value(lk, values, dtype):
    for copy in (lk.to_shared(values), lk.to_device(values).read()):
        assert copy.dtype == dtype and copy.shape == values.shape and np.array_equal(copy, values)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([1, 2], r"shape \(2,\), but it needs \(1,\)"),
        ([2**31], "2147483648, which does not fit int32"),
        ([0.5], "holds float64, but it needs int32"),
        (["1"], "array of numbers"),
        (None, "not NoneType"),
        (np.ma.masked_array([1], [True]), "masked"),
    ],
)
def test_a_write_that_would_change_values_is_refused(lk, values, words):
    with pytest.raises((TypeError, ValueError), match=words):
        lk.device(1, "i4").write(values)


@pytest.mark.parametrize(
    ("shape", "dtype", "words"),
    [
        ((-1, -1), "f8", "negative"),
        ((2**40, 2**40), "f8", "out of range"),
        (2**41, "f8", "length"),
        (1, "f2", "float16"),
    ],
)
def test_a_buffer_that_cannot_be_is_refused(lk, shape, dtype, words):
    with pytest.raises((TypeError, ValueError), match=words):
        lk.shared(shape, dtype)
