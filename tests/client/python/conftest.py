"""Each test gets a client of a real daemon, once on each back end."""

import contextlib
import faulthandler
import functools
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest

import lkd

TEST_SECONDS = 120


@functools.cache
def has_gpu():
    return subprocess.run(["lkd", "--backend", "cuda", "--", "true"], capture_output=True).returncode == 0


class Daemon:
    def __init__(self, backend, configuration=""):
        # A socket's path is short, and pytest's folders may not be.
        self.folder = Path(tempfile.mkdtemp(prefix="lkd"))
        self.socket = self.folder / "socket"
        (self.folder / "lkd.conf").write_text(configuration)
        options = [
            "--backend",
            backend,
            "--sms",
            "4",
            "--socket",
            self.socket,
            "--config",
            self.folder / "lkd.conf",
        ]
        self.process = subprocess.Popen(["lkd", *options])
        while True:
            assert self.process.poll() is None, "lkd did not start"
            with contextlib.suppress(lkd.NoDaemon):
                lkd.connect(self.socket).close()
                return
            time.sleep(0.01)

    def close(self):
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.folder)


@pytest.fixture(scope="session", params=["cpu", "cuda"])
def backend(request):
    if os.environ.get("LK_TEST_BACKEND", request.param) != request.param:
        pytest.skip("LK_TEST_BACKEND names the other back end")
    if request.param == "cuda" and not has_gpu():
        pytest.skip("needs a GPU")
    return request.param


@pytest.fixture(scope="session")
def daemon(backend):
    with contextlib.closing(Daemon(backend)) as running:
        yield running
    assert running.process.returncode == 0


@pytest.fixture
def own_daemon(backend):
    """Starts one for this test alone, given its configuration."""
    with contextlib.ExitStack() as stack:
        yield lambda configuration="": stack.enter_context(contextlib.closing(Daemon(backend, configuration)))


@pytest.fixture(autouse=True)
def surroundings(monkeypatch):
    for variable in ("LK_SOCKET", "LK_GPU", "LK_PARTITION", "LK_TRANSPORT"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("PYTHONPATH", str(Path(lkd.__file__).parents[1]), prepend=os.pathsep)
    faulthandler.dump_traceback_later(TEST_SECONDS, exit=True, file=2)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture
def lk(request, daemon, monkeypatch):
    """A parameter names its transport."""
    if hasattr(request, "param"):
        monkeypatch.setenv("LK_TRANSPORT", request.param)
    monkeypatch.setenv("LK_SOCKET", str(daemon.socket))
    with lkd.connect() as client:
        yield client


@pytest.fixture
def rng():
    return np.random.default_rng(20240229)


@pytest.fixture
def eventually():
    """Waits for what the daemon does in its own time."""

    def wait(condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline, "it never came to hold"
            time.sleep(0.002)

    return wait


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    """Ends as lktest does, so that ./dev can add the two up."""
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    skips = ((report.nodeid.split("[")[0], report.longrepr[2]) for report in stats.get("skipped", []))
    for test, why in dict.fromkeys(skips):
        print(f"skipped python:{Path(test).name}: {why.removeprefix('Skipped: ')}")
    passed, failed, errors, skipped = (
        len(stats.get(key, [])) for key in ("passed", "failed", "error", "skipped")
    )
    print(f"{passed} passed, {failed + errors} failed, {skipped} skipped")
