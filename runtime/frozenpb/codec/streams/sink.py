"""Output that is written one value at a time."""

from __future__ import annotations

import errno
import io
from typing import Any, final

from mypy_extensions import i64, u64

from ...errors import OutOfSpaceException
from ..output import Output
from ..scalars import put_scalar
from ..table import Field
from ..values import checked_scalar
from ..wire import FIXED32, MAX_FIELD_NUMBER
from .source import CHUNK


@final
class Sink:
    """A file object, or a writable view of bytes. Nothing is held back."""

    def __init__(self, target: Any) -> None:
        self._target = target
        # Negative for a file object.
        self.capacity: i64 = len(target) if isinstance(target, memoryview) else -1
        self.written: i64 = 0

    def put(self, data: bytes) -> None:
        end: i64 = self.written + len(data)
        if self.capacity < 0:
            write_all(self._target, data)
        elif end > self.capacity:
            room = self.capacity - self.written
            raise OutOfSpaceException(f"{len(data)} bytes, room for {room}")
        else:
            self._target[self.written : end] = data
        self.written = end

    def put_value(self, field: Field, value: object) -> None:
        self.put(value_bytes(field, value))

    def put_record(self, field: Field, number: int, value: object) -> None:
        self.put(record_bytes(field, number, value))


def checked_tag(number: int, wire_type: int) -> u64:
    if not (0 < number <= MAX_FIELD_NUMBER and 0 <= wire_type <= FIXED32):
        raise ValueError(f"no tag has field number {number} and wire type {wire_type}")
    return u64(number << 3 | wire_type)


def value_bytes(field: Field, value: object) -> bytes:
    """Check and encode a scalar that has a field's type."""
    return _ending_with(Output(), field, value)


def record_bytes(field: Field, number: int, value: object) -> bytes:
    out = Output()
    out.varint(checked_tag(number, field.wire_type))
    return _ending_with(out, field, value)


def _ending_with(out: Output, field: Field, value: object) -> bytes:
    put_scalar(out, field, checked_scalar(field, value, False))
    return out.finish()


def write_all(stream: Any, data: bytes) -> None:
    """Write to a file object, which may take less than it is given."""
    written: i64 = 0
    chunk = data
    while len(chunk):
        answer: object = stream.write(chunk)
        # Hand-written sinks often return None, and take all that they are given.
        count: i64 = answer if type(answer) is int else len(chunk)
        if count <= 0 or (answer is None and isinstance(stream, io.RawIOBase)):
            raise BlockingIOError(errno.EAGAIN, "the stream takes no more", written)
        written += count
        chunk = data[written : written + min(2 * count, i64(CHUNK))]
