"""
Run jobs on lkd's resident GPU workers, on NumPy arrays, SciPy matrices, and tensors that are on the GPU.

    with lkd.connect() as lk:
        A = lk.matrix(scipy_csr)
        y = A @ x

docs/python.md is the guide, and help(lkd.Client) the reference.
"""

from ._abi import Status
from ._buffers import DeviceBuffer
from ._client import Client, connect
from ._completion import Completion
from ._errors import (
    BadArgument,
    Breakdown,
    Cancelled,
    Denied,
    Disconnected,
    Error,
    JobError,
    NameTaken,
    NoDaemon,
    NoLibrary,
    NotConverged,
    NotFound,
    OverLimit,
    Refused,
    SystemCallFailed,
    TimedOut,
)
from ._founding import PopulationOptions
from ._graph import Graph, Search
from ._jobs import Job, Plan
from ._matrix import Matrix, Solution
from ._operator import Operator
from ._partition import Partition
from ._poisson import PoissonOptions, Solver
from ._policy import Policy
from ._population import Best, Population
from ._steps import Formula, Input, Statement, Step, assign, loop, results, step, stop_if, until

__version__ = "1.0.0"

__all__ = [
    "BadArgument",
    "Best",
    "Breakdown",
    "Cancelled",
    "Client",
    "Completion",
    "Denied",
    "DeviceBuffer",
    "Disconnected",
    "Error",
    "Formula",
    "Graph",
    "Input",
    "Job",
    "JobError",
    "Matrix",
    "NameTaken",
    "NoDaemon",
    "NoLibrary",
    "NotConverged",
    "NotFound",
    "Operator",
    "OverLimit",
    "Partition",
    "Plan",
    "PoissonOptions",
    "Policy",
    "Population",
    "PopulationOptions",
    "Refused",
    "Search",
    "Solution",
    "Solver",
    "Statement",
    "Status",
    "Step",
    "SystemCallFailed",
    "TimedOut",
    "assign",
    "connect",
    "loop",
    "results",
    "step",
    "stop_if",
    "until",
]

# Tracebacks then give the names that users write.
for _each in map(globals().get, __all__):
    if isinstance(_each, type) and issubclass(_each, Error):
        _each.__module__ = __name__
