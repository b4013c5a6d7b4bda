"""Partitions. docs/scheduling.md says what they promise."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from ctypes import byref, c_uint

import numpy as np

from . import _abi
from ._arrays import Array, address, vector
from ._errors import Disconnected, NotFound
from ._link import Link
from ._policy import Policy

Workers = int | Iterable[int]


def _count_and_list(sms: Workers) -> tuple[int, Array | None]:
    if not isinstance(sms, Iterable):
        return _abi.integer("sms", sms, c_uint), None
    workers = vector("sms", list(sms), np.uint32)
    return len(workers), workers


class Partition:
    """A named set of workers. As a context manager it is deleted at the end."""

    def __init__(self, link: Link, name: str, policy: Policy) -> None:
        self._link, self._name = link, _abi.text(name)
        self.name = name
        self.policy = policy.replace(partition=name)
        """The client's policy, on this partition."""

    def resize(self, sms: Workers) -> None:
        """To so many workers, or to those with these numbers. Running jobs go on, with the same results."""
        count, workers = _count_and_list(sms)
        self._link.call(
            self._link.lib.lk_partition_resize, self._link.pointer, self._name, count, address(workers)
        )

    def cancel(self) -> None:
        """Stops this user's jobs on it, or for an administrator everyone's."""
        self._link.call(self._link.lib.lk_partition_cancel, self._link.pointer, self._name)

    def delete(self) -> None:
        """Its outstanding jobs finish on "shared". Later jobs of its plans raise NotFound."""
        self._link.call(self._link.lib.lk_partition_delete, self._link.pointer, self._name)

    def __enter__(self) -> Partition:
        return self

    def __exit__(self, *exception: object) -> None:
        with contextlib.suppress(NotFound, Disconnected):
            self.delete()

    def __repr__(self) -> str:
        return f"<lkd.Partition {self.name!r}>"


def reserve(link: Link, name: str, sms: Workers, allow: str, **flags: bool) -> None:
    count, workers = _count_and_list(sms)
    terms = _abi.lk_partition(sms=count, workers=address(workers), allow=_abi.text(allow), **flags)
    link.call(link.lib.lk_partition_create, link.pointer, _abi.text(name), byref(terms))
