"""Bringing an output folder up to date, touching only files that frozenpb wrote."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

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
                staged[path] = path.with_name(f".{path.name}.new")
                staged[path].write_text(text, encoding="utf-8", newline="\n")
            for path, temporary in staged.items():
                temporary.replace(path)
        finally:
            for temporary in staged.values():
                with suppress(OSError):
                    temporary.unlink()
        for name in self.to_remove:
            (self.folder / name).unlink()

    def remove_emptied_packages(self) -> None:
        packages = {
            parent for name in self.to_remove for parent in Path(name).parents[:-1]
        }
        for package in sorted(packages, reverse=True):
            folder = self.folder / package
            left = [path for path in folder.iterdir() if path.name != "__pycache__"]
            if all(path.name == "__init__.py" and not _read(path) for path in left):
                shutil.rmtree(folder)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def plan(
    folder: Path, output: Mapping[str, str], is_gone: Callable[[str], bool]
) -> Changes:
    """A module of ours that is not in `output` goes if its schema `is_gone`."""
    to_write = {}
    for name, text in output.items():
        path = folder / name
        if not path.exists():
            to_write[name] = text
        elif text and (current := _read(path)) != text:  # a user's __init__.py stays
            if current and not current.startswith(MARK):
                raise GeneratorError(
                    f"{path} was not written by frozenpb; move it away"
                )
            to_write[name] = text
    others = sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*.py")
    )
    embeds = f"{modules.RUNTIME}/__init__.py" in output
    to_remove = []
    for name in others:
        in_runtime = embeds and name.startswith(f"{modules.RUNTIME}/")
        may_be_ours = in_runtime or name.endswith(("_fpb.py", "_fpb_grpc.py"))
        if name in output or not may_be_ours or not (folder / name).is_file():
            continue
        mark, source, *_ = (_read(folder / name) + "\n").split("\n", 2)
        schema = unquote(source.removeprefix(SOURCE_PREFIX))
        module = modules.default_module(schema)
        in_place = name in (module.path, module.with_grpc().path)
        if mark == MARK and (in_runtime or (in_place and is_gone(schema))):
            to_remove.append(name)
    return Changes(folder, to_write, to_remove)
