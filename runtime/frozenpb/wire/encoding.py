"""The building blocks of the wire format, and its limits."""

from __future__ import annotations

from functools import cache
from itertools import repeat
from struct import Struct
from typing import Final

MAX_DEPTH: Final = 100
MAX_SIZE: Final = 2**31 - 1
MAX_FIELD_NUMBER: Final = 2**29 - 1
# Well within the size limit, and small enough for CPython's quick comparison.
ROOMY: Final = 2**30 - 1
# With more pieces than this, their sizes are added up before they are joined.
_MANY_PIECES: Final = 64

WIRETYPE_VARINT: Final = 0
WIRETYPE_FIXED64: Final = 1
WIRETYPE_LENGTH_DELIMITED: Final = 2
WIRETYPE_START_GROUP: Final = 3
WIRETYPE_END_GROUP: Final = 4
WIRETYPE_FIXED32: Final = 5

pack_double = Struct("<d").pack
pack_float = Struct("<f").pack
pack_fixed32 = Struct("<I").pack
pack_fixed64 = Struct("<Q").pack
pack_sfixed32 = Struct("<i").pack
pack_sfixed64 = Struct("<q").pack


# Fourteen bits as two bytes of a varint that goes on, and as the end of one.
_LEADING_PAIRS: Final[list[bytes]] = []
_LAST_PAIRS: Final = [bytes((value,)) for value in range(0x80)]
# One item for each value of two bytes that the tables may yet keep: some megabytes.
_ROOM: Final = repeat(True, 2**16)


def _fill_pairs() -> None:
    """Takes two milliseconds, so it waits for the first value that needs it."""
    ending = _LAST_PAIRS[:0x80]
    going_on = [bytes((value | 0x80,)) for value in range(0x80)]
    _LAST_PAIRS[0x80:] = [low + high for high in ending[1:] for low in going_on]
    _LEADING_PAIRS[:] = [low + high for high in going_on for low in going_on]


class _Varints(dict[int, bytes]):
    """Encodes by lookup, which costs less than a call. Keeps up to two bytes."""

    __slots__ = ("_prefix",)

    def __init__(self, prefix: bytes) -> None:
        self._prefix = prefix

    def __missing__(self, value: int) -> bytes:
        data = self._prefix
        if not _LEADING_PAIRS and not 0 <= value < 0x80:
            _fill_pairs()
        if 0 <= value <= 0x3FFF:
            data += _LAST_PAIRS[value]
            if value < 0x80 or next(_ROOM, None):
                self[value] = data
            return data
        if value < 0:
            value += 2**64
        while value > 0x3FFF:
            data += _LEADING_PAIRS[value & 0x3FFF]
            value >>= 14
        return data + _LAST_PAIRS[value]

    @staticmethod
    @cache
    def after(field_tag: bytes) -> _Varints:
        """Return the table that gives a tag and a value, or a length, in one piece."""
        return _Varints(field_tag)


VARINT: Final = _Varints(b"")


def zigzag(value: int) -> int:
    return value << 1 ^ value >> 63


def unzigzag(value: int) -> int:
    return value >> 1 ^ -(value & 1)


def signed(value: int, bits: int) -> int:
    """Read the low `bits` of a value as two's complement."""
    top = 1 << bits - 1
    return (value & top - 1) - (value & top)


def tag(number: int, wire_type: int) -> bytes:
    return VARINT[number << 3 | wire_type]


def delimited(data: bytes) -> bytes:
    return VARINT[len(data)] + data


def message_set_item(number: int, data: bytes) -> bytes:
    return b"\x0b\x10" + VARINT[number] + b"\x1a" + delimited(data) + b"\x0c"


def checked_depth_limit(limit: int) -> int:
    """A limit may be lowered but not raised, as upb's is fixed."""
    if not 0 <= limit <= MAX_DEPTH:
        raise ValueError(f"the recursion limit must be 0 to {MAX_DEPTH}, not {limit}")
    return limit


def check_size(size: int) -> None:
    """Refuse to write what no protobuf parser could read."""
    if size > MAX_SIZE:
        raise ValueError(f"a message of {size} bytes is over the limit of 2 GiB")


def join(pieces: list[bytes]) -> bytes:
    """Return a message's bytes, unless they are over the size limit."""
    if len(pieces) > _MANY_PIECES:
        check_size(sum(map(len, pieces)))
    try:
        data = b"".join(pieces)
    except MemoryError:
        check_size(sum(map(len, pieces)))
        raise
    if len(data) > ROOMY:
        check_size(len(data))
    return data
