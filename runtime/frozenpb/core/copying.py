"""Copying a message through its bytes, as `pickle` and `detach` do."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from ..errors import InvalidProtocolBufferException, too_deep
from ..schema.descriptors import FieldDescriptor
from ..schema.mirror import NO_EXTENSIONS, Extensions
from . import parsing
from .unknown import UnknownFieldSet

if TYPE_CHECKING:
    from .message import Message

M = TypeVar("M", bound="Message")


def extensions_of(root: Message) -> Extensions:
    """Return the extensions with which a message's bytes parse back to it."""
    if not root._layout.descriptor.reaches_extensions:
        return NO_EXTENSIONS
    if root._pristine:
        known: Extensions = type(root._source).mirror.known
        return known
    found = set()
    pending, seen = [root], set()
    while pending:
        message = pending.pop()
        layout = message._layout
        if id(message) in seen or not layout.descriptor.reaches_extensions:
            continue
        seen.add(id(message))
        if message._source is not None:
            found.update(type(message._source).mirror.known)
        for field in () if message._pristine else layout.candidates(message):
            if field.descriptor.is_extension and field.has(message):
                found.add(field.descriptor)
            held = field.peek(message)
            if field.holds_messages and held is not None and held is not field.blank:
                pending += field.elements(held, unread=False)
    return frozenset({(field.owner, field.number): field for field in found}.values())


def _reparsed(message: M, known: Extensions) -> M | None:
    """Return an equal copy, or None if the bytes cannot stand for the message.

    They cannot if one number is an extension here and an unknown field there.
    """
    data = message.toByteArray()
    try:
        copy = parsing.parse_partial(type(message), data, known)
    except InvalidProtocolBufferException:
        if not known:
            raise too_deep("copy or pickle") from None
        _reparsed(message, NO_EXTENSIONS)
        return None
    return copy if message._pristine or not known or copy == message else None


def _parts(message: Message) -> dict[FieldDescriptor, Any]:
    entries = message._layout.entries(message)
    return {f.descriptor: dict(v) if f.descriptor.is_map else v for f, v in entries}


def _assemble(
    default: M, parts: dict[FieldDescriptor, Any], unknown: UnknownFieldSet
) -> M:
    # Stored pickles name this function and its module.
    builder: Any = default.toBuilder()
    for declared, value in parts.items():
        builder._layout.field(declared).store(builder, value)
    message: M = builder.setUnknownFields(unknown).buildPartial()
    return message


def reduce(message: Message, unpickle: Any, *arguments: Any) -> tuple[Any, ...]:
    """Pickle as `unpickle(*arguments, data, *extensions)`, or failing that in parts."""
    known = extensions_of(message)
    risky = not message._pristine and message._layout.descriptor.may_be_deep
    if risky and _reparsed(message, known) is None:
        default = message.getDefaultInstanceForType()
        return _assemble, (default, _parts(message), message.getUnknownFields())
    extensions = sorted(known, key=FieldDescriptor.getFullName)
    return unpickle, (*arguments, message.toByteArray(), *extensions)


def detach(message: M) -> M:
    """Return an equal message that keeps no larger parsed message alive."""
    if (copy := _reparsed(message, extensions_of(message))) is not None:
        return copy
    parts = {
        field.descriptor: (
            field.transform(value, detach) if field.holds_messages else value
        )
        for field, value in message._layout.entries(message)
    }
    return _assemble(
        message.getDefaultInstanceForType(), parts, message.getUnknownFields()
    )
