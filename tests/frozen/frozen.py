"""
frozen.py check FILE: holds today's programs to the file of that name in each release's folder.
frozen.py record RELEASE [FILE...]: writes those files, or all, from today's programs.

lktest and ./record put lkd and lkctl on the path, and set $BACKEND, $LK_TEST_LIBRARY and $LK_TEST_FILES.
"""

import importlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
# The Python package, in the source tree and in a bundle.
sys.path += [str(HERE.parents[1] / "client/python"), str(HERE.parents[1] / "python")]

# What checks and records each file: a module, or a class in one. Only its own test needs what it imports.
KEEPERS = {
    "liblk.abi": "abi",
    "liblk.symbols": "symbols",
    "headers.inc": "headers",
    "lk_cuda.inc": "headers",
    "kinds.facts": "kinds",
    "python.facts": "package",
    "protocol.txt": "conversation.Conversation",
} | {
    f"{name}.txt": "commands.Commands"
    for name in ("configuration", "jobs", "lkctl", "metrics", "module", "sockets", "stored")
}
BY_HAND = {"lk_cuda.inc"}


def keeper(name):
    module, _, member = KEEPERS[name].partition(".")
    module = importlib.import_module(module)
    return getattr(module, member) if member else module


def check(name):
    files = sorted(HERE.glob(f"*/{name}"))
    breaks = [f"{file.relative_to(HERE)}: {each}" for file in files for each in keeper(name).check(file)]
    return "\n".join(breaks) or None if files else f"no release has {name}"


def unused(folder):
    """The options and kinds that no transcript tries. A new one is frozen only once it has a line."""
    text = "".join(file.read_text() for file in folder.glob("*.txt"))
    helps = subprocess.check_output("lkd --help && lkctl --help", shell=True, text=True)
    kinds = json.loads(subprocess.check_output("lkd --backend cpu -- lkctl kinds --json", shell=True))[
        "kinds"
    ]
    wanted = re.findall(r"^ +(?:-., )?(--[\w-]+)[= ]", helps, re.MULTILINE)
    wanted += [f'"kind": "{kind["name"]}"' for kind in kinds]
    return sorted({each for each in wanted if not re.search(rf"{each}(?![\w-])", text)})


def record(release, *names):
    folder = HERE / release
    if not folder.exists():
        releases = (each for each in HERE.iterdir() if each.name[0].isdigit())
        shutil.copytree(max(releases, key=lambda each: [*map(int, each.name.split("."))]), folder)
    for name in names or sorted(KEEPERS.keys() - BY_HAND):
        print(f"recording {release}/{name}", flush=True)
        keeper(name).record(folder / name)
    if missing := unused(folder):
        return f"give each of these a line in a transcript, and record again: {', '.join(missing)}"


if __name__ == "__main__":
    sys.exit({"check": check, "record": record}[sys.argv[1]](*sys.argv[2:]))
