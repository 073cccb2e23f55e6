"""The exceptions that frozenpb raises beside Python's own."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from enum import Enum
from typing import Any, ClassVar, Final, Self

REDACTED: Final = "[REDACTED]"


class InvalidProtocolBufferException(ValueError):
    """Wire bytes or JSON that are not a valid message."""

    InvalidWireTypeException: ClassVar[type[InvalidProtocolBufferException]]

    unfinished: Any = None
    path: tuple[str | int, ...] = ()  # to a fault in JSON: names, keys and indexes

    def getMessage(self) -> str:
        return str(self)

    def getUnfinishedMessage(self) -> Any:
        """Return the message of the fields before the fault, or None."""
        return self.unfinished

    def setUnfinishedMessage(self, message: object) -> Self:
        self.unfinished = message
        return self


class InvalidWireTypeException(InvalidProtocolBufferException):
    """A tag has the wire type 6 or 7."""


InvalidProtocolBufferException.InvalidWireTypeException = InvalidWireTypeException


class OutOfSpaceException(OSError):
    """The buffer of a CodedOutputStream is full."""


class UninitializedMessageException(ValueError):
    """A message was built without all of its required fields."""

    def __init__(self, missing: Iterable[str]) -> None:
        self._missing = tuple(missing)
        super().__init__(self._missing)

    def __str__(self) -> str:
        return "Message missing required fields: " + ", ".join(self._missing)

    def getMessage(self) -> str:
        return str(self)

    def getMissingFields(self) -> tuple[str, ...]:
        return self._missing

    def asInvalidProtocolBufferException(self) -> InvalidProtocolBufferException:
        return InvalidProtocolBufferException(str(self))


class UnsupportedOperationException(TypeError, ValueError):
    """A reflective call that does not suit the kind of field it was given."""


class InvalidEscapeSequenceException(ValueError):
    """A backslash that begins no escape of the text format."""


class DescriptorValidationException(ValueError):
    """A FileDescriptorProto that does not describe a legal schema."""

    def __init__(self, symbol: str, description: str, proto: object) -> None:
        super().__init__(symbol, description, proto)
        self._proto = proto
        self._symbol = symbol
        self._description = description

    def __str__(self) -> str:
        return f"{self._symbol}: {self._description}"

    def getProblemSymbolName(self) -> str:
        return self._symbol

    def getProblemProto(self) -> Any:
        """Return the declaration at fault, such as a FieldDescriptorProto."""
        return self._proto

    def getDescription(self) -> str:
        return self._description


def show(value: object) -> str:
    """Describe a value for an error message, briefly however large it is."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"an integer of {value.bit_length()} bits"
    is_message = hasattr(value, "toBuilder") or hasattr(value, "SerializeToString")
    if is_message and not isinstance(value, type):
        return f"{type(value).__qualname__}(...)"
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 70
    return shortener.repr(value)


def wrong_type(where: str, expected: str, value: object, shown: str = "") -> TypeError:
    """Most values are named by type alone: a dict or a string may be a whole message."""
    if not shown and isinstance(value, (int, float, type, Enum)):
        shown = show(value)
    found = type(value).__qualname__
    got = f"{shown} ({found})" if shown else found
    return TypeError(f"{where}: expected {expected}, got {got}")


def foreign(type_name: str, name: str) -> ValueError:
    return ValueError(f"{name} does not belong to this {type_name}")


def too_large(size: int) -> InvalidProtocolBufferException:
    return InvalidProtocolBufferException(
        f"Protocol message was too large: {size} bytes is over the limit of 2 GiB"
    )


def too_deep(action: str) -> ValueError:
    return ValueError(f"the message is nested too deeply to {action}")
