"""Waiting for jobs without spinning and without the link's lock: in a thread, or in an asyncio loop."""

from __future__ import annotations

import asyncio
import contextlib
import os
import select
import time
from typing import TYPE_CHECKING

from ._completion import is_pending

if TYPE_CHECKING:
    from ._jobs import Job
    from ._link import Link

_LONGEST_POLL_S = 3600.0  # epoll refuses what does not fit an int of milliseconds


class Sleeper:
    """Once it is open, `events` is readable whenever a job may have ended."""

    def __init__(self, link: Link) -> None:
        self._link, self._nudge = link, -1
        # Unlike a copy of the link's descriptor, this lets the connection end when another thread closes it.
        self.events = select.epoll()

    def open(self) -> None:
        # It starts awake, since a call may have come between the last look and this.
        self._nudge = os.eventfd(1, os.EFD_CLOEXEC | os.EFD_NONBLOCK)
        self.events.register(self._nudge, select.EPOLLIN)
        with self._link.lock:
            if (descriptor := self._link.lib.lk_descriptor(self._link.pointer)) >= 0:
                self.events.register(descriptor, select.EPOLLIN)
            self._link.sleepers.add(self)

    def wake(self) -> None:
        os.eventfd_write(self._nudge, 1)

    def hush(self) -> None:
        with contextlib.suppress(BlockingIOError):
            os.eventfd_read(self._nudge)

    def close(self) -> None:
        with self._link.lock:
            self._link.sleepers.discard(self)
        if self._nudge >= 0:
            os.close(self._nudge)
        self.events.close()


def sleep(link: Link, job: Job, deadline: float) -> None:
    """Until the job has ended, or time.monotonic() reaches the deadline. Signal handlers run meanwhile."""
    if job.done():
        return
    with contextlib.closing(Sleeper(link)) as sleeper:
        sleeper.open()
        while not job.done() and (left := deadline - time.monotonic()) > 0:
            sleeper.events.poll(min(left, _LONGEST_POLL_S))
            sleeper.hush()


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
        self.hush()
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


async def sleep_in_loop(link: Link, job: Job) -> None:
    if job.done():
        return
    loop = asyncio.get_running_loop()
    ended = loop.create_future()
    known = [each for each in tuple(link.sleepers) if isinstance(each, _LoopSleeper) and each.loop is loop]
    sleeper = known[0] if known else _LoopSleeper(link, loop)
    sleeper.waiting[ended] = job
    try:
        if not known:
            sleeper.open()
        await ended
    finally:
        del sleeper.waiting[ended]
        if not sleeper.waiting:
            sleeper.close()
