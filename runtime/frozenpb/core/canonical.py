"""Forms of a message that do not depend on how it was made."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final

from ..errors import too_deep
from ..schema.descriptors import Descriptor
from ..schema.mirror import Purpose, mirror_of
from ..wire import upb
from .map_field import sorted_keys

if TYPE_CHECKING:
    from .message import Message

_WORTH_A_SURVEY: Final = 1000  # bytes


def deterministic_bytes(message: Message) -> bytes:
    """Write as Java does when asked to: maps by key, unknown fields by number."""
    descriptor = message._layout.descriptor
    if not (descriptor.reaches_maps or descriptor.reaches_extensions):
        data = message.toByteArray()
        if _digest(descriptor, data) == data:  # so it has no unknown field either
            return data
    try:
        ordered: Message = _sorted(message)
    except RecursionError:
        raise too_deep("write") from None
    return ordered.toByteArray()


def _rebuilt(message: Message, convert: Callable[[Any], Any]) -> Any:
    builder = message._message_class.Builder()
    for field, value in message._layout.entries(message):
        if field.descriptor.is_map:
            keys = sorted_keys(field.descriptor.entry[0], value)
            value = {key: value[key] for key in keys}
        field.store(builder, field.transform(value, convert))
    return builder


def _sorted(value: Any) -> Any:
    if not hasattr(value, "_layout"):
        return value
    builder = _rebuilt(value, _sorted)
    if not (unknown := value.getUnknownFields()).isEmpty():
        builder.setUnknownFields(unknown.toBuilder().build())
    return builder.buildPartial()


def _scrubbed(value: Any) -> Any:
    """Drop what equality overlooks: the bits of a NaN, the bytes of malformed text."""
    if isinstance(value, float):
        return math.nan if math.isnan(value) else value
    if isinstance(value, str):
        return str.__str__(value)
    if hasattr(value, "_layout"):
        return _rebuilt(value, _scrubbed).buildPartial()
    return value


def hash_of(message: Message) -> int:
    """Hash bytes that all equal messages share, made by upb wherever it can."""
    layout = message._layout
    digest = _digest_of(message)
    if not layout.descriptor.extendable:
        return hash((layout.descriptor, digest))
    # The digest leaves extensions out, so that it needs no registry.
    extensions = [field for field in layout.extensions(message) if field.has(message)]
    parts = {
        (field.number, index, _shallow_key(element))
        for field in extensions
        for index, element in enumerate(field.elements(field.value(message)))
    }
    return hash((digest, frozenset(parts)))


def _shallow_key(value: Any) -> Any:
    if hasattr(value, "_layout"):
        return _digest_of(value)
    return value.hex() if isinstance(value, float) else value


def _digest_of(message: Message) -> bytes | None:
    descriptor = message._layout.descriptor
    data = message.toByteArray()
    if not _may_have_nan(descriptor, data):
        if descriptor.is_flat:
            return (
                data
                if message.getUnknownFields().isEmpty()
                else _digest(descriptor, data)
            )
        if (digest := _digest(descriptor, data)) is not None:
            return digest
    try:
        return _digest(descriptor, _scrubbed(message).toByteArray())
    except RecursionError:
        raise too_deep("hash") from None


def _digest(descriptor: Descriptor, data: bytes) -> bytes | None:
    """Sort the maps and drop the unknown fields. None if upb refuses the bytes."""
    try:
        all_known = len(data) > _WORTH_A_SURVEY and not _has_unknown(descriptor, data)
        if all_known and not descriptor.reaches_maps:
            return data
        canonical = mirror_of(descriptor, Purpose.CANONICAL)
        source = canonical.from_string(data)
        if all_known:
            return upb.serialize_sorted(source)
        if not descriptor.reaches_maps:
            upb.discard_unknown(source)
            return upb.serialize(source)
        size = len(upb.serialize(source))
        upb.discard_unknown(source)
        digest = upb.serialize_sorted(source)
        if len(digest) == size:
            return digest
        # upb takes a whole entry for unknown if it holds an unknown field.
        source = mirror_of(descriptor, Purpose.PARTIAL).from_string(data)
        upb.discard_unknown(source)
        source = canonical.from_string(upb.serialize(source))
    except upb.PARSE_ERRORS:
        return None
    upb.discard_unknown(source)
    return upb.serialize_sorted(source)


def _has_unknown(descriptor: Descriptor, data: bytes) -> bool:
    """Far quicker than dropping the unknown fields of the whole message."""
    survey = mirror_of(descriptor, Purpose.SURVEY).from_string(data)
    size = len(upb.serialize(survey))
    upb.discard_unknown(survey)
    return len(upb.serialize(survey)) != size


def _may_have_nan(descriptor: Descriptor, data: bytes) -> bool:
    # The top byte of every NaN is one of these two.
    if not descriptor.reaches_floats or not (0x7F in data or 0xFF in data):
        return False
    try:
        pending = [mirror_of(descriptor, Purpose.FLOATS).from_string(data)]
    except upb.PARSE_ERRORS:
        return True
    while pending:
        for field, value in upb.list_fields(pending.pop()):
            if field.message_type:
                pending.append(value)
            elif math.isnan(sum(value[:])):  # or two infinities, which costs only time
                return True
    return False
