"""What the benchmarks share: their matrix, and timing."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse as sp

Array = np.ndarray[Any, Any]

BATCH = 200


def stencil(side: int = 64) -> Any:
    """The 5-point Laplacian of lkbench's spmv/small."""
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return sp.kronsum(line, line, format="csr")


def time_batch(function: Callable[..., object], *arguments: object) -> list[int]:
    """Each call's nanoseconds."""
    clock, times = time.perf_counter_ns, []
    for _ in range(BATCH):
        began = clock()
        function(*arguments)
        times.append(clock() - began)
    return times


def in_turns(batches: dict[str, Callable[[], list[int]]], seconds: float) -> dict[str, Array]:
    """Microseconds, from batches that take turns, so that a change in the machine's speed hits all alike."""
    times: dict[str, list[int]] = {name: [] for name in batches}
    for batch in batches.values():
        batch()
    end = time.monotonic() + seconds * len(batches)
    while True:
        for name, batch in batches.items():
            times[name] += batch()
        if time.monotonic() >= end:
            return {name: np.array(each) / 1000 for name, each in times.items()}


def show(title: str, times: dict[str, Array], base: str | None = None) -> None:
    print(f"\n{title:<44}{'p50 us':>9}{'p99 us':>9}")
    for name, each in times.items():
        p50, p99 = np.percentile(each, [50, 99])
        ratio = f"{p50 / np.median(times[base]):8.2f}x" if base and name != base else ""
        print(f"  {name:<42}{p50:9.2f}{p99:9.2f}{ratio}")
