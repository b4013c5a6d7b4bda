"""Gives each reader, object and kind an input of size n and one of 10 n, and compares what they cost.

    python3 tests/limits/scaling build/main [WORD...]

It runs the cases whose names start with one of the words, or all. It needs NumPy, msgpack and GNU time.
"""

import argparse
import os
import sys
import tempfile

import files  # noqa: F401 - these two add their cases
import served  # noqa: F401
from measure import CASES, Case, Cost

# Caches and logarithms stay below this, and a square gives 100.
WORST_RATIO = 30
RUNS = 3
# Less than these is lost in the noise of starting a process, and among pages and allocators' pools.
LEAST = Cost(seconds=1e-3, bytes=256 << 10)


def compare(case: Case) -> bool:
    small, large = (Cost.least(case.measure(n, RUNS)) for n in (case.n, 10 * case.n))
    time = large.seconds / max(small.seconds, LEAST.seconds)
    memory = large.bytes / max(small.bytes, LEAST.bytes)
    good = max(time, memory) <= WORST_RATIO
    print(
        f"{case.name:44} {case.n:8} {large.seconds * 1e3:8.1f} {time:6.1f}",
        f"{large.bytes / 2**20:8.1f} {memory:6.1f}{'' if good else '  too steep'}",
        flush=True,
    )
    return good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", help="where lkd and lkctl are")
    parser.add_argument("words", nargs="*")
    arguments = parser.parse_args()
    # In a build tree lkctl is libtool's script, whose start would drown the small cases.
    folder = os.path.abspath(arguments.folder)
    os.environ["PATH"] = f"{folder}/.libs:{folder}:{os.environ['PATH']}"
    os.environ["LD_LIBRARY_PATH"] = f"{folder}/.libs:{os.environ.get('LD_LIBRARY_PATH', folder)}"
    cases = [c for c in CASES if not arguments.words or c.name.startswith(tuple(arguments.words))]
    if not cases:
        parser.error("no case's name starts so")
    with tempfile.TemporaryDirectory(prefix="lk-scaling-") as scratch:
        os.chdir(scratch)
        print(f"{'':44} {'n':>8} {'10n: ms':>8} {'ratio':>6} {'10n: MiB':>8} {'ratio':>6}")
        return 0 if all([compare(case) for case in cases]) else 1


if __name__ == "__main__":
    sys.exit(main())
