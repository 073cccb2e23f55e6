"""What the check does for a tag, packed into one number."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from . import wire

# The low bits are the action. First come those whose value has a length...
ACTION: Final = 15
TEXT: Final = 1
MESSAGE: Final = 2
ENTRY: Final = 3
BYTES: Final = 4
PACKED: Final = 5
# ...then varints, and then the rest.
VARINT64: Final = 6
VARINT32: Final = 7
BOOL: Final = 8
CLOSED: Final = 9
FIXED32: Final = 10
FIXED64: Final = 11
GROUP: Final = 12

# These bits are also what the check finds of a whole message.
UNTIDY: Final = 1 << 4  # Java would write it otherwise
VARIABLE: Final = 1 << 5  # an equal message may have other tidy bytes
REQUIRED: Final = 1 << 6  # it has required fields
INCOMPLETE: Final = 1 << 7  # and, if it is tidy, lacks one
FINDINGS: Final = UNTIDY | VARIABLE | REQUIRED | INCOMPLETE

ONCE_SHIFT: Final = 8
ONCE: Final = 1 << ONCE_SHIFT  # a second record is untidy
NONZERO: Final = 1 << 9  # and so is an empty or zero one
COUNTED: Final = 1 << 10  # it must be there: it is required, or half of a map entry

# Oneofs that share a bit only cost a needless rewrite.
_FIRST_ONEOF: Final = 11
_ONEOF_BITS: Final = 50
ONEOFS: Final = (1 << _ONEOF_BITS) - 1 << _FIRST_ONEOF


def oneof_bit(oneof: i64) -> i64:
    return 1 << _FIRST_ONEOF + oneof % _ONEOF_BITS


def for_wire_type(wire_type: i64) -> i64:
    if wire_type == wire.VARINT:
        return VARINT64
    if wire_type == wire.DELIMITED:
        return BYTES
    if wire_type == wire.START_GROUP:
        return GROUP
    return FIXED32 if wire_type == wire.FIXED32 else FIXED64
