"""
Pointers to liblk's memory that free it when they go.

No finaliser does that, since Python drops a Ctrl-C that arrives during one, and runs those of a cycle of
garbage while the others can still use it. A pointer's end only queues its claim, in C. Its link's next call
frees it, or else a thread that has no other job.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import queue
import threading
import weakref
from collections.abc import Callable
from ctypes import c_void_p
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ._link import Link

# For the reaper, which may be waiting for a link that another thread has.
_PATIENCE_S = 0.5


class Pointer(c_void_p):
    """
    It is made before the call that fills it, so that no interruption can come between memory and its owner.
    """

    # The collector does not know arrays, so this ends only once nothing can reach the pointer, finalisers
    # included.
    token: Any


class Claim:
    """What it takes to free a pointer that has gone. It keeps the link, which must be freed last."""

    def __init__(self, free: Callable[[c_void_p], None], link: Link | None) -> None:
        self.cell, self.link, self._free = c_void_p(), link, free
        self.notices: list[Notice] = []

    def settle(self) -> None:
        _claims.discard(self)
        self.notices.clear()
        self._free(self.cell)


class Notice(weakref.ref[Any]):
    claim: Claim


def new_pointer(free: Callable[[c_void_p], None], link: Link | None) -> Pointer:
    """A null one. Without a link it is a client's own."""
    claim = Claim(free, link)
    pointer = Pointer.from_buffer(claim.cell)
    pointer.token = np.empty(0)
    for callback in (_queue.put, link.unfreed.append) if link else (_queue.put,):
        # Only a notice that is kept is ever delivered, so it must be complete by then.
        notice = Notice(pointer.token, callback)
        notice.claim = claim
        claim.notices.append(notice)
    _claims.add(claim)
    _reaper.start()
    return pointer


class _Reaper:
    """The thread that frees for links that are idle, and frees the links themselves."""

    def __init__(self) -> None:
        self._thread = threading.Thread(target=self._work, name="lkd reaper", daemon=True)
        self._started = threading.Lock()
        self._is_dismissed = False

    def start(self) -> None:
        if self._started.acquire(blocking=False):
            # Python 3.12 starts no thread once it has begun to exit.
            with contextlib.suppress(RuntimeError):
                self._thread.start()

    def _work(self) -> None:
        while not self._is_dismissed:
            self._handle(_queue.get())

    def _handle(self, item: Notice | threading.Event) -> None:
        if isinstance(item, threading.Event):
            item.set()
        elif item.claim.link:
            item.claim.link.sweep()
        else:
            item.claim.settle()

    def flush(self) -> None:
        # A link goes only once its objects have, and so in the second round.
        for _ in range(2 if self._thread.is_alive() else 0):
            _queue.put(done := threading.Event())
            done.wait(_PATIENCE_S)

    def dismiss(self) -> None:
        """Python is about to freeze its other threads, and this one must not hold a link's lock then."""
        self._is_dismissed = True
        if self._thread.is_alive():
            _queue.put(threading.Event())
            self._thread.join(_PATIENCE_S)


_claims: set[Claim] = set()
_queue: queue.SimpleQueue[Notice | threading.Event] = queue.SimpleQueue()
_reaper = _Reaper()


def settle_all() -> None:
    """
    Waits until what has been dropped is freed, so that a client which has gone holds no partition any more.
    """
    _reaper.flush()


def _replace_reaper() -> None:
    global _reaper
    _reaper = _Reaper()


os.register_at_fork(before=settle_all, after_in_child=_replace_reaper)
atexit.register(lambda: _reaper.dismiss())
