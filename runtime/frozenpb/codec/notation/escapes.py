"""C-style escapes, as used by the text format and by defaults in descriptors."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter, read_u64_le, write_u16_le, write_u32_le
from mypy_extensions import i64, u8, u16, u32, u64

from ...errors import InvalidEscapeSequenceException
from ..wire import HIGH_BITS, word
from .scanning import below, byte_at, digits_at, in_ascii, matching, put_unmarked

_LETTERS: Final = b"abtnvfr\"'\\"
_MEANINGS: Final = b"\a\b\t\n\v\f\r\"'\\"


def lookup(keys: bytes, values: bytes) -> bytes:
    """Return a table by byte, which has 0 for all but the `keys`."""
    table = bytearray(256)
    for key, value in zip(keys, values, strict=True):
        table[key] = value
    return bytes(table)


_MEANING_OF: Final = lookup(_LETTERS + b"?", _MEANINGS + b"?")


def _written(byte: int) -> bytes:
    """Return eight bytes: a byte's ASCII form, padding, and the form's length."""
    form = bytes([byte]) if 32 <= byte < 127 else b"\\%03o" % byte
    if byte in _MEANINGS:
        form = bytes([ord("\\"), _LETTERS[_MEANINGS.index(byte)]])
    return form.ljust(7) + bytes([len(form)])


_FORMS: Final = b"".join([_written(byte) for byte in range(256)])


def put_escaped(
    buffer: BytesWriter, data: bytes, at: i64, end: i64, only_ascii: bool
) -> None:
    """Write bytes with escapes. If `only_ascii`, other scripts are escaped too."""
    high = HIGH_BITS if only_ascii else u64(0)
    forms = _FORMS
    while at < end:
        bits = word(data, at, len(data))
        marks = below(bits, 0x20) | matching(bits, 0x7F) | matching(bits, ord("\\"))
        marks |= matching(bits, ord('"')) | matching(bits, ord("'"))
        count = put_unmarked(
            buffer, bits, in_ascii(bits, marks) | bits & high, end - at
        )
        if count == 8:
            at += 8
            continue
        at += count
        while at < end:
            form = read_u64_le(forms, 8 * i64(data[at]))
            if form >> 56 == 1 or (data[at] > 127 and not only_ascii):
                break
            if form >> 56 == 4:
                write_u32_le(buffer, u32(form & 0xFFFFFFFF))
            else:
                write_u16_le(buffer, u16(form & 0xFFFF))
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
    stop = min(at + 1, end)
    if ord("0") <= letter <= ord("7"):
        value, stop = digits_at(data, at, min(at + 3, end), 8)
        if value <= 0xFF:
            buffer.append(u8(value))
            return stop
    elif letter | 32 == ord("x"):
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
