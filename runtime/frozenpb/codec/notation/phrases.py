"""Fixed text that a printer writes again and again, such as a key."""

from __future__ import annotations

from typing import Final, final

from librt.strings import (
    BytesWriter,
    read_u16_le,
    read_u32_le,
    read_u64_le,
    write_u16_le,
    write_u32_le,
    write_u64_le,
)
from mypy_extensions import i64, u8


@final
class Phrase:
    """Its last few bytes are held as numbers, which are quicker to write than bytes."""

    def __init__(self, text: bytes) -> None:
        size: i64 = len(text)
        padded = text + bytes(8)
        self._size = size
        self._lead: Final = text[: size & -16]
        self._eight = read_u64_le(padded, size & -16)
        self._four = read_u32_le(padded, size & -8)
        self._two = read_u16_le(padded, size & -4)
        self._one = u8(padded[size & -2])

    def put(self, buffer: BytesWriter) -> None:
        size = self._size
        if size >= 16:
            buffer.write(self._lead)
        if size & 8:
            write_u64_le(buffer, self._eight)
        if size & 4:
            write_u32_le(buffer, self._four)
        if size & 2:
            write_u16_le(buffer, self._two)
        if size & 1:
            buffer.append(self._one)
