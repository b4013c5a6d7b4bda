"""The structs and codes of lk.h, under the same names. A test holds them to the header."""

import ctypes
import enum
import numbers
import os
from collections.abc import Iterable
from ctypes import (
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_ubyte,
    c_uint,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

NONE = -1
MAX_NAME = 63
MAX_RESULTS = 3
MAX_AXES = 3
UUID_BYTES = 16


class Status(enum.IntEnum):
    """What became of a request or a job."""

    OK = 0
    LATE = 1
    PENDING = 2
    CANCELLED = 3
    ERR_ARGUMENT = 4
    ERR_HANDLE = 5
    ERR_NOT_FOUND = 6
    ERR_EXISTS = 7
    ERR_LIMIT = 8
    ERR_MEMORY = 9
    ERR_FULL = 10
    ERR_PROTOCOL = 11
    ERR_NO_DAEMON = 12
    ERR_DISCONNECTED = 13
    ERR_DEVICE = 14
    ERR_SYSTEM = 15
    REFUSED = 16
    TIMED_OUT = 17
    ERR_DENIED = 18
    ERR_QUOTA = 19
    ERR_FAULT = 20
    NOT_CONVERGED = 21
    BREAKDOWN = 22


# The words of each enum lk_NAME, in its order.
CHOICES = {
    "place": ("shared", "device", "exportable"),
    "format": ("auto", "csr", "coo"),
    "boundary": ("dirichlet", "neumann", "periodic"),
    "grid": ("node", "cell"),
    "method": ("auto", "transform", "bcr2", "bcr4"),
    "transform": ("auto", "fft", "dense"),
    "fitness": ("own", "onemax", "sphere", "rastrigin", "rosenbrock", "ackley", "tsp"),
    "genome": ("auto", "bits", "integers", "reals", "permutation"),
    "goal": ("auto", "minimise", "maximise"),
    "crossover": ("auto", "one-point", "two-point", "uniform", "sbx", "order"),
    "mutation": ("auto", "flip", "reset", "gaussian", "polynomial", "swap", "inversion"),
    "local_search": ("auto", "on", "off"),
    "info_type": ("none", "boolean", "integer", "real", "text", "list", "map"),
}


def choice(name: str, word: str) -> int:
    if word not in CHOICES[name]:
        raise ValueError(f"{name} is one of {', '.join(CHOICES[name])}, not {word!r}")
    return CHOICES[name].index(word)


def text(value: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ValueError(f"{value!r} has a null character")
    return encoded


def integer(name: str, value: Any, kind: Any = c_int64) -> int:
    """The value, if it fits the C type. ctypes itself would drop its high bits."""
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    if kind(int(value)).value != value:
        raise ValueError(f"{name} is {value}, which is out of range")
    return int(value)


def check_options(given: Iterable[str], known: type) -> None:
    """`known` is a TypedDict, which by itself is checked only before the program runs."""
    if unknown := [name for name in given if name not in known.__annotations__]:
        raise TypeError(f"there is no option {unknown[0]!r}: there are {', '.join(known.__annotations__)}")


class Struct(ctypes.Structure):
    """Its integers refuse what they cannot hold."""

    def __setattr__(self, name: str, value: Any) -> None:
        kind = next(field[1] for field in self._fields_ if field[0] == name)
        is_integer = kind in (c_int, c_uint, c_uint32, c_int64)
        super().__setattr__(name, integer(name, value, kind) if is_integer else value)


def _all(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


def _reserved(count: int) -> tuple[str, Any]:
    return ("reserved", c_uint64 * count)


class lk_export(Struct):
    _fields_ = [
        *_all(c_int, "memory lease"),
        ("bytes", c_size_t),
        ("on_gpu", c_bool),
        ("gpu_uuid", c_ubyte * UUID_BYTES),
        _reserved(4),
    ]


class lk_csr(Struct):
    _fields_ = [
        *_all(c_int64, "rows cols"),
        *_all(c_void_p, "offsets columns values"),
        *_all(c_int, "precision format"),
        _reserved(4),
    ]


class lk_coo(Struct):
    _fields_ = [
        *_all(c_int64, "rows cols entries"),
        *_all(c_void_p, "row_indices columns values"),
        *_all(c_int, "precision format"),
        _reserved(4),
    ]


class lk_dense(Struct):
    _fields_ = [*_all(c_int64, "rows cols"), ("values", c_void_p), ("precision", c_int), _reserved(4)]


class lk_arcs(Struct):
    _fields_ = [
        *_all(c_int64, "vertices count"),
        *_all(c_void_p, "from_ to offsets"),
        ("undirected", c_bool),
        ("first_id", c_int64),
        ("ids", c_void_p),
        ("id_type", c_int),
        _reserved(4),
    ]


class lk_solver_options(Struct):
    _fields_ = [*_all(c_int, "method transform"), ("tile", c_int64), _reserved(4)]


class lk_poisson_problem(Struct):
    _fields_ = [
        ("n", c_int64 * 3),
        ("count", c_int64),
        ("precision", c_int),
        ("spacing", c_double * 3),
        ("shift", c_double),
        ("boundary", c_int * 2 * 3),
        ("grid", c_int),
        ("options", lk_solver_options),
        _reserved(4),
    ]


class lk_partition(Struct):
    _fields_ = [
        ("sms", c_uint),
        ("workers", c_void_p),
        *_all(c_bool, "guard lend may_idle stay"),
        ("allow", c_char_p),
        _reserved(4),
    ]


class lk_policy(Struct):
    _fields_ = [
        ("partition", c_char * (MAX_NAME + 2)),
        *_all(c_double, "deadline_us spin_us time_limit_us"),
        ("priority", c_int),
        ("refuse_late", c_bool),
        ("name", c_char * (MAX_NAME + 2)),
        *_all(c_uint, "axes tiled_axes"),
        *_all(c_int64 * MAX_AXES, "begin end tile"),
        _reserved(16),
    ]


class lk_arg(Struct):
    _fields_ = [("name", c_void_p), ("type", c_int), ("value", c_int64)]


class lk_step(Struct):
    _fields_ = [
        *_all(c_void_p, "kind args"),
        ("arg_count", c_size_t),
        ("repeat", c_uint32),
        ("policy", c_void_p),
        *_all(c_int, "statement status"),
        ("text", c_void_p),
        _reserved(4),
    ]


class lk_completion(ctypes.Structure):
    _fields_ = [
        ("_job", c_uint64),
        *_all(c_double, "queue_us run_us total_us"),
        ("_results", c_int64 * MAX_RESULTS),
        ("_status", c_int),
        ("_reserved", c_uint64 * 7),
    ]


class lk_cg(Struct):
    _fields_ = [
        *_all(c_void_p, "a b x"),
        ("tolerance", c_double),
        ("max_iterations", c_int64),
        *_all(c_bool, "jacobi from_x"),
        _reserved(4),
    ]


class lk_ga_options(Struct):
    _fields_ = [
        *_all(c_int64, "seed tournament elites"),
        *_all(c_int, "crossover mutation"),
        *_all(c_double, "crossover_rate mutation_rate crossover_eta mutation_eta sigma"),
        *_all(c_int64, "islands migrants migration_interval"),
        ("local_search", c_int),
        ("history", c_int64),
        _reserved(8),
    ]


class lk_ga_problem(Struct):
    _fields_ = [
        *_all(c_int, "fitness genome"),
        *_all(c_int64, "genes size"),
        *_all(c_int, "precision goal"),
        *_all(c_double, "low high"),
        *_all(c_void_p, "bounds distances"),
        ("options", lk_ga_options),
        _reserved(4),
    ]


class lk_ga(Struct):
    _fields_ = [
        ("population", c_void_p),
        ("generations", c_int64),
        ("has_target", c_bool),
        ("target", c_double),
        ("stall", c_int64),
        ("budget_us", c_double),
        ("kernel", c_char_p),
        ("args", c_void_p),
        ("arg_count", c_size_t),
        _reserved(8),
    ]
