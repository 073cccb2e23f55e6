"""The building blocks of the wire format, and its limits."""

from __future__ import annotations

from collections.abc import Iterable
from struct import Struct
from typing import Final

MAX_DEPTH: Final = 100
MAX_SIZE: Final = 2**31 - 1
MAX_FIELD_NUMBER: Final = 2**29 - 1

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


class _LeadingPairs(dict[int, bytes]):
    """Fourteen bits as two bytes of a varint that goes on."""

    def __missing__(self, bits: int) -> bytes:
        pair = self[bits] = bytes((bits & 0x7F | 0x80, bits >> 7 | 0x80))
        return pair


class _Varints(dict[int, bytes]):
    """Encodes by lookup, which costs a third of a call. Keeps up to two bytes."""

    def __missing__(self, value: int) -> bytes:
        if 0 <= value <= 0x3FFF:
            data = self[value] = bytes((value & 0x7F | 0x80, value >> 7))
            return data
        if value < 0:
            value += 2**64
        data = b""
        while value > 0x3FFF:
            data += _LEADING_PAIRS[value & 0x3FFF]
            value >>= 14
        return data + self[value]


_LEADING_PAIRS: Final = _LeadingPairs()
VARINT: Final = _Varints({value: bytes((value,)) for value in range(0x80)})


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


def write_delimited(out: list[bytes], field_tag: bytes, items: Iterable[bytes]) -> None:
    for data in items:
        out += field_tag, VARINT[len(data)], data


def checked_depth_limit(limit: int) -> int:
    """A limit may be lowered but not raised, as upb's is fixed."""
    if not 0 <= limit <= MAX_DEPTH:
        raise ValueError(f"the recursion limit must be 0 to {MAX_DEPTH}, not {limit}")
    return limit


def check_size(size: int) -> None:
    """Refuse to write what no protobuf parser could read."""
    if size > MAX_SIZE:
        raise ValueError(f"a message of {size} bytes is over the limit of 2 GiB")
