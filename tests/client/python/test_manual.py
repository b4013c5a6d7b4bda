"""The manual's examples, each page's as one program."""

import re
from pathlib import Path

import pytest
from processes import python


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/gpu-memory.md"])
def test_a_pages_examples_run(own_daemon, monkeypatch, backend, page):
    program = "".join(
        re.findall(r"```python\n(.*?)```", (Path(__file__).parents[3] / page).read_text(), re.DOTALL)
    )
    assert "assert " in program
    if "import torch" in program:
        if backend != "cuda":
            pytest.skip("is for the CUDA back end")
        pytest.importorskip("torch")
    monkeypatch.setenv("LK_SOCKET", str(own_daemon().socket))
    outcome = python(program)
    assert outcome.returncode == 0, outcome.stderr
