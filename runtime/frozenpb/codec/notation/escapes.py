"""C-style escapes, as used by the text format and by defaults in descriptors."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter, write_u32_le
from mypy_extensions import i64, u8, u32, u64

from ...errors import InvalidEscapeSequenceException
from ..output import put_span
from ..wire import HIGH_BITS, word
from .scanning import byte_at, digits_at, first_marked, marks

_LETTERS: Final = b"abtnvfr\"'\\"
_MEANINGS: Final = b"\a\b\t\n\v\f\r\"'\\"


def lookup(keys: bytes, values: bytes) -> bytes:
    """Return a table by byte, which has 0 for all but the `keys`."""
    table = bytearray(256)
    for key, value in zip(keys, values, strict=True):
        table[key] = value
    return bytes(table)


_LETTER_OF: Final = lookup(_MEANINGS, _LETTERS)
_MEANING_OF: Final = lookup(_LETTERS + b"?", _MEANINGS + b"?")


def _plain_until(data: bytes, at: i64, end: i64, high: u64) -> i64:
    while at < end:
        bits = word(data, at, end)
        found = bits & high | marks(bits, 0, 0xE0) | marks(bits, 0x7F, 0xFF)
        found |= marks(bits, ord('"'), 0xFF) | marks(bits, ord("'"), 0xFF)
        found |= marks(bits, ord("\\"), 0xFF)
        if found:
            return at + first_marked(found)
        at += 8
    return end


def put_escaped(
    buffer: BytesWriter, data: bytes, at: i64, end: i64, only_ascii: bool
) -> None:
    """Write bytes with escapes. If `only_ascii`, other scripts are escaped too."""
    while at < end:
        stop = _plain_until(data, at, end, HIGH_BITS if only_ascii else 0)
        put_span(buffer, data, at, stop)
        at = stop
        while at < end:
            byte: i64 = data[at]
            if _LETTER_OF[byte]:
                buffer.append(ord("\\"))
                buffer.append(_LETTER_OF[byte])
            elif byte < 32 or byte == 127 or (byte > 127 and only_ascii):
                octal = byte >> 6 << 8 | (byte >> 3 & 7) << 16 | (byte & 7) << 24
                write_u32_le(buffer, u32(octal | 0x3030305C))
            else:
                break
            at += 1


def escape(data: bytes) -> str:
    buffer = BytesWriter()
    put_escaped(buffer, data, 0, len(data), True)
    return buffer.getvalue().decode()


def put_character(buffer: BytesWriter, point: i64) -> None:
    """Write a code point as UTF-8."""
    if point < 0x80:
        buffer.append(u8(point))
        return
    following: i64 = 1 if point < 0x800 else 2 if point < 0x10000 else 3
    buffer.append(u8(0xFF80 >> following & 0xFF | point >> 6 * following))
    while following:
        following -= 1
        buffer.append(u8(0x80 | point >> 6 * following & 0x3F))


def put_unescaped(buffer: BytesWriter, data: bytes, at: i64, end: i64) -> None:
    while at < end:
        if data[at] == ord("\\"):
            at = _put_one(buffer, data, at + 1, end)
        else:
            buffer.append(data[at])
            at += 1


def _put_one(buffer: BytesWriter, data: bytes, at: i64, end: i64) -> i64:
    """Write what follows a backslash, and return where that stops."""
    letter = byte_at(data, at, end)
    value, stop = digits_at(data, at, min(at + 3, end), 8)
    if stop > at:
        buffer.append(u8(value & 0xFF))
        return stop
    stop = min(at + 1, end)
    if letter | 32 == ord("x"):
        value, stop = digits_at(data, at + 1, min(at + 3, end), 16)
        if stop > at + 1:
            buffer.append(u8(value))
            return stop
    elif letter | 32 == ord("u"):
        wanted = at + (5 if letter == ord("u") else 9)
        value, stop = digits_at(data, at + 1, min(wanted, end), 16)
        if stop == wanted and value <= 0x10FFFF and not 0xD800 <= value <= 0xDFFF:
            put_character(buffer, value)
            return stop
    elif letter > 0 and _MEANING_OF[letter]:
        buffer.append(_MEANING_OF[letter])
        return stop
    written = data[at - 1 : stop].decode(errors="replace")
    raise InvalidEscapeSequenceException(f"Invalid escape sequence: '{written}'")


def unescape(data: bytes) -> bytes:
    buffer = BytesWriter()
    put_unescaped(buffer, data, 0, len(data))
    return buffer.getvalue()
