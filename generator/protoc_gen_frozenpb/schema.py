"""protoc's descriptors, linked by the runtime's own model, with their comments."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from frozenpb.schema.descriptors import (
    Descriptor,
    DescriptorValidationException,
    EnumValueDescriptor,
    FieldDescriptor,
    FileDescriptor,
    GenericDescriptor,
)
from frozenpb.schema.fields import default_json_name
from frozenpb.schema.linking import suppliers
from frozenpb.schema.secrets import has_marked_option

from .errors import GeneratorError

Path = tuple[int, ...]

_LONGEST_CHAIN = 32


def link(
    protos: Sequence[FileDescriptorProto],
    with_source_options: Callable[[], Sequence[FileDescriptorProto]] = list,
) -> dict[str, FileDescriptor]:
    """Link files that come, as protoc sends them, after their imports.

    protoc leaves out the options that have source retention, which may mark secrets.
    So if any can, `with_source_options` is asked for the files that it stripped.
    """
    files = _linked(protos)
    values = (v for file in files.values() for v in file.declared(EnumValueDescriptor))
    if any(value.proto.options.debug_redact for value in values):
        whole = {proto.name: proto for proto in [*protos, *with_source_options()]}
        for name, file in _linked(whole.values()).items():
            marked = filter(has_marked_option, file.declared(FieldDescriptor))
            files[name].marked = frozenset(field.full_name for field in marked)
    return files


def _linked(protos: Iterable[FileDescriptorProto]) -> dict[str, FileDescriptor]:
    files: dict[str, FileDescriptor] = {}
    for proto in protos:
        if not isinstance(proto.name, str):
            raise GeneratorError(f"the file name {proto.name!r} is not valid UTF-8")
        imports = [files[name] for name in proto.dependency if name in files]
        try:
            files[proto.name] = FileDescriptor(proto.SerializeToString(), imports)
        except DescriptorValidationException as error:
            raise GeneratorError(f"{proto.name}: {error}") from None
    return files


def long_chain_behind(file: FileDescriptor) -> list[FileDescriptor]:
    """List all that a module needs, farthest first, if nested imports could not load it.

    Each level of imports takes about a dozen of Python's 1,000 frames.
    """
    if len(_levels(file, lambda each: each.imports)) <= _LONGEST_CHAIN:
        return []
    levels = _levels(file, cache(suppliers))
    ordered = dict.fromkeys(each for level in reversed(levels) for each in level)
    return list(ordered) if len(levels) > _LONGEST_CHAIN else []


def _levels(
    file: FileDescriptor, step: Callable[[FileDescriptor], Iterable[FileDescriptor]]
) -> list[list[FileDescriptor]]:
    levels = [[file]]
    while found := {other for each in levels[-1] for other in step(each)}:
        levels.append(sorted(found, key=FileDescriptor.getName))
    return levels[1:]


def embedded_bytes(file: FileDescriptor) -> bytes:
    """Return the descriptor without what protoc adds only for plugins."""
    proto = FileDescriptorProto.FromString(file.proto.data)
    proto.ClearField("source_code_info")
    fields = [*proto.extension]
    messages = [*proto.message_type]
    for message in messages:
        fields += [*message.field, *message.extension]
        messages += message.nested_type
    for field in fields:
        if field.json_name == default_json_name(field.name):
            field.ClearField("json_name")
    return proto.SerializeToString(deterministic=True)


def comments(file: FileDescriptor) -> dict[GenericDescriptor, str]:
    source = FileDescriptorProto.FromString(file.proto.data).source_code_info
    locations = {
        tuple(location.path): location
        for location in source.location
        if location.leading_comments or location.trailing_comments
    }
    found = {}
    for path, declared in _paths(file):
        if location := locations.get(path):
            parts = location.leading_comments, location.trailing_comments
            found[declared] = "\n\n".join(filter(None, map(_clean, parts)))
    return found


def _clean(comment: str | bytes) -> str:
    text = comment.decode(errors="replace") if isinstance(comment, bytes) else comment
    lines = [line.expandtabs(4).rstrip() for line in text.split("\n")]
    # What is left of the markers of `/** ... */` and `/// ...`.
    if lines[0] == "*" or lines[0].startswith("* "):
        lines[0] = lines[0][1:]
    elif all(line.startswith("/") for line in filter(None, lines)):
        lines = [line.lstrip("/") for line in lines]
    return textwrap.dedent("\n".join(lines)).strip()


def _paths(scope: Any, path: Path = ()) -> Iterator[tuple[Path, GenericDescriptor]]:
    """Walk the declarations under the field numbers of descriptor.proto."""
    if isinstance(scope, FileDescriptor):
        members = {4: "messages", 5: "enums", 6: "services", 7: "extensions"}
    elif isinstance(scope, Descriptor):
        members = {2: "fields", 3: "messages", 4: "enums", 6: "extensions", 8: "oneofs"}
    else:
        members = {2: "values" if hasattr(scope, "values") else "methods"}
    for number, attribute in members.items():
        for declared in getattr(scope, attribute, ()):
            inner = (*path, number, declared.index)
            yield inner, declared
            yield from _paths(declared, inner)
