"""Compiles `frozenpb.codec` with mypyc: `python build_codec.py [FOLDER]`.

The binaries go under FOLDER, for a wheel. Without one they go beside their sources, for
a checkout, and are compiled again only after a change.

FROZENPB_CODEC=interpreted builds none, and FROZENPB_CODEC=compiled insists on them.
Without that variable, the codec stays interpreted if the C compiler fails.
"""

import ast
import filecmp
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import chdir
from importlib.metadata import version
from importlib.util import resolve_name
from pathlib import Path
from tempfile import TemporaryDirectory

_RUNTIME = Path(__file__).resolve().parent
_CODEC = Path("frozenpb/codec")
_SHARED_LIBRARY = "frozenpb.codec._native"
# mypyc's error paths make every function look long and its usual path look rare, so
# little would be inlined. These spend the size there, and not on loops.
_TUNING = (
    "-O2",
    "-fno-semantic-interposition",
    "-fno-tree-vectorize",
    "-fno-partial-inlining",
    "--param=builtin-string-cmp-inline-length=32",
    "--param=builtin-expect-probability=100",
    "--param=max-inline-insns-auto=300",
    "--param=inline-unit-growth=200",
    "--param=large-function-growth=1000",
    *["-fno-plt"] * (sys.platform == "linux"),
)
# What to replace in mypyc's output, where it is wrong in ways that no source can change.
# Each pattern stops matching once mypyc is right.
_CORRECTIONS = {
    # It declares every module safe without the GIL, but the codec's caches have no locks.
    rb"Py_MOD_GIL_NOT_USED": rb"Py_MOD_GIL_USED",
    # An object neither shows its class to the collector nor lets go of it, so the classes
    # of a schema that was loaded at run time would never be freed.
    rb"(_(?:State|Frozen|Edits)_traverse\([^)]*\)\s*{)(?![^}]*Py_TYPE)": (
        rb"\1 Py_VISIT(Py_TYPE(self));"
    ),
    rb"(_(?:State|Frozen|Edits)_clear\(\(PyObject \*\)self\);)"
    rb"(\s*Py_TYPE\(self\)->tp_free\(\(PyObject \*\)self\);)(?=\s*CPy_TRASHCAN_END)": (
        rb"\1 PyTypeObject *own = Py_TYPE(self);\2 Py_DECREF(own);"
    ),
    # Deep in a nest, Python puts off freeing an object by writing to its header for the
    # collector. An acyclic object has none, so that would overwrite its neighbour.
    rb"(?s)(_dealloc\([^)]*\)\s*{(?:(?!GC_UnTrack|TRASHCAN).)*)"
    rb"CPy_TRASHCAN_BEGIN\([^)]*\)(.*?)CPy_TRASHCAN_END\(self\)": rb"\1\2",
}
_CACHE = _RUNTIME / ".codec-cache"
# Each Python has its own suffix, so several can share a checkout.
_SUFFIX: str = sysconfig.get_config_var("EXT_SUFFIX")


def _files(root: Path, suffix: str) -> Iterator[Path]:
    for path in sorted((root / _CODEC).rglob(f"*{suffix}")):
        if not path.name.startswith("."):  # an editor's
            yield path.relative_to(root)


def _read_sources() -> dict[Path, bytes]:
    """Read the codec, and the modules that it imports, whose types it is built on."""
    codec = list(_files(_RUNTIME, ".py"))
    paths = {*codec, *(each for path in codec for each in _imported_by(path))}
    return {path: (_RUNTIME / path).read_bytes() for path in sorted(paths)}


def _imported_by(path: Path) -> Iterator[Path]:
    package = ".".join(path.parent.parts)
    for node in ast.walk(ast.parse((_RUNTIME / path).read_bytes(), path)):
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for name in base, *(f"{base}.{each.name}" for each in node.names):
                module = Path(name.replace(".", "/") + ".py")
                if (_RUNTIME / module).is_file():
                    yield module


def _compile(sources: dict[Path, bytes], target: Path, required: bool) -> None:
    """Work on a copy, so that nothing else in the package can affect the result."""
    from setuptools.errors import CCompilerError, ExecError, PlatformError

    with TemporaryDirectory() as scratch, chdir(scratch):
        for path, text in sources.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text)
            for package in path.parents[:-1]:
                (package / "__init__.py").touch()
        try:
            _run_compilers(output="binaries")
        except (CCompilerError, ExecError, PlatformError) as error:
            if required:
                sys.exit(f"frozenpb: the C compiler failed: {error}")
            print(
                f"frozenpb: the codec stays interpreted; the C compiler failed: {error}",
                file=sys.stderr,
            )
        else:
            shutil.copytree("binaries", target, dirs_exist_ok=True)


def _run_compilers(output: str) -> None:
    from mypyc.build import mypycify
    from setuptools import Distribution

    modules = [str(p) for p in _files(Path(), ".py") if p.name != "__init__.py"]
    extensions = mypycify(
        ["--config-file=", "--no-site-packages", "--follow-imports=silent", *modules],
        opt_level="3",
        debug_level="0",
        include_runtime_files=False,  # or the making of tracebacks is inlined too
        group_name=_SHARED_LIBRARY,
    )
    tuning = [flag for flag in _TUNING if _is_accepted(flag)]
    for extension in extensions:
        flags = extension.extra_compile_args
        if "-O3" in flags:  # gcc or clang, not MSVC
            # A warning that a newer compiler adds must not cost users their speed.
            flags = [flag for flag in flags if flag != "-Werror"]
            extension.extra_compile_args = [*flags, *tuning]
        for source in extension.sources:
            _correct(Path(source))
    distribution = Distribution({"ext_modules": extensions})
    command = distribution.get_command_obj("build_ext")
    command.build_lib, command.parallel = output, os.cpu_count()
    distribution.run_command("build_ext")


def _is_accepted(flag: str) -> bool:
    """A flag that one compiler or version lacks must not leave the codec interpreted."""
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC")
    command = f"{compiler} {flag} -E -x c {os.devnull}"
    return not subprocess.run(command, shell=True, capture_output=True).returncode


def _correct(source: Path) -> None:
    text = source.read_bytes()
    for pattern, replacement in _CORRECTIONS.items():
        text = re.sub(pattern, replacement, text)
    source.write_bytes(text)


def _cached_build(required: bool) -> Path:
    """Return the folder of the present sources' binaries; it is missing without any."""
    sources = _read_sources()
    tools = version("mypy"), *map(os.environ.get, ("CC", "CFLAGS", "LDFLAGS"))
    inputs = repr((sources, tools, Path(__file__).read_bytes()))
    folder = _CACHE / _SUFFIX.lstrip(".") / hashlib.sha256(inputs.encode()).hexdigest()
    if not folder.exists():
        _install(None)  # so that a failure leaves no stale binary
        shutil.rmtree(folder.parent, ignore_errors=True)
        unfinished = folder.with_name("unfinished")
        _compile(sources, unfinished, required)
        if unfinished.exists():
            unfinished.rename(folder)
    return folder


def _install(build: Path | None) -> None:
    """Leave exactly the binaries of `build` beside the sources."""
    wanted = {name: build / name for name in _files(build, _SUFFIX)} if build else {}
    for name in _files(_RUNTIME, _SUFFIX):
        if name in wanted and filecmp.cmp(wanted[name], _RUNTIME / name, shallow=False):
            del wanted[name]
        else:
            (_RUNTIME / name).unlink()  # overwriting would crash a running program
    for name, binary in wanted.items():
        shutil.copy(binary, _RUNTIME / name)


def main() -> None:
    mode = os.environ.get("FROZENPB_CODEC", "")
    if mode not in ("", "compiled", "interpreted"):
        sys.exit(f"FROZENPB_CODEC must be compiled or interpreted, not {mode!r}")
    required = mode == "compiled"
    if not sys.argv[1:]:
        _install(None if mode == "interpreted" else _cached_build(required))
    elif mode != "interpreted":
        _compile(_read_sources(), Path(sys.argv[1]).resolve(), required)


if __name__ == "__main__":
    main()
