"""Running a prepared plan on host arrays."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import c_char, c_size_t, c_void_p
from typing import Any

from ._arrays import Array
from ._buffers import buffer_of
from ._jobs import Plan


class Stage:
    """A plan with the shared arrays that its jobs read, and the one that they write."""

    def __init__(self, plan: Plan, inputs: list[Array], output: Array) -> None:
        self.link = plan._link
        self.plan, self.loaders, self.output = plan, [_loader(array) for array in inputs], output


class Stages:
    """Lends each caller a stage of its own, so threads and signal handlers need no lock."""

    def __init__(self, make: Callable[[], Stage]) -> None:
        self._make, self._idle = make, [make()]

    def apply(self, first: Array, second: Array | None = None) -> Array:
        """
        Runs a job on inputs that have the shape and the type of the stage's, and gives a copy of its output.
        """
        try:
            stage = self._idle.pop()
        except IndexError:
            stage = self._make()
        try:
            stage.link.check_open()
            stage.loaders[0](first)
            if second is not None:
                stage.loaders[1](second)
            stage.plan.run()
            return stage.output.copy()
        finally:
            self._idle.append(stage)


def _loader(array: Array) -> Callable[[Array], None]:
    """
    A quick function that fills a shared array. It goes through lk_buffer_write(), after which a GPU reads
    faster. For a shared buffer that needs no lock, and cannot fail.
    """
    buffer = buffer_of("array", array)
    write, pointer = buffer._link.lib["lk_buffer_write"], c_void_p.from_param(buffer._pointer.value)
    start, size = c_size_t.from_param(0), c_size_t.from_param(array.nbytes)
    bytes_of: Any = (c_char * array.nbytes).from_buffer

    def load(values: Array) -> None:
        try:
            source = bytes_of(values)
        except TypeError:  # strided or read-only
            array[...] = values
        else:
            write(pointer, start, source, size)

    return load
