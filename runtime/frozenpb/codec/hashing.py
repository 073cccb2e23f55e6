"""A hash of all that equality looks at, and of nothing that it overlooks."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter, read_f32_le, read_f64_le, write_u64_le
from mypy_extensions import i64, u64

from ..errors import too_deep
from . import kinds, wire
from .flatten import span_of
from .normalise import deterministic
from .output import put_span, put_varint
from .spans import NO_EXTENSIONS, Scope, next_field
from .state import State
from .table import MAP, Field, Table
from .utf8 import is_utf8, readable

_NAN: Final = b"NaN"


def hash_of(message: State) -> i64:
    if not message._hash:
        data, start, end, scope = span_of(message)
        digest = _hash_span(message._table, scope, data, start, end, 0)
        named: i64 = hash(message._table.name)
        message._hash = (digest ^ named) >> 2 | 1  # small enough for an unboxed int
    return message._hash


def _hash_span(
    table: Table, scope: Scope, data: bytes, at: i64, end: i64, depth: i64
) -> i64:
    digest = BytesWriter()
    _put_digest(digest, table, scope, data, at, end, depth)
    return hash(digest.getvalue())


def _put_digest(
    digest: BytesWriter,
    table: Table,
    scope: Scope,
    data: bytes,
    at: i64,
    end: i64,
    depth: i64,
) -> None:
    """Write bytes that all equal messages share. Most records stand for themselves."""
    if depth > wire.MAX_DEPTH:
        raise too_deep("hash")
    if not table.ready:
        table.prepared()
    copied = at
    entries: u64 = 0  # a sum, in which the order of a map is lost
    while at < end:
        start = at
        field, body, stop, at = next_field(table, scope, data, at)
        if field is not None and not _has_other_forms(field, data, body, stop):
            continue
        put_span(digest, data, copied, start)
        if field is None:
            digest.write(deterministic(table, NO_EXTENSIONS, data, start, end))
            at = end
        elif field.shape == MAP:
            entry = _hash_span(field.child, scope, data, body, stop, depth + 1)
            entries = entries + wire.unsigned(entry) * u64(field.tag | 1) & wire.ONES
        else:
            put_varint(digest, u64(field.tag))
            if field.holds_messages:
                _put_digest(digest, field.child, scope, data, body, stop, depth + 1)
                digest.append(0)
            else:
                _put_plain_form(digest, field, data, body, stop)
        copied = at
    put_span(digest, data, copied, end)
    if entries:
        write_u64_le(digest, entries)


def _has_other_forms(field: Field, data: bytes, at: i64, end: i64) -> bool:
    if field.kind <= kinds.FLOAT:
        while at < end and not _is_nan(field, data, at):
            at += wire.fixed_size(field.wire_type)
        return at < end
    if field.loose:
        return not is_utf8(data, at, end)
    return field.holds_messages


def _is_nan(field: Field, data: bytes, at: i64) -> bool:
    is_float = field.kind == kinds.FLOAT
    value = read_f32_le(data, at) if is_float else read_f64_le(data, at)
    return value != value


def _put_plain_form(
    digest: BytesWriter, field: Field, data: bytes, at: i64, end: i64
) -> None:
    if field.loose:
        # The very record of the text that it equals, which has U+FFFD.
        data, at, end = readable(data, at, end)
        put_varint(digest, u64(end - at))
        digest.write(data[at:end])
        return
    size = wire.fixed_size(field.wire_type)
    while at < end:
        digest.write(_NAN if _is_nan(field, data, at) else data[at : at + size])
        at += size
