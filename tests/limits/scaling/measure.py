"""The CPU time and the peak memory of a command, and of what a daemon does for some requests."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).resolve().parents[2] / "protocol"))
from msgpack_client import Client  # noqa: E402

SOCKET = "lkd.sock"


class Cost(NamedTuple):
    seconds: float
    bytes: int

    @staticmethod
    def least(costs: Iterable["Cost"]) -> "Cost":
        """Other work on the machine can only add."""
        return Cost(*map(min, zip(*costs, strict=True)))


class Case(NamedTuple):
    name: str
    n: int
    measure: Callable[[int, int], Iterable[Cost]]  # from a size and a number of runs


CASES: list[Case] = []


class Daemon:
    def __init__(self, pid: int) -> None:
        self.proc = Path("/proc", str(pid))
        self.client = Client(SOCKET)

    def seconds(self) -> float:
        return sum(int(f.read_text().split()[0]) for f in self.proc.glob("task/*/schedstat")) / 1e9

    def peak_bytes(self) -> int:
        return int((self.proc / "status").read_text().split("VmHWM:")[1].split()[0]) * 1024

    def cost_of(self, work: Callable[[], object]) -> Cost:
        (self.proc / "clear_refs").write_text("5")  # the peak starts again from what is in use
        before = Cost(self.seconds(), self.peak_bytes())
        work()
        return Cost(self.seconds() - before.seconds, self.peak_bytes() - before.bytes)


@contextmanager
def daemon() -> Iterator[Daemon]:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    log = Path("lkd.log")
    command = ["lkd", "--backend", "cpu", "--sms", "1", "--socket", SOCKET]
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as process:
        try:
            while "listening on" not in log.read_text():
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.002)
            yield Daemon(process.pid)
        finally:
            process.terminate()


def cost_of_command(command: str) -> Cost:
    # A child of this process would report this process's peak.
    arguments = ["time", "--format=%M", "--output=peak", *command.split()]
    with subprocess.Popen(
        arguments, stdout=subprocess.DEVNULL, env=os.environ | {"LK_SOCKET": SOCKET}
    ) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"`{command}` failed")
    return Cost(usage.ru_utime + usage.ru_stime, int(Path("peak").read_text()) * 1024)
