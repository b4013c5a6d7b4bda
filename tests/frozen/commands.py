"""
A transcript of shell commands:

    $ COMMAND         must exit with 0
    N COMMAND         must exit with the digit N
    < PATTERN         its output: JSON, Prometheus's text, or else a table, as a list of rows
    % FILE COMMAND    runs only to record, and makes a file that is kept beside the transcript
"""

import json
import os
import re
import shutil
import subprocess

from transcript import PATIENCE_S, Broken, Player


def families(text):
    """Each metric's type, and for each of its series and labels the values, as the keys of a map."""
    found = {}
    for line in text.splitlines():
        if declared := re.fullmatch(r"# TYPE (\w+) (\w+)", line):
            family = found[declared[1]] = {"type": declared[2]}
        elif sample := re.match(r"(\w+)(\{.*\})?", line):
            series = family.setdefault(sample[1], {})
            for label, value in re.findall(r'(\w+)="(.*?)"', sample[2] or ""):
                series.setdefault(label, {})[value] = None
    return found


def cell(text):
    try:
        return float(text)
    except ValueError:
        return text


def understood(output):
    if output.startswith("# HELP"):
        return families(output)
    try:
        return json.loads(output)
    except ValueError:
        return [[cell(text) for text in re.split("[, ]", line)] for line in output.splitlines()]


class Commands(Player):
    output = ""

    def run(self, command, status):
        variables = {name: str(value) for name, value in self.names.items()}
        variables |= {"LK_SOCKET": self.socket or "absent.sock", "XDG_RUNTIME_DIR": str(self.folder)}
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
        )
        if done.returncode != status:
            raise Broken(f"`{command}` exits with {done.returncode}, not {status}: {done.stderr}")
        self.output = done.stdout

    def take(self, mark, text):
        if mark == "<":
            return [f"< {self.expect(text, understood(self.output))}"]
        if mark != "%":
            self.run(text, 0 if mark == "$" else int(mark))
        elif self.recording:
            name, command = text.split(" ", 1)
            self.run(command, 0)
            shutil.copyfile(self.folder / name, self.file.parent / name)
        return None
