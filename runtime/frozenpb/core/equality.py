"""Java's `equals`, which asks upb wherever upb's stricter answer settles it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..wire import upb

if TYPE_CHECKING:
    from .field import Pairs
    from .message import Message


def equal(first: Message, second: Message) -> bool:
    """Compare messages of one type. It loops, so that no depth is too much."""
    pending: Pairs = [(first, second)]
    seen = set()
    while pending:
        ours, theirs = pending.pop()
        if ours is theirs or _identical(ours, theirs):
            continue
        # Sharing can put one pair on exponentially many paths.
        if (pair := (id(ours), id(theirs))) in seen:
            continue
        seen.add(pair)
        if not _same_fields(ours, theirs, pending):
            return False
    return True


def _identical(ours: Message, theirs: Message) -> bool:
    """True proves equality. False leaves map order, NaNs and the like to look at."""
    both_parsed = ours._pristine and theirs._pristine
    if both_parsed and type(ours._source) is type(theirs._source):
        if ours._bytes is None or theirs._bytes is None:
            return bool(ours._source == theirs._source)
    elif ours._layout.descriptor.reaches_extensions:
        return False  # the same bytes may be extensions here and unknown fields there
    data = _cheap_bytes(ours)
    return data is not None and data == _cheap_bytes(theirs)


def _cheap_bytes(message: Message) -> bytes | None:
    if message._bytes is None and message._pristine:
        return upb.serialize(message._source)
    return message._bytes


def _same_fields(ours: Message, theirs: Message, pending: Pairs) -> bool:
    our_fields = ours._layout.set_fields(ours)
    their_fields = theirs._layout.set_fields(theirs)
    if len(our_fields) != len(their_fields):
        return False
    same_source = ours._source is theirs._source
    for field, twin in zip(our_fields, their_fields, strict=True):
        if field.descriptor is not twin.descriptor:
            return False
        if same_source and field.peek(ours) is twin.peek(theirs):
            continue
        if not field.same(field.value(ours), twin.value(theirs), pending):
            return False
    return ours.getUnknownFields() == theirs.getUnknownFields()
