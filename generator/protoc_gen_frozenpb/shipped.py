"""A schema may have been compiled with other well-known types than the runtime's."""

from __future__ import annotations

from importlib import import_module

from frozenpb.schema import linking
from frozenpb.schema.descriptors import DescriptorValidationException, FileDescriptor

from . import modules
from .errors import GeneratorError
from .options import Options


def check_against_runtime(file: FileDescriptor, options: Options) -> None:
    """Link a file as its module will, so that it fails now and not when it is used."""
    suppliers = linking.suppliers(file)
    if options.inside_runtime or all(f.name not in modules.SHIPPED for f in suppliers):
        return
    try:
        FileDescriptor(file.proto.data, [_as_shipped(f, options) for f in suppliers])
    except DescriptorValidationException as error:
        raise GeneratorError(
            f"{file.name} needs more than the well-known types in frozenpb.wkt have "
            f"({error}); upgrade frozenpb, or compile with their standard files"
        ) from None


def _as_shipped(file: FileDescriptor, options: Options) -> FileDescriptor:
    if file.name not in modules.SHIPPED:
        return file
    module = import_module(".".join(modules.imported_module(file.name, options).parts))
    shipped: FileDescriptor = module._FILE.descriptor()
    return shipped
