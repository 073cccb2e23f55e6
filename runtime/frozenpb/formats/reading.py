"""What both printers need in order to read upb's messages."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..core.field import Field
from ..core.message import Message
from ..core.readable import MessageOrBuilder
from ..errors import InvalidProtocolBufferException, wrong_type
from ..reflection.type_registry import TypeRegistry
from ..schema.descriptors import Descriptor, FieldDescriptor
from ..schema.mirror import Extensions, Purpose, mirror_of
from ..wire import upb

ANY = "google.protobuf.Any"


class EnumNames(dict[int, str]):
    """A number that has no name is printed as it is."""

    __missing__ = str


class Built:
    """Shows a message that is not just its source as a printer sees upb's messages."""

    __slots__ = ("message",)

    def __init__(self, message: Message) -> None:
        self.message = message

    def fields(self) -> list[tuple[Any, Any]]:
        entries = self.message._layout.entries(self.message)
        return [(field.descriptor, _shown(field, value)) for field, value in entries]

    def __getattr__(self, source_name: str) -> Any:
        """Read `f1` or `f2` of a well-known type."""
        field = self.message._layout.fields[int(source_name[1:])]
        return _shown(field, field.value(self.message))


class _Entry(NamedTuple):
    f1: Any
    f2: Any


def _source(message: Message) -> upb.Source:
    return message._source if message._pristine else Built(message)


def _shown(field: Field, value: Any) -> Any:
    if field.descriptor.is_map:
        values = (
            map(_source, value.values()) if field.holds_messages else value.values()
        )
        return list(map(_Entry, value, values))
    if not field.holds_messages:
        return value
    return list(map(_source, value)) if field.descriptor.repeated else _source(value)


def open_message(message: MessageOrBuilder) -> tuple[Descriptor, upb.Source]:
    if not isinstance(message, MessageOrBuilder):
        raise wrong_type("print", "a message or a builder", message)
    return message._layout.descriptor, _source(message._frozen())


def extension(source: upb.Source, owner: Descriptor, listed: Any) -> FieldDescriptor:
    """Return the extension that stands behind a listed field."""
    found: FieldDescriptor = (
        listed
        if type(source) is Built
        else type(source).mirror.extension(owner, listed.number)
    )
    return found


def unpack(
    any_source: Any, types: TypeRegistry, known: Extensions
) -> tuple[Descriptor, Any]:
    descriptor = types.getDescriptorForTypeUrl(any_source.f1)
    if descriptor is None:
        raise InvalidProtocolBufferException(
            f"Cannot find type for url: {any_source.f1}"
        )
    return descriptor, mirror_of(descriptor, Purpose.PARTIAL, known).parse(
        any_source.f2
    )
