"""Java's `mergeFrom` of a message or its bytes into a builder."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any, Final

from ..errors import too_deep
from ..schema.descriptors import FieldDescriptor
from ..schema.mirror import Extensions, Purpose, mirror_of
from ..wire import upb
from .sentinels import ABSENT
from .unknown import NO_UNKNOWN_FIELDS

if TYPE_CHECKING:
    from .field import Field, Owner

_IS_REPEATED: Final = attrgetter("descriptor.repeated")


def merge(builder: Owner, message: Owner) -> None:
    """Merge in a message of the builder's own class. A failure restores its slots."""
    layout = builder._layout
    if not layout.descriptor.may_be_deep:
        merge_fields(builder, message)
        return
    before = layout.read_slots(builder)
    try:
        merge_fields(builder, message)
    except (RecursionError, ValueError) as error:
        layout.write_slots(builder, before)
        raise too_deep("merge") if type(error) is RecursionError else error from None


def merge_fields(builder: Owner, message: Owner) -> None:
    layout = builder._layout
    if builder._source is None and message._source is not None:
        has_extensions = layout.descriptor.extendable and builder._extensions
        if not (builder._live or builder._unknown or has_extensions):
            _take_source(builder, message)
            return
    is_usual = not (builder._live or layout.is_sparse)
    for part in layout.parts if is_usual else _safe_order(builder, message):
        part.merge_from(builder, message)
    unknown = message._unknown or message.getUnknownFields()
    if unknown is not NO_UNKNOWN_FIELDS:
        builder._unknown = builder.getUnknownFields().followed_by(unknown)


def _take_source(builder: Owner, message: Owner) -> None:
    """Share the message's source, so that what the builder lacks need not be read."""
    layout = builder._layout
    for part in layout.parts:
        if getattr(builder, slot := part.slot) is not part.blank:
            part.merge_from(builder, message)
        else:
            setattr(builder, slot, getattr(message, slot))
            if slot := part.value_slot:
                setattr(builder, slot, getattr(message, slot))
    if layout.descriptor.extendable:
        builder._extensions = message._extensions
    builder._source, builder._unknown = message._source, message._unknown


def _safe_order(builder: Owner, message: Owner) -> list[Field]:
    """Put last what changes in place: live builders, then lists, which cannot fail."""
    fields = builder._layout.candidates(message)
    if builder._live:
        fields = sorted(fields, key=lambda field: field.holds_builder(builder))
    return sorted(fields, key=_IS_REPEATED)


def merge_parsed(builder: Owner, message: Owner, data: bytes) -> None:
    """Merge in some bytes, given the message that they parse to."""
    layout = builder._layout
    if layout.is_blank(builder):
        layout.copy_slots(message, builder)
        return
    known = type(message._source).mirror.known
    mentions = mirror_of(layout.descriptor, Purpose.MENTIONS, known).parse(data)
    _clear_overwritten(builder, mentions, known)
    merge_fields(builder, message)  # which cannot be deeper than a parser goes


def _clear_overwritten(builder: Owner, mentions: upb.Source, known: Extensions) -> None:
    """Apply what bytes say and their message does not: zeros, oneof switches."""
    if builder._layout.descriptor.is_message_set:
        return
    for field in builder._layout.candidates(builder):
        declared = field.descriptor
        if declared.repeated or (declared.is_extension and declared not in known):
            continue
        if not upb.has_field(mentions, field.source_name):
            continue
        if not field.is_child or _has_rival(declared, mentions):
            field.clear(builder)
        elif (held := field.held(builder)) is not ABSENT:
            child = held if held._is_builder else held.toBuilder()
            _clear_overwritten(child, getattr(mentions, field.source_name), known)
            field.store(builder, held if held._is_builder else child._frozen())


def _has_rival(field: FieldDescriptor, mentions: upb.Source) -> bool:
    members = field.oneof.fields if field.oneof else ()
    return sum(upb.has_field(mentions, each.source_name) for each in members) > 1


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
