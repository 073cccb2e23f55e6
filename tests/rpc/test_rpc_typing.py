"""The types of stubs, calls and errors are part of the API."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from support import PACKAGES, run

CASES = Path(__file__).with_name("typed_uses.py")
COMMANDS = {
    "mypy": ["--strict", "--follow-imports", "silent", "--cache-dir", os.devnull],
    "pyright": ["--pythonpath", sys.executable],
}


@pytest.mark.parametrize("checker", COMMANDS)
def test_a_checker_refuses_just_the_wrong_lines(checker, tmp_path):
    shutil.copy(CASES, tmp_path)
    shutil.copytree(PACKAGES / "sample", tmp_path / "sample")
    report = run(checker, *COMMANDS[checker], CASES.name, check=False, cwd=tmp_path)
    refused = re.findall(r"typed_uses.py:(\d+):(?:\d+ -)? error", report.stdout)
    lines = enumerate(CASES.read_text().splitlines(), 1)
    wrong = {number for number, line in lines if line.endswith("# wrong")}
    assert set(map(int, refused)) == wrong, report.stdout
