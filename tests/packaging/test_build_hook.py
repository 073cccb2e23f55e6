"""The hook and its script, on a codec that is small enough to compile many times."""

import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from installing import NO_COMPILER, install, needs_compiler, new_environment
from support import ROOT, run

pytestmark = pytest.mark.slow


@pytest.fixture
def runtime(tmp_path):
    folder = tmp_path / "my runtimé"
    shutil.copytree(Path(__file__).with_name("small_runtime"), folder)
    for package in "frozenpb", "frozenpb/codec", "frozenpb/codec/inner":
        (folder / package / "__init__.py").touch()
    for name in "build_codec.py", "hatch_build.py", "pyproject.toml":
        shutil.copy(ROOT / "runtime" / name, folder)
    return folder


def build(runtime, check=True, **variables):
    environment = {"FROZENPB_CODEC": ""} | variables
    return run(sys.executable, runtime / "build_codec.py", env=environment, check=check)


def report(runtime):
    return run(sys.executable, "-B", runtime / "report.py").stdout.strip()


def edit(runtime, old, new):
    leaf = runtime / "frozenpb/codec/inner/leaf.py"
    leaf.write_text(leaf.read_text().replace(old, new))


@needs_compiler
def test_a_checkout_never_keeps_a_stale_binary(runtime):
    other_python = runtime / "frozenpb/codec/outer.cpython-39-other.so"
    other_python.touch()
    removed = runtime / "frozenpb/codec/removed.py"
    removed.write_text("ONE = 1\n")
    build(runtime)
    assert report(runtime) == "42 compiled"
    edit(runtime, "41", "51")
    removed.unlink()
    build(runtime)
    assert report(runtime) == "52 compiled"
    assert other_python.exists() and not list(removed.parent.glob("removed*"))
    edit(runtime, "51", "61")
    build(runtime, **NO_COMPILER)
    assert report(runtime) == "62 interpreted"


@needs_compiler
def test_switching_to_interpreted_and_back_compiles_nothing(runtime):
    build(runtime)
    build(runtime, FROZENPB_CODEC="interpreted")
    assert report(runtime) == "42 interpreted"
    build(runtime, FROZENPB_CODEC="compiled", PATH="")  # no compiler is to be found
    assert report(runtime) == "42 compiled"


@pytest.mark.parametrize("compiler", ["no-such-compiler", "false"])
def test_a_failing_c_compiler_is_an_error_only_on_request(runtime, compiler):
    assert "stays interpreted" in build(runtime, CC=compiler).stderr
    assert report(runtime) == "42 interpreted"
    done = build(runtime, check=False, CC=compiler, FROZENPB_CODEC="compiled")
    assert done.returncode and "the C compiler failed" in done.stderr


@needs_compiler
def test_an_error_in_the_codec_always_stops_the_build(runtime):
    build(runtime)
    edit(runtime, "41", "'41'")
    done = build(runtime, check=False)
    assert done.returncode and "leaf.py:2: error" in done.stdout
    assert not list((runtime / "frozenpb").rglob("*.so"))


def test_a_misspelled_mode_is_refused(runtime):
    done = build(runtime, check=False, FROZENPB_CODEC="yes")
    assert done.returncode and "compiled or interpreted, not 'yes'" in done.stderr


@needs_compiler
def test_an_editable_install_and_what_is_then_built_from_it(runtime, tmp_path):
    tools = new_environment(tmp_path / "env")
    install(tools, "--editable", runtime)
    done = run(tools / "python", "-P", runtime / "report.py")
    assert done.stdout == "42 compiled\n"

    def build_wheel(mode):
        command = sys.executable, "-m", "build", "--no-isolation", "--wheel"
        run(*command, "-o", tmp_path / mode, runtime, env={"FROZENPB_CODEC": mode})
        (wheel,) = (tmp_path / mode).iterdir()
        with zipfile.ZipFile(wheel) as archive:
            binaries = [name for name in archive.namelist() if name.endswith(".so")]
        return "none-any" in wheel.name, {name.split(".")[0] for name in binaries}

    assert build_wheel("interpreted") == (True, set())
    modules = "_native__mypyc", "outer", "inner/leaf"
    assert build_wheel("compiled") == (False, {f"frozenpb/codec/{m}" for m in modules})
