"""Java's `WireFormat`: the parts of a tag."""

from .encoding import WIRETYPE_END_GROUP as WIRETYPE_END_GROUP
from .encoding import WIRETYPE_FIXED32 as WIRETYPE_FIXED32
from .encoding import WIRETYPE_FIXED64 as WIRETYPE_FIXED64
from .encoding import WIRETYPE_LENGTH_DELIMITED as WIRETYPE_LENGTH_DELIMITED
from .encoding import WIRETYPE_START_GROUP as WIRETYPE_START_GROUP
from .encoding import WIRETYPE_VARINT as WIRETYPE_VARINT


def getTagFieldNumber(tag: int) -> int:
    return tag >> 3


def getTagWireType(tag: int) -> int:
    return tag & 7
