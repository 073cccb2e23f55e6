"""Searching text eight bytes at a time, and saying where a byte is."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter, write_u64_le
from mypy_extensions import i64, u64

from ..wire import EACH, HIGH_BITS, ONES

END: Final = -1  # in place of the byte after the last


def below(bits: u64, bound: u64) -> u64:
    """Set the high bit of the first of eight bytes that is less than `bound`.

    Only the first mark counts, and only on ASCII: see `in_ascii`.
    """
    return bits - bound * EACH & ONES


def matching(bits: u64, byte: u64) -> u64:
    """Like `below`, for the first that is `byte`."""
    return (bits ^ byte * EACH) - EACH & ONES


def in_ascii(bits: u64, marks: u64) -> u64:
    return marks & (bits ^ HIGH_BITS) & HIGH_BITS


def first_marked(found: u64) -> i64:
    lowest = found & (found ^ found - 1)
    return i64(((lowest >> 7) * 0x0001020304050607 & ONES) >> 56)


def drop_last(buffer: BytesWriter, count: i64) -> None:
    buffer.truncate(i64(len(buffer)) - count)


def put_unmarked(buffer: BytesWriter, bits: u64, found: u64, left: i64) -> i64:
    """Write up to `left` of eight bytes, until the first mark. Return how many."""
    write_u64_le(buffer, bits)
    if left < 8:
        found &= (u64(1) << u64(8 * left & 63)) - 1
    elif not found:
        return 8
    count = first_marked(found) if found else left
    drop_last(buffer, 8 - count)
    return count


def byte_at(data: bytes, at: i64, end: i64) -> i64:
    return i64(data[at]) if at < end else i64(END)


def is_digit(byte: i64) -> bool:
    return ord("0") <= byte <= ord("9")


def digit_value(byte: i64) -> i64:
    """Return the value of a digit of any base up to 16; otherwise 16."""
    if is_digit(byte):
        return byte - ord("0")
    letter = (byte | 32) - ord("a")
    return letter + 10 if 0 <= letter < 6 else i64(16)


def digits_at(data: bytes, at: i64, end: i64, base: i64) -> tuple[i64, i64]:
    """Read the few digits that begin a span. Return their value, and where they stop."""
    value: i64 = 0
    while at < end and digit_value(data[at]) < base:
        value = value * base + digit_value(data[at])
        at += 1
    return value, at


def position(data: bytes, offset: i64) -> tuple[int, int]:
    """Return a line, and a column in characters. Both count from 1."""
    before = data[:offset]
    line = before[before.rfind(b"\n") + 1 :]
    return before.count(b"\n") + 1, len(line.decode(errors="replace")) + 1
