"""Where and how jobs run."""

from __future__ import annotations

import builtins
import dataclasses
from collections.abc import Sequence
from typing import Any

from . import _abi
from ._library import library


@dataclasses.dataclass(frozen=True, kw_only=True)
class Policy:
    """A value: extend it with replace(), and pass it on. docs/scheduling.md gives the rules."""

    partition: str | None = None
    """By default $LK_PARTITION, else "shared"."""
    priority: int = 0
    """From -99 to 99. A higher one runs first, and preempts."""
    deadline_us: float = 0
    """From submission; 0 is none. A job that misses it still runs, and its completion is `late`."""
    refuse_late: bool = False
    """A job that cannot meet its deadline raises Refused instead."""
    time_limit_us: float = 0
    """From the start of the run; 0 is none. A job that passes it raises TimedOut."""
    spin_us: float | None = None
    """How long a wait spins before it sleeps: by default 200, and at most 10,000."""
    name: str = ""
    """What listings and traces call the jobs, in place of their kinds."""
    range: int | builtins.range | tuple[int | builtins.range, ...] = ()
    """The points of a module's kernel: a length or a range() for each axis."""
    tiling: int | tuple[int, ...] = ()
    """The points of a tile along each axis."""

    def replace(self, **changes: Any) -> Policy:
        return dataclasses.replace(self, **changes)


def without_limits(policy: Policy) -> Policy:
    """For the jobs that only fetch or load what the user's job works on."""
    return policy.replace(deadline_us=0, time_limit_us=0, refuse_late=False)


def _axes(name: str, given: Any) -> Sequence[Any]:
    axes = given if isinstance(given, (tuple, list)) else (given,)
    if len(axes) > _abi.MAX_AXES:
        raise ValueError(f"a {name} has at most {_abi.MAX_AXES} axes, not {len(axes)}")
    return axes


def _name(name: str) -> bytes:
    """One byte too many gets the daemon's refusal."""
    return _abi.text(name)[: _abi.MAX_NAME + 1]


def encode_policy(policy: Policy) -> _abi.lk_policy:
    if not isinstance(policy, Policy):
        raise TypeError(f"policy must be an lkd.Policy, not {policy!r}")
    encoded: _abi.lk_policy = library().lk_policy_default()
    for field in ("priority", "deadline_us", "refuse_late", "time_limit_us"):
        setattr(encoded, field, getattr(policy, field))
    encoded.name = _name(policy.name)
    if policy.partition:
        encoded.partition = _name(policy.partition)
    if policy.spin_us is not None:
        encoded.spin_us = policy.spin_us

    spans, tiles = _axes("range", policy.range), _axes("tiling", policy.tiling)
    encoded.axes, encoded.tiled_axes = len(spans), len(tiles)
    for axis, given in enumerate(spans):
        span = given if isinstance(given, range) else range(_abi.integer("range", given))
        if span.step != 1:
            raise ValueError(f"a kernel's range goes in steps of 1, not {span.step}")
        encoded.begin[axis], encoded.end[axis] = (
            _abi.integer("range", end) for end in (span.start, span.stop)
        )
    for axis, tile in enumerate(tiles):
        encoded.tile[axis] = _abi.integer("tiling", tile)
    return encoded
