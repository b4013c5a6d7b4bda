"""
What a recorded answer asks of today's. A pattern is JSON, and stands for itself but for these:

    a map               these keys, and any others
    a real              one within TOLERANCE, since back ends round differently
    "<real|null>"       any value of those types
    "$name"             any integer, which later requests use under that name
    "<f64 1 2 3>"       bytes that hold those elements
    ["<each>", p]       a list in which everything matches p
    ["<some>", p, q]    a list in which something matches p, and something q
"""

import math
import re
import struct

TOLERANCE = {"rel_tol": 1e-4, "abs_tol": 1e-12}
TYPES = {int: "integer", float: "real", str: "text", bool: "boolean", type(None): "null"}
TYPES |= {bytes: "bytes", list: "list", dict: "map"}
ELEMENTS = {"u8": "B", "i32": "i", "u32": "I", "i64": "q", "u64": "Q", "f32": "f", "f64": "d"}

# Keys whose values follow from the clock, the machine or a choice that lkd is free to make.
VARYING = re.compile(
    r".*_(us|ns|s|bytes)|bytes|pid|user|owner|id|handle|serial|gpu|backend|device|version|protocol|launches|resident|free_sms"
    r"|connections|objects|plans|jobs_active|jobs_done|layout|residual|backward_error|iterations|times_length"
)

UNKNOWN = object()


def packed(pattern):
    """The element type and the numbers of "<f64 1 2 3>", or None for any other pattern."""
    words = pattern[1:-1].split() if isinstance(pattern, str) and pattern.startswith("<") else None
    if not words or words[0] not in ELEMENTS:
        return None
    return words[0], [(float if words[0][0] == "f" else int)(word) for word in words[1:]]


def pack(element, numbers):
    return struct.pack(f"={len(numbers)}{ELEMENTS[element]}", *numbers)


def unpack(element, data):
    return memoryview(data).cast(ELEMENTS[element]).tolist()


def is_marked(pattern, mark):
    return isinstance(pattern, str) and pattern.startswith(mark)


def quantifier(pattern):
    return pattern[0] if isinstance(pattern, list) and pattern[:1] in (["<each>"], ["<some>"]) else None


def breaks(pattern, value, names, path="the answer"):
    """Yields each way in which the value fails the pattern, and puts what the pattern names into `names`."""
    if packed(pattern) and isinstance(value, bytes):
        element, numbers = packed(pattern)
        yield from breaks(numbers, unpack(element, value), names, path)
    elif is_marked(pattern, "$") and type(value) is int:
        names[pattern[1:]] = value
    elif is_marked(pattern, "<") and TYPES[type(value)] in pattern[1:-1].split("|"):
        pass
    elif type(pattern) is not type(value):
        yield f"{path} is {value!r}, not {pattern!r}"
    elif isinstance(pattern, dict):
        for key, part in pattern.items():
            if key in value:
                yield from breaks(part, value[key], names, f"{path}.{key}")
            else:
                yield f"{path} lacks {key!r}"
    elif quantifier(pattern) == "<each>":
        yield from breaks(pattern[1:] * len(value), value, names, path)
    elif quantifier(pattern) == "<some>":
        for part in pattern[1:]:
            misses = (list(breaks(part, item, names, f"{path}[{at}]")) for at, item in enumerate(value))
            yield from min(misses, key=len, default=[f"{path} is empty"])
    elif isinstance(pattern, list) and len(pattern) == len(value):
        for at, part in enumerate(pattern):
            yield from breaks(part, value[at], names, f"{path}[{at}]")
    elif not (math.isclose(pattern, value, **TOLERANCE) if isinstance(value, float) else pattern == value):
        yield f"{path} is {value!r}, not {pattern!r}"


def learn(known, value, key=""):
    """The pattern of a value. It is as loose or as strict as `known` where that says anything."""
    if packed(known):
        element = packed(known)[0]
        return f"<{' '.join([element, *(f'{number:.10g}' for number in unpack(element, value))])}>"
    if is_marked(known, ("<", "$")):
        return known
    if quantifier(known) == "<each>":
        return ["<each>", learn(known[1], value[0]) if value else known[1]]
    if quantifier(known) == "<some>":
        nearest = [min(value, key=lambda item, p=part: len(list(breaks(p, item, {})))) for part in known[1:]]
        return ["<some>", *map(learn, known[1:], nearest)]
    if isinstance(value, dict):
        parts = known if isinstance(known, dict) else {}
        return {name: learn(parts.get(name, UNKNOWN), part, name) for name, part in value.items()}
    if isinstance(value, list):
        parts = known if isinstance(known, list) else []
        return [learn(parts[at] if at < len(parts) else UNKNOWN, part) for at, part in enumerate(value)]
    if known is UNKNOWN and value is not None and VARYING.fullmatch(key):
        return f"<{TYPES[type(value)]}>"
    return float(f"{value:.10g}") if isinstance(value, float) else value
