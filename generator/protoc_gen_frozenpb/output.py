"""Bringing an output folder up to date, touching only files that frozenpb wrote."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote
from uuid import uuid4

from . import modules
from .errors import GeneratorError
from .render import MARK, SOURCE_PREFIX


@dataclass(frozen=True)
class Changes:
    folder: Path
    to_write: dict[str, str]
    to_remove: list[str]

    def apply(self) -> None:
        """Write every file aside first, so that a full disk spares the old ones."""
        staged = {}
        try:
            for name, text in self.to_write.items():
                path = self.folder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = path.with_name(f".{uuid4().hex}.new")
                staged[path].write_text(text, encoding="utf-8", newline="\n")
            for path, temporary in staged.items():
                temporary.replace(path)
        finally:
            for temporary in staged.values():
                with suppress(OSError):
                    temporary.unlink()
        for name in self.to_remove:
            (self.folder / name).unlink(missing_ok=True)

    def remove_emptied_packages(self) -> None:
        packages = {
            parent for name in self.to_remove for parent in Path(name).parents[:-1]
        }
        for package in sorted(packages, reverse=True):
            folder = self.folder / package
            with suppress(FileNotFoundError):  # another run removed it first
                left = [path for path in folder.iterdir() if path.name != "__pycache__"]
                if all(path.name == "__init__.py" and not _read(path) for path in left):
                    shutil.rmtree(folder, ignore_errors=True)


def _read(path: Path) -> str | None:
    """Return None for a missing file, which another run may just have removed."""
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        return None


def plan(
    folder: Path,
    output: Mapping[str, str],
    is_gone: Callable[[str], bool],
    unwanted_init_files: Iterable[str] = (),
) -> Changes:
    """A module of ours that is not in `output` goes if its schema `is_gone`."""
    to_write = {}
    for name, text in output.items():
        current = _read(folder / name)
        if current is None:
            to_write[name] = text
        elif text and current != text:  # a user's __init__.py stays
            if current and not current.startswith(MARK):
                raise GeneratorError(
                    f"{folder / name} was not written by frozenpb; move it away"
                )
            to_write[name] = text
    to_remove = [name for name in unwanted_init_files if _read(folder / name) == ""]
    for name in _module_names(folder):
        if name in output:
            continue
        mark, source, *_ = f"{_read(folder / name) or ''}\n".split("\n", 2)
        schema = unquote(source.removeprefix(SOURCE_PREFIX))
        module = modules.default_module(schema)
        in_place = name in (module.path, module.with_grpc().path)
        if mark == MARK and in_place and is_gone(schema):
            to_remove.append(name)
    return Changes(folder, to_write, sorted(to_remove))


def _module_names(folder: Path) -> Iterator[str]:
    for parent, _, files in os.walk(folder):
        for file in files:
            if file.endswith(("_fpb.py", "_fpb_grpc.py")):
                yield Path(parent, file).relative_to(folder).as_posix()
