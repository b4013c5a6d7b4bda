"""Plans, and their jobs."""

from __future__ import annotations

import asyncio
import contextlib
import math
import time
from collections.abc import Generator
from ctypes import byref, c_bool, c_double, c_void_p
from typing import Any

from ._abi import Status
from ._completion import Completion, Declared, checked, is_pending
from ._errors import Error, error_for
from ._link import Held, Link
from ._pointer import Pointer
from ._sleep import sleep, sleep_in_loop

# A spin keeps other threads from the client, and Ctrl-C from being heard. After this long a wake-up hardly
# counts.
_LONGEST_SPIN_US = 10_000.0


class Job:
    """
    One run of a plan. Wait for it, or await it. A task that is cancelled while it awaits cancels the job.
    """

    def __init__(self, plan: Plan, completion: Completion) -> None:
        self._link, self._spin_us, self._completion = plan._link, plan._spin_us, completion
        self._link.jobs.enter(completion)

    def done(self) -> bool:
        """Whether it has ended."""
        link, completion = self._link, self._completion
        if is_pending(completion):
            with link.lock:
                try:
                    if not link.jobs.collect(link):
                        link.jobs.wait(link, completion, 0)
                except BaseException:
                    # Not after every look, or sleepers would wake each other without end.
                    link.stir()
                    raise
        return not is_pending(completion)

    def wait(self, timeout: float | None = None) -> Completion:
        """Raises what the job ended with, or TimeoutError after so many seconds. The job then goes on."""
        link, completion = self._link, self._completion
        seconds = math.inf if timeout is None else max(0.0, timeout)
        deadline = time.monotonic() + seconds
        with link.lock:
            link.jobs.wait(link, completion, min(self._spin_us, seconds * 1e6))
        sleep(link, self, deadline)
        if is_pending(completion):
            raise TimeoutError(f"the job has not ended within {timeout} s")
        return checked(completion)

    def cancel(self) -> None:
        """Stops it, queued or running. Waiting then raises Cancelled, unless it had got to its end first."""
        with self._link.lock:
            if not self.done():
                self._link.call(self._link.lib.lk_cancel, self._link.pointer, self._completion._job)

    def __await__(self) -> Generator[Any, None, Completion]:
        try:
            yield from sleep_in_loop(self._link, self).__await__()
        except asyncio.CancelledError:
            with contextlib.suppress(Error):
                self.cancel()
            # So that the caller can trust its buffers again. It takes no longer than a tile.
            yield from sleep_in_loop(self._link, self).__await__()
            raise
        return checked(self._completion)


class Plan(Held):
    """Steps that the daemon has checked and allocated for. Each run is a job."""

    _type = "plan"

    def __init__(self, link: Link, pointer: Pointer, spin_us: float, inputs: int) -> None:
        super().__init__(link, pointer)
        self._inputs = inputs
        self._spin_us = spin_us if 0 <= spin_us < _LONGEST_SPIN_US else _LONGEST_SPIN_US
        # Without argtypes, and with arguments that are converted already, a call takes half as long.
        self._run_for = link.lib["lk_run_for"]
        self._as_argument = c_void_p.from_param(pointer.value)
        self._spin_argument = c_double.from_param(self._spin_us)
        declared: list[tuple[str, bool]] = []
        is_integer = c_bool()
        while name := link.lib.lk_plan_result(pointer, len(declared), byref(is_integer)):
            declared.append((name.decode(), is_integer.value))
        self._declared: Declared = tuple(declared)

    def run(self, *inputs: float) -> Completion:
        """
        Runs a job and waits for it. `inputs` replace the values of Input(0) and so on, which start as 0.
        If the wait is interrupted, as by Ctrl-C, the job is cancelled.
        """
        # This is the hot path: a job that ends within the spin costs one call, and no Job.
        link = self._link
        completion = Completion()
        if self._declared:
            completion._declared = self._declared
        try:
            with link.lock:
                if inputs:
                    self._set_inputs(inputs)
                status = self._run_for(self._as_argument, self._spin_argument, byref(completion))
                if link.sleepers:
                    link.stir()
                if not status:
                    return completion
                if self._made_room(completion, status):
                    status = self._run_for(self._as_argument, self._spin_argument, byref(completion))
                    link.stir()
                if status != Status.PENDING:
                    completion._message = link.last_error()
                    return checked(completion)
                job = Job(self, completion)
            sleep(link, job, math.inf)
        except BaseException:
            self._abandon(completion)
            raise
        return checked(completion)

    def submit(self, *inputs: float) -> Job:
        """Starts a job, as run() does. A client's jobs on one partition run in order."""
        link, completion = self._link, Completion()
        completion._declared, completion._status = self._declared, Status.PENDING
        with link.lock:
            self._set_inputs(inputs)
            try:
                # The job's number is a completion's first field.
                status = link.lib.lk_submit(self._pointer, byref(completion))
                if self._made_room(completion, status):
                    status = link.lib.lk_submit(self._pointer, byref(completion))
                if status:
                    raise error_for(status, link.last_error())
                return Job(self, completion)
            finally:
                link.stir()

    def _made_room(self, completion: Completion, status: int) -> bool:
        """If liblk had no room for a job, collects those that nobody has waited for."""
        is_full = status == Status.ERR_FULL and not completion._job
        if is_full:
            self._link.jobs.collect(self._link)
        return is_full

    def _set_inputs(self, inputs: tuple[float, ...]) -> None:
        link = self._link
        if len(inputs) > self._inputs:
            raise TypeError(
                f"the plan has {self._inputs} inputs, not {len(inputs)}: give an argument as lkd.Input(0)"
            )
        for index, value in enumerate(inputs):
            link.lib.lk_plan_set_input(self._pointer, index, c_double(value))

    def _abandon(self, completion: Completion) -> None:
        """Stops a job of run(), and sees it end, so that the caller can trust its buffers again."""
        with self._link.lock:
            if not is_pending(completion):
                self._link.stir()
                return
            job = Job(self, completion)
        with contextlib.suppress(Error):
            job.cancel()
            job.wait()
