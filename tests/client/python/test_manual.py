"""The manual's examples, each page's as one program."""

import json
import re
import socket
import subprocess
from pathlib import Path

import pytest
from processes import python


def text_of(page):
    return (Path(__file__).parents[3] / page).read_text(encoding="utf-8")


def examples_of(page):
    return "".join(re.findall(r"```python\n(.*?)```", text_of(page), re.DOTALL))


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


def test_lkd_answers_as_the_page_on_the_protocol_shows(own_daemon):
    msgpack = pytest.importorskip("msgpack")
    exchanges = re.findall(r"^→ (.*)\n← (.*)", text_of("docs/protocol.md"), re.MULTILINE)
    assert len(exchanges) >= 3
    with socket.socket(socket.AF_UNIX) as stream:
        stream.connect(str(own_daemon().socket))
        with stream.makefile("rb", buffering=0) as incoming:
            answers = msgpack.Unpacker(incoming)
            for request, shown in exchanges:
                stream.sendall(msgpack.packb(json.loads(request)))
                pattern = re.escape(shown.replace("nil", "null")).replace("…", ".*")
                assert re.fullmatch(pattern, json.dumps(next(answers)))
