"""Java's CodedInputStream: reading the wire format one value at a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, TypeVar, cast, overload

from ..codec import kinds, wire
from ..codec.streams.source import Source
from ..codec.table import Field
from ..errors import InvalidProtocolBufferException, wrong_type
from ..wire.text import decode
from . import files
from .primitives import (
    Method,
    as_bytes,
    as_integer,
    checked_depth_limit,
    is_buffer,
    slice_of,
)

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from ..core.message import Message
    from ..core.parsing import Parser
    from ..core.registry import ExtensionRegistry
    from .coded_output import CodedOutputStream

T = TypeVar("T")

_INT32: Final = Field("CodedInputStream", kinds.INT32)


def _number(value: object, name: str) -> int:
    return as_integer(value, kinds.INT64, name)


def _reader(kind: int, result: type[T]) -> Method[Callable[[], T]]:
    field = Field("CodedInputStream", kind)
    return cast("Method[Callable[[], T]]", lambda self: self._source.value(field))


class _ReadVarint32:
    """Java has both a method and a static method of this name."""

    @overload
    def __get__(
        self, instance: None, owner: object
    ) -> Callable[[int, files.Readable], int]: ...

    @overload
    def __get__(
        self, instance: CodedInputStream, owner: object
    ) -> Callable[[], int]: ...

    def __get__(self, instance: CodedInputStream | None, owner: object) -> object:
        return _rest_of_varint32 if instance is None else instance.readInt32


def _rest_of_varint32(firstByte: int, stream: files.Readable) -> int:
    value: int = Source(bytes([firstByte & 0xFF]), stream, True).value(_INT32)
    return value


class CodedInputStream:
    """Reads from a buffer or a binary file object, at most one byte ahead."""

    def __init__(self, source: Source) -> None:
        source.size_limit = wire.MAX_SIZE
        self._source = source

    @staticmethod
    def newInstance(
        source: Buffer | files.Readable, offset: int = 0, length: int | None = None
    ) -> CodedInputStream:
        """Wrap part of a buffer, or a stream, for which Java's size means nothing."""
        untyped: Any = source
        if length is not None:
            untyped = slice_of(untyped, offset, length)
        elif not is_buffer(untyped) and hasattr(untyped, "read"):
            if offset < 0:
                raise ValueError(f"a buffer cannot have the size {offset}")
            return CodedInputStream(Source(b"", untyped, True))
        elif offset:
            raise TypeError("CodedInputStream.newInstance: an offset needs a length")
        data = as_bytes(untyped, "CodedInputStream")
        return CodedInputStream(Source(data, None, False))

    def setRecursionLimit(self, limit: int) -> int:
        """Change the nesting that is accepted, and return the old limit."""
        source = self._source
        old, source.depth_limit = source.depth_limit, checked_depth_limit(limit)
        return old

    def setSizeLimit(self, limit: int) -> int:
        """Bound the bytes read since `resetSizeCounter`, and return the old limit."""
        if not 0 <= limit <= wire.MAX_SIZE:
            raise ValueError(
                f"the size limit must be 0 to {wire.MAX_SIZE}, not {limit}"
            )
        old, self._source.size_limit = self._source.size_limit, limit
        return old

    def enableAliasing(self, enabled: bool) -> None:
        """Only a hint, in Java too: what is read never changes with its buffer."""

    def checkRecursionLimit(self) -> None:
        self._source.inner_depth()

    def resetSizeCounter(self) -> None:
        self._source.counted_from = self._source.position

    def getTotalBytesRead(self) -> int:
        return self._source.position - self._source.counted_from

    def pushLimit(self, size: int) -> int:
        source = self._source
        source.check_available(size := _number(size, "size"))
        old, source.limit = source.limit, source.position + size
        return old

    def popLimit(self, oldLimit: int) -> None:
        self._source.limit = _number(oldLimit, "limit")

    def getBytesUntilLimit(self) -> int:
        source = self._source
        return -1 if source.limit < 0 else source.limit - source.position

    def isAtEnd(self) -> bool:
        return self._source.at_end()

    def read(self, size: int, /) -> bytes:
        """Read as a file does, ending at the current limit."""
        return self._source.take_up_to(size)

    def readRawBytes(self, size: int) -> bytes:
        return self._source.take(_number(size, "size"))

    def skipRawBytes(self, size: int) -> None:
        self._source.take(_number(size, "size"))

    def readRawByte(self) -> int:
        return int.from_bytes(self._source.take(1), signed=True)

    readDouble = _reader(kinds.DOUBLE, float)
    readFloat = _reader(kinds.FLOAT, float)
    readInt32 = readEnum = _reader(kinds.INT32, int)
    readInt64 = readRawVarint64 = _reader(kinds.INT64, int)
    readUInt32 = _reader(kinds.UINT32, int)
    readUInt64 = _reader(kinds.UINT64, int)
    readSInt32 = _reader(kinds.SINT32, int)
    readSInt64 = _reader(kinds.SINT64, int)
    readFixed32 = _reader(kinds.FIXED32, int)
    readFixed64 = _reader(kinds.FIXED64, int)
    readSFixed32 = readRawLittleEndian32 = _reader(kinds.SFIXED32, int)
    readSFixed64 = readRawLittleEndian64 = _reader(kinds.SFIXED64, int)
    readBool = _reader(kinds.BOOL, bool)
    readBytes = readByteArray = readByteBuffer = _reader(kinds.BYTES, bytes)
    readRawVarint32 = _ReadVarint32()

    def readString(self) -> str:
        return str(decode(self._source.delimited()))

    def readStringRequireUtf8(self) -> str:
        try:
            return self._source.delimited().decode()
        except UnicodeDecodeError:
            raise InvalidProtocolBufferException(
                "A string is not valid UTF-8"
            ) from None

    @staticmethod
    def decodeZigZag32(value: int) -> int:
        return wire.unzigzag(value & 0xFFFFFFFF)

    @staticmethod
    def decodeZigZag64(value: int) -> int:
        return wire.unzigzag(value & 2**64 - 1)

    def readTag(self) -> int:
        """Return the next tag, or 0 at the end."""
        return self._source.tag()

    def getLastTag(self) -> int:
        return self._source.last_tag

    def checkLastTagWas(self, tag: int) -> None:
        self._source.check_last_tag(_number(tag, "tag"))

    def checkValidEndTag(self) -> None:
        """Refuse a last tag other than the 0 that ends the input."""
        self._source.check_last_tag(0)

    def skipField(self, tag: int, output: CodedOutputStream | None = None) -> bool:
        """Skip the value of a tag, or copy both. A tag that ends a group is refused."""
        tag = _number(tag, "tag")
        if tag & 7 == wire.END_GROUP:
            self.checkValidEndTag()
            return False
        if output is None:
            self._source.skip(tag)
        else:
            value = self._source.raw_value(tag)
            output.writeRawVarint32(tag)
            output.write(value)
        return True

    def skipMessage(self, output: CodedOutputStream | None = None) -> None:
        """Skip or copy the fields up to the end of the input or of a group."""
        while (tag := self._source.tag()) and tag & 7 != wire.END_GROUP:
            self.skipField(tag, output)

    @overload
    def readMessage(
        self, into: Parser[T], registry: ExtensionRegistry | None = None
    ) -> T: ...

    @overload
    def readMessage(
        self, into: Message.Builder, registry: ExtensionRegistry | None = None
    ) -> None: ...

    def readMessage(self, into: Any, registry: ExtensionRegistry | None = None) -> Any:
        source = self._source
        return _taker(into)(source.delimited(), registry, source.inner_depth())

    @overload
    def readGroup(
        self, number: int, into: Parser[T], registry: ExtensionRegistry | None = None
    ) -> T: ...

    @overload
    def readGroup(
        self,
        number: int,
        into: Message.Builder,
        registry: ExtensionRegistry | None = None,
    ) -> None: ...

    def readGroup(
        self, number: int, into: Any, registry: ExtensionRegistry | None = None
    ) -> Any:
        source = self._source
        return _taker(into)(source.group(number), registry, source.inner_depth())


def _taker(into: Any) -> Any:
    try:
        return into._take_bytes
    except AttributeError:
        raise wrong_type("CodedInputStream", "a Parser or a builder", into) from None
