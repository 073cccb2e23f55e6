"""Looking up a name where it lies in the text, with no string made of it."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, u64

from ..wire import ONES, same_bytes, word

_SCRAMBLE: Final[u64] = 0x9E3779B97F4A7C15


def _hash(data: bytes, at: i64, end: i64) -> i64:
    bits: u64 = 0
    while at < end:
        bits = (bits >> 29 ^ word(data, at, end)) * _SCRAMBLE & ONES
        at += 8
    return i64(bits >> 40)


@final
class _Entry:
    def __init__(self, name: bytes, meaning: object) -> None:
        self.name = name
        self.meaning = meaning


@final
class Names:
    def __init__(self, meanings: dict[str, object]) -> None:
        mask: i64 = (4 << len(meanings).bit_length()) - 1
        entries: list[_Entry | None] = [None] * (mask + 1)
        for text, meaning in meanings.items():
            name = text.encode()
            place = _hash(name, 0, len(name))
            while entries[place & mask] is not None:
                place += 1
            entries[place & mask] = _Entry(name, meaning)
        self._mask = mask
        self._entries = vec[_Entry | None](entries)

    def find(self, data: bytes, start: i64, stop: i64) -> object:
        place = _hash(data, start, stop)
        while (entry := self._entries[place & self._mask]) is not None:
            name = entry.name
            if len(name) == stop - start and same_bytes(data, start, stop, name, 0):
                return entry.meaning
            place += 1
        return None
