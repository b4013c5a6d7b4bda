"""The steps of plans, as users write them and as liblk takes them. docs/chains.md gives the rules."""

from __future__ import annotations

import ctypes
import dataclasses
import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from ctypes import addressof, c_uint, c_uint32
from typing import Any

import numpy as np

from . import _abi
from ._abi import Status
from ._buffers import buffer_of
from ._errors import Breakdown, NotConverged
from ._jobs import Plan
from ._link import Held, Link
from ._policy import Policy, encode_policy


@dataclasses.dataclass(frozen=True)
class Input:
    """A real argument that each job supplies: the one at this index, from 0 to 2, in run() or submit()."""

    index: int


@dataclasses.dataclass(frozen=True)
class Formula:
    """A real argument that is worked out from the chain's scalars just before its step, as in "-rho / pq"."""

    text: str


@dataclasses.dataclass(frozen=True, eq=False)
class Step:
    """A kind with its arguments. Make it with step()."""

    kind: str
    arguments: Mapping[str, Any]
    scalars: Mapping[str, str] = dataclasses.field(default_factory=dict)
    times: int = 1
    policy: Policy | None = None

    def into(self, **scalars: str) -> Step:
        """Keeps results in the chain's scalars: step("dot", x=x, y=x).into(dot="norm2")."""
        return dataclasses.replace(self, scalars={**self.scalars, **scalars})

    def repeat(self, times: int) -> Step:
        return dataclasses.replace(self, times=_count(times))

    def over(self, policy: Policy) -> Step:
        """Takes that policy's range and tiling in place of the plan's."""
        return dataclasses.replace(self, policy=policy)


@dataclasses.dataclass(frozen=True, eq=False)
class Statement:
    """What a chain does between its steps."""

    name: str  # as in lk_step_NAME()
    operands: tuple[Any, ...]
    body: tuple[Step | Statement, ...] | None = None


def _count(times: int) -> int:
    """To liblk 0 means once for a step, and no end for a loop."""
    if _abi.integer("times", times, c_uint32) == 0:
        raise ValueError("times must be at least 1")
    return int(times)


def step(kind: str, /, **arguments: Any) -> Step:
    """A built-in kind or a module's kernel. `lkctl kinds` lists them with their arguments."""
    return Step(kind, arguments)


def assign(assignments: str) -> Statement:
    """Arithmetic on scalars: "alpha = rho / pq; k = k + 1"."""
    return Statement("set", (_abi.text(assignments),))


def loop(steps: Iterable[Step | Statement], times: int | None = None) -> Statement:
    """Runs the steps so many times, or by default until one of them leaves the loop."""
    return Statement("loop", (0 if times is None else _count(times),), tuple(steps))


def until(condition: str) -> Statement:
    """Leaves the innermost loop if the condition holds here: "residual < 1e-8"."""
    return Statement("until", (_abi.text(condition),))


def stop_if(condition: str, raising: type[NotConverged] | type[Breakdown] | None = None) -> Statement:
    """Ends the job if the condition holds here: as done, or with that exception."""
    statuses = {None: Status.OK, NotConverged: Status.NOT_CONVERGED, Breakdown: Status.BREAKDOWN}
    if raising not in statuses:
        raise ValueError(f"a chain can raise lkd.NotConverged or lkd.Breakdown, but not {raising!r}")
    return Statement("stop_if", (_abi.text(condition), statuses[raising]))


def results(scalars: str) -> Statement:
    """Names up to three scalars as the job's results: "residual, int iterations"."""
    return Statement("results", (_abi.text(scalars),))


class Encoder:
    """Makes liblk's structs, and keeps alive what they point to for as long as it lives itself."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._kept: list[Any] = []
        self.inputs = 0  # how many a job of what it has seen can use

    def address(self, memory: Any) -> int:
        self._kept.append(memory)
        return addressof(memory)

    def _text(self, text: str) -> ctypes.Array[ctypes.c_char]:
        self._kept.append(ctypes.create_string_buffer(_abi.text(text)))
        return self._kept[-1]  # type: ignore[no-any-return]

    def _note_inputs(self, formula: bytes) -> None:
        self.inputs = max(
            [self.inputs, *(int(index) + 1 for index in re.findall(rb"\binput(\d)\b", formula))]
        )

    def _argument(self, name: str, value: Any) -> Any:
        lib, key = self._link.lib, self._text(name)
        if isinstance(value, (bool, np.bool_)):
            value = "yes" if value else "no"
        if isinstance(value, str):
            return lib.lk_arg_text(key, self._text(value))
        if isinstance(value, numbers.Integral):
            return lib.lk_arg_integer(key, _abi.integer(name, value))
        if isinstance(value, numbers.Real):
            return lib.lk_arg_real(key, float(value))
        if isinstance(value, numbers.Complex):
            raise TypeError(f"{name} is complex: give its parts as {name} and {name}_imag")
        if isinstance(value, Input):
            self.inputs = max(self.inputs, value.index + 1)
            return lib.lk_arg_input(key, _abi.integer("an input's index", value.index, c_uint))
        if isinstance(value, Formula):
            self._note_inputs(_abi.text(value.text))
            return lib.lk_arg_formula(key, self._text(value.text))
        if hasattr(value, "tocoo") or (hasattr(value, "matvec") and not isinstance(value, Held)):
            raise TypeError(
                f"{name} must come from the client's matrix() or graph(). For A.T, give A and transpose=True"
            )
        held = value if isinstance(value, Held) and not isinstance(value, Plan) else buffer_of(name, value)
        return held._function("lk_arg_{}")(key, held._pointer_for(self._link, name))

    def arguments(self, given: Mapping[str, Any], scalars: Mapping[str, str] | None = None) -> dict[str, int]:
        """The fields `args` and `arg_count`. None leaves an argument out."""
        encoded = [self._argument(name, value) for name, value in given.items() if value is not None]
        for result, scalar in (scalars or {}).items():
            encoded.append(self._link.lib.lk_arg_result(self._text(result), self._text(scalar)))
        return {"args": self.address((_abi.lk_arg * len(encoded))(*encoded)), "arg_count": len(encoded)}

    def steps(self, steps: Iterable[Step | Statement]) -> list[_abi.lk_step]:
        lib, encoded = self._link.lib, []
        for each in steps:
            self._kept.append(each)
            if isinstance(each, Step):
                kind, fields = addressof(self._text(each.kind)), self.arguments(each.arguments, each.scalars)
                policy = each.policy and self.address(encode_policy(each.policy))
                encoded.append(_abi.lk_step(kind=kind, repeat=each.times, policy=policy, **fields))
            elif isinstance(each, Statement):
                if isinstance(each.operands[0], bytes):
                    self._note_inputs(each.operands[0])
                encoded.append(getattr(lib, f"lk_step_{each.name}")(*each.operands))
                if each.body is not None:
                    encoded += [*self.steps(each.body), lib.lk_step_end()]
            else:
                raise TypeError(f"a chain is made of lkd.step() and statements, not of {each!r}")
        return encoded


def make_plan(
    link: Link, policy: Policy, function: Callable[..., int], *arguments: Any, inputs: int = 0
) -> Plan:
    """Calls one of the functions lk_plan_*()."""
    encoded = encode_policy(policy)
    return Plan(link, link.make("plan", function, encoded, *arguments), encoded.spin_us, inputs)


def plan_chain(link: Link, policy: Policy, steps: Iterable[Step | Statement]) -> Plan:
    encoder = Encoder(link)
    encoded = encoder.steps(steps)
    array = (_abi.lk_step * len(encoded))(*encoded)
    return make_plan(
        link, policy, link.lib.lk_plan_create, encoder.address(array), len(encoded), inputs=encoder.inputs
    )


def plan_step(link: Link, policy: Policy, kind: str, /, **arguments: Any) -> Plan:
    return plan_chain(link, policy, [Step(kind, arguments)])
