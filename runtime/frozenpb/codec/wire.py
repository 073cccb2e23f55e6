"""Reading the building blocks of the wire format, from bytes that have been checked."""

from __future__ import annotations

from typing import Final

from librt.strings import read_u32_le, read_u64_le
from mypy_extensions import i64, u64

VARINT: Final = 0
FIXED64: Final = 1
DELIMITED: Final = 2
START_GROUP: Final = 3
END_GROUP: Final = 4
FIXED32: Final = 5
# Java orders one number's unknown fields by wire type, in this way.
WIRE_ORDER: Final = b"\x00\x02\x03\x04\x04\x01"

MAX_SIZE: Final = 2**31 - 1
MAX_FIELD_NUMBER: Final = 2**29 - 1
DEFAULT_DEPTH: Final = 100
# No walk goes deeper: it fits a 128 KiB stack, and Python's recursion limit.
MAX_DEPTH: Final = 250

# Compiled, a u64 wraps. Interpreted, it does only if it is masked with this.
ONES: Final[u64] = 0xFFFFFFFFFFFFFFFF
EACH: Final[u64] = 0x0101010101010101
HIGH_BITS: Final[u64] = 0x8080808080808080
LOW_BITS: Final[u64] = 0x7F7F7F7F7F7F7F7F
SIGN: Final[u64] = 0x8000000000000000
SCRAMBLE: Final[u64] = 0x9E3779B97F4A7C15  # a factor that spreads a hash's bits

# Masking a position changes nothing, but spares the compiled tests for a negative one.
_POSITION: Final = 0xFFFFFFFF

# From this size, the C library compares a span quicker than a loop does.
_WORTH_A_VIEW: Final = 1024

# An item of a MessageSet is a group that holds a field's number and its message.
ITEM_START: Final = 1 << 3 | START_GROUP
ITEM_END: Final = 1 << 3 | END_GROUP
ITEM_NUMBER: Final = 2 << 3 | VARINT
ITEM_MESSAGE: Final = 3 << 3 | DELIMITED


def signed(bits: u64) -> i64:
    return i64(bits) if bits < SIGN else -i64(bits ^ ONES) - 1


def unsigned(number: i64) -> u64:
    return u64(number) if number >= 0 else u64(-(number + 1)) ^ ONES


def zigzag(number: i64) -> u64:
    return u64(number) << 1 if number >= 0 else u64(-(number + 1)) << 1 | 1


def unzigzag(bits: u64) -> i64:
    return -i64(bits >> 1) - 1 if bits & 1 else i64(bits >> 1)


def varint_size(bits: u64) -> i64:
    size: i64 = 1
    while bits >= 128:
        bits >>= 7
        size += 1
    return size


def varint(data: bytes, at: i64) -> tuple[u64, i64]:
    """Return a varint's bits, and the position after it."""
    at &= _POSITION
    byte: i64 = data[at]
    bits = u64(byte)
    shift: u64 = 0
    while byte >= 128:
        at += 1
        shift += 7
        byte = data[at & _POSITION]
        # The 1 cancels the bit that said there was more.
        bits = bits + (u64(byte) - 1 << (shift & 63)) & ONES
    return bits, at + 1 & _POSITION


def fixed_size(wire_type: i64) -> i64:
    return i64(4) if wire_type == FIXED32 else i64(8)


def numeric(wire_type: i64, data: bytes, at: i64) -> tuple[u64, i64]:
    """Return the bits of a varint or of a fixed number, and the position after it."""
    if wire_type == VARINT:
        return varint(data, at)
    if wire_type == FIXED32:
        return u64(read_u32_le(data, at)), at + 4
    return read_u64_le(data, at), at + 8


def delimited(data: bytes, at: i64) -> tuple[i64, i64]:
    """Read a length, and return where the value after it starts and stops."""
    size, body = varint(data, at)
    return body, body + i64(size) & _POSITION


def record(data: bytes, at: i64) -> tuple[i64, i64, i64, i64]:
    """Return a record's tag, where its value starts and stops, and where it ends.

    The value is without its length, or the tag that ends its group.
    """
    bits, body = varint(data, at)
    tag = i64(bits)
    wire_type = tag & 7
    if wire_type == DELIMITED:
        body, stop = delimited(data, body)
    elif wire_type == VARINT:
        stop = body + 1
        while data[stop - 1] >= 128:
            stop += 1
    elif wire_type == START_GROUP:
        stop, after = group_end(data, body)
        return tag, body, stop, after
    else:
        stop = body + fixed_size(wire_type)
    return tag, body, stop, stop


def group_end(data: bytes, at: i64) -> tuple[i64, i64]:
    """Return where the tag that ends a group starts and stops."""
    depth: i64 = 0
    while True:
        tag, after = varint(data, at)
        if tag & 7 == START_GROUP:
            depth += 1
        elif tag & 7 != END_GROUP:
            _tag, _body, _stop, after = record(data, at)
        elif depth:
            depth -= 1
        else:
            return at, after
        at = after


def item(data: bytes, at: i64, end: i64) -> tuple[i64, i64, i64]:
    """Return the number and the message in a MessageSet's group; 0 if it is no item."""
    number: i64 = -1
    start: i64 = -1
    finish: i64 = -1
    while at < end:
        tag, body, stop, at = record(data, at)
        if tag == ITEM_NUMBER and number < 0:
            bits, _after = varint(data, body)
            number = i64(bits) if bits <= MAX_SIZE else i64(0)
        elif tag == ITEM_MESSAGE and start < 0:
            start, finish = body, stop
    return (number if number > 0 and start >= 0 else i64(0)), start, finish


def word(data: bytes, at: i64, end: i64) -> u64:
    """Read one to eight bytes as a little-endian number."""
    if at + 8 <= end:
        return read_u64_le(data, at)
    if end < 8:
        return _short_word(data, at, end)
    return read_u64_le(data, end - 8) >> u64((at - end) * 8 & 63)


def _short_word(data: bytes, at: i64, end: i64) -> u64:
    bits: u64 = 0
    while end > at:
        end -= 1
        bits = bits << 8 | u64(data[end])
    return bits


def zero_bytes(bits: u64) -> u64:
    """Return the high bit of each of the eight bytes that is zero."""
    return ((bits & LOW_BITS) + LOW_BITS | bits) & HIGH_BITS ^ HIGH_BITS


def same_bytes(data: bytes, at: i64, end: i64, other: bytes, start: i64) -> bool:
    """Compare a span with as many bytes of `other`."""
    if data is other and at == start:
        return True
    if end - at == len(data) == len(other):
        return data == other
    if end - at > _WORTH_A_VIEW:
        return other.startswith(memoryview(data)[at:end], start)
    shift = start - at
    while at + 8 <= end:
        if read_u64_le(data, at) != read_u64_le(other, at + shift):
            return False
        at += 8
    return at == end or word(data, at, end) == word(other, at + shift, end + shift)


def sliced(data: bytes, start: i64, end: i64) -> bytes:
    return data if end - start == len(data) else data[start:end]


def records(data: bytes) -> list[tuple[int, int, object]]:
    """List each record's number, wire type, and unsigned number or bytes."""
    found: list[tuple[int, int, object]] = []
    at: i64 = 0
    while at < len(data):
        tag, body, stop, at = record(data, at)
        value: object
        if tag & 7 == DELIMITED or tag & 7 == START_GROUP:
            value = data[body:stop]
        else:
            value = numeric(tag & 7, data, body)[0]
        found.append((tag >> 3, tag & 7, value))
    return found
