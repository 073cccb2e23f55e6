"""Java's `mergeFrom` of a message or its bytes into a builder."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any, Final

from ..errors import too_deep
from ..schema.mirror import Purpose, mirror_of
from ..wire import upb
from .sentinels import ABSENT
from .unknown import NO_UNKNOWN_FIELDS

if TYPE_CHECKING:
    from .field import Field, Owner

_IS_REPEATED: Final = attrgetter("descriptor.repeated")


def share(builder: Owner, message: Owner) -> None:
    """Make a builder that has no live child start over as a message of its class."""
    layout = builder._layout
    layout.write_slots(builder, layout.read_slots(message))


def merge(builder: Owner, message: Owner) -> None:
    """Merge in a message of the builder's own class, or change nothing."""
    layout = builder._layout
    if builder._source is None and layout.is_blank(builder):
        share(builder, message)
        return
    before = layout.read_slots(builder)
    try:
        merge_fields(builder, message)
    except (RecursionError, ValueError):
        layout.write_slots(builder, before)
        raise too_deep("merge") from None


def _safe_order(builder: Owner, message: Owner) -> list[Field]:
    """Put last what changes in place: live builders, then lists, which cannot fail."""
    fields = builder._layout.candidates(message)
    if builder._live:
        fields = sorted(fields, key=lambda field: field.holds_builder(builder))
    return sorted(fields, key=_IS_REPEATED)


def merge_fields(builder: Owner, message: Owner) -> None:
    layout = builder._layout
    is_usual = not (builder._live or layout.is_sparse)
    for part in layout.parts if is_usual else _safe_order(builder, message):
        part.merge_from(builder, message)
    unknown = message._unknown or message.getUnknownFields()
    if unknown is not NO_UNKNOWN_FIELDS:
        builder._unknown = builder.getUnknownFields().followed_by(unknown)


def merge_parsed(builder: Owner, message: Owner, data: bytes) -> None:
    """Merge in some bytes, given the message that they parse to."""
    layout = builder._layout
    if layout.is_blank(builder):
        share(builder, message)
        return
    known = type(message._source).mirror.known
    mentions = mirror_of(layout.descriptor, Purpose.MENTIONS, known).parse(data)
    _clear_overwritten(builder, mentions)
    merge(builder, message)


def _clear_overwritten(builder: Owner, mentions: upb.Source) -> None:
    """Apply what bytes say and their message does not: zeros, oneof switches."""
    layout = builder._layout
    if layout.descriptor.is_message_set:
        return
    mentioned = {listed.number: value for listed, value in upb.list_fields(mentions)}
    for number, value in mentioned.items():
        field = layout.fields.get(number) or layout.field(
            type(mentions).mirror.extension(layout.descriptor, number)
        )
        oneof = field.descriptor.oneof
        if oneof and sum(rival.number in mentioned for rival in oneof.fields) > 1:
            field.clear(builder)
        elif not field.is_child:
            if not value:
                field.clear(builder)
        elif (held := field.held(builder)) is not ABSENT:
            child = held if held._is_builder else held.toBuilder()
            _clear_overwritten(child, value)
            field.store(builder, held if held._is_builder else child._frozen())


def converted(message: Owner, message_class: Any) -> Any:
    """Return an equal message of another class: generated for dynamic, or the reverse."""
    builder = message_class.Builder()
    try:
        for theirs, value in message._layout.entries(message):
            field = builder._layout.field(theirs.descriptor)
            if field.holds_messages:
                value = field.transform(value, field.reflective.check)
            field.store(builder, value)
    except RecursionError:
        raise too_deep("merge") from None
    if not (unknown := message.getUnknownFields()).isEmpty():
        builder._unknown = unknown
    return builder.buildPartial()
