"""What the tests of waiting share."""

import pytest

import lkd

FOR_GOOD = float("inf")

transports = pytest.mark.parametrize("lk", ["ring", "socket"], indirect=True)


def lasting(lk, **policy):
    """Its jobs take as many microseconds as their input, which is their result too."""
    steps = [lkd.loop([lkd.step("noop"), lkd.until("elapsed_us >= input0")]), lkd.assign("us = input0")]
    return lk.chain([*steps, lkd.results("us")], policy=lkd.Policy(**policy))
