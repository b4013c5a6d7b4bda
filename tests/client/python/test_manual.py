"""The manual's examples, each page's as one program."""

import re
import subprocess
from pathlib import Path

import pytest
from processes import python


def examples_of(page):
    text = (Path(__file__).parents[3] / page).read_text()
    return "".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/gpu-memory.md"])
def test_a_pages_examples_run(own_daemon, monkeypatch, backend, page):
    program = examples_of(page)
    assert "assert " in program
    if "import torch" in program:
        if backend != "cuda":
            pytest.skip("is for the CUDA back end")
        pytest.importorskip("torch")
    monkeypatch.setenv("LK_SOCKET", str(own_daemon().socket))
    outcome = python(program)
    assert outcome.returncode == 0, outcome.stderr


def test_the_page_on_checkpoints_reads_the_genomes(daemon, monkeypatch, tmp_path):
    pytest.importorskip("msgpack")
    monkeypatch.chdir(tmp_path)
    breed = "submit ga --problem sphere --genes 3 --population 8 --generations 2 --checkpoint run.checkpoint"
    subprocess.run(["lkctl", "--socket", daemon.socket, *breed.split()], check=True, capture_output=True)
    check = 'assert numpy.allclose((genomes**2).sum(axis=1), numpy.frombuffer(body["scores"]))'
    outcome = python(examples_of("docs/checkpoints.md") + check)
    assert outcome.returncode == 0, outcome.stderr
