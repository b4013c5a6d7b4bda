"""Waiting for jobs without spinning and without the link's lock: in a thread, or in an asyncio loop."""

from __future__ import annotations

import asyncio
import functools
import os
import select
import time
from typing import TYPE_CHECKING

from ._completion import is_pending

if TYPE_CHECKING:
    from ._jobs import Job
    from ._link import Link

_LONGEST_POLL_S = 3600.0  # epoll refuses what does not fit an int of milliseconds
_ONCE = select.EPOLLIN | select.EPOLLONESHOT
_WATCHED = 2  # descriptors in a sleeper's set


@functools.cache
def _ever_ready() -> int:
    """
    A descriptor that nobody reads. An epoll set that asks for it once is woken once. Linux lets event loops
    watch 500 such sets.
    """
    return os.eventfd(1, os.EFD_CLOEXEC)


# A child of fork() may close what it has inherited.
os.register_at_fork(after_in_child=_ever_ready.cache_clear)


class Sleeper:
    """
    Once it is open, `events` is readable whenever a job may have ended, and polling takes a wake-up in.

    `events` closes itself as it goes, so an interruption leaks nothing once the link has let go. Hence that
    comes first in a `finally`, and not in close(): Python hears signals as a function starts.
    """

    def __init__(self, link: Link) -> None:
        self._link, self._nudge = link, _ever_ready()
        # Unlike a copy of the link's descriptor, this lets the connection end when another thread closes it.
        self.events = select.epoll()

    def open(self) -> None:
        # It starts awake, since a call may have come between the last look and this.
        self.events.register(self._nudge, _ONCE)
        with self._link.lock:
            if (descriptor := self._link.lib.lk_descriptor(self._link.pointer)) >= 0:
                self.events.register(descriptor, select.EPOLLIN)
            self._link.sleepers.add(self)

    def sleep(self, job: Job, deadline: float) -> None:
        while not job.done() and (left := deadline - time.monotonic()) > 0:
            self.events.poll(min(left, _LONGEST_POLL_S), _WATCHED)

    def wake(self) -> None:
        self.events.modify(self._nudge, _ONCE)

    def close(self) -> None:
        # Whoever holds the lock may be about to wake it.
        with self._link.lock:
            self.events.close()


def sleep(link: Link, job: Job, deadline: float) -> None:
    """Until the job has ended, or time.monotonic() reaches the deadline. Signal handlers run meanwhile."""
    if job.done():
        return
    sleeper = Sleeper(link)
    try:
        sleeper.open()
        sleeper.sleep(job, deadline)
    finally:
        link.sleepers.discard(sleeper)
        sleeper.close()


class _LoopSleeper(Sleeper):
    """Sleeps for all tasks of one loop."""

    def __init__(self, link: Link, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(link)
        self.loop = loop
        self.waiting: dict[asyncio.Future[None], Job] = {}

    def open(self) -> None:
        super().open()
        self.loop.add_reader(self.events, self._look)

    def _look(self) -> None:
        if not self.waiting:  # so its closing was interrupted
            self.close()
            return
        try:
            self.events.poll(0, _WATCHED)
            self._wake_tasks()
        except BaseException:
            self.wake()
            raise

    def _wake_tasks(self) -> None:
        # Asking about a job that has not ended collects all others too.
        for job in self.waiting.values():
            if not job.done():
                break
        for future, job in self.waiting.items():
            if not is_pending(job._completion) and not future.done():
                future.set_result(None)

    def close(self) -> None:
        self.loop.remove_reader(self.events)
        super().close()


def _open_sleeper(link: Link, loop: asyncio.AbstractEventLoop) -> _LoopSleeper | None:
    """The loop's, if it has one. This also forgets those of loops that were closed under their tasks."""
    in_loops = [each for each in tuple(link.sleepers) if isinstance(each, _LoopSleeper)]
    link.sleepers.difference_update([each for each in in_loops if each.loop.is_closed()])
    return next((each for each in in_loops if each.loop is loop), None)


async def sleep_in_loop(link: Link, job: Job) -> None:
    if job.done():
        return
    loop = asyncio.get_running_loop()
    ended = loop.create_future()
    known = _open_sleeper(link, loop)
    sleeper = known or _LoopSleeper(link, loop)
    sleeper.waiting[ended] = job
    try:
        if not known:
            sleeper.open()
        await ended
    finally:
        del sleeper.waiting[ended]
        if not sleeper.waiting:
            link.sleepers.discard(sleeper)
            sleeper.close()
