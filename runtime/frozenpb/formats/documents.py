"""What printers and parsers are given: messages, strings, buffers and files."""

from __future__ import annotations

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
