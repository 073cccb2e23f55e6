"""What printers and parsers are given: messages, strings, buffers and files."""

from __future__ import annotations

from codecs import BOM_UTF8
from typing import Protocol, TypeAlias

from ..core.readable import MessageOrBuilder
from ..errors import wrong_type


class _File(Protocol):
    def read(self) -> str | bytes: ...


class Appendable(Protocol):
    def write(self, text: str, /) -> object: ...


Document: TypeAlias = str | bytes | bytearray | memoryview | _File


def printable(message: object) -> MessageOrBuilder:
    if not isinstance(message, MessageOrBuilder):
        raise wrong_type("print", "a message or a builder", message)
    return message


class NotText(Exception):
    """Bytes that are not UTF-8, or a string that has a lone surrogate."""

    def __init__(self, before: bytes) -> None:
        self.before = before


def utf8_of(document: Document) -> bytes:
    """Return valid UTF-8, without a byte-order mark."""
    content = document.read() if hasattr(document, "read") else document
    try:
        if isinstance(content, str):
            return content.encode().removeprefix(BOM_UTF8)
        if not isinstance(content, bytes | bytearray | memoryview):
            raise wrong_type("input", "text, bytes or an open file", document)
        data = bytes(content).removeprefix(BOM_UTF8)
        if not data.isascii():
            data.decode()
        return data
    except UnicodeEncodeError as error:
        raise NotText(utf8_of(error.object[: error.start])) from None
    except UnicodeDecodeError as error:
        raise NotText(error.object[: error.start]) from None
