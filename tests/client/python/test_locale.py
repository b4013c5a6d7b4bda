"""The package, liblk, lkctl and lkd give the same values, files and messages in any locale."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from processes import python

# Both have a decimal comma. In Turkish, the lower case of I is not i.
LOCALES = ["de_DE.UTF-8", "tr_TR.ISO-8859-9"]

PROGRAM = """
import locale
import numpy as np
import lkd

locale.setlocale(locale.LC_ALL, "")
assert locale.localeconv()["decimal_point"] == ","
with lkd.connect() as lk:
    y = lk.shared(1)
    lk.plan("fill", y=y, value=lkd.Formula("min(0.15E+01, inf)")).run()
    print(y[0])
    # liblk writes the tolerance into a formula. The residual is 1 at first, and 1/3 after one step.
    a = lk.matrix(np.diag([1.0, 2.0]))
    print([a.cg(np.ones(2), tolerance=each).iterations for each in (0.375, 0.25)])
    try:
        lk.matrix(np.eye(2, dtype="f4")).cg(np.ones(2, "f4"), tolerance=2.5e-9)
    except lkd.BadArgument as error:
        print(error)
assert locale.localeconv()["decimal_point"] == ","
"""


@pytest.fixture(scope="module", params=LOCALES)
def foreign(request, tmp_path_factory):
    """The environment of a locale, which is made here since few machines have it installed."""
    language, charset = request.param.split(".")
    if not shutil.which("localedef") or not Path("/usr/share/i18n/locales", language).exists():
        pytest.skip("needs the package locales")
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", language, "-f", charset, folder / request.param], check=True)
    environment = {"LOCPATH": str(folder), "LC_ALL": request.param}
    point = subprocess.check_output(["locale", "decimal_point"], env=os.environ | environment)
    assert point == b",\n"
    return environment


def test_a_program_may_set_any_locale(foreign, daemon):
    done = python(PROGRAM, LK_SOCKET=str(daemon.socket), **foreign)
    assert done.returncode == 0, done.stderr
    value, iterations, message = done.stdout.splitlines()
    assert (value, iterations) == ("1.5", "[1, 2]") and "a residual of 2.5e-09:" in message


def test_lkd_and_lkctl_read_and_write_points_and_know_a_capital_i(foreign, tmp_path):
    (tmp_path / "lkd.conf").write_text("[DAEMON]\nIDLE = 1.5MIN\n[QUOTA]\nDEVICE-MEMORY = 1.5GIB\n")
    (tmp_path / "a.mtx").write_text(
        "%%MATRIXMARKET MATRIX COORDINATE REAL GENERAL\n2 1 2\n1 1 1.5\n2 1 INF\n"
    )
    (tmp_path / "half.c").write_text(
        '#include <lk_module.h>\nLK_SUM_KERNEL(half, (i), "", LK_REAL(a, "")) { return a * 0.5; }\n'
    )
    script = """
        lkctl submit spmv a.mtx --alpha 0.5 --precision SINGLE -o y.csv >/dev/null
        lkctl module load half.c >/dev/null
        lkctl submit kernel half a=0.25D+01 --range 1 >report
        lkctl --json submit kernel half a=2.5 --range 1 >report.json
    """
    command = ["lkd", "--backend", "cpu", "--config", "lkd.conf", "--", "sh", "-ec", script]
    subprocess.run(command, cwd=tmp_path, env=os.environ | foreign, check=True)
    assert (tmp_path / "y.csv").read_text() == "0.75\ninf\n"
    assert "1.25" in (tmp_path / "report").read_text().split()
    assert json.loads((tmp_path / "report.json").read_text())["result"]["sum"] == 1.25
