"""Filling columns. Each catches up on the rows that lacked it when it next gets a value.

These walks go no deeper than the layout, whose depth is limited.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from librt.strings import (
    BytesWriter,
    read_u32_le,
    read_u64_le,
    write_u32_le,
    write_u64_le,
)
from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr, u8, u32, u64

from ...errors import REDACTED
from .. import kinds, wire
from ..notation.times import NANOS
from ..output import Output
from ..spans import is_stray
from ..utf8 import readable
from ..wire import MAX_SIZE, ONES, record, signed, unsigned, varint
from .layout import (
    BOOL,
    FIXED,
    INTEGER,
    NAME,
    PADDING,
    SEVERAL,
    STRUCT,
    TEXT,
    TIME,
    Layout,
    name_of,
)

_GATHER: Final[u64] = 0x0102040810204080
_MOST_TICKS: Final = 2**63 - 1
_SECONDS_TAG: Final = 1 << 3 | wire.VARINT
_NANOS_TAG: Final = 2 << 3 | wire.VARINT


@final
@mypyc_attr(acyclic=True)
class Column:
    def __init__(self, layout: Layout, per_second: i64, redacted: bool) -> None:
        field = layout.field
        self.layout = layout
        self.tag = layout.tag
        self.form = layout.form
        self.width = layout.width
        self.nullable = layout.nullable
        self.wrapped = layout.wrapped
        self.zigzag = field.kind >= kinds.SINT32
        self.loose = field.loose
        self.packed = field.packed
        self.closed = field.closed and not field.packed
        self.redacted = redacted or field.redacted
        self.per_second = per_second
        self.rows: i64 = 0
        self.nulls: i64 = 0
        self.valid = BytesWriter()  # a byte for each row, if it is nullable
        self.values = BytesWriter()  # or where each row starts; a byte for each bool
        self.content = Output()  # of strings
        self.size: i64 = 0  # of the content
        children = vec[Column]()
        for each in layout.children:
            children = append(children, Column(each, per_second, self.redacted))
        self.children: vec[Column] = children


def put_struct(column: Column, data: bytes, at: i64, end: i64) -> None:
    """Pass over a tidy span and the columns side by side, as both are in order."""
    row = column.rows
    column.rows = row + 1
    for child in column.children:
        if at >= end:
            return
        tag, body = _number(data, at)
        while tag < child.tag:  # a field that was not chosen, or an unknown one
            _tag, _body, _stop, at = record(data, at)
            if at >= end:
                return
            tag, body = _number(data, at)
        if tag != child.tag:
            continue
        if child.closed and _is_stray(child, data, at):
            return
        if child.rows < row:
            _catch_up(child, row)
        if child.form == SEVERAL:
            at = _put_several(child, data, body, end)
        else:
            if child.nullable:
                child.valid.append(1)
            at = _put(child, data, body)


def _number(data: bytes, at: i64) -> tuple[i64, i64]:
    """Read a tag or a length, most of which are one byte. This much gets inlined."""
    byte: i64 = data[at]
    if byte < 128:
        return byte, at + 1
    bits, at = varint(data, at)
    return i64(bits), at


def _is_stray(column: Column, data: bytes, at: i64) -> bool:
    """Tell whether a record is an unknown field, although it has a column's tag."""
    _tag, body, stop, _after = record(data, at)
    return is_stray(column.layout.field, data, body, stop)


def _put_several(column: Column, data: bytes, at: i64, end: i64) -> i64:
    """Add a whole list, from the value of its first record. Return where it ends."""
    element = column.children[0]
    _put_offset(column, element.rows)
    column.rows += 1
    if column.packed:
        size, at = _number(data, at)
        _put_packed(element, data, at, at + size)
        return at + size
    while True:
        at = _put(element, data, at)
        if at >= end:
            return at
        tag, body = _number(data, at)
        if tag != column.tag or column.closed and _is_stray(column, data, at):
            return at
        at = body


def _put_packed(column: Column, data: bytes, at: i64, end: i64) -> None:
    if column.form == FIXED:
        column.values.write(data[at:end])
        column.rows += (end - at) // column.width
        return
    rows = column.rows
    while at < end:
        bits, at = varint(data, at)
        _put_varint(column, bits)
        rows += 1
    column.rows = rows


def _put(column: Column, data: bytes, at: i64) -> i64:
    """Add the value that follows a tag, and return where its record ends."""
    form = column.form
    if form == STRUCT:
        at, stop, after = _child_span(column, data, at)
        put_struct(column, data, at, stop)
        return after
    column.rows += 1
    if column.wrapped or form == TIME:
        return _put_well_known(column, data, at)
    return _put_scalar(column, data, at)


def _child_span(column: Column, data: bytes, at: i64) -> tuple[i64, i64, i64]:
    """Return where a message starts and stops, and where its record ends."""
    if column.tag & 7 == wire.START_GROUP:
        stop, after = wire.group_end(data, at)
        return at, stop, after
    at, stop = wire.delimited(data, at)
    return at, stop, stop


def _put_well_known(column: Column, data: bytes, at: i64) -> i64:
    at, stop, after = _child_span(column, data, at)
    if column.form == TIME:
        write_u64_le(column.values, unsigned(_ticks(column, data, at, stop)))
    elif at < stop and _number(data, at)[0] == column.layout.field.tag:
        _put_scalar(column, data, at + 1)
    else:
        _put_zero(column)
    return after


def _put_scalar(column: Column, data: bytes, at: i64) -> i64:
    form = column.form
    if form == TEXT:
        size, at = _number(data, at)
        if column.loose:
            text, start, end = readable(data, at, at + size)
            _put_text(column, text, start, end)
        else:
            _put_text(column, data, at, at + size)
        return at + size
    if form != FIXED:
        bits, at = varint(data, at)
        _put_varint(column, bits)
        return at
    if column.width == 8:
        write_u64_le(column.values, read_u64_le(data, at))
    else:
        write_u32_le(column.values, read_u32_le(data, at))
    return at + column.width


def _put_varint(column: Column, bits: u64) -> None:
    if column.form != INTEGER:
        _put_choice(column, bits)
        return
    if column.zigzag:
        bits = unsigned(wire.unzigzag(bits))
    if column.width == 8:
        write_u64_le(column.values, bits)
    else:
        write_u32_le(column.values, u32(bits & 0xFFFFFFFF))


def _put_choice(column: Column, bits: u64) -> None:
    if column.form == BOOL:
        column.values.append(u8(bits))
        return
    if bits < u64(len(column.layout.names)):
        name = column.layout.names[i64(bits)]
    else:
        name = name_of(column.layout.field, signed(bits))
    _put_text(column, name, 0, i64(len(name)) - 8)


def _put_text(column: Column, data: bytes, at: i64, end: i64) -> None:
    offset = column.size
    size = column.size = offset + end - at
    if size > MAX_SIZE:
        raise _overflow(column)
    write_u32_le(column.values, u32(offset))
    column.content.span(data, at, end)


def _put_offset(column: Column, offset: i64) -> None:
    if offset > MAX_SIZE:
        raise _overflow(column)
    write_u32_le(column.values, u32(offset))


def _overflow(column: Column) -> ValueError:
    return ValueError(f"{column.layout.path}: too large for Arrow's 32-bit offsets")


def _ticks(column: Column, data: bytes, at: i64, end: i64) -> i64:
    """Return a Timestamp or a Duration in the column's unit."""
    seconds = nanos = 0
    while at < end:
        tag, body, _stop, at = record(data, at)
        if tag == _SECONDS_TAG:
            seconds = signed(varint(data, body)[0])
        elif tag == _NANOS_TAG:
            nanos = signed(varint(data, body)[0])
    per_second = int(column.per_second)
    part = abs(nanos) // (NANOS // per_second)
    ticks = seconds * per_second + (part if nanos >= 0 else -part)
    if abs(ticks) > _MOST_TICKS:
        raise ValueError(
            f"{column.layout.path}: {REDACTED if column.redacted else seconds} seconds "
            "do not fit in 64 bits at this precision. Pass a coarser time_unit=, "
            "such as 'us'"
        )
    return ticks


def _put_zero(column: Column) -> None:
    """Add the value of a field that is not set, or what stands under a null."""
    form = column.form
    if form == SEVERAL:
        _put_offset(column, column.children[0].rows)
    elif form == BOOL or form == NAME and not column.nullable:
        _put_varint(column, 0)
    elif form >= TEXT:
        _put_offset(column, column.size)
    elif column.width == 8:
        write_u64_le(column.values, 0)
    else:
        write_u32_le(column.values, 0)


def _catch_up(column: Column, rows: i64) -> None:
    while column.rows < rows:
        if column.nullable:
            column.valid.append(0)
            column.nulls += 1
        if column.form != STRUCT:
            _put_zero(column)
        column.rows += 1


def assembled(
    column: Column,
    rows: i64,
    wrap: Callable[[bytes], object],
    make: Callable[..., object],
) -> object:
    """Return an array, given pyarrow's `py_buffer` and `Array.from_buffers`."""
    buffers = [None if data is None else wrap(data) for data in _buffers(column, rows)]
    arrays = {
        child.layout: assembled(
            child, rows if column.form == STRUCT else child.rows, wrap, make
        )
        for child in column.children
    }
    children = [arrays[each] for each in column.layout.named.values()]
    return make(column.layout.arrow_type, rows, buffers, column.nulls, 0, children)


def _buffers(column: Column, rows: i64) -> list[bytes | None]:
    _catch_up(column, rows)
    form = column.form
    buffers = [_bitmap(column.valid) if column.nulls else None]
    if form >= TEXT:
        _put_offset(column, column.children[0].rows if form == SEVERAL else column.size)
    if form != STRUCT:
        values = column.values
        buffers.append(_bitmap(values) if form == BOOL else values.getvalue())
    if form == TEXT or form == NAME:
        buffers.append(column.content.finish())
    return buffers


def _bitmap(flags: BytesWriter) -> bytes:
    """Pack bytes that are 0 or 1 into bits, eight at a time."""
    flags.write(PADDING)
    data, bits = flags.getvalue(), BytesWriter()
    for at in range(0, i64(len(data)) - 8, 8):
        bits.append(u8((read_u64_le(data, at) * _GATHER & ONES) >> 56))
    return bits.getvalue()
