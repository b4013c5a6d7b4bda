"""
What the installed headers declare, as assertions that a C compiler checks against today's: the types of
functions, the sizes of structs, the places and types of fields, and the values of constants.
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path

# The source tree's folders, and a bundle's.
TOP = Path(__file__).resolve().parents[2]
FOLDERS = [TOP / "client", TOP / "protocol", TOP / "kernels/own", TOP / "include"]
PRIVATE = "---- The rest is between these macros and lkd"

PRELUDE = """
#include <lk.h>
#include <lk_module.h>
#define IS(value, ...) __builtin_types_compatible_p(__typeof__(value), __VA_ARGS__)
#define TYPE(name, ...) _Static_assert(IS(name, __VA_ARGS__), #name " has another type");
#define SIZE(type, bytes) _Static_assert(sizeof(type) == (bytes), #type " has another size");
#define FIELD(type, name, offset, ...) \\
    _Static_assert(offsetof(type, name) == (offset), #type "." #name " has moved"); \\
    _Static_assert(IS(((type *)0)->name, __VA_ARGS__), #type "." #name " has another type");
#define VALUE(name, ...) _Static_assert((name) == (__VA_ARGS__), #name " has another value");
"""


def compiler(source, *options):
    includes = [
        f"-I{folder}" for folder in [*FOLDERS, os.environ.get("CUDA_HOME", "/usr/local/cuda") + "/include"]
    ]
    command = ["cc", "-std=gnu11", "-w", *includes, *options, "-xc", "-"]
    return subprocess.run(
        command, input=source, text=True, capture_output=True, env=os.environ | {"LC_ALL": "C"}
    )


def public_text(*names):
    texts = (next(each / name for each in FOLDERS if (each / name).exists()).read_text() for name in names)
    text = "".join(each.split(PRIVATE)[0] + "*/" * (PRIVATE in each) for each in texts)
    return re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)


def functions():
    """The type of each of liblk's, by its name."""
    prototypes = re.findall(r"^(\w[\w *]*?) ?\b(lk_\w+)(\([^;{]*\));", public_text("lk.h"), re.MULTILINE)
    return {name: result + " ".join(parameters.split()) for result, name, parameters in prototypes}


def fields(body):
    """The name and type of each. Those of a union are reached through its first element."""
    for inner, name, bounds, plain in re.findall(
        r"\s*(?:union \{(.*?)\} (\w+)(.*?);|(.*?);)", body, re.DOTALL
    ):
        if inner:
            yield from ((f"{name}{'[0]' if bounds else ''}.{part}", type) for part, type in fields(inner))
            continue
        base, declarators = re.fullmatch(
            r"((?:const )?(?:unsigned char|\w+)) (.*)", " ".join(plain.split())
        ).groups()
        for stars, name, bounds in re.findall(r"(\**)(\w+)((?:\[.*?\])*)", declarators):
            if name != "reserved":
                yield name, f"{base} {stars}".strip() + bounds


def assertions():
    """Each line, as a format for printf, and the expression that gives it."""
    text = public_text("lk_codes.h", "lk.h", "lk_module.h")
    for name, type in functions().items():
        yield f"TYPE({name}, {type})", "0"
    yield "TYPE((lk_job)0, uint64_t)", "0"
    yield "void in_a_block(lk_arg arg) { TYPE(LK_STEP(NULL, arg, arg), lk_step) }", "0"
    for body, struct in re.findall(r"typedef struct \w+ \{(.*?)^\} (\w+);", text, re.DOTALL | re.MULTILINE):
        yield f"SIZE({struct}, %.17g)", f"sizeof({struct})"
        for name, type in fields(body):
            yield f"FIELD({struct}, {name}, %.17g, {type})", f"offsetof({struct}, {name})"
    for body, enum in re.findall(r"typedef enum \w+ \{(.*?)\} (\w+);", text, re.DOTALL):
        yield f"SIZE({enum}, %.17g)", f"sizeof({enum})"
        yield from ((f"VALUE({name}, %.17g)", name) for name in re.findall(r"LK_\w+", body))
    yield from ((f"VALUE({name}, %.17g)", name) for name in re.findall(r"#define (LK_\w+) \S", text))


def check(file):
    outcome = compiler(PRELUDE + f'#include "{file}"', "-fsyntax-only")
    if outcome.returncode:
        yield from re.findall(r"error: (.*)", outcome.stderr) or [outcome.stderr]


def record(file):
    prints = "".join(f'printf("{line}\\n", (double)({number}));\n' for line, number in assertions())
    with tempfile.TemporaryDirectory() as scratch:
        built = compiler(
            f"{PRELUDE}#include <stdio.h>\nint main(void) {{{prints}}}", "-o", f"{scratch}/print"
        )
        assert built.returncode == 0, built.stderr
        file.write_bytes(subprocess.check_output(f"{scratch}/print"))
