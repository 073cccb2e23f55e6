"""Between one scalar's tidy bytes and its Python value, with no bit lost either way."""

from __future__ import annotations

import struct
from typing import Final, cast

from librt.strings import (
    BytesWriter,
    read_f32_le,
    read_f64_le,
    read_i32_le,
    read_i64_le,
    read_u32_le,
    read_u64_le,
    write_f32_le,
    write_f64_le,
    write_i32_le,
    write_i64_le,
    write_u32_le,
    write_u64_le,
)
from mypy_extensions import i32, i64, u32, u64

from ..wire.text import decode, utf8
from . import kinds, wire
from .output import Output
from .table import Field
from .utf8 import is_utf8
from .wire import signed, unsigned

_DOUBLE: Final = struct.Struct("<d")


def scalar(field: Field, data: bytes, at: i64, end: i64) -> object:
    """Decode a value. An enum's is its number."""
    kind = field.kind
    if kind == kinds.STRING:
        if field.loose and not is_utf8(data, at, end):
            return decode(data[at:end])
        return data[at:end].decode()
    if field.wire_type == wire.VARINT:
        bits, _after = wire.varint(data, at)
        return from_varint(kind, bits)
    if kind == kinds.BYTES:
        return data[at:end]
    if kind == kinds.DOUBLE:
        return read_f64_le(data, at)
    if kind == kinds.FLOAT:
        return read_float(data, at)
    if kind == kinds.FIXED64:
        return read_u64_le(data, at)
    if kind == kinds.FIXED32:
        return read_u32_le(data, at)
    if kind == kinds.SFIXED32:
        return read_i32_le(data, at)
    return read_i64_le(data, at)


def from_varint(kind: i64, bits: u64) -> object:
    if kind == kinds.BOOL:
        return bits != 0
    if kind >= kinds.SINT32:
        return wire.unzigzag(bits)
    if kind == kinds.UINT64:
        return bits
    return signed(bits)


def put_scalar(out: Output, field: Field, value: object) -> None:
    """Encode a checked value, without its tag."""
    kind = field.kind
    if field.wire_type == wire.VARINT:
        if kind == kinds.BOOL:
            out.varint(u64(value is True))
        elif kind >= kinds.SINT32:
            out.varint(wire.zigzag(cast(i64, value)))
        elif kind == kinds.UINT64:
            out.varint(cast(u64, value))
        else:
            out.varint(unsigned(cast(i64, value)))
    elif field.wire_type == wire.DELIMITED:
        if kind == kinds.BYTES:
            data = cast(bytes, value)
        else:
            text = cast(str, value)
            data = text.encode() if type(value) is str else utf8(text)
        out.delimited(data, 0, len(data))
    elif kind == kinds.DOUBLE:
        write_f64_le(out.buffer, cast(float, value))
    elif kind == kinds.FLOAT:
        put_float(out.buffer, cast(float, value))
    elif kind == kinds.FIXED64:
        write_u64_le(out.buffer, cast(u64, value))
    elif kind == kinds.FIXED32:
        write_u32_le(out.buffer, cast(u32, value))
    elif kind == kinds.SFIXED32:
        write_i32_le(out.buffer, cast(i32, value))
    else:
        write_i64_le(out.buffer, cast(i64, value))


def encoded(field: Field, value: object) -> bytes:
    out = Output()
    put_scalar(out, field, value)
    return out.finish()


# The processor would make a signalling NaN quiet, so NaNs change width by their bits.


def read_float(data: bytes, at: i64) -> float:
    value = read_f32_le(data, at)
    if value == value:
        return value
    bits = u64(read_u32_le(data, at))
    wide = bits >> 31 << 63 | 0x7FF0000000000000 | (bits & 0x7FFFFF) << 29
    return read_f64_le(int(wide).to_bytes(8, "little"), 0)


def put_float(buffer: BytesWriter, value: float) -> None:
    if value == value:
        write_f32_le(buffer, value)
        return
    bits = read_u64_le(_DOUBLE.pack(value), 0)
    payload = bits >> 29 & 0x7FFFFF
    write_u32_le(buffer, u32(bits >> 63 << 31 | 0x7F800000 | (payload or 0x400000)))


def narrow(value: float) -> float:
    """Round to the nearest 32-bit float."""
    buffer = BytesWriter()
    put_float(buffer, value)
    return read_float(buffer.getvalue(), 0)
