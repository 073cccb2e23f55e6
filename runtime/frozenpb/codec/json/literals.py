"""Prints what JSON has as one string, number or word, and packed lists of those."""

from __future__ import annotations

from typing import Final, cast

from librt.base64 import b64encode
from librt.strings import BytesWriter, read_f64_le, read_u64_le
from mypy_extensions import i64, u8

from ...wire.text import decode
from .. import wire
from ..notation import masks, spelling, times
from ..notation.numbers import is_finite, put_integer, put_real
from ..notation.quoting import put_text
from ..notation.reading import (
    find_value,
    run_end,
)
from ..read import decode_run
from ..scalars import scalar
from ..spans import Scope
from ..state import Run
from ..table import Field, Table
from ..wire import delimited, varint
from . import layout as layouts
from .layout import Layout, Member
from .problems import about, invalid

# Java escapes these for JavaScript's sake. One search of the whole text finds them.
_SEPARATORS: Final = [("\u2028", "\\u2028"), ("\u2029", "\\u2029")]


def text_of(printed: bytes) -> str:
    try:
        text = printed.decode()
    except UnicodeDecodeError:  # proto2 lets any bytes into a string
        text = str.__str__(decode(printed))
    for separator, escape in _SEPARATORS:
        if separator in text:
            text = text.replace(separator, escape)
    return text


def put_between(out: BytesWriter, member: Member) -> None:
    between = member.between
    while between:
        out.append(u8(between & 0xFF))
        between >>= 8


def put_scalar(out: BytesWriter, member: Member, data: bytes, at: i64) -> i64:
    """Print the value that follows a tag, and return where it ends."""
    way = member.scalar_way
    if way == layouts.TEXT:
        body, at = delimited(data, at)
        put_text(out, data, body, at)
    elif way == layouts.INTEGER:
        at = _put_integer(out, member, data, at)
    elif way == layouts.NAME:
        at = _put_name(out, member, data, at)
    else:
        at = _put_other(out, member, data, at)
    if member.quoted:
        out.append(ord('"'))
    return at


def _put_integer(out: BytesWriter, member: Member, data: bytes, at: i64) -> i64:
    bits, at = wire.numeric(member.wire_type, data, at)
    put_integer(out, member.kind, bits)
    return at


def _put_name(out: BytesWriter, member: Member, data: bytes, at: i64) -> i64:
    bits, at = varint(data, at)
    member.names.put(out, wire.signed(bits))
    return at


def _put_other(out: BytesWriter, member: Member, data: bytes, at: i64) -> i64:
    if member.scalar_way == layouts.BASE64:
        at, end = delimited(data, at)
        out.write(b64encode(data[at:end]))
        return end
    bits, end = wire.numeric(member.wire_type, data, at)
    if member.scalar_way == layouts.NULL:
        out.write(b"null")
    elif is_finite(member.kind, bits):
        put_real(out, member.kind, bits)
    else:
        out.append(ord('"'))
        put_real(out, member.kind, bits)
        out.append(ord('"'))
    return end


def put_packed(out: BytesWriter, member: Member, data: bytes, at: i64) -> i64:
    at, end = delimited(data, at)
    while (at := put_scalar(out, member, data, at)) < end:
        put_between(out, member)
    return end


def refuse_non_finite(number: Field, data: bytes, at: i64) -> None:
    if data[at] == number.tag and not is_finite(number.kind, read_u64_le(data, at + 1)):
        text = "in JSON, a google.protobuf.Value cannot be "
        raise about(text, str(read_f64_le(data, at + 1)))


def as_string(layout: Layout, scope: Scope, data: bytes, at: i64, end: i64) -> str:
    """Return a well-known type that JSON has as one string."""
    table = layout.table
    try:
        if layout.form == spelling.FIELD_MASK:
            end = run_end(table, scope, table.fields[0], data, at, end)
            paths = decode_run(table.fields[0], Run(data, at, end, scope, 0), [])
            return masks.to_json(cast(list[str], paths))
        seconds = cast(int, value_of(table, 0, data, at, end))
        nanos = cast(int, value_of(table, 1, data, at, end))
        if layout.form == spelling.TIMESTAMP:
            return times.timestamp_text(seconds, nanos)
        return times.duration_text(seconds, nanos)
    except ValueError as error:
        raise invalid(table, error) from None


def value_of(table: Table, index: i64, data: bytes, at: i64, end: i64) -> object:
    field = table.fields[index]
    body, stop = find_value(table, field.number, data, at, end)
    return field.default if body < 0 else scalar(field, data, body, stop)
