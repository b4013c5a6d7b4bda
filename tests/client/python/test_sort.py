"""Sorts against NumPy's."""

import numpy as np
import pytest


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "u2", "i4", "u4", "i8", ">u8", "f2", "f4", "f8"])
@pytest.mark.parametrize("length", [0, 1, 5000])
def test_a_sort_is_numpys_stable_one(lk, rng, dtype, length):
    keys = rng.integers(-100, 100, 2 * length).astype(dtype)[::2]
    if keys.dtype.kind == "f":
        keys[::7] = np.nan
    before, ordered = keys.copy(), lk.sort(keys)
    assert ordered.dtype == keys.dtype
    np.testing.assert_array_equal(ordered, np.sort(keys))
    np.testing.assert_array_equal(lk.argsort(keys), np.argsort(keys, kind="stable"))
    np.testing.assert_array_equal(keys, before)


def test_a_descending_sort_is_stable_too(lk, rng):
    keys = rng.integers(50, size=1000)
    assert np.array_equal(lk.sort(keys, descending=True), -np.sort(-keys))
    assert np.array_equal(lk.argsort(keys, descending=True), np.argsort(-keys, kind="stable"))


@pytest.mark.parametrize("keys", [np.ones((2, 2)), [1j], ["b", "a"], np.ones(2, np.longdouble)])
def test_other_keys_are_refused(lk, keys):
    with pytest.raises((TypeError, ValueError), match="keys"):
        lk.sort(keys)
