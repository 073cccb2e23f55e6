"""Finding schemas on disk, and compiling them with the protoc inside grpcio-tools."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from importlib import import_module, resources
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from .errors import GeneratorError


def bundled_schemas() -> Path:
    """Return the root that holds google/protobuf/*.proto."""
    return Path(str(resources.files("grpc_tools"))) / "_proto"


def all_schemas(roots: Sequence[Path]) -> list[str]:
    """List every schema by its path within the first root that holds it."""
    names: dict[str, str] = {}
    for root in roots:
        for path in sorted(root.rglob("*.proto")):
            relative = path.relative_to(root)
            if path.is_file() and not any(part[0] == "." for part in relative.parts):
                names.setdefault(os.path.abspath(path), relative.as_posix())
    return sorted(set(names.values()))


def import_path(file: str, roots: Sequence[Path]) -> str:
    """Take a schema by its place on disk, or by the path that an import would give."""
    on_disk = Path(os.path.abspath(file))
    if on_disk.is_file():
        for root in map(os.path.abspath, roots):
            if on_disk.is_relative_to(root):
                return on_disk.relative_to(root).as_posix()
    relative = Path(os.path.normpath(file))
    if not relative.is_absolute() and ".." not in relative.parts:
        if any((root / relative).is_file() for root in [*roots, bundled_schemas()]):
            return relative.as_posix()
    problem = "is not under any -I folder" if on_disk.is_file() else "no such file"
    raise GeneratorError(f"{file}: {problem}")


def compile_schemas(
    roots: Sequence[Path], names: Sequence[str]
) -> list[FileDescriptorProto]:
    """Return the schemas and all that they import. protoc prints its own errors."""
    roots = [*roots, bundled_schemas()]
    holders = [
        next(root for root in roots if (root / name).is_file()) for name in names
    ]
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "descriptors")
        status = import_module("grpc_tools.protoc").main(
            [
                "protoc",
                # The empty prefix keeps protoc from splitting a path at its own `=`.
                *(f"--proto_path=={os.path.abspath(root)}" for root in roots),
                f"--descriptor_set_out={target}",
                "--include_imports",
                "--include_source_info",
                *(
                    os.path.abspath(root / name)
                    for root, name in zip(holders, names, strict=True)
                ),
            ]
        )
        if status:
            raise GeneratorError("protoc refused the schemas; nothing was written")
        return list(FileDescriptorSet.FromString(target.read_bytes()).file)
