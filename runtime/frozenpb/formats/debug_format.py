"""Java's `DebugFormat`."""

from __future__ import annotations

from typing import Any, overload

from ..core.readable import MessageOrBuilder
from ..core.unknown import UnknownFieldSet
from ..schema.descriptors import FieldDescriptor
from .text_printer import DEBUG_PRINTER


class DebugFormat:
    """Text for logs, with `[REDACTED]` for secrets and the values of unknown fields."""

    def __init__(self, single_line: bool) -> None:
        self._printer = DEBUG_PRINTER.emittingSingleLine(single_line)

    @staticmethod
    def singleLine() -> DebugFormat:
        return DebugFormat(True)

    @staticmethod
    def multiline() -> DebugFormat:
        return DebugFormat(False)

    @overload
    def toString(self, message: MessageOrBuilder | UnknownFieldSet, /) -> str: ...

    @overload
    def toString(self, field: FieldDescriptor, value: Any, /) -> str: ...

    def toString(self, subject: Any, /, *value: Any) -> str:
        if value:
            return self._printer.printFieldToString(subject, *value)
        return self._printer.printToString(subject)

    def lazyToString(self, message: MessageOrBuilder | UnknownFieldSet) -> _Lazy:
        """Return an object that prints only when it is turned into a string."""
        return _Lazy(self, message)


class _Lazy:
    def __init__(
        self, format: DebugFormat, message: MessageOrBuilder | UnknownFieldSet
    ) -> None:
        self._format = format
        self._message = message

    def toString(self) -> str:
        return self._format.toString(self._message)

    __str__ = __repr__ = toString
