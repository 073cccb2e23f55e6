"""C-style escapes, as used by the text format and by defaults in descriptors."""

from __future__ import annotations

import codecs
import re
from typing import Any

_LETTERS = dict(zip(b"abtnvfr\"'\\", b"\a\b\t\n\v\f\r\"'\\", strict=True))
_ESCAPED: Any = [
    chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}" for byte in range(256)
]
for _letter, _byte in _LETTERS.items():
    _ESCAPED[_byte] = "\\" + chr(_letter)
_ASCII_ESCAPED = _ESCAPED[:128]

_NEEDS_ESCAPE = re.compile(r"[^ !#-&(-\[\]-~]").search
# Matches if Python's own decoder, which is far faster, reads every escape alike.
_AS_IN_PYTHON = re.compile(rb"(?:[^\\]++|\\[0-3abtnvfr\"'\\])*+").fullmatch
_ESCAPE = re.compile(
    rb"\\(?:([0-7]{1,3})|[xX]([0-9a-fA-F]{1,2})|(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|(.?))",
    re.DOTALL,
)


def escape_bytes(data: bytes) -> str:
    text = data.decode("latin-1")
    return _escape_all(data) if _NEEDS_ESCAPE(text) else text


def escape_text(text: str) -> str:
    return _escape_all(text.encode()) if _NEEDS_ESCAPE(text) else text


def _escape_all(data: bytes) -> str:
    return codecs.charmap_decode(data, "strict", _ESCAPED)[0]


def escape_only_ascii(text: str) -> str:
    return text.translate(_ASCII_ESCAPED)


def _unescape_one(match: re.Match[bytes]) -> bytes:
    octal, hexadecimal, unicode, letter = match.groups()
    if octal:
        return bytes((int(octal, 8) & 0xFF,))
    if hexadecimal:
        return bytes((int(hexadecimal, 16),))
    if unicode:
        point = int(unicode[1:], 16)
        if point <= 0x10FFFF and not 0xD800 <= point <= 0xDFFF:
            return chr(point).encode()
    elif letter == b"?":
        return b"?"
    elif letter and letter[0] in _LETTERS:
        return bytes((_LETTERS[letter[0]],))
    raise ValueError(f"Invalid escape sequence: '{match[0].decode(errors='replace')}'")


def unescape(data: bytes) -> bytes:
    if _AS_IN_PYTHON(data):
        return data.decode("unicode_escape").encode("latin-1")
    return _ESCAPE.sub(_unescape_one, data)
