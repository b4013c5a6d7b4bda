"""
One connection of liblk's, and what it holds, made safe for threads, signal handlers and fork().

Nothing is freed while Python can still reach it: each thing ends with its last reference, and refers to its
link. Closing a link only hangs up.

No loop in this package stands directly inside a `with` or a `try` that cleans up: Python 3.13 skips the
cleaning for a signal that it hears as the loop jumps back.
"""

from __future__ import annotations

import os
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable
from ctypes import byref
from typing import TYPE_CHECKING, Any, NoReturn

from ._abi import Status
from ._completion import Ledger
from ._errors import error_for
from ._library import library
from ._pointer import Notice, Pointer, new_pointer

if TYPE_CHECKING:
    from ._sleep import Sleeper


class Link:
    def __init__(self, pointer: Pointer) -> None:
        self.lib, self.pointer = library(), pointer
        # Over every call on the client, and all below. A signal handler may take it again.
        self.lock = threading.RLock()
        self.jobs = Ledger()
        self.sleepers: set[Sleeper] = set()
        self.unfreed: deque[Notice] = deque()  # which any thread adds to, without the lock
        self.is_reading_answer = self.is_closed = False
        _links.add(self)

    def last_error(self) -> str:
        """Of the call that has just failed, with the lock still held."""
        return str(self.lib.lk_last_error(self.pointer).decode())

    def _is_stuck(self) -> bool:
        """At exit Python freezes its other threads, perhaps with the lock."""
        if not sys.is_finalizing():
            return False
        if is_free := self.lock.acquire(blocking=False):
            self.lock.release()
        return not is_free

    def check_open(self) -> None:
        """Before a job's input is written: a child of fork() shares that memory with its parent."""
        if self.is_closed:
            raise error_for(Status.ERR_DISCONNECTED, "this client is closed")

    def call(self, function: Callable[..., int], *arguments: Any) -> None:
        if self._is_stuck():
            raise error_for(
                Status.ERR_DISCONNECTED, "Python is exiting, and another thread was using this client"
            )
        with self.lock:
            self._settle_unfreed()
            try:
                if status := function(*arguments):
                    raise error_for(status, self.last_error())
            finally:
                self.stir()

    def new_pointer(self, type: str) -> Pointer:
        return new_pointer(getattr(self.lib, f"lk_{type}_free"), self)

    def make(self, type: str, function: Callable[..., int], *arguments: Any) -> Pointer:
        """Calls a function that takes the client first, and gives an lk_TYPE last."""
        made = self.new_pointer(type)
        self.call(function, self.pointer, *arguments, byref(made))
        return made

    def stir(self) -> None:
        """Any call may take in what the descriptor would have shown to sleepers, so they must look again."""
        for sleeper in tuple(self.sleepers):
            sleeper.wake()

    def sweep(self) -> None:
        """Frees what has lost its last reference."""
        with self.lock:
            self._settle_unfreed()

    def _settle_unfreed(self) -> None:
        while self.unfreed:
            try:
                self.unfreed.popleft().claim.settle()
            finally:
                self.stir()

    def close(self) -> None:
        self.is_closed = True
        if not self._is_stuck():
            with self.lock:
                self.lib.lk_hang_up(self.pointer)
                self.stir()
                self.sleepers.clear()

    def close_in_child(self) -> None:
        """The thread that held the lock, and those that slept, are the parent's."""
        self.lock = threading.RLock()
        self.sleepers.clear()
        self.close()


class Held:
    """An object or a plan in the daemon."""

    _type: str  # as in lk_arg_TYPE()

    def __init__(self, link: Link, pointer: Pointer) -> None:
        self._link, self._pointer = link, pointer

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {self._type} is in the daemon, and can be neither copied nor pickled")

    def _twin(self) -> Held:
        """The same thing in the daemon, for what this one holds to refer to without a cycle."""
        twin = Held(self._link, self._pointer)
        twin._type = self._type
        return twin

    def _function(self, pattern: str) -> Any:
        return getattr(self._link.lib, pattern.format(self._type))

    def _pointer_for(self, link: Link, name: str) -> Pointer:
        if link is not self._link:
            raise ValueError(f"{name} belongs to another client")
        return self._pointer


_links: weakref.WeakSet[Link] = weakref.WeakSet()


def _close_inherited() -> None:
    for link in _links:
        link.close_in_child()


os.register_at_fork(after_in_child=_close_inherited)
