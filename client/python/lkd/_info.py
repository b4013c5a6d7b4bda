"""The daemon's answers, as dicts, lists and scalars."""

import ctypes
from collections.abc import Callable
from typing import Any

from ._abi import CHOICES
from ._link import Link


def _decode(lib: ctypes.CDLL, info: int | None) -> Any:
    places = range(lib.lk_info_count(info))
    match CHOICES["info_type"][lib.lk_info_type_of(info)]:
        case "boolean":
            return bool(lib.lk_info_integer(info))
        case "integer":
            return lib.lk_info_integer(info)
        case "real":
            return lib.lk_info_real(info)
        case "text":
            return lib.lk_info_text(info).decode(errors="replace")
        case "list":
            return [_decode(lib, lib.lk_info_at(info, i)) for i in places]
        case "map":
            return {lib.lk_info_key(info, i).decode(): _decode(lib, lib.lk_info_at(info, i)) for i in places}
    return None


def ask(link: Link, function: Callable[..., int], *arguments: Any) -> Any:
    """Calls a function that gives an lk_info, which lasts only until the client's next."""
    answer = ctypes.c_void_p()
    with link.lock:
        if link.is_reading_answer:
            raise RuntimeError("a signal handler cannot ask the daemon while its client is reading an answer")
        try:
            link.is_reading_answer = True
            link.call(function, link.pointer, *arguments, ctypes.byref(answer))
            return _decode(link.lib, answer.value)
        finally:
            link.is_reading_answer = False
