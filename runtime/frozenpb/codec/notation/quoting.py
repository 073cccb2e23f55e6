"""Strings as JSON quotes them."""

from __future__ import annotations

from typing import Final

from librt.strings import (
    BytesWriter,
    read_u16_le,
    write_u16_le,
    write_u32_le,
)
from mypy_extensions import i64, u8, u16, u64

from ..wire import EACH, word
from .escapes import lookup
from .scanning import below, in_ascii, matching, put_unmarked

_LETTERS: Final = b'btnfr"\\'
_MEANINGS: Final = b'\b\t\n\f\r"\\'
_BY_NUMBER: Final = bytes(range(32)) + b"<>&='"
_LETTER_OF: Final = lookup(_BY_NUMBER + _MEANINGS, b"u" * len(_BY_NUMBER) + _LETTERS)
MEANING_OF: Final = lookup(_LETTERS + b"/", _MEANINGS + b"/")
_CLOSE: Final = 2  # escapes this near each other are not worth a search by words
_HEX: Final = bytes(range(64)).hex().encode()


def _suspects(bits: u64) -> u64:
    """Mark what may need an escape. Java escapes `<>&='` for HTML's sake."""
    marks = below(bits ^ 0x06 * EACH, 0x25)  # controls, and " $ % & '
    marks |= matching(bits & 0xFC * EACH, 0x3C)  # < = > ?
    return in_ascii(bits, marks | matching(bits, ord("\\")))


def put_text(buffer: BytesWriter, data: bytes, at: i64, end: i64) -> None:
    """Write a string's bytes as they stand between quotes."""
    size: i64 = len(data)
    while at < end:
        bits = word(data, at, size)
        count = put_unmarked(buffer, bits, _suspects(bits), end - at)
        at += count
        if count < 8 and at < end:
            at = _put_escapes(buffer, data, at, end)


def _put_escapes(buffer: BytesWriter, data: bytes, at: i64, end: i64) -> i64:
    """Go byte by byte while escapes are close together. Return where that stops."""
    letters = _LETTER_OF
    stop = at + 1
    while at < stop:
        byte: i64 = data[at]
        letter: i64 = letters[byte]
        at += 1
        if not letter:
            buffer.append(u8(byte))
            continue
        if letter != ord("u"):
            write_u16_le(buffer, u16(letter << 8 | ord("\\")))
        else:
            write_u32_le(buffer, 0x3030755C)  # \u00
            write_u16_le(buffer, read_u16_le(_HEX, 2 * byte))
        stop = min(at + _CLOSE, end)
    return at


def put_quoted(buffer: BytesWriter, data: bytes) -> None:
    buffer.append(ord('"'))
    put_text(buffer, data, 0, len(data))
    buffer.append(ord('"'))


def quoted(text: str) -> bytes:
    buffer = BytesWriter()
    put_quoted(buffer, text.encode())
    return buffer.getvalue()
