"""Installed outside the checkout, as users install it."""

import json
import sys
import tomllib
from pathlib import Path

import pytest
from installing import NO_COMPILER, install, needs_compiler, new_environment, pip
from support import ROOT, SCHEMAS, SHARED, generate, run, skip_unless

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
TENSORFLOW = SHARED / "corpus/tensorflow"
TENSORFLOW_SCHEMAS = TENSORFLOW / "schemas" if SHARED.exists() else ROOT / "protos"
DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
    "dependencies"
]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built through the sdist."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "-o", folder, ROOT, env={"FROZENPB_CODEC": ""})
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture
def tools(tmp_path):
    return new_environment(tmp_path / "env")


def do_the_main_job(tools, codec):
    folder = tools.parents[1]
    assert f"{codec} codec" in run(tools / "frozenpb", "--version").stdout
    flags = "-I", TENSORFLOW_SCHEMAS, "-o", "app/vendor/tf"
    run(tools / "frozenpb", "generate", *flags, cwd=folder)
    program = HERE / "edit_tensorflow_data.py"
    graphs = TENSORFLOW.glob("data/*.graphdef.pb")
    assert run(tools / "python", program, *graphs, cwd=folder).stdout == "step: 7\n"


def parse(tools, codec):
    run(tools / "python", HERE / "parse_with_the_runtime.py", codec)


@needs_compiler
def test_a_wheel(tools, wheel):
    assert "none-any" not in wheel.name
    install(tools, wheel)
    do_the_main_job(tools, "compiled")


@needs_compiler
def test_a_git_url(tools):
    install(tools, f"git+{ROOT.as_uri()}")
    do_the_main_job(tools, "compiled")


def test_a_checkout_without_a_c_compiler(tools):
    install(tools, ROOT, env=NO_COMPILER)
    do_the_main_job(tools, "interpreted")


@needs_compiler
def test_the_runtime_alone_and_then_beside_the_whole(tools, wheel):
    install(tools, f"git+{ROOT.as_uri()}#subdirectory=runtime")
    listed = json.loads(pip(tools, "list", "--format=json").stdout)
    names = {each["name"].replace("_", "-") for each in listed}
    assert names == {"frozenpb-runtime", "librt", "mypy-extensions"}
    parse(tools, "compiled")
    install(tools, wheel)
    do_the_main_job(tools, "compiled")
    pip(tools, "check")


def test_the_runtime_from_its_sdist_without_a_c_compiler(tools, tmp_path):
    run(sys.executable, "-m", "build", "--sdist", "-o", tmp_path, ROOT / "runtime")
    install(tools, *tmp_path.glob("*.tar.gz"), env=NO_COMPILER)
    parse(tools, "interpreted")


@needs_compiler
@skip_unless(sys.version_info < (3, 13), "the old packages have no wheels for it")
@pytest.mark.parametrize(
    "others",
    [
        pytest.param(["protobuf<6", "black==25.1.0"], id="pinned"),
        pytest.param(["grpcio==1.76.0"], id="grpcio"),
        pytest.param([each.replace(">=", "==") for each in DEPENDENCIES], id="oldest"),
    ],
)
def test_older_packages_give_the_same_output(tools, wheel, tmp_path, others):
    install(tools, wheel, *others)
    do_the_main_job(tools, "compiled")
    roots = SCHEMAS, TENSORFLOW_SCHEMAS, ROOT / "tests/awkward/own-names"
    for number, root in enumerate(roots):
        out = generate(root, tmp_path / f"newest{number}", "--grpc")
        run(tools / "frozenpb", "generate", "-I", root, "-o", out, "--grpc", "--check")
