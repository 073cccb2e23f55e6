"""Text as it comes from a string, a buffer or a file."""

from __future__ import annotations

from typing import Any, Final

from ...errors import wrong_type
from ..utf8 import is_utf8

_BYTE_ORDER_MARK: Final = b"\xef\xbb\xbf"


class NotText(Exception):
    """Bytes that are not UTF-8, or a string that has a lone surrogate."""

    def __init__(self, before: bytes) -> None:
        super().__init__()
        self.before = before


def utf8_of(document: Any) -> bytes:
    """Return valid UTF-8, without a byte-order mark."""
    is_file = not isinstance(document, str) and hasattr(document, "read")
    content: object = document.read() if is_file else document
    try:
        if isinstance(content, str):
            data = content.encode()
        elif isinstance(content, (bytes, bytearray, memoryview)):
            data = bytes(content)
            if not is_utf8(data, 0, len(data)):
                data.decode()  # which says where
        else:
            raise wrong_type("input", "text, bytes or an open file", document)
    except (UnicodeEncodeError, UnicodeDecodeError) as error:
        raise NotText(utf8_of(error.object[: error.start])) from None
    return data[3:] if data.startswith(_BYTE_ORDER_MARK) else data
