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
CLOSED_ENTRY: Final = 4
BYTES: Final = 5
PACKED: Final = 6
# ...then varints, and then the rest.
VARINT64: Final = 7
VARINT32: Final = 8
BOOL: Final = 9
CLOSED: Final = 10
FIXED32: Final = 11
FIXED64: Final = 12
GROUP: Final = 13

# These bits are also what the check finds of a whole message.
UNTIDY: Final = 1 << 4  # Java would write it otherwise
VARIABLE: Final = 1 << 5  # an equal message may have other tidy bytes
INCOMPLETE: Final = 1 << 6  # it may lack a required field
FINDINGS: Final = UNTIDY | VARIABLE | INCOMPLETE

ONCE_SHIFT: Final = 8
ONCE: Final = 1 << ONCE_SHIFT  # a second record is untidy
NONZERO: Final = 1 << 9  # and so is an empty or zero one

# Each required field and each oneof marks a bit, which a tidy message marks only once.
_FIRST_MARK: Final = 10
MARK_COUNT: Final = 50
MARKS: Final = (1 << MARK_COUNT) - 1 << _FIRST_MARK
MOST_REQUIRED: Final = 40


def mark(index: i64) -> i64:
    return 1 << _FIRST_MARK + index


def for_wire_type(wire_type: i64) -> i64:
    if wire_type == wire.VARINT:
        return VARINT64
    if wire_type == wire.DELIMITED:
        return BYTES
    if wire_type == wire.START_GROUP:
        return GROUP
    return FIXED32 if wire_type == wire.FIXED32 else FIXED64
