"""The buffer that all wire bytes are written to."""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter, write_u64_le
from mypy_extensions import i64, mypyc_attr, u8, u64

from . import wire
from .table import Field
from .wire import MAX_SIZE, sliced, word

# From this size a span is quicker to slice than to loop over, and then to refer to.
_SLICED: Final = 128
_SPLICED: Final = 4096


def put_varint(buffer: BytesWriter, bits: u64) -> None:
    while bits >= 128:
        buffer.append(u8(bits & 127 | 128))
        bits >>= 7
    buffer.append(u8(bits))


def put_span(buffer: BytesWriter, data: bytes, at: i64, end: i64) -> None:
    size, limit = end - at, i64(len(data))
    if size > _SLICED or size == limit:
        buffer.write(sliced(data, at, end))
        return
    # Whole words are quicker than the odd bytes at the end.
    filled = i64(len(buffer)) + size
    while at < end:
        write_u64_le(buffer, word(data, at, limit))
        at += 8
    buffer.truncate(filled)


@final
@mypyc_attr(acyclic=True)
class _Splice:
    """Bytes that go before a position of the buffer."""

    def __init__(self, place: i64, piece: bytes | memoryview, size: i64) -> None:
        self.place = place
        self.piece = piece
        self.size = size


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Output:
    """Nothing is moved: long spans and long lengths are spliced in at the end."""

    def __init__(self) -> None:
        self.buffer: Final = BytesWriter()
        self.limit: i64 = MAX_SIZE
        self._splices: Final[list[_Splice]] = []
        self._spliced: i64 = 0
        self._last_place: i64 = 0

    def varint(self, bits: u64) -> None:
        put_varint(self.buffer, bits)

    def span(self, data: bytes, start: i64, end: i64) -> None:
        if end - start < _SPLICED:
            put_span(self.buffer, data, start, end)
        else:
            piece = memoryview(data)[start:end]
            self._splice(len(self._splices), len(self.buffer), piece, end - start)

    def delimited(self, data: bytes, start: i64, end: i64) -> None:
        put_varint(self.buffer, u64(end - start))
        self.span(data, start, end)

    def open(self) -> i64:
        """Begin a value whose length `close` will put in front of it."""
        self.buffer.append(0)
        return len(self.buffer)

    def close(self, start: i64) -> None:
        size: i64 = len(self.buffer) - start
        first: i64 = len(self._splices)
        if self._last_place >= start:
            while first and self._splices[first - 1].place >= start:
                first -= 1
                size += self._splices[first].size
        if size < 128:
            self.buffer[start - 1] = u8(size)
            return
        self.buffer[start - 1] = u8(size & 127 | 128)
        rest = BytesWriter()
        put_varint(rest, u64(size >> 7))
        self._splice(first, start, rest.getvalue(), len(rest))

    def begin_message(self, field: Field) -> i64:
        """Write what goes before a child, and return the mark for `end_message`."""
        if field.item:
            self._begin_item(field.number)
        else:
            put_varint(self.buffer, u64(field.tag))
        return i64(0) if field.wire_type == wire.START_GROUP else self.open()

    def end_message(self, field: Field, mark: i64) -> None:
        if field.wire_type == wire.START_GROUP:
            put_varint(self.buffer, u64(field.tag + 1))
            self.size()
        else:
            self.close(mark)
            if field.item:
                self.buffer.append(wire.ITEM_END)

    def item(self, number: i64, data: bytes, start: i64, end: i64) -> None:
        """Write a message's bytes as an item of a MessageSet."""
        self._begin_item(number)
        self.delimited(data, start, end)
        self.buffer.append(wire.ITEM_END)

    def _begin_item(self, number: i64) -> None:
        self.buffer.append(wire.ITEM_START)
        self.buffer.append(wire.ITEM_NUMBER)
        put_varint(self.buffer, u64(number))
        self.buffer.append(wire.ITEM_MESSAGE)

    def _splice(
        self, index: i64, place: i64, piece: bytes | memoryview, size: i64
    ) -> None:
        self._splices.insert(index, _Splice(place, piece, size))
        self._spliced += size
        self._last_place = max(self._last_place, place)
        self.size()

    def size(self) -> i64:
        """Return the size so far, unless no protobuf parser could read that much."""
        size: i64 = len(self.buffer) + self._spliced
        if size > self.limit:
            raise ValueError(f"a message of {size} bytes is over the limit of 2 GiB")
        return size

    def finish(self) -> bytes:
        self.size()
        data = self.buffer.getvalue()
        if not self._spliced:
            return data
        pieces: list[bytes | memoryview] = []
        at: i64 = 0
        for splice in self._splices:
            pieces.append(data[at : splice.place])
            pieces.append(splice.piece)
            at = splice.place
        pieces.append(data[at:])
        return b"".join(pieces)
