"""How jobs ended, and keeping track of those that have not."""

from __future__ import annotations

import struct
from ctypes import byref, memmove, sizeof
from typing import TYPE_CHECKING, Any

from . import _abi
from ._abi import Status
from ._errors import JobError, error_for
from ._library import library

if TYPE_CHECKING:
    from ._link import Link

_ANY_JOB = 0

# The name of each result, and whether it is an integer.
Declared = tuple[tuple[str, bool], ...]


class Completion(_abi.lk_completion):
    """How a job ended."""

    queue_us: float
    """The wait for the dispatcher, for earlier jobs and for a worker."""
    run_us: float
    """From the start of the first tile to the end of the last."""
    total_us: float
    """From submission until the daemon had the result."""

    _declared: Declared = ()
    _message = ""

    @property
    def late(self) -> bool:
        """It missed its deadline. The output is valid all the same."""
        return bool(self._status == Status.LATE)

    @property
    def results(self) -> dict[str, Any]:
        """Those of the plan's last kind, or those that a chain names. Each is an int or a float."""
        layout = "".join("q" if is_integer else "d" for _, is_integer in self._declared)
        values = struct.unpack_from(layout, self._results)
        return {name: value for (name, _), value in zip(self._declared, values, strict=True)}

    def __repr__(self) -> str:
        return f"<lkd.Completion after {self.total_us:.1f} us{', late' if self.late else ''}: {self.results}>"


def is_pending(completion: Completion) -> bool:
    return bool(completion._status == Status.PENDING)


def checked(completion: Completion) -> Completion:
    """Raises what the job failed with."""
    if completion._status > Status.LATE:
        raise _error_of(completion)
    return completion


def _error_of(completion: Completion) -> Exception:
    status = completion._status
    error = error_for(status, completion._message or library().lk_status_name(status).decode())
    if isinstance(error, JobError):
        error.completion = completion
    return error


class Ledger:
    """
    A link's jobs that have not ended. Use it with the lock held.

    Ctrl-C is raised, and handlers run, just as a call of liblk's returns. So liblk writes each completion
    where it will be found afterwards: into the job's own, or into the inbox.
    """

    def __init__(self) -> None:
        self.pending: dict[int, Completion] = {}
        self._inbox = Completion()
        self._early: dict[int, Completion] = {}  # of jobs that a signal kept from being entered first

    def enter(self, completion: Completion) -> None:
        self.pending[completion._job] = completion
        if early := self._early.pop(completion._job, None):
            self._hand_over(early)

    def wait(self, link: Link, completion: Completion, spin_us: float) -> None:
        """Collects one job, if it ends in that time, or if the connection is lost."""
        self._empty_inbox(link, "")
        if is_pending(completion):
            try:
                status = link.lib.lk_wait(link.pointer, completion._job, spin_us, byref(completion))
            finally:
                link.stir()
            if status > Status.PENDING and completion._status in (status, Status.PENDING):
                completion._message, completion._status = link.last_error(), status
        if not is_pending(completion):
            self.pending.pop(completion._job, None)

    def collect(self, link: Link) -> bool:
        """
        Collects all that have ended, and has the descriptor show the next. False if the connection is lost.
        """
        self._empty_inbox(link, "")
        while (status := link.lib.lk_wait(link.pointer, _ANY_JOB, 0, byref(self._inbox))) != Status.PENDING:
            if not self._empty_inbox(link, link.last_error() if status else ""):
                return False
        return True

    def _empty_inbox(self, link: Link, message: str) -> bool:
        arrived = Completion.from_buffer_copy(self._inbox)
        if arrived._job:
            arrived._message = message
            self._hand_over(arrived)
            link.stir()
            self._inbox._job = 0
        return bool(arrived._job)

    def _hand_over(self, arrived: Completion) -> None:
        if completion := self.pending.get(arrived._job):
            completion._message = arrived._message
            memmove(byref(completion), byref(arrived), sizeof(arrived))
            self.pending.pop(arrived._job, None)
        else:
            self._early[arrived._job] = arrived
