"""Checking UTF-8, eight bytes at a time."""

from __future__ import annotations

from librt.strings import read_u64_le
from mypy_extensions import i64, u64

from ..wire.text import decode
from .wire import EACH, HIGH_BITS, ONES, word


def is_utf8(data: bytes, start: i64, end: i64) -> bool:
    at = start
    while at + 8 < end:
        if read_u64_le(data, at) & HIGH_BITS:
            return _is_wide_text(data, at, end)
        at += 8
    return (
        at == end or not word(data, at, end) & HIGH_BITS or _is_wide_text(data, at, end)
    )


def readable(data: bytes, at: i64, end: i64) -> tuple[bytes, i64, i64]:
    """Return a string as valid UTF-8, which in proto2 its bytes need not be."""
    if is_utf8(data, at, end):
        return data, at, end
    text = decode(data[at:end]).encode()
    return text, 0, len(text)


def _is_wide_text(data: bytes, at: i64, end: i64) -> bool:
    """Each mask below has the high bit of the bytes that it is true of."""
    owed: u64 = 0  # continuation bytes that the word before calls for
    last: u64 = 0
    faults: u64 = 0
    while at < end:
        bits = read_u64_le(data, at) if at + 8 <= end else word(data, at, end)
        at += 8
        if not (bits & HIGH_BITS | owed):
            last = 0
            continue
        two = bits & bits << 1 & HIGH_BITS  # leads two bytes or more
        three = two & bits << 2
        four = three & bits << 3
        continues = bits & HIGH_BITS ^ two
        faults |= continues ^ (two << 8 | three << 16 | four << 24 | owed) & ONES
        faults |= (two ^ three) & _none_of(bits, 0x1E)  # overlong
        owed = two >> 56 | three >> 48 | four >> 40
        faults |= _out_of_range((bits << 8 | last >> 56) & ONES, bits)
        last = bits
    return not (faults | owed)


def _none_of(bits: u64, mask: u64) -> u64:
    """Set the high bit of each byte that has no bit of a `mask` below 128."""
    return HIGH_BITS - (bits & mask * EACH)


def _out_of_range(leads: u64, seconds: u64) -> u64:
    """Find long sequences that are overlong, surrogates, or beyond U+10FFFF."""
    three = leads & leads << 1 & leads << 2 & HIGH_BITS
    four = three & leads << 3
    nibbles = leads & 0x0F * EACH
    top = nibbles | seconds & 0x20 * EACH
    faults = (three ^ four) & (_none_of(top, 0x2F) | _none_of(top ^ 0x2D * EACH, 0x2F))
    if four:
        plane = nibbles << 2 | seconds >> 4 & 0x03 * EACH
        faults |= four & (_none_of(plane, 0x3F) | plane + (0x7F - 16) * EACH)
    return faults
