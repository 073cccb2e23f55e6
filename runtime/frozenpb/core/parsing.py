"""From wire bytes to a message."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from ..codec import parse as codec
from ..streams import files
from ..streams.primitives import slice_of
from . import inputs
from .registry import ExtensionRegistry, scope_of

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from ..bridges.async_streams import AsyncReadable
    from .message import Message

M = TypeVar("M", bound="Message")
M_co = TypeVar("M_co", covariant=True)


def parse(cls: type[M], given: Any, registry: object, partial: bool) -> M:
    return parser_for(cls)._read(given, registry, partial)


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
        self._class: Any = message_class  # stored pickles name this slot

    def _take_bytes(
        self, data: bytes, registry: object, depth: int, partial: bool = True
    ) -> M_co:
        run = codec.parse_partial if partial else codec.parse
        message: Any = run(self._class._TABLE, data, scope_of(registry), depth)
        parsed: M_co = message
        return parsed

    def _read(self, given: object, registry: object, partial: bool) -> M_co:
        scope_of(registry)  # a wrong one is refused before a stream is used up
        data = inputs.read_all(given)
        return self._take_bytes(data, registry, inputs.depth_of(given), partial)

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
        return self._read(given, registry, False)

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
        return self._read(*sliced(arguments), partial=True)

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

    def aiterDelimitedFrom(
        self, reader: AsyncReadable, registry: ExtensionRegistry | None = None
    ) -> AsyncIterator[M_co]:
        from ..bridges.async_streams import messages_from

        return messages_from(reader, self.parseFrom, registry)


def parser_for(message_class: type[M]) -> Parser[M]:
    derived = message_class._TABLE.prepared().descriptor.derived
    if message_class not in derived:
        derived.setdefault(message_class, Parser(message_class))
    shared: Parser[M] = derived[message_class]
    return shared
