"""What the two distributions must agree on."""

import os
import tomllib

import pytest
from support import ROOT

import frozenpb

WHOLE = tomllib.loads((ROOT / "pyproject.toml").read_text())
RUNTIME = tomllib.loads((ROOT / "runtime/pyproject.toml").read_text())


def test_the_same_tools_build_the_codec_everywhere():
    assert WHOLE["build-system"] == RUNTIME["build-system"]
    for_make = WHOLE["project"]["optional-dependencies"]["compile"]
    assert set(for_make) < set(WHOLE["build-system"]["requires"])


def test_the_whole_includes_the_runtime():
    whole, runtime = WHOLE["project"], RUNTIME["project"]
    assert set(runtime["dependencies"]) < set(whole["dependencies"])
    for extra, requirements in runtime["optional-dependencies"].items():
        assert whole["optional-dependencies"][extra] == requirements
    for key in "requires-python", "license", "entry-points":
        assert whole.get(key) == runtime.get(key)
    assert (ROOT / "LICENSE").read_text() == (ROOT / "runtime/LICENSE").read_text()


def test_the_tests_run_on_the_codec_that_was_asked_for():
    if not (mode := os.environ.get("FROZENPB_CODEC")):
        pytest.skip("FROZENPB_CODEC is not set")
    assert frozenpb.COMPILED == (mode == "compiled")
