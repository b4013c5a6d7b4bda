"""The package's copies of what lk.h says, against a C compiler's reading of that."""

import ctypes
import os
import subprocess

import numpy as np

from lkd import _abi, _arrays, _library

PREFIXES = {
    "place": "LK_{}",
    "boundary": "LK_{}",
    "grid": "LK_{}_GRID",
    "info_type": "LK_INFO_{}",
}
SPELLINGS = {"LK_GOAL_MINIMISE": "LK_MINIMISE", "LK_GOAL_MAXIMISE": "LK_MAXIMISE"}


def assert_c_accepts(lines, *flags):
    source = "#include <lk.h>\n" + "\n".join(lines)
    includes = [f"-I{folder}" for folder in os.environ["LK_TEST_INCLUDE"].split(os.pathsep)]
    command = ["cc", "-fsyntax-only", "-Werror", *flags, *includes, "-xc", "-"]
    compiler = subprocess.run(command, input=source, text=True, capture_output=True)
    assert compiler.returncode == 0, compiler.stderr


def assert_in_c(facts):
    assert len(facts) > 10
    assert_c_accepts(f'_Static_assert({left} == {right}, "{left} == {right}");' for left, right in facts)


def test_structs_have_the_headers_layout():
    facts = []
    for name, struct in vars(_abi).items():
        if name.startswith("lk_"):
            facts.append((f"sizeof({name})", ctypes.sizeof(struct)))
            for field, _ in struct._fields_:
                member, place = field.strip("_"), getattr(struct, field)
                facts.append((f"offsetof({name}, {member})", place.offset))
                facts.append((f"sizeof((({name} *)0)->{member})", place.size))
    assert_in_c(facts)


def test_codes_have_the_headers_values():
    facts = [(f"LK_{status.name}", status.value) for status in _abi.Status]
    facts += [
        (f"LK_{name}", value) for name, value in vars(_abi).items() if name.isupper() and type(value) is int
    ]
    for name, words in _abi.CHOICES.items():
        for value, word in enumerate(words):
            constant = PREFIXES.get(name, f"LK_{name.upper()}_{{}}").format(word.upper().replace("-", "_"))
            facts.append((SPELLINGS.get(constant, constant), value))
    for dtype in map(np.dtype, ["u1", "i4", "u4", "i8", "u8", "f4", "f8", "c8", "c16"]):
        facts.append((f"LK_{dtype.kind.upper()}{8 * dtype.itemsize}", _arrays.element_of(dtype)))
    assert_in_c(facts)


def test_prototypes_are_the_headers():
    spelt = {ctypes.c_double: "double", ctypes.c_int64: "int64_t", ctypes.c_uint64: "uint64_t"}
    spelt |= {ctypes.c_int: "unsigned", ctypes.c_uint: "unsigned", _abi.lk_policy: "lk_policy"}
    lines = []
    for names, result, parameters in _library.PROTOTYPES:
        for name in names.split():
            # -Wconversion finds a parameter that is declared too wide, or as the wrong sort of number.
            declared = ", ".join(f"{spelt.get(kind, 'void *')} p{i}" for i, kind in enumerate(parameters))
            call = f"lk_{name}({', '.join(f'p{i}' for i in range(len(parameters)))})"
            size = ctypes.sizeof(result) if result else 1
            check = f'_Static_assert(sizeof({call}) == {size}, "{name}");'
            lines.append(f"void try_{name}({declared or 'void'}) {{ {call}; {check} }}")
    assert_c_accepts(lines, "-Wconversion", "-Wno-sign-conversion")
