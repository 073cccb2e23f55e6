"""Untrusted input that is read one value at a time."""

from __future__ import annotations

import errno
from typing import Any, Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64, u64

from ...errors import (
    InvalidProtocolBufferException,
    InvalidWireTypeException,
    too_large,
    wrong_type,
)
from .. import kinds, wire
from ..output import put_span
from ..scalars import from_varint, scalar
from ..table import Field
from ..wire import MAX_SIZE, ONES, sliced

# A length prefix is only a promise, so memory is taken as the bytes arrive.
CHUNK: Final = 1 << 18
_NO_LIMIT: Final = 1 << 61


@final
class Source:
    """Some bytes, and then perhaps a file object, which is read at most one byte ahead."""

    def __init__(self, data: bytes, stream: Any, has_stream: bool) -> None:
        self._data = data  # what is at hand
        self._at: i64 = 0
        self._stream = stream
        self._has_stream = has_stream
        self._recording: BytesWriter | None = None
        self._tag_size: i64 = 0
        self.last_tag: i64 = 0
        self.position: i64 = 0
        self.limit: i64 = -1  # a position; negative if there is none
        self.counted_from: i64 = 0
        self.size_limit: i64 = _NO_LIMIT
        self.depth_limit: i64 = wire.DEFAULT_DEPTH

    def _fetch(self, size: i64) -> i64:
        """Have `size` bytes at hand if there are as many, and return how many are."""
        held: i64 = len(self._data) - self._at
        if held >= size or not self._has_stream:
            return held
        more = _read_up_to(self._stream, size - held)
        self._data = self._data[self._at :] + more if held else more
        self._at = 0
        return len(self._data)

    def _room(self) -> i64:
        return self.size_limit - (self.position - self.counted_from)

    def check_available(self, size: i64) -> None:
        if size < 0:
            raise InvalidProtocolBufferException(f"A field claims a size of {size}")
        if self.limit >= 0 and size > self.limit - self.position:
            raise _truncated()
        if size > self._room():
            raise InvalidProtocolBufferException(
                f"Protocol message was too large: the size limit is {self.size_limit}"
            )

    def _advance(self, size: i64) -> i64:
        """Pass over some bytes, and return where they start in those at hand."""
        self.check_available(size)
        if self._fetch(size) < size:
            raise _truncated()
        start = self._at
        self._at += size
        self.position += size
        recording = self._recording
        if recording is not None:
            put_span(recording, self._data, start, self._at)
        return start

    def at_end(self) -> bool:
        if self.position == self.limit:
            return True
        if self._fetch(1):
            return False
        if self.limit >= 0:
            raise _truncated()
        return True

    def take(self, size: i64) -> bytes:
        start = self._advance(size)
        return sliced(self._data, start, self._at)

    def take_up_to(self, size: i64) -> bytes:
        """Read as a file does, ending at the current limit."""
        if self.limit >= 0:
            return self.take(min(size, self.limit - self.position))
        # One byte beyond the size limit tells whether the input goes beyond it.
        size = min(size, max(self._room(), i64(0)) + 1)
        return self.take(min(size, self._fetch(size)))

    def varint(self) -> u64:
        bits: u64 = 0
        shift: u64 = 0
        while shift < 70:
            at = self._advance(1)
            byte: i64 = self._data[at]
            bits |= u64(byte & 127) << shift & ONES
            if byte < 128:
                return bits
            shift += 7
        raise InvalidProtocolBufferException("Malformed varint: over ten bytes")

    def _length(self) -> i64:
        return wire.signed(self.varint())

    def delimited(self) -> bytes:
        return self.take(self._length())

    def value(self, field: Field) -> Any:
        """Read a scalar that has a field's type."""
        if field.wire_type == wire.VARINT:
            return from_varint(field.kind, kinds.narrowed(field.kind, self.varint()))
        start = self._advance(self._size(field.wire_type))
        return scalar(field, self._data, start, self._at)

    def _size(self, wire_type: i64) -> i64:
        if wire_type == wire.DELIMITED:
            return self._length()
        return wire.fixed_size(wire_type)

    def tag(self) -> i64:
        """Return the next tag, or 0 at the end."""
        self.last_tag = 0
        if not self.at_end():
            start = self.position
            bits = self.varint()
            self._tag_size = self.position - start
            if bits < 8 or bits > 0xFFFFFFFF or self._tag_size > 5:
                raise InvalidProtocolBufferException(f"Invalid tag: {bits}")
            self.last_tag = i64(bits)
        return self.last_tag

    def check_last_tag(self, tag: i64) -> None:
        if self.last_tag != tag:
            raise InvalidProtocolBufferException(
                "Protocol message end-group tag did not match expected tag"
            )

    def inner_depth(self) -> i64:
        return _below(self.depth_limit)

    def skip(self, tag: i64) -> None:
        """Pass over the value of a tag that does not end a group."""
        self._skip(tag, self.depth_limit)

    def _skip(self, tag: i64, depth: i64) -> None:
        wire_type = tag & 7
        if wire_type == wire.VARINT:
            self.varint()
        elif wire_type == wire.START_GROUP:
            depth = _below(depth)
            while self.tag() and self.last_tag & 7 != wire.END_GROUP:
                self._skip(self.last_tag, depth)
            self.check_last_tag(tag + 1)
        elif wire_type > wire.FIXED32:
            raise InvalidWireTypeException(f"Invalid wire type in tag {tag}")
        else:
            self._advance(self._size(wire_type))

    def raw_value(self, tag: i64) -> bytes:
        """Return what `skip` passes over."""
        recording = self._recording = BytesWriter()
        try:
            self.skip(tag)
        finally:
            self._recording = None
        return recording.getvalue()

    def group(self, number: i64) -> bytes:
        """Read a group whose first tag has been read, and return its fields."""
        data = self.raw_value(number << 3 | wire.START_GROUP)
        return data[: len(data) - self._tag_size]

    def message(self) -> bytes:
        """Read to the end of the group that the last tag began, or of the input."""
        if self.last_tag & 7 == wire.START_GROUP:
            return self.group(self.last_tag >> 3)
        self.last_tag = 0
        data = self.take_up_to(MAX_SIZE + 1)
        if len(data) > MAX_SIZE:
            raise too_large(len(data))
        return data

    def record(self) -> bytes | None:
        """Read one length-prefixed message and nothing more; None at a clean end."""
        if self.at_end():
            return None
        bits = self.varint()
        if bits > MAX_SIZE:
            raise too_large(bits)
        size = i64(bits)
        self.check_available(size)
        held = self._fetch(size)
        if held < size:
            raise InvalidProtocolBufferException(
                f"The stream ended {held} bytes into a message of {size} bytes"
            )
        return self.take(size)


def read_record(stream: object) -> bytes | None:
    return Source(b"", stream, True).record()


def read_to_end(stream: object) -> bytes:
    return Source(b"", stream, True).message()


def _below(depth: i64) -> i64:
    if depth == 0:
        raise InvalidProtocolBufferException(
            "Protocol message had too many levels of nesting"
        )
    return depth - 1


def _truncated() -> InvalidProtocolBufferException:
    return InvalidProtocolBufferException(
        "While parsing a protocol message, the input ended in the middle of a field"
    )


def _read_up_to(stream: Any, size: i64) -> bytes:
    """Read `size` bytes, or fewer if the stream ends first."""
    chunk = _read_once(stream, size)
    if len(chunk) == size:
        return chunk
    chunks = [chunk]
    size -= len(chunk)
    while len(chunk) and size > 0:
        chunk = _read_once(stream, size)
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def _read_once(stream: Any, size: i64) -> bytes:
    try:
        chunk: object = stream.read(min(size, i64(CHUNK)))
    except AttributeError:
        if hasattr(stream, "read"):
            raise
        raise wrong_type("stream", "a binary file object", stream) from None
    if type(chunk) is bytes:
        return chunk
    if chunk is None:
        raise BlockingIOError(errno.EAGAIN, "the stream must be in blocking mode")
    if not isinstance(chunk, (bytes, bytearray, memoryview)):
        raise wrong_type("stream.read()", "bytes from a binary stream", chunk)
    return bytes(chunk)
