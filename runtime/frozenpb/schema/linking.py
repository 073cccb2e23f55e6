"""Finding the types that a file's fields and methods name."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeAlias

from ..codec import kinds
from .base import GenericDescriptor
from .enums import EnumDescriptor
from .fields import FieldDescriptor
from .messages import Descriptor
from .services import MethodDescriptor

if TYPE_CHECKING:
    from .files import FileDescriptor

# Returns a file that declares a missing type, given its name and whether it is an enum.
StandIn: TypeAlias = Callable[[str, bool], "FileDescriptor"]


def with_public_imports(files: Iterable[FileDescriptor]) -> list[FileDescriptor]:
    """List some imports, and all that they pass on."""
    found = list(files)
    seen = set(found)
    for file in found:  # which grows meanwhile
        public = [each for each in file.getPublicDependencies() if each not in seen]
        found += public
        seen.update(public)
    return found


def suppliers(file: FileDescriptor) -> list[FileDescriptor]:
    """List the other files whose types this one names."""
    named: list[GenericDescriptor | None] = []
    for field in file.declared(FieldDescriptor):
        named += field.owner, field.message, field.enum
    for method in file.declared(MethodDescriptor):
        named += method.input, method.output
    found = {each.file for each in named if each} - {file}
    return sorted(found, key=lambda each: each.name)


def _suits_an_entry(field: FieldDescriptor) -> bool:
    is_key = field.type.getJavaType().name in ("INT", "LONG", "BOOLEAN", "STRING")
    return not (field.repeated or field.is_group) and (is_key or field.number == 2)


class Linker:
    def __init__(self, file: FileDescriptor, stand_in: StandIn | None) -> None:
        self._stand_in = stand_in
        self._file = file
        self._visible = [file, *with_public_imports(file.imports)]

    def link(self) -> None:
        for symbol in self._file.symbols.values():
            if isinstance(symbol, FieldDescriptor):
                self._link_field(symbol)
            elif isinstance(symbol, MethodDescriptor):
                symbol.input = self._message(symbol.proto.input_type, symbol)
                symbol.output = self._message(symbol.proto.output_type, symbol)

    def _link_field(self, field: FieldDescriptor) -> None:
        proto = field.proto
        if field.is_extension:
            owner = self._message(proto.extendee, field)
            if not owner.isExtensionNumber(field.number):
                raise field._invalid(
                    f'"{owner.full_name}" has no extension number {field.number}.'
                )
        elif field.parent:
            owner = field.parent
        else:
            raise field._invalid("An extension must name the type that it extends.")
        named = None
        if proto.type_name:
            is_enum = proto.type == kinds.ENUM or proto.has("default_value")
            named = self._type(proto.type_name, field, is_enum)
        field.link(owner, named)
        if field.is_map and field.message and field.message.file is self._file:
            field.message.maps += (field,)
        if owner.is_message_set and not (
            field.kind == kinds.MESSAGE and field.isOptional()
        ):
            raise field._invalid("Extensions of MessageSets must be optional messages.")
        if field.is_extension and field.is_map:
            raise field._invalid("A map cannot be an extension.")
        if owner.is_map_entry and not _suits_an_entry(field):
            raise field._invalid("Field cannot be the key or the value of a map.")

    def _message(self, name: str, user: GenericDescriptor) -> Descriptor:
        found = self._type(name, user, False)
        if not isinstance(found, Descriptor):
            raise user._invalid(f'"{name}" is not a message type.')
        return found

    def _type(
        self, name: str, user: GenericDescriptor, seems_enum: bool
    ) -> Descriptor | EnumDescriptor:
        """Look a name up from the innermost scope outwards."""
        scope = [] if name.startswith(".") else user.full_name.split(".")[:-1]
        for depth in range(len(scope), -1, -1):
            candidate = ".".join([*scope[:depth], name.removeprefix(".")])
            for file in self._visible:
                found = file.symbols.get(candidate)
                if isinstance(found, (Descriptor, EnumDescriptor)):
                    return found
        if self._stand_in is None:
            raise user._invalid(f'"{name}" is not defined.')
        file = self._stand_in(name.removeprefix("."), seems_enum)
        self._visible.append(file)
        self._file.has_placeholders = True
        return file.enums[0] if seems_enum else file.messages[0]
