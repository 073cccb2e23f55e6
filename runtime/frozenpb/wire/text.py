"""Strings that proto2 lets through although they are not valid UTF-8."""

from __future__ import annotations

import re

# Java replaces an encoded surrogate with one U+FFFD, where Python gives three.
_ENCODED_SURROGATE = rb"\xed[\xa0-\xbf][\x80-\xbf]?"


class MalformedText(str):
    """Text with U+FFFD for the bad parts, which remembers the bytes it came from."""

    # Stored pickles name this class and its module.
    raw: bytes


def decode(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        text = MalformedText(re.sub(_ENCODED_SURROGATE, b"\xff", raw), errors="replace")
        text.raw = raw
        return text


def utf8(text: str) -> bytes:
    return text.raw if type(text) is MalformedText else text.encode()
