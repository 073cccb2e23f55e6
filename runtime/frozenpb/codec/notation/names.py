"""Looking up a name where it lies in the text, with no string made of it."""

from __future__ import annotations

from typing import Final, final

from librt.strings import read_u64_le
from librt.vecs import vec
from mypy_extensions import i64, u64

from ..wire import ONES, SCRAMBLE, same_bytes, word


def _ends(data: bytes, start: i64, stop: i64) -> tuple[u64, u64]:
    """Return the first eight bytes of a name and its last eight, or as many as it has."""
    if stop - start >= 8:
        return read_u64_le(data, start), read_u64_le(data, stop - 8)
    if start == stop:
        return u64(0), u64(0)
    return word(data, start, stop), u64(0)


def _hash(head: u64, tail: u64) -> i64:
    return i64(((head * SCRAMBLE & ONES) >> 7 ^ tail) * SCRAMBLE >> 40 & 0xFFFFFF)


@final
class _Entry:
    def __init__(self, name: bytes, meaning: object) -> None:
        self.name: Final = name
        self.size: i64 = len(name)
        head, tail = _ends(name, 0, len(name))
        self.head = head
        self.tail = tail
        self.meaning: Final = meaning


@final
class Names:
    def __init__(self, meanings: dict[str, object]) -> None:
        mask: i64 = (4 << len(meanings).bit_length()) - 1
        entries: list[_Entry | None] = [None] * (mask + 1)
        for name, meaning in meanings.items():
            entry = _Entry(name.encode(), meaning)
            place = _hash(entry.head, entry.tail)
            while entries[place & mask] is not None:
                place += 1
            entries[place & mask] = entry
        self._mask = mask
        self._entries: Final = vec[_Entry | None](entries)

    def find(self, data: bytes, start: i64, stop: i64) -> object:
        head, tail = _ends(data, start, stop)
        place = _hash(head, tail)
        while (entry := self._entries[place & self._mask]) is not None:
            if entry.head == head and entry.tail == tail and entry.size == stop - start:
                if entry.size <= 16 or same_bytes(data, start, stop, entry.name, 0):
                    return entry.meaning
            place += 1
        return None
