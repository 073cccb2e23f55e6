"""What both printers need in order to read upb's messages."""

from __future__ import annotations

from typing import Any

from ..core import parsing
from ..core.readable import MessageOrBuilder
from ..errors import InvalidProtocolBufferException, wrong_type
from ..reflection.type_registry import TypeRegistry
from ..schema.descriptors import Descriptor
from ..schema.mirror import Extensions, Purpose, mirror_of
from ..wire import upb

ANY = "google.protobuf.Any"


class EnumNames(dict[int, str]):
    """A number that has no name is printed as it is."""

    __missing__ = str


def open_message(message: MessageOrBuilder) -> tuple[Descriptor, upb.Source]:
    if not isinstance(message, MessageOrBuilder):
        raise wrong_type("print", "a message or a builder", message)
    return message._layout.descriptor, parsing.source_of(message._frozen(), "print")


def unpack(
    any_source: Any, types: TypeRegistry, known: Extensions
) -> tuple[Descriptor, Any]:
    descriptor = types.getDescriptorForTypeUrl(any_source.f1)
    if descriptor is None:
        raise InvalidProtocolBufferException(
            f"Cannot find type for url: {any_source.f1}"
        )
    source_class = mirror_of(descriptor, Purpose.PARTIAL, known).root
    return descriptor, upb.parse(source_class, any_source.f2, descriptor.full_name)
