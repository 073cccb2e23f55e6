"""The types are part of the API."""

import json
import os
import re
import sys

from support import PACKAGES, ROOT, run

CASES = ROOT / "tests/typing_cases/uses.py"
WRONG = {
    n
    for n, line in enumerate(CASES.read_text().splitlines(), 1)
    if line.endswith("# wrong")
}


def test_mypy(tmp_path):
    flags = (
        "--strict",
        "--enable-error-code",
        "deprecated",
        "--follow-imports",
        "silent",
    )
    done = run(
        "mypy",
        *flags,
        "--cache-dir",
        os.devnull,
        CASES,
        check=False,
        cwd=tmp_path,
        env={"MYPYPATH": str(PACKAGES)},
    )
    assert (
        set(map(int, re.findall(r"uses.py:(\d+): error", done.stdout))) == WRONG
    ), done.stdout


def test_pyright(tmp_path):
    (tmp_path / "uses.py").write_text(CASES.read_text())
    settings = {"extraPaths": [str(PACKAGES)], "reportDeprecated": "error"}
    (tmp_path / "pyrightconfig.json").write_text(json.dumps(settings))
    done = run("pyright", "--pythonpath", sys.executable, check=False, cwd=tmp_path)
    assert (
        set(map(int, re.findall(r"uses.py:(\d+):\d+ - error", done.stdout))) == WRONG
    ), done.stdout
