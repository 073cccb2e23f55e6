"""Strings as JSON quotes them."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64

from ..output import put_span
from ..wire import word
from .escapes import lookup
from .scanning import first_marked, marks

_LETTERS: Final = b'btnfr"\\'
_MEANINGS: Final = b'\b\t\n\f\r"\\'
_LETTER_OF: Final = lookup(_MEANINGS, _LETTERS)
MEANING_OF: Final = lookup(_LETTERS + b"/", _MEANINGS + b"/")
_HEX: Final = b"0123456789abcdef"


def _plain_until(data: bytes, at: i64, end: i64) -> i64:
    """Find a byte that may need an escape. Java escapes `<>&='` for HTML's sake."""
    while at < end:
        bits = word(data, at, end)
        found = marks(bits, 0, 0xE0) | marks(bits, ord("\\"), 0xFF)
        found |= marks(bits, ord('"'), 0xFA) | marks(bits, ord("<"), 0xFC)  # "#&' <=>?
        found |= marks(bits, 0xE2, 0xFF)  # begins the separators U+2028 and U+2029
        if found:
            return at + first_marked(found)
        at += 8
    return end


def put_quoted(buffer: BytesWriter, data: bytes, at: i64, end: i64) -> None:
    """Quote valid UTF-8."""
    buffer.append(ord('"'))
    while at < end:
        stop = _plain_until(data, at, end)
        put_span(buffer, data, at, stop)
        if stop == end:
            break
        byte: i64 = data[stop]
        at = stop + 1
        if _LETTER_OF[byte]:
            buffer.append(ord("\\"))
            buffer.append(_LETTER_OF[byte])
        elif byte == 0xE2 and data[at] == 0x80 and data[at + 1] | 1 == 0xA9:
            buffer.write(b"\\u2029" if data[at + 1] & 1 else b"\\u2028")
            at += 2
        elif byte == 0xE2 or byte == ord("#") or byte == ord("?"):
            buffer.append(data[stop])
        else:
            buffer.write(b"\\u00")
            buffer.append(_HEX[byte >> 4])
            buffer.append(_HEX[byte & 15])
    buffer.append(ord('"'))


def quoted(text: str) -> bytes:
    buffer, data = BytesWriter(), text.encode()
    put_quoted(buffer, data, 0, len(data))
    return buffer.getvalue()
