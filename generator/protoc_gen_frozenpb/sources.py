"""Finding schemas on disk, and the path by which each is imported."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from .errors import GeneratorError

_PACKAGE_STORES = frozenset({"node_modules", "site-packages"})
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def all_schemas(
    roots: Sequence[Path],
    deps: Sequence[Path] = (),
    is_wanted: Callable[[str], bool] = lambda name: True,
) -> list[str]:
    """List every schema under `roots`, once, by its path within its innermost root."""
    names = set()
    for root, path in _walk(roots, deps):
        name = path.relative_to(root).as_posix()
        if is_wanted(name):
            _refuse_if_shadowed(path, name, roots)
            names.add(name)
    return sorted(names)


def _walk(roots: Sequence[Path], deps: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    """Yield each schema with its root.

    Links wait until the rest is done, so what has several paths keeps its real one.
    """
    starts = {root.resolve(): root for root in roots}
    seen = {*starts, *(folder.resolve() for folder in deps)}
    pending = deque((root, root) for root in starts.values())
    while pending:
        root, path = pending.popleft()
        if path != root:
            if (real := Path(os.path.realpath(path))) in seen:
                continue
            seen.add(real)
        if not path.is_dir():
            yield root, path
            continue
        for entry in sorted(path.iterdir()):
            if _is_searched(entry, root):
                add = pending.append if entry.is_symlink() else pending.appendleft
                add((root, entry))


def _is_searched(path: Path, root: Path) -> bool:
    if path.name.startswith("."):
        return False
    if not os.path.isdir(path):
        return path.suffix == ".proto"
    if path.is_symlink():
        # A link to a folder around it is a loop; Bazel's lead to its whole cache.
        target = path.resolve()
        around = [*path.parent.resolve().parents, *root.resolve().parents]
        if target in around or path.name.startswith("bazel-"):
            return False
    return path.name not in _PACKAGE_STORES and not any(
        (path / mark).exists() for mark in _ENVIRONMENT_MARKS
    )


def import_path(file: str, roots: Sequence[Path]) -> str:
    """Take a schema by its place on disk, or by the path that an import would give."""
    path = Path(file)
    name = _name_within(path, roots) if path.is_file() else None
    if name is None:
        relative = Path(os.path.normpath(file))
        if not relative.is_absolute() and ".." not in relative.parts:
            if root := holder(relative.as_posix(), roots):
                path = root / relative
                name = _name_within(path, roots)
    if name is None:
        problem = "is not under any -I folder" if path.is_file() else "no such file"
        if path.is_dir():
            problem = "is a folder; name its files, or none to generate all under -I"
        raise GeneratorError(f"{file}: {problem}")
    _refuse_if_shadowed(path, name, roots)
    return name


def _name_within(path: Path, roots: Sequence[Path]) -> str | None:
    """Name a file from its innermost root: as it is spelled, or else through links."""
    for locate in os.path.abspath, os.path.realpath:
        file = Path(locate(path))
        folders = {Path(locate(root)) for root in roots}
        for parent in file.parents:
            if parent in folders:
                return file.relative_to(parent).as_posix()
    return None


def holder(name: str, roots: Sequence[Path]) -> Path | None:
    """Return the root in which protoc finds an import."""
    return next((root for root in roots if (root / name).is_file()), None)


def _refuse_if_shadowed(path: Path, name: str, roots: Sequence[Path]) -> None:
    """Let an equal copy pass: whichever protoc reads, the output is the same."""
    root = holder(name, roots)
    if root is None or not path.is_file():
        raise GeneratorError(f"{path}: does not lead to a file")
    if root / name != path and _text(root / name) != _text(path):
        raise GeneratorError(
            f"{path} is shadowed by {root / name}, as both are imported as {name}; "
            "rename one, or generate each -I folder into its own package"
        )


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape")
