"""An exception for each way in which a request or a job can fail."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._abi import Status

if TYPE_CHECKING:
    from ._completion import Completion


class Error(Exception):
    """A failure, in the words of liblk or the daemon."""

    status: Status = Status.ERR_SYSTEM


class NoLibrary(Error, OSError):
    """liblk is not installed, or is too old."""


class NoDaemon(Error, ConnectionError):
    """Nothing listens on the socket."""


class Disconnected(Error, ConnectionError):
    """
    The client is closed, or the daemon has gone with all that it held. Connect, and make everything anew.
    """


class BadArgument(Error, ValueError):
    """An argument is missing, unknown, of the wrong type or out of range."""


class NotFound(Error, LookupError):
    """No kind, partition, module or object has that name."""


class NameTaken(Error):
    """A partition, a kernel or an object has that name already."""


class Denied(Error, PermissionError):
    """This user may not do that."""


class OverLimit(Error):
    """Past one of the daemon's limits, the user's quotas, or the memory that is free."""


class SystemCallFailed(Error, OSError):
    """A file could not be read or written, or the system lacks something."""


class JobError(Error):
    """A job ended without a valid output."""

    completion: Completion


class Cancelled(JobError):
    """The job ended early, and its output is undefined."""


class Refused(JobError):
    """The job could not have met its deadline, so it did not run. Its output is untouched."""


class TimedOut(JobError):
    """The job was stopped at its policy's time limit, and its output is undefined."""


class NotConverged(JobError):
    """A chain stopped short of its tolerance. The completion has its results."""


class Breakdown(JobError):
    """A chain cannot go on with this input. The completion has its results."""


CLASSES: dict[Status, type[Error]] = {
    Status.CANCELLED: Cancelled,
    Status.ERR_ARGUMENT: BadArgument,
    Status.ERR_HANDLE: BadArgument,
    Status.ERR_NOT_FOUND: NotFound,
    Status.ERR_EXISTS: NameTaken,
    Status.ERR_LIMIT: OverLimit,
    Status.ERR_MEMORY: OverLimit,
    Status.ERR_FULL: OverLimit,
    Status.ERR_NO_DAEMON: NoDaemon,
    Status.ERR_DISCONNECTED: Disconnected,
    Status.ERR_SYSTEM: SystemCallFailed,
    Status.REFUSED: Refused,
    Status.TIMED_OUT: TimedOut,
    Status.ERR_DENIED: Denied,
    Status.ERR_QUOTA: OverLimit,
    Status.ERR_FAULT: Disconnected,
    Status.NOT_CONVERGED: NotConverged,
    Status.BREAKDOWN: Breakdown,
}


def error_for(code: int, message: str) -> Error:
    # A later daemon may have statuses that this version lacks.
    status = next((known for known in Status if known == code), Status.ERR_PROTOCOL)
    error = CLASSES.get(status, Error)(message)
    error.status = status
    return error
