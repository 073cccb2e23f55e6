"""What the check does for a tag, packed into one number."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from . import wire

NONZERO: Final = 1  # an empty or zero value is untidy

# These bits are also what the check finds of a whole message.
UNTIDY: Final = 1 << 1  # Java would write it otherwise
UNSORTED: Final = 1 << 2  # it has a map or unknown fields, which may be in any order
INCOMPLETE: Final = 1 << 3  # it may lack a required field
FINDINGS: Final = UNTIDY | UNSORTED | INCOMPLETE

SIZED: Final = 1 << 4  # a varint follows the tag
NARROW: Final = 1 << 5  # which has fewer than 64 bits
CHOICE: Final = 1 << 6  # and is a bool, or
CLOSED: Final = 1 << 7  # the number of a closed enum
DELIMITED: Final = 1 << 8  # the varint is a length: of bytes, or of
TEXT: Final = 1 << 9
MESSAGE: Final = 1 << 10
OTHER: Final = 1 << 11  # a packed list, a map, or a child that the table does not list

# Each required field and each oneof marks a bit, which a tidy message marks only once.
_FIRST_MARK: Final = 12
MARK_COUNT: Final = 19
MARKS: Final = (1 << MARK_COUNT) - 1 << _FIRST_MARK
MOST_REQUIRED: Final = MARK_COUNT - 1
NEVER_MARKED: Final = 1 << _FIRST_MARK + MARK_COUNT

# On top is the field's number, so a tidy message's steps rise. One that `REPEATS` may recur.
REPEATS: Final[i64] = 1 << 32
_NUMBER_SHIFT: Final = 33
AFTER_ALL_FIELDS: Final[i64] = wire.MAX_FIELD_NUMBER + 1 << _NUMBER_SHIFT


def rank(number: i64, once: bool) -> i64:
    place = min(number, wire.MAX_FIELD_NUMBER) << _NUMBER_SHIFT
    return place if once else place | REPEATS


def mark(index: i64) -> i64:
    return 1 << _FIRST_MARK + index


def for_wire_type(wire_type: i64) -> i64:
    if wire_type == wire.DELIMITED:
        return SIZED | DELIMITED
    return SIZED if wire_type == wire.VARINT else 0
