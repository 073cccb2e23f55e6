"""The types that a field can have, numbered as in descriptor.proto."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64, u64

from . import wire

DOUBLE: Final = 1
FLOAT: Final = 2
INT64: Final = 3
UINT64: Final = 4
INT32: Final = 5
FIXED64: Final = 6
FIXED32: Final = 7
BOOL: Final = 8
STRING: Final = 9
GROUP: Final = 10
MESSAGE: Final = 11
BYTES: Final = 12
UINT32: Final = 13
ENUM: Final = 14
SFIXED32: Final = 15
SFIXED64: Final = 16
SINT32: Final = 17
SINT64: Final = 18

# For each kind: its name, its wire type, and its code for `struct` and `memoryview`.
FACTS: Final[dict[int, tuple[str, int, str]]] = {
    DOUBLE: ("double", wire.FIXED64, "d"),
    FLOAT: ("float", wire.FIXED32, "f"),
    INT64: ("int64", wire.VARINT, "q"),
    UINT64: ("uint64", wire.VARINT, "Q"),
    INT32: ("int32", wire.VARINT, "i"),
    FIXED64: ("fixed64", wire.FIXED64, "Q"),
    FIXED32: ("fixed32", wire.FIXED32, "I"),
    BOOL: ("bool", wire.VARINT, "?"),
    STRING: ("string", wire.DELIMITED, ""),
    GROUP: ("group", wire.START_GROUP, ""),
    MESSAGE: ("message", wire.DELIMITED, ""),
    BYTES: ("bytes", wire.DELIMITED, ""),
    UINT32: ("uint32", wire.VARINT, "I"),
    ENUM: ("int32", wire.VARINT, "i"),
    SFIXED32: ("sfixed32", wire.FIXED32, "i"),
    SFIXED64: ("sfixed64", wire.FIXED64, "q"),
    SINT32: ("sint32", wire.VARINT, "i"),
    SINT64: ("sint64", wire.VARINT, "q"),
}

# The least and the greatest integer, by code.
RANGES: Final[dict[str, tuple[int, int]]] = {
    "i": (-(2**31), 2**31 - 1),
    "q": (-(2**63), 2**63 - 1),
    "I": (0, 2**32 - 1),
    "Q": (0, 2**64 - 1),
}


def zero_of(kind: i64) -> object:
    if kind == STRING:
        return ""
    if kind == BYTES:
        return b""
    if kind == BOOL:
        return False
    return 0.0 if kind == DOUBLE or kind == FLOAT else 0


def narrowed(kind: i64, bits: u64) -> u64:
    """Return a varint as Java would write it, once it has read it as this kind."""
    if kind == INT32 or kind == ENUM:
        return bits | 0xFFFFFFFF00000000 if bits & 0x80000000 else bits & 0xFFFFFFFF
    if kind == UINT32 or kind == SINT32:
        return bits & 0xFFFFFFFF
    return u64(1) if kind == BOOL and bits else bits
