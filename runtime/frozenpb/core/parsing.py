"""From wire bytes to a message."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from ..codec import parse as codec
from ..streams import files
from ..streams.coded_input import slice_of
from . import inputs
from .registry import ExtensionRegistry, scope_of

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from .message import Message

M = TypeVar("M", bound="Message")
M_co = TypeVar("M_co", bound="Message", covariant=True)


def parse(cls: type[M], given: Any, registry: object, partial: bool) -> M:
    scope, data = scope_of(registry), inputs.read_all(given)
    run = codec.parse_partial if partial else codec.parse
    message: Any = run(cls._TABLE, data, scope, inputs.depth_of(given))
    parsed: M = message
    return parsed


def sliced(arguments: tuple[Any, ...]) -> tuple[Any, ExtensionRegistry | None]:
    """Sort out Java's overloads: `data[, offset, length][, registry]`."""
    if len(arguments) == 1:
        return arguments[0], None
    match arguments:
        case (data, registry):
            return data, registry
        case (data, offset, length):
            return slice_of(data, offset, length), None
        case (data, offset, length, registry):
            return slice_of(data, offset, length), registry
    raise TypeError(f"expected 1 to 4 arguments, got {len(arguments)}")


class Parser(Generic[M_co]):
    """Parses one message type. `parsePartial*` does not insist on required fields."""

    __slots__ = ("_class",)

    def __init__(self, message_class: type[M_co]) -> None:
        self._class = message_class  # stored pickles name this slot

    @overload
    def parseFrom(
        self, data: inputs.Input, registry: ExtensionRegistry | None = None, /
    ) -> M_co: ...

    @overload
    def parseFrom(
        self,
        data: Buffer,
        offset: int,
        length: int,
        registry: ExtensionRegistry | None = None,
        /,
    ) -> M_co: ...

    def parseFrom(self, *arguments: Any) -> M_co:
        given, registry = sliced(arguments)
        return parse(self._class, given, registry, partial=False)

    @overload
    def parsePartialFrom(
        self, data: inputs.Input, registry: ExtensionRegistry | None = None, /
    ) -> M_co: ...

    @overload
    def parsePartialFrom(
        self,
        data: Buffer,
        offset: int,
        length: int,
        registry: ExtensionRegistry | None = None,
        /,
    ) -> M_co: ...

    def parsePartialFrom(self, *arguments: Any) -> M_co:
        return parse(self._class, *sliced(arguments), partial=True)

    def parseDelimitedFrom(
        self, stream: files.Readable, registry: ExtensionRegistry | None = None
    ) -> M_co | None:
        data = inputs.read_delimited(stream)
        return None if data is None else self.parseFrom(data, registry)

    def parsePartialDelimitedFrom(
        self, stream: files.Readable, registry: ExtensionRegistry | None = None
    ) -> M_co | None:
        data = inputs.read_delimited(stream)
        return None if data is None else self.parsePartialFrom(data, registry)

    def iterDelimitedFrom(
        self, stream: files.Readable, registry: ExtensionRegistry | None = None
    ) -> Iterator[M_co]:
        while (message := self.parseDelimitedFrom(stream, registry)) is not None:
            yield message


def parser_for(message_class: type[M]) -> Parser[M]:
    parser: Any = message_class._TABLE.plans.setdefault("parser", Parser(message_class))
    shared: Parser[M] = parser
    return shared
