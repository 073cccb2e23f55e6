"""The bytes of a message that its generated code does not write."""

from __future__ import annotations

from typing import Any, Final

from ..errors import too_deep
from ..wire import encoding, upb
from .field import Field, Owner
from .layout import Layout
from .sentinels import ABSENT
from .singular_field import Oneof

_SCALARS: Final = frozenset({bool, bytes, float, int, str})


def encode(message: Owner) -> bytes:
    source = message._source
    if not message._pristine:
        if source is None or (edits := _scalar_edits(message)) is None:
            return _field_by_field(message)
        source = upb.copy(source)
        for name, value in edits:
            if value is ABSENT:
                upb.clear_field(source, name)
            else:
                setattr(source, name, value)
    data = upb.serialize(source)
    if len(data) > encoding.ROOMY:
        encoding.check_size(len(data))
    return data


def _scalar_edits(message: Owner) -> list[tuple[str, Any]] | None:
    """List what may differ from the source, if it is all for upb to set or clear."""
    layout = message._layout
    if message._unknown is not None or not _is_cheap_to_copy(layout, message._source):
        return None
    edits: list[tuple[str, Any]] = []
    for part in layout.parts:
        if (held := getattr(message, part.slot)) is None:
            continue
        field: Field = part
        if type(part) is Oneof:
            if not held:
                edits.append((part.source_name, ABSENT))
                continue
            field, held = part.by_number[held], getattr(message, part.value_slot)
        if held is field.blank:
            edits.append((field.source_name, ABSENT))
        elif type(held) in _SCALARS:
            edits.append((field.source_name, held))
        elif not (field.is_child and _was_only_read(held, message, field.source_name)):
            return None
    return edits


def _is_cheap_to_copy(layout: Layout, source: upb.Source) -> bool:
    """upb takes longer to copy many small objects than to write them twice."""
    if layout.descriptor.extendable:
        return False
    for name, repeated, most in layout.growing:
        count = len(getattr(source, name)) if repeated else upb.has_field(source, name)
        if count > most:
            return False
    return True


def _was_only_read(child: Owner, parent: Owner, name: str) -> bool:
    is_untouched = child._pristine and child._bytes is None
    return bool(is_untouched and child._source is getattr(parent._source, name))


def _field_by_field(message: Owner) -> bytes:
    out: list[bytes] = []
    try:
        message._layout.write(message, out)
    except RecursionError:
        raise too_deep("write") from None
    return encoding.join(out)
