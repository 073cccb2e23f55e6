"""Java's `equals`, which asks upb wherever upb's stricter answer settles it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..wire import upb

if TYPE_CHECKING:
    from .field import Owner, Pairs
    from .message import Message


def equal(first: Message, second: Message) -> bool:
    """Compare messages of one type. It loops, so that no depth is too much."""
    pending: Pairs = []
    if not _may_be_equal(first, second, pending):
        return False
    seen = {}  # sharing can put one pair on exponentially many paths
    while pending:
        ours, theirs = pair = pending.pop()
        if ours is not theirs and (key := (id(ours), id(theirs))) not in seen:
            seen[key] = pair
            if not _may_be_equal(ours, theirs, pending):
                return False
    return True


def _may_be_equal(ours: Owner, theirs: Owner, pending: Pairs) -> bool:
    """Compare all but the children, which are left in `pending`."""
    layout = ours._layout
    source, their_source = ours._source, theirs._source
    if ours._pristine and theirs._pristine and type(source) is type(their_source):
        # Only a yes counts: protobuf 6 even minds the order of unknown fields.
        if (ours._bytes and ours._bytes == theirs._bytes) or source == their_source:
            return True
    elif (ours._bytes or theirs._bytes) and _have_same_bytes(ours, theirs):
        return True
    if type(theirs) is not type(ours):
        theirs = _in_class(type(ours), theirs)
    parts = layout.parts
    if source is None and their_source is None:
        if layout.read_simple(ours) != layout.read_simple(theirs):
            return False
        parts = layout.not_simple
    if layout.descriptor.extendable:
        parts = [*parts, *{*layout.extensions(ours), *layout.extensions(theirs)}]
    for part in parts:
        if not part.same(ours, theirs, pending):
            return False
    if source is their_source and ours._unknown is theirs._unknown:
        return True
    unknown, their_unknown = ours.getUnknownFields(), theirs.getUnknownFields()
    return unknown is their_unknown or bool(unknown == their_unknown)


def _have_same_bytes(ours: Message, theirs: Message) -> bool:
    """True proves equality. False leaves map order, NaNs and the like to look at."""
    if ours._layout.descriptor.reaches_extensions:
        return False  # the same bytes may be extensions here and unknown fields there
    return _cheap_bytes(ours) == _cheap_bytes(theirs)


def _cheap_bytes(message: Message) -> bytes | None:
    if message._bytes is None and message._pristine:
        return upb.serialize(message._source)
    return message._bytes


def _in_class(message_class: type[Message], message: Message) -> Owner:
    """Show a dynamic message's slots as a generated one's, or the reverse."""
    shown = message_class._wrap(None)
    shown._layout.write_slots(shown, message._layout.read_slots(message))
    return shown
