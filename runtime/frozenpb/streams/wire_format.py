"""Java's `WireFormat`: the parts of a tag."""

from typing import Final, TypeAlias

from ..codec import wire
from ..schema import types

# Java has these two enums twice, with the same constants.
FieldType: TypeAlias = types.Type
JavaType: TypeAlias = types.JavaType

WIRETYPE_VARINT: Final = wire.VARINT
WIRETYPE_FIXED64: Final = wire.FIXED64
WIRETYPE_LENGTH_DELIMITED: Final = wire.DELIMITED
WIRETYPE_START_GROUP: Final = wire.START_GROUP
WIRETYPE_END_GROUP: Final = wire.END_GROUP
WIRETYPE_FIXED32: Final = wire.FIXED32


def getTagFieldNumber(tag: int) -> int:
    return tag >> 3


def getTagWireType(tag: int) -> int:
    return tag & 7
