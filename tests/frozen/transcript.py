"""
A file of what was asked and what came back, played against today's programs. Each line begins with a mark:

    # comment
    ! OPTIONS    starts the daemon that the lines below use, and stops the one before

commands.py and conversation.py give the other marks. Answers are the patterns of pattern.py.
"""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pattern

PATIENCE_S = 60


class Broken(Exception):
    pass


@contextlib.contextmanager
def daemon(options, folder):
    """Gives the socket. lkd's command ends with its input, so no daemon outlives this process."""
    command = f"""exec lkd --backend "$BACKEND" {options} -- sh -c 'echo "$LK_SOCKET"; exec cat'"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, shell=True, cwd=folder, text=True, **pipes) as lkd:
        if not (socket := lkd.stdout.readline().strip()):
            raise Broken(f"lkd {options} does not start")
        yield socket
    if lkd.returncode:
        raise Broken(f"lkd {options} ended with {lkd.returncode}")


class Player:
    """Plays in a copy of the file's folder. If it is `recording`, `lines` becomes the file's new text."""

    def __init__(self, file, recording):
        self.file, self.recording = file, recording
        self.lines, self.names = [], {}
        self.scene = contextlib.ExitStack()  # what ends with the daemon
        self.folder = self.socket = None

    def take(self, mark, text):
        """Plays a line, and gives what to write in its place, or None to keep it."""
        raise NotImplementedError

    def start(self, options):
        self.scene.close()
        self.socket = self.scene.enter_context(daemon(options, self.folder))

    def expect(self, text, value):
        wanted = json.loads(text)
        if self.recording:
            wanted = pattern.learn(wanted, value)
        if found := list(pattern.breaks(wanted, value, self.names)):
            raise Broken("; ".join(found))
        return json.dumps(wanted)

    def play(self):
        # A socket's path is short, and $TMPDIR may not be.
        with tempfile.TemporaryDirectory(dir="/tmp") as scratch, self.scene:
            self.folder = Path(scratch)
            # Without their modes, since the source may be read-only.
            for source in filter(Path.is_file, self.file.parent.rglob("*")):
                copy = self.folder / source.relative_to(self.file.parent)
                os.makedirs(copy.parent, exist_ok=True)
                shutil.copyfile(source, copy)
            for number, line in enumerate(self.file.read_text().splitlines(), 1):
                mark, text, new = line[:1], line[2:], None
                try:
                    if mark == "!":
                        self.start(text)
                    elif mark not in ("", "#"):
                        new = self.take(mark, text)
                except (Broken, OSError, subprocess.TimeoutExpired) as cause:
                    raise Broken(f"line {number}: {cause}") from None
                self.lines += [line] if new is None else new
            self.scene.close()

    @classmethod
    def check(cls, file):
        try:
            cls(file, recording=False).play()
        except Broken as cause:
            yield str(cause)

    @classmethod
    def record(cls, file):
        player = cls(file, recording=True)
        player.play()
        file.write_text("".join(f"{line}\n" for line in player.lines))
