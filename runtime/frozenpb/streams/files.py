"""Reading and writing binary file objects, which may do less than they are asked."""

from __future__ import annotations

import errno
import io
from typing import Final, Protocol

from ..codec.wire import MAX_SIZE
from ..errors import InvalidProtocolBufferException, too_large, wrong_type

# A length prefix is only a promise, so memory is taken as the bytes arrive.
CHUNK: Final = 1 << 18


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


def truncated() -> InvalidProtocolBufferException:
    return InvalidProtocolBufferException(
        "While parsing a protocol message, the input ended in the middle of a field"
    )


def read_some(stream: Readable, size: int) -> bytes:
    """Read once. Empty means that the stream has ended."""
    return _checked(stream.read(size))


def _checked(chunk: object) -> bytes:
    if chunk is None:
        raise BlockingIOError(errno.EAGAIN, "the stream must be in blocking mode")
    if not isinstance(chunk, bytes | bytearray | memoryview):
        raise wrong_type("stream.read()", "bytes from a binary stream", chunk)
    return bytes(chunk)


def read_up_to(stream: Readable, size: int) -> bytes:
    """Read `size` bytes, or fewer if the stream ends first."""
    chunks = []
    while size and (chunk := read_some(stream, min(size, CHUNK))):
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def read_to_end(stream: Readable) -> bytes:
    data = read_up_to(stream, MAX_SIZE + 1)
    if len(data) > MAX_SIZE:
        raise too_large(len(data))
    return data


def read_varint(stream: Readable, first: int) -> int:
    """Read the rest of a varint whose first byte is known."""
    value, byte, shift = first & 0x7F, first, 7
    while byte & 0x80:
        if shift > 63:
            raise InvalidProtocolBufferException("Malformed varint: over ten bytes")
        if not (chunk := read_some(stream, 1)):
            raise truncated()
        byte = chunk[0]
        value |= (byte & 0x7F) << shift
        shift += 7
    return value & 2**64 - 1


def read_delimited(stream: Readable) -> bytes | None:
    """Read one length-prefixed record and nothing more; None at a clean end."""
    try:
        head = stream.read(1)
    except AttributeError:
        if hasattr(stream, "read"):
            raise
        raise wrong_type("stream", "a binary file object", stream) from None
    if type(head) is not bytes:
        head = _checked(head)
    if not head:
        return None
    size = head[0]
    if size > 0x7F and (size := read_varint(stream, size)) > MAX_SIZE:
        raise too_large(size)
    data = stream.read(size if size < CHUNK else CHUNK) if size else b""
    if type(data) is not bytes or len(data) != size:
        data = _checked(data)
        data += read_up_to(stream, size - len(data))
        if len(data) != size:
            raise InvalidProtocolBufferException(
                f"The stream ended {len(data)} bytes into a message of {size} bytes"
            )
    return data


def write_all(stream: Writable, data: bytes) -> None:
    written, chunk = 0, data
    while chunk:
        count = stream.write(chunk)
        if count == 0 or (count is None and isinstance(stream, io.RawIOBase)):
            raise BlockingIOError(errno.EAGAIN, "the stream takes no more", written)
        # Hand-written sinks often return None, and take all that they are given.
        count = count if type(count) is int else len(chunk)
        written += count
        chunk = data[written : written + min(2 * count, CHUNK)]
