"""Java's CodedOutputStream: writing the wire format one value at a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import (
    TYPE_CHECKING,
    Any,
    Final,
    Generic,
    NamedTuple,
    SupportsFloat,
    TypeVar,
    cast,
)

from ..codec import kinds, wire
from ..codec.streams.sink import Sink, checked_tag, record_bytes, value_bytes
from ..codec.table import Field
from ..errors import OutOfSpaceException, UnsupportedOperationException
from . import files
from .primitives import Method, as_bytes, as_integer, as_unsigned, item_bytes, slice_of

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from ..core.message import Message
    from ..core.serializable import Serializable

T = TypeVar("T")

_TAG: Final = Field("tag", kinds.UINT32)
_MESSAGE: Final = Field("message", kinds.BYTES)


class _Methods(NamedTuple, Generic[T]):
    """The four methods that Java has for each scalar type."""

    writers: tuple[Method[Callable[[int, T], None]], Method[Callable[[T], None]]]
    size: Callable[[int, T], int]
    size_no_tag: Callable[[T], int]


def _methods(kind: int) -> _Methods[Any]:
    field = Field("CodedOutputStream", kind)
    writers: Any = (
        lambda out, number, value: out._sink.put_record(field, number, value),
        lambda out, value: out._sink.put_value(field, value),
    )
    return _Methods(
        writers,
        lambda number, value: len(record_bytes(field, number, value)),
        lambda value: len(value_bytes(field, value)),
    )


def _part(data: object, offset: int, length: int | None) -> bytes:
    if length is not None:
        return slice_of(data, offset, length)
    if offset:
        raise TypeError("CodedOutputStream: an offset needs a length")
    return data if type(data) is bytes else as_bytes(data, "CodedOutputStream")


def _any_sign(bits: int, write: Any) -> Method[Callable[[int], None]]:
    def method(out: CodedOutputStream, value: int) -> None:
        write(out, as_unsigned(value, bits, "CodedOutputStream"))

    return cast("Method[Callable[[int], None]]", method)


_DOUBLE: _Methods[SupportsFloat] = _methods(kinds.DOUBLE)
_FLOAT: _Methods[SupportsFloat] = _methods(kinds.FLOAT)
_INT32: _Methods[int] = _methods(kinds.INT32)
_INT64: _Methods[int] = _methods(kinds.INT64)
_UINT32: _Methods[int] = _methods(kinds.UINT32)
_UINT64: _Methods[int] = _methods(kinds.UINT64)
_SINT32: _Methods[int] = _methods(kinds.SINT32)
_SINT64: _Methods[int] = _methods(kinds.SINT64)
_FIXED32: _Methods[int] = _methods(kinds.FIXED32)
_FIXED64: _Methods[int] = _methods(kinds.FIXED64)
_SFIXED32: _Methods[int] = _methods(kinds.SFIXED32)
_SFIXED64: _Methods[int] = _methods(kinds.SFIXED64)
_BOOL: _Methods[bool] = _methods(kinds.BOOL)
_STRING: _Methods[str] = _methods(kinds.STRING)
_BYTES: _Methods[Buffer] = _methods(kinds.BYTES)


class CodedOutputStream:
    """Writes straight to a binary file object, or into a writable buffer."""

    OutOfSpaceException = OutOfSpaceException
    DEFAULT_BUFFER_SIZE: Final = 4096

    def __init__(self, target: files.Writable | memoryview) -> None:
        self._sink = Sink(target)
        self._deterministic = False

    @staticmethod
    def newInstance(
        target: files.Writable | Buffer, offset: int = 0, length: int | None = None
    ) -> CodedOutputStream:
        """Wrap part of a buffer, or a stream, for which Java's size means nothing."""
        untyped: Any = target
        if length is None and hasattr(untyped, "write"):  # an mmap is both
            return CodedOutputStream(untyped)
        view = memoryview(untyped).cast("B")
        if view.readonly:
            raise TypeError("CodedOutputStream needs a writable buffer: use bytearray")
        end = len(view) if length is None else offset + length
        if not 0 <= offset <= end <= len(view):
            raise ValueError(f"{offset} to {end} is not within {len(view)} bytes")
        return CodedOutputStream(view[offset:end])

    def write(
        self, data: Buffer | int, offset: int = 0, length: int | None = None, /
    ) -> None:
        """Write one byte, or all or part of a buffer."""
        if isinstance(data, int):
            self.writeRawByte(data)
        else:
            self._sink.put(_part(data, offset, length))

    writeLazy = write

    def flush(self) -> None:
        """Nothing is held back here. As in Java, the stream itself is not flushed."""

    def getTotalBytesWritten(self) -> int:
        return self._sink.written

    def spaceLeft(self) -> int:
        if self._sink.capacity < 0:
            raise UnsupportedOperationException("spaceLeft() needs a buffer")
        return self._sink.capacity - self._sink.written

    def checkNoSpaceLeft(self) -> None:
        if self.spaceLeft():
            raise ValueError("Did not write as much data as expected.")

    def useDeterministicSerialization(self) -> None:
        """From now on, write maps in Java's order of keys."""
        self._deterministic = True

    def isSerializationDeterministic(self) -> bool:
        return self._deterministic

    def writeTag(self, number: int, wireType: int) -> None:
        self._sink.put_value(_TAG, checked_tag(number, wireType))

    def writeRawByte(self, value: int) -> None:
        self._sink.put(bytes((value + 256 if -128 <= value < 0 else value,)))

    def writeRawBytes(
        self, data: Buffer, offset: int = 0, length: int | None = None
    ) -> None:
        self._sink.put(_part(data, offset, length))

    def writeByteArray(
        self, number: int, value: Buffer, offset: int = 0, length: int | None = None
    ) -> None:
        self.writeBytes(number, _part(value, offset, length))

    def _bytes_of(self, message: Serializable) -> bytes:
        if self._deterministic:
            return message._deterministic_bytes()
        return message.toByteArray()

    def writeMessage(self, number: int, message: Message) -> None:
        self._sink.put_record(_MESSAGE, number, self._bytes_of(message))

    def writeMessageNoTag(self, message: Message) -> None:
        self._sink.put_value(_MESSAGE, self._bytes_of(message))

    def writeGroup(self, number: int, message: Message) -> None:
        self.writeTag(number, wire.START_GROUP)
        message.writeTo(self)
        self.writeTag(number, wire.END_GROUP)

    def writeGroupNoTag(self, message: Message) -> None:
        message.writeTo(self)

    def writeMessageSetExtension(self, number: int, message: Message) -> None:
        self.writeRawMessageSetExtension(number, self._bytes_of(message))

    def writeRawMessageSetExtension(self, number: int, data: Buffer) -> None:
        self._sink.put(item_bytes(number, data))

    @staticmethod
    def computeTagSize(number: int) -> int:
        return wire.varint_size(checked_tag(number, wire.VARINT))

    @staticmethod
    def computeMessageSizeNoTag(message: Message) -> int:
        size = message.getSerializedSize()
        return wire.varint_size(size) + size

    @classmethod
    def computeMessageSize(cls, number: int, message: Message) -> int:
        return cls.computeTagSize(number) + cls.computeMessageSizeNoTag(message)

    @classmethod
    def computeGroupSize(cls, number: int, message: Message) -> int:
        return 2 * cls.computeTagSize(number) + message.getSerializedSize()

    @staticmethod
    def computeMessageSetExtensionSize(number: int, message: Message) -> int:
        return len(item_bytes(number, message.toByteArray()))

    @staticmethod
    def computeRawMessageSetExtensionSize(number: int, data: Buffer) -> int:
        return len(item_bytes(number, data))

    @staticmethod
    def encodeZigZag32(value: int) -> int:
        return wire.zigzag(as_integer(value, kinds.SINT32, "encodeZigZag32"))

    @staticmethod
    def encodeZigZag64(value: int) -> int:
        return wire.zigzag(as_integer(value, kinds.SINT64, "encodeZigZag64"))

    writeDouble, writeDoubleNoTag = _DOUBLE.writers
    computeDoubleSize = staticmethod(_DOUBLE.size)
    computeDoubleSizeNoTag = staticmethod(_DOUBLE.size_no_tag)

    writeFloat, writeFloatNoTag = _FLOAT.writers
    computeFloatSize = staticmethod(_FLOAT.size)
    computeFloatSizeNoTag = staticmethod(_FLOAT.size_no_tag)

    writeInt32, writeInt32NoTag = _INT32.writers
    computeInt32Size = staticmethod(_INT32.size)
    computeInt32SizeNoTag = staticmethod(_INT32.size_no_tag)

    writeInt64, writeInt64NoTag = _INT64.writers
    computeInt64Size = staticmethod(_INT64.size)
    computeInt64SizeNoTag = staticmethod(_INT64.size_no_tag)

    writeUInt32, writeUInt32NoTag = _UINT32.writers
    computeUInt32Size = staticmethod(_UINT32.size)
    computeUInt32SizeNoTag = staticmethod(_UINT32.size_no_tag)

    writeUInt64, writeUInt64NoTag = _UINT64.writers
    computeUInt64Size = staticmethod(_UINT64.size)
    computeUInt64SizeNoTag = staticmethod(_UINT64.size_no_tag)

    writeSInt32, writeSInt32NoTag = _SINT32.writers
    computeSInt32Size = staticmethod(_SINT32.size)
    computeSInt32SizeNoTag = staticmethod(_SINT32.size_no_tag)

    writeSInt64, writeSInt64NoTag = _SINT64.writers
    computeSInt64Size = staticmethod(_SINT64.size)
    computeSInt64SizeNoTag = staticmethod(_SINT64.size_no_tag)

    writeFixed32, writeFixed32NoTag = _FIXED32.writers
    computeFixed32Size = staticmethod(_FIXED32.size)
    computeFixed32SizeNoTag = staticmethod(_FIXED32.size_no_tag)

    writeFixed64, writeFixed64NoTag = _FIXED64.writers
    computeFixed64Size = staticmethod(_FIXED64.size)
    computeFixed64SizeNoTag = staticmethod(_FIXED64.size_no_tag)

    writeSFixed32, writeSFixed32NoTag = _SFIXED32.writers
    computeSFixed32Size = staticmethod(_SFIXED32.size)
    computeSFixed32SizeNoTag = staticmethod(_SFIXED32.size_no_tag)

    writeSFixed64, writeSFixed64NoTag = _SFIXED64.writers
    computeSFixed64Size = staticmethod(_SFIXED64.size)
    computeSFixed64SizeNoTag = staticmethod(_SFIXED64.size_no_tag)

    writeBool, writeBoolNoTag = _BOOL.writers
    computeBoolSize = staticmethod(_BOOL.size)
    computeBoolSizeNoTag = staticmethod(_BOOL.size_no_tag)

    writeString, writeStringNoTag = _STRING.writers
    computeStringSize = staticmethod(_STRING.size)
    computeStringSizeNoTag = staticmethod(_STRING.size_no_tag)

    writeBytes, writeBytesNoTag = _BYTES.writers
    computeBytesSize = staticmethod(_BYTES.size)
    computeBytesSizeNoTag = staticmethod(_BYTES.size_no_tag)

    writeEnum, writeEnumNoTag = _INT32.writers
    computeEnumSize = staticmethod(_INT32.size)
    computeEnumSizeNoTag = staticmethod(_INT32.size_no_tag)

    writeByteArrayNoTag = _BYTES.writers[1]
    computeByteArraySize = staticmethod(_BYTES.size)
    computeByteArraySizeNoTag = staticmethod(_BYTES.size_no_tag)

    writeByteBuffer, writeByteBufferNoTag = _BYTES.writers
    computeByteBufferSize = staticmethod(_BYTES.size)
    computeByteBufferSizeNoTag = staticmethod(_BYTES.size_no_tag)

    writeRawVarint32 = _any_sign(32, _UINT32.writers[1])
    writeRawVarint64 = _any_sign(64, _UINT64.writers[1])
    writeRawLittleEndian32 = _any_sign(32, _FIXED32.writers[1])
    writeRawLittleEndian64 = _any_sign(64, _FIXED64.writers[1])

    @staticmethod
    def computeRawVarint32Size(value: int) -> int:
        return _UINT32.size_no_tag(as_unsigned(value, 32, "varint"))

    @staticmethod
    def computeRawVarint64Size(value: int) -> int:
        return _UINT64.size_no_tag(as_unsigned(value, 64, "varint"))
