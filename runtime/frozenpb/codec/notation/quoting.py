"""Strings as JSON quotes them."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter, read_u16_le, write_u16_le, write_u32_le
from mypy_extensions import i64, u8, u16, u64

from ..wire import HIGH_BITS, word
from .escapes import lookup
from .scanning import EACH, below, first_marked, in_ascii, matching, put_unmarked

_LETTERS: Final = b'btnfr"\\'
_MEANINGS: Final = b'\b\t\n\f\r"\\'
_BY_NUMBER: Final = bytes(range(32)) + b"<>&='\xe2"
_LETTER_OF: Final = lookup(_BY_NUMBER + _MEANINGS, b"u" * len(_BY_NUMBER) + _LETTERS)
MEANING_OF: Final = lookup(_LETTERS + b"/", _MEANINGS + b"/")
_HEX: Final = b"0123456789abcdef"


def _suspects(bits: u64) -> u64:
    """Mark what may need an escape. Java escapes `<>&='` for HTML's sake."""
    marks = below(bits, 0x20) | matching(bits, ord("\\"))
    marks |= matching(bits & 0xFA * EACH, ord('"'))  # or # & '
    marks |= matching(bits & 0xFC * EACH, ord("<"))  # or = > ?
    separators = matching(bits, 0xE2) & bits & HIGH_BITS  # U+2028 and U+2029
    return in_ascii(bits, marks) | separators


def put_quoted(buffer: BytesWriter, data: bytes, at: i64, end: i64) -> None:
    """Quote valid UTF-8."""
    letters = _LETTER_OF
    buffer.append(ord('"'))
    while at < end:
        bits = word(data, at, len(data))
        found = _suspects(bits)
        if not found or at + first_marked(found) >= end:
            put_unmarked(buffer, bits, 0, end - at)
            at += 8
            continue
        stop = min(at + 8, end)
        while at < stop:
            byte: i64 = data[at]
            letter: i64 = letters[byte]
            at += 1
            if not letter:
                buffer.append(u8(byte))
            elif letter != ord("u"):
                write_u16_le(buffer, u16(letter << 8 | ord("\\")))
            elif byte != 0xE2:
                write_u32_le(buffer, 0x3030755C)  # \u00
                buffer.append(_HEX[byte >> 4])
                buffer.append(_HEX[byte & 15])
            elif read_u16_le(data, at) | 0x100 == 0xA980:
                buffer.write(b"\\u2028" if data[at + 1] == 0xA8 else b"\\u2029")
                at += 2
            else:
                buffer.append(0xE2)
    buffer.append(ord('"'))


def quoted(text: str) -> bytes:
    buffer, data = BytesWriter(), text.encode()
    put_quoted(buffer, data, 0, len(data))
    return buffer.getvalue()
