"""Searching text eight bytes at a time, and saying where a byte is."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64, u64

from ..wire import ONES, zero_bytes

EACH: Final[u64] = 0x0101010101010101
END: Final = -1  # in place of the byte after the last


def marks(bits: u64, byte: u64, mask: u64) -> u64:
    """Return the high bit of each of eight bytes that, once masked, is `byte`."""
    return zero_bytes(bits & mask * EACH ^ byte * EACH)


def first_marked(found: u64) -> i64:
    lowest = found & (found ^ found - 1)
    return i64(((lowest >> 7) * 0x0001020304050607 & ONES) >> 56)


def byte_at(data: bytes, at: i64, end: i64) -> i64:
    if at >= end:
        return END
    byte: i64 = data[at]
    return byte


def is_digit(byte: i64) -> bool:
    return ord("0") <= byte <= ord("9")


def digit_value(byte: i64) -> i64:
    """Return the value of a digit of any base up to 16; otherwise 16."""
    if is_digit(byte):
        return byte - ord("0")
    return (byte | 32) - ord("a") + 10 if ord("a") <= byte | 32 <= ord("f") else 16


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
