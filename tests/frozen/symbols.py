"""liblk's soname, and each symbol with its version. This needs no debug information."""

import os
import re
import subprocess

import facts
import headers


def describe():
    command = ["objdump", "--private-headers", "--dynamic-syms", os.environ["LK_TEST_LIBRARY"]]
    dump = subprocess.check_output(command, text=True, env=os.environ | {"LC_ALL": "C"})
    found = {"soname": {"is": re.search(r"SONAME +(\S+)", dump)[1]}}
    for version, name in sorted(re.findall(r"\.text\s+\w+\s+\(?([\w.]+)\)?\s+(\w+)$", dump, re.MULTILINE)):
        found[f"{name}@{version}"] = {}
    return found


def check(file):
    now = describe()
    yield from facts.breaks(facts.load(file), now, {})
    for name in headers.functions().keys() - {symbol.split("@")[0] for symbol in now}:
        yield f"lk.h declares {name}, which is not exported: add it to client/liblk.map"


def record(file):
    facts.save(file, describe())
