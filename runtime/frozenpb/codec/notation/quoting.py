"""Strings as JSON quotes them."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter, write_u32_le
from mypy_extensions import i64, u64

from ..wire import HIGH_BITS, word
from .escapes import lookup
from .scanning import EACH, below, in_ascii, matching, put_unmarked

_LETTERS: Final = b'btnfr"\\'
_MEANINGS: Final = b'\b\t\n\f\r"\\'
_LETTER_OF: Final = lookup(_MEANINGS, _LETTERS)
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
    buffer.append(ord('"'))
    while at < end:
        bits = word(data, at, len(data))
        count = put_unmarked(buffer, bits, _suspects(bits), end - at)
        if count == 8:  # kept apart, so that the next word need not wait for this one
            at += 8
        elif (at := at + count) < end:
            at = _put_suspect(buffer, data, at)
    buffer.append(ord('"'))


def _put_suspect(buffer: BytesWriter, data: bytes, at: i64) -> i64:
    byte: i64 = data[at]
    if _LETTER_OF[byte]:
        buffer.append(ord("\\"))
        buffer.append(_LETTER_OF[byte])
    elif byte == 0xE2 and data[at + 1] == 0x80 and data[at + 2] | 1 == 0xA9:
        buffer.write(b"\\u2029" if data[at + 2] & 1 else b"\\u2028")
        return at + 3
    elif byte == 0xE2 or byte == ord("#") or byte == ord("?"):
        buffer.append(data[at])
    else:
        write_u32_le(buffer, 0x3030755C)  # \u00
        buffer.append(_HEX[byte >> 4])
        buffer.append(_HEX[byte & 15])
    return at + 1


def quoted(text: str) -> bytes:
    buffer, data = BytesWriter(), text.encode()
    put_quoted(buffer, data, 0, len(data))
    return buffer.getvalue()
