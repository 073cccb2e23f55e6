"""Installed outside the checkout, as users install it."""

import sys

import pytest
from support import ROOT, SHARED, run

pytestmark = pytest.mark.slow

USE = """
import sys
from app.vendor.tf.tensorflow.core.util.event_fpb import Event
import frozenpb
assert "site-packages" in frozenpb.__file__ and not {"jinja2", "black"} & set(sys.modules)
print(Event.parseFrom(b"\\x10\\x07"), end="")
"""


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_install_generate_and_import(tmp_path, way):
    requirement = f"git+file://{ROOT}"
    if way == "wheel":
        run(
            sys.executable, "-m", "build", "--outdir", tmp_path, ROOT
        )  # through the sdist
        (requirement,) = tmp_path.glob("*.whl")
    tools = tmp_path / "env/bin"
    run(sys.executable, "-m", "venv", tools.parent)
    run(tools / "pip", "install", "--quiet", requirement)
    schemas = (
        SHARED / "corpus/tensorflow/schemas" if SHARED.exists() else ROOT / "protos"
    )
    run(
        tools / "frozenpb",
        "generate",
        "-I",
        schemas,
        "-o",
        "app/vendor/tf",
        cwd=tmp_path,
    )
    assert run(tools / "python", "-c", USE, cwd=tmp_path).stdout == "step: 7\n"
