"""Java's `mergeFrom` of one message into a builder."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any, Final

from ..errors import too_deep
from .unknown import NO_UNKNOWN_FIELDS

if TYPE_CHECKING:
    from .field import Field, Owner

_IS_REPEATED: Final = attrgetter("descriptor.repeated")


def merge(builder: Owner, message: Owner) -> None:
    """Merge in a message of the builder's own class, or change nothing."""
    layout = builder._layout
    before = layout.read_slots(builder)
    try:
        merge_fields(builder, message)
    except (RecursionError, ValueError):
        for slot, held in zip(layout.blank, before, strict=False):
            setattr(builder, slot, held)
        raise too_deep("merge") from None


def _safe_order(builder: Owner, message: Owner) -> list[Field]:
    """Put last what changes in place: live builders, then lists, which cannot fail."""
    fields = builder._layout.candidates(message)
    if builder._live:
        fields = sorted(fields, key=lambda field: field.holds_builder(builder))
    return sorted(fields, key=_IS_REPEATED)


def merge_fields(builder: Owner, message: Owner) -> None:
    layout = builder._layout
    if builder._source is None and layout.is_blank(builder):
        layout.copy_slots(message, builder)
        return
    for part in (not builder._live and layout.parts) or _safe_order(builder, message):
        part.merge_from(builder, message)
    unknown = message._unknown or message.getUnknownFields()
    if unknown is not NO_UNKNOWN_FIELDS:
        builder._unknown = builder.getUnknownFields().followed_by(unknown)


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
