"""Compiling schemas with the protoc inside grpcio-tools."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from importlib import import_module, resources
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from .errors import GeneratorError
from .sources import holder


def bundled_schemas() -> Path:
    """Return the root that holds google/protobuf/*.proto."""
    return Path(str(resources.files("grpc_tools"))) / "_proto"


def compile_schemas(
    roots: Sequence[Path], names: Sequence[str], *flags: str
) -> list[FileDescriptorProto]:
    """Return the schemas and all that they import. protoc prints its own errors."""
    roots = _kept_apart([*roots, bundled_schemas()])
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "descriptors")
        status = import_module("grpc_tools.protoc").main(
            [
                "protoc",
                # The empty prefix keeps protoc from splitting a path at its own `=`.
                *(f"--proto_path=={root}" for root in roots),
                f"--descriptor_set_out={target}",
                "--include_imports",
                "--include_source_info",
                *flags,
                *(str(Path(holder(name, roots) or "", name)) for name in names),
            ]
        )
        if status:
            raise GeneratorError("protoc refused the schemas; nothing was written")
        return list(FileDescriptorSet.FromString(target.read_bytes()).file)


def _kept_apart(roots: Sequence[Path]) -> list[Path]:
    """Spell the roots so that protoc takes none for a part of another.

    It names a file from the first root that starts its path, but never across `..`.
    """
    real = [Path(os.path.realpath(root)) for root in roots]
    return [
        root / ".." / root.name if set(root.parents) & set(real) else root
        for root in real
    ]
