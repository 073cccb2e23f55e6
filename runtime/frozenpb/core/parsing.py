"""From wire bytes to a message."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from ..errors import UninitializedMessageException
from ..schema.mirror import NO_EXTENSIONS, Extensions, Purpose, mirror_of
from ..wire import streams, upb
from ..wire.coded_input import slice_of
from . import inputs, required
from .registry import ExtensionRegistry, extensions_in

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from .message import Message

M = TypeVar("M", bound="Message")
M_co = TypeVar("M_co", bound="Message", covariant=True)


def parse_partial(cls: type[M], data: bytes, known: Extensions = NO_EXTENSIONS) -> M:
    descriptor = cls._layout.descriptor
    mirror = mirror_of(descriptor, Purpose.COMPLETE, known)
    message: M
    if mirror.upb_checks_required:
        message = cls._wrap(mirror.parse(data))
        if not mirror.has_required:
            return message
        try:
            # upb checks faster while it writes than when it is asked to check.
            message._bytes = upb.serialize_complete(message._source)
        except upb.EncodeError:
            pass
        else:
            return message
    mirror = mirror_of(descriptor, Purpose.PARTIAL, known)
    message = cls._wrap(mirror.parse(data))
    return message


def parse(
    cls: type[M], given: Any, registry: ExtensionRegistry | None, partial: bool
) -> M:
    known = NO_EXTENSIONS if registry is None else extensions_in(registry)
    if type(given) is bytes:
        message = parse_partial(cls, given, known)
    else:
        message = parse_partial(cls, inputs.read_all(given), known)
        inputs.check_depth(message._source, given)
    if partial or required.is_complete(message):
        return message
    missing = UninitializedMessageException(required.missing(message))
    error = missing.asInvalidProtocolBufferException()
    error.unfinished = message
    raise error


def direct_parser(cls: type[Message]) -> Callable[[bytes], upb.Source] | None:
    """Return upb's own parse function, if its result needs no further check."""
    mirror = mirror_of(cls._layout.descriptor, Purpose.COMPLETE)
    return None if mirror.has_required else mirror.from_string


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
        self._class = message_class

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
        self, stream: streams.Readable, registry: ExtensionRegistry | None = None
    ) -> M_co | None:
        data = inputs.read_delimited(stream)
        return None if data is None else self.parseFrom(data, registry)

    def parsePartialDelimitedFrom(
        self, stream: streams.Readable, registry: ExtensionRegistry | None = None
    ) -> M_co | None:
        data = inputs.read_delimited(stream)
        return None if data is None else self.parsePartialFrom(data, registry)

    def iterDelimitedFrom(
        self, stream: streams.Readable, registry: ExtensionRegistry | None = None
    ) -> Iterator[M_co]:
        while (message := self.parseDelimitedFrom(stream, registry)) is not None:
            yield message
