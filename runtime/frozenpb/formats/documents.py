"""Text as it comes from a string, a buffer or a file."""

from __future__ import annotations

from typing import Protocol, TypeAlias

from ..errors import wrong_type


class _File(Protocol):
    def read(self) -> str | bytes: ...


class Appendable(Protocol):
    def write(self, text: str, /) -> object: ...


Document: TypeAlias = str | bytes | bytearray | memoryview | _File


def text_of(document: Document) -> str:
    """Return the text without a byte-order mark. Bytes must be UTF-8."""
    content = getattr(document, "read", lambda: document)()
    if isinstance(content, str):
        return content.removeprefix("\ufeff")
    if isinstance(content, bytes | bytearray | memoryview):
        return str(content, "utf-8-sig")
    raise wrong_type("input", "text, bytes or an open file", document)
