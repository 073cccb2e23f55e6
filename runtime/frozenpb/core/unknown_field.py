"""Java's UnknownFieldSet.Field: the values that one unknown field number has."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, NamedTuple, Self, TypeAlias

from ..codec import wire
from ..codec.streams.sink import write_all
from ..errors import too_deep, wrong_type
from ..streams import files
from ..streams.primitives import as_bytes, as_unsigned, item_bytes, varint_bytes

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from .unknown import UnknownFieldSet

# Which of a Field's lists each wire type goes to.
POSITION: Final = {
    wire.VARINT: 0,
    wire.FIXED32: 1,
    wire.FIXED64: 2,
    wire.DELIMITED: 3,
    wire.START_GROUP: 4,
}


def _record(number: int, wire_type: int, value: Any) -> bytes:
    head = varint_bytes(number << 3 | wire_type)
    if wire_type == wire.VARINT:
        return head + varint_bytes(value)
    if wire_type == wire.DELIMITED:
        return head + varint_bytes(len(value)) + bytes(value)
    if wire_type == wire.START_GROUP:
        group: UnknownFieldSet = value
        return head + group.toByteArray() + varint_bytes(number << 3 | wire.END_GROUP)
    return head + int.to_bytes(value, 4 if wire_type == wire.FIXED32 else 8, "little")


class _FieldBuilder:
    __slots__ = ("lists",)

    def __init__(self) -> None:
        self.lists: tuple[list[Any], ...] = ([], [], [], [], [])

    def addVarint(self, value: int) -> Self:
        self.lists[0].append(as_unsigned(value, 64, "UnknownFieldSet.Field"))
        return self

    def addFixed32(self, value: int) -> Self:
        self.lists[1].append(as_unsigned(value, 32, "UnknownFieldSet.Field"))
        return self

    def addFixed64(self, value: int) -> Self:
        self.lists[2].append(as_unsigned(value, 64, "UnknownFieldSet.Field"))
        return self

    def addLengthDelimited(self, value: Buffer) -> Self:
        self.lists[3].append(as_bytes(value, "UnknownFieldSet.Field"))
        return self

    def addGroup(self, value: UnknownFieldSet) -> Self:
        from .unknown import checked_set  # a set is made of fields

        value = checked_set(value)
        if value._depth >= wire.DEFAULT_DEPTH:
            raise too_deep("be a group")
        self.lists[4].append(value)
        return self

    def mergeFrom(self, other: _Field) -> Self:
        if not isinstance(other, _Field):
            raise wrong_type("field", "UnknownFieldSet.Field", other)
        for mine, theirs in zip(self.lists, other._values, strict=True):
            mine.extend(theirs)
        return self

    def clear(self) -> Self:
        self.lists = ([], [], [], [], [])
        return self

    def clone(self) -> _FieldBuilder:
        return _FieldBuilder().mergeFrom(self.build())

    def build(self) -> _Field:
        return _Field(_Values._make(map(tuple, self.lists)))


class _Values(NamedTuple):
    varints: tuple[int, ...]
    fixed32s: tuple[int, ...]
    fixed64s: tuple[int, ...]
    blobs: tuple[bytes, ...]
    groups: tuple[UnknownFieldSet, ...]


class _Field:
    """All the values that one field number has, by wire type. Numbers are unsigned."""

    __slots__ = ("_values",)

    Builder: TypeAlias = _FieldBuilder

    def __init__(self, values: _Values) -> None:
        self._values = values

    @staticmethod
    def newBuilder(copyFrom: _Field | None = None) -> _FieldBuilder:
        return _FieldBuilder().mergeFrom(copyFrom or NO_VALUES)

    @staticmethod
    def getDefaultInstance() -> _Field:
        return NO_VALUES

    def getVarintList(self) -> tuple[int, ...]:
        return self._values.varints

    def getFixed32List(self) -> tuple[int, ...]:
        return self._values.fixed32s

    def getFixed64List(self) -> tuple[int, ...]:
        return self._values.fixed64s

    def getLengthDelimitedList(self) -> tuple[bytes, ...]:
        return self._values.blobs

    def getGroupList(self) -> tuple[UnknownFieldSet, ...]:
        return self._values.groups

    def toByteString(self, number: int) -> bytes:
        # A generator would be run from C, on a stack that nested groups can exhaust.
        records = [
            _record(number, wire_type, value)
            for wire_type, position in POSITION.items()
            for value in self._values[position]
        ]
        return b"".join(records)

    def getSerializedSize(self, number: int) -> int:
        return len(self.toByteString(number))

    def writeTo(self, number: int, output: files.Writable) -> None:
        write_all(output, self.toByteString(number))

    def _items(self, number: int) -> bytes:
        return b"".join([item_bytes(number, data) for data in self._values.blobs])

    def getSerializedSizeAsMessageSetExtension(self, number: int) -> int:
        return len(self._items(number))

    def writeAsMessageSetExtensionTo(self, number: int, output: files.Writable) -> None:
        """Write each length-delimited value as an item of a MessageSet."""
        write_all(output, self._items(number))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Field) and self._values == other._values

    def __hash__(self) -> int:
        return hash(self._values)

    equals = __eq__
    hashCode = __hash__


NO_VALUES: Final = _FieldBuilder().build()
