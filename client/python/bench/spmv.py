"""
Times a prepared plan from Python beside C, and a 4,096-row SpMV from one NumPy array to another beside SciPy,
CuPy and PyTorch. It starts its own lkd, which is gone before the peers run. It needs SciPy and cc.
"""

import argparse
import contextlib
import ctypes
import functools
import importlib.util
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import BATCH, Array, in_turns, show, stencil, time_batch
from peers import ON_GPU, Products

import lkd
from lkd._library import library


@contextlib.contextmanager
def private_daemon(backend: str) -> Iterator[lkd.Client]:
    """It ends when its command's input does, and so with this process at the latest."""
    command = ["lkd", "--backend", backend, "--", "sh", "-c", 'echo "$LK_SOCKET"; exec cat']
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as daemon:
        if not daemon.stdout or not (socket := daemon.stdout.readline().strip()):
            raise SystemExit("lkd did not start")
        with lkd.connect(socket) as client:
            yield client


def compile_c_loop(folder: Path) -> Callable[[lkd.Plan], list[int]]:
    source = Path(__file__).with_name("from_c.c")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", folder / "from_c.so", source], check=True)
    time_runs, times = ctypes.CDLL(str(folder / "from_c.so")).time_runs, (ctypes.c_int64 * BATCH)()

    def batch(plan: lkd.Plan) -> list[int]:
        if status := time_runs(library().lk_run, plan._pointer, ctypes.byref(lkd.Completion()), times, BATCH):
            raise SystemExit(f"a job from C ended as {lkd.Status(status).name}")
        return list(times)

    return batch


def time_plan(title: str, plan: lkd.Plan, from_c: Callable[[lkd.Plan], list[int]], seconds: float) -> None:
    times = in_turns({"from C": lambda: from_c(plan), "from Python": lambda: time_batch(plan.run)}, seconds)
    show(title, times)
    print(f"  {'Python adds':<42}{np.median(times['from Python']) - np.median(times['from C']):9.2f}")


def time_products(products: Products, a: Any, seconds: float) -> dict[str, Array]:
    rng = np.random.default_rng(1)
    for name, product in products.items():
        x = rng.standard_normal(a.shape[1])
        np.testing.assert_allclose(product(x), a @ x, rtol=0, atol=1e-12, err_msg=f"{name} is wrong")
    return in_turns(
        {name: functools.partial(time_batch, each, x) for name, each in products.items()}, seconds
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    parser.add_argument("--seconds", type=float, default=1, help="for each row (default: 1)")
    options, a = parser.parse_args(), stencil()

    with tempfile.TemporaryDirectory() as name, private_daemon(options.backend) as lk:
        status, from_c = lk.query("status"), compile_c_loop(Path(name))
        on_gpu = status["backend"] == "cuda"
        if on_gpu:
            lk.policy = lk.reserve("control", 8).policy
        print(f"On {status['device']}")
        A, x, y = lk.matrix(a), lk.to_shared(np.linspace(1, 2, a.shape[1])), lk.shared(a.shape[0])
        time_plan("An empty plan", lk.plan("noop"), from_c, options.seconds)
        time_plan(
            "A plan of the SpMV on shared arrays", lk.plan("spmv", a=A, x=x, y=y), from_c, options.seconds
        )
        times = time_products({"lkd": A.__matmul__}, a, options.seconds)

    times |= time_products({"SciPy, on one core": a.__matmul__}, a, options.seconds)
    for module, products in ON_GPU.items():
        if on_gpu and importlib.util.find_spec(module):
            times |= time_products(products(a), a, options.seconds)
        else:
            print(f"skipped {module}: {'it is not installed' if on_gpu else 'lkd runs on the CPU'}")
    show("The SpMV, from a NumPy array to a new one", times, "lkd")


if __name__ == "__main__":
    main()
