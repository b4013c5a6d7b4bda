"""Running programs, and looking at this one."""

import os
import subprocess
import sys


def python(program, **environment):
    return subprocess.run(
        [sys.executable, "-c", program], env=os.environ | environment, text=True, capture_output=True
    )


def open_descriptors():
    return len(os.listdir("/proc/self/fd"))
