"""Java's CodedInputStream: reading the wire format one value at a time."""

from __future__ import annotations

import io
import struct
from typing import TYPE_CHECKING, Any, TypeVar, overload

from ..codec import wire
from ..errors import InvalidProtocolBufferException
from ..wire import text
from . import files
from .primitives import as_bytes, checked_depth_limit, is_buffer, signed

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from ..core.message import Message
    from ..core.parsing import Parser
    from ..core.registry import ExtensionRegistry

M = TypeVar("M", bound="Message")


def slice_of(data: Buffer, offset: int, length: int) -> bytes:
    whole = as_bytes(data, "data")
    if not 0 <= offset <= offset + length <= len(whole):
        raise IndexError(f"{length} bytes at {offset} are not within {len(whole)}")
    return whole[offset : offset + length]


class CodedInputStream:
    """Reads from a buffer or a binary file object, at most one byte ahead."""

    def __init__(self, stream: files.Readable) -> None:
        self._stream = stream
        self._peeked = b""
        self._position = 0
        self._counted_from = 0
        self._limit = -1  # a position; negative if there is none
        self._size_limit: int = wire.MAX_SIZE
        self._last_tag = 0
        self._last_tag_position = 0
        self._recording: list[bytes] | None = None
        self.depth_limit: int = wire.DEFAULT_DEPTH

    @staticmethod
    def newInstance(
        source: Buffer | files.Readable, offset: int = 0, length: int | None = None
    ) -> CodedInputStream:
        untyped: Any = source
        if length is not None:
            untyped = slice_of(untyped, offset, length)
        elif offset:
            raise TypeError("CodedInputStream.newInstance: an offset needs a length")
        if is_buffer(untyped) or not hasattr(untyped, "read"):
            untyped = io.BytesIO(as_bytes(untyped, "CodedInputStream"))
        return CodedInputStream(untyped)

    def setRecursionLimit(self, limit: int) -> int:
        """Change the nesting that is accepted, and return the old limit."""
        old, self.depth_limit = self.depth_limit, checked_depth_limit(limit)
        return old

    def setSizeLimit(self, limit: int) -> int:
        """Bound the bytes read since `resetSizeCounter`, and return the old limit."""
        if not 0 <= limit <= wire.MAX_SIZE:
            raise ValueError(
                f"the size limit must be 0 to {wire.MAX_SIZE}, not {limit}"
            )
        old, self._size_limit = self._size_limit, limit
        return old

    def enableAliasing(self, enabled: bool) -> None:
        """Only a hint, in Java too: what is read is always a copy."""

    def checkRecursionLimit(self) -> None:
        self._inner_depth()

    def resetSizeCounter(self) -> None:
        self._counted_from = self._position

    def getTotalBytesRead(self) -> int:
        return self._position - self._counted_from

    def pushLimit(self, size: int) -> int:
        self._check_available(size)
        old, self._limit = self._limit, self._position + size
        return old

    def popLimit(self, oldLimit: int) -> None:
        self._limit = oldLimit

    def getBytesUntilLimit(self) -> int:
        return -1 if self._limit < 0 else self._limit - self._position

    def isAtEnd(self) -> bool:
        if self._position == self._limit:
            return True
        self._peeked = self._peeked or files.read_some(self._stream, 1)
        if not self._peeked and self._limit >= 0:
            raise files.truncated()
        return not self._peeked

    def _check_available(self, size: int) -> None:
        if size < 0:
            raise InvalidProtocolBufferException(f"A field claims a size of {size}")
        if 0 <= self._limit < self._position + size:
            raise files.truncated()
        if self.getTotalBytesRead() + size > self._size_limit:
            raise InvalidProtocolBufferException(
                f"Protocol message was too large: the size limit is {self._size_limit}"
            )

    def _take(self, size: int) -> bytes:
        data = self._peeked[:size]
        self._peeked = self._peeked[size:]
        data += files.read_up_to(self._stream, size - len(data))
        self._check_available(len(data))
        self._position += len(data)
        if self._recording is not None:
            self._recording.append(data)
        return data

    def read(self, size: int, /) -> bytes:
        """Read as a file does, ending at the current limit."""
        if self._limit >= 0:
            return self.readRawBytes(min(size, self.getBytesUntilLimit()))
        room = self._size_limit - self.getTotalBytesRead()
        return self._take(min(size, max(room, 0) + 1))

    def readRawBytes(self, size: int) -> bytes:
        self._check_available(size)
        data = self._take(size)
        if len(data) != size:
            raise files.truncated()
        return data

    def skipRawBytes(self, size: int) -> None:
        self.readRawBytes(size)

    def readRawByte(self) -> int:
        return signed(self.readRawBytes(1)[0], 8)

    def readUInt64(self) -> int:
        return files.read_varint(self, self.readRawBytes(1)[0])

    def readUInt32(self) -> int:
        return self.readUInt64() & 0xFFFFFFFF

    def readInt64(self) -> int:
        return signed(self.readUInt64(), 64)

    def readInt32(self) -> int:
        return signed(self.readUInt64(), 32)

    def readSInt64(self) -> int:
        return wire.unzigzag(self.readUInt64())

    def readSInt32(self) -> int:
        return wire.unzigzag(self.readUInt32())

    def readBool(self) -> bool:
        return self.readUInt64() != 0

    def readFixed64(self) -> int:
        return int.from_bytes(self.readRawBytes(8), "little")

    def readFixed32(self) -> int:
        return int.from_bytes(self.readRawBytes(4), "little")

    def readSFixed64(self) -> int:
        return signed(self.readFixed64(), 64)

    def readSFixed32(self) -> int:
        return signed(self.readFixed32(), 32)

    def readDouble(self) -> float:
        return float(struct.unpack("<d", self.readRawBytes(8))[0])

    def readFloat(self) -> float:
        return float(struct.unpack("<f", self.readRawBytes(4))[0])

    def readBytes(self) -> bytes:
        return self.readRawBytes(self.readInt64())

    def readString(self) -> str:
        return str(text.decode(self.readBytes()))

    def readStringRequireUtf8(self) -> str:
        try:
            return self.readBytes().decode()
        except UnicodeDecodeError:
            raise InvalidProtocolBufferException(
                "A string is not valid UTF-8"
            ) from None

    readEnum = readRawVarint32 = readInt32
    readRawVarint64 = readInt64
    readRawLittleEndian32 = readSFixed32
    readRawLittleEndian64 = readSFixed64
    readByteArray = readByteBuffer = readBytes

    @staticmethod
    def decodeZigZag32(value: int) -> int:
        return wire.unzigzag(value & 0xFFFFFFFF)

    @staticmethod
    def decodeZigZag64(value: int) -> int:
        return wire.unzigzag(value & 2**64 - 1)

    def readTag(self) -> int:
        """Return the next tag, or 0 at the end."""
        if self.isAtEnd():
            self._last_tag = 0
            return 0
        self._last_tag_position = self._position
        tag = self._last_tag = self.readUInt64()
        if not 0 < tag >> 3 <= wire.MAX_FIELD_NUMBER:
            raise InvalidProtocolBufferException(f"Invalid tag: {tag}")
        return tag

    def getLastTag(self) -> int:
        return self._last_tag

    def checkLastTagWas(self, tag: int) -> None:
        if self._last_tag != tag:
            raise InvalidProtocolBufferException(
                "Protocol message end-group tag did not match expected tag"
            )

    def skipField(self, tag: int) -> bool:
        """Skip the value of a tag. Return False if the tag ends a group."""
        match tag & 7:
            case wire.VARINT:
                self.readUInt64()
            case wire.FIXED64:
                self.readRawBytes(8)
            case wire.DELIMITED:
                self.readBytes()
            case wire.START_GROUP:
                self.depth_limit = self._inner_depth()
                try:
                    self.skipMessage()
                finally:
                    self.depth_limit += 1
                self.checkLastTagWas(tag + 1)
            case wire.END_GROUP:
                return False
            case wire.FIXED32:
                self.readRawBytes(4)
            case _:
                raise InvalidProtocolBufferException(f"Invalid wire type in tag {tag}")
        return True

    def skipMessage(self) -> None:
        while (tag := self.readTag()) and self.skipField(tag):
            pass

    def _inner_depth(self) -> int:
        if self.depth_limit == 0:
            raise InvalidProtocolBufferException(
                "Protocol message had too many levels of nesting"
            )
        return self.depth_limit - 1

    def read_field(self, tag: int) -> bytes:
        """Return the value of a tag as it stands on the wire."""
        pieces: list[bytes] = []
        self._recording = pieces
        try:
            self.skipField(tag)
        finally:
            self._recording = None
        return b"".join(pieces)

    @overload
    def readMessage(
        self, into: Parser[M], registry: ExtensionRegistry | None = None
    ) -> M: ...

    @overload
    def readMessage(
        self, into: Message.Builder, registry: ExtensionRegistry | None = None
    ) -> None: ...

    def readMessage(self, into: Any, registry: ExtensionRegistry | None = None) -> Any:
        return self._read_nested(self.readBytes(), into, registry)

    @overload
    def readGroup(
        self, number: int, into: Parser[M], registry: ExtensionRegistry | None = None
    ) -> M: ...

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
        return self._read_nested(self._read_group(number), into, registry)

    def _read_group(self, number: int) -> bytes:
        data = self.read_field(number << 3 | wire.START_GROUP)
        return data[: self._last_tag_position - self._position]

    def read_message(self) -> bytes:
        """Read to the end of the group that the last tag began, or of the input."""
        if self._last_tag & 7 == wire.START_GROUP:
            return self._read_group(self._last_tag >> 3)
        self._last_tag = 0
        return files.read_to_end(self)

    def _read_nested(
        self, data: bytes, into: Any, registry: ExtensionRegistry | None
    ) -> Any:
        inner = CodedInputStream(io.BytesIO(data))
        inner.depth_limit = self._inner_depth()
        if hasattr(into, "parsePartialFrom"):
            return into.parsePartialFrom(inner, registry)
        into.mergeFrom(inner, registry)
        return None
