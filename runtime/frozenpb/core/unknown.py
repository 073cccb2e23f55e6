"""Java's UnknownFieldSet: the fields of a message that its schema does not name."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Final, NamedTuple, Self, TypeAlias, overload

from ..codec import kinds, wire
from ..codec.parse import tidy_records
from ..codec.streams.sink import write_all
from ..errors import too_deep, wrong_type
from ..streams import files
from ..streams.coded_input import CodedInputStream
from ..streams.primitives import (
    as_bytes,
    as_integer,
    as_unsigned,
    item_bytes,
    varint_bytes,
)
from . import inputs
from .parsing import Parser
from .registry import ExtensionRegistry
from .serializable import Serializable

if TYPE_CHECKING:
    from typing_extensions import Buffer

# Which of a Field's lists each wire type goes to.
_POSITION: Final = {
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


def _field_number(number: int) -> int:
    if not 0 < as_integer(number, kinds.INT64, "number") <= wire.MAX_FIELD_NUMBER:
        raise ValueError(f"{number} is not a valid field number")
    return number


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
        return _FieldBuilder().mergeFrom(copyFrom or _NO_VALUES)

    @staticmethod
    def getDefaultInstance() -> _Field:
        return _NO_VALUES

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
            for wire_type, position in _POSITION.items()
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


class _SetBuilder:
    __slots__ = ("_fields",)

    def __init__(self) -> None:
        self._fields: dict[int, _FieldBuilder] = {}

    def _field(self, number: int) -> _FieldBuilder:
        if number not in self._fields:
            self._fields[number] = _FieldBuilder()
        return self._fields[number]

    def hasField(self, number: int) -> bool:
        return number in self._fields

    def asMap(self) -> Mapping[int, _Field]:
        return self.build().asMap()

    def addField(self, number: int, field: _Field) -> Self:
        """Put a field in place of any that has its number."""
        self._fields[_field_number(number)] = _FieldBuilder().mergeFrom(field)
        return self

    def mergeField(self, number: int, field: _Field) -> Self:
        if not self.hasField(number):
            return self.addField(number, field)
        self._fields[number].mergeFrom(field)
        return self

    def mergeVarintField(self, number: int, value: int) -> Self:
        return self.mergeField(number, _FieldBuilder().addVarint(value).build())

    def mergeLengthDelimitedField(self, number: int, value: Buffer) -> Self:
        field = _FieldBuilder().addLengthDelimited(value)
        return self.mergeField(number, field.build())

    def mergeFieldFrom(self, tag: int, input: CodedInputStream) -> bool:
        """Read the value of one tag. A tag that ends a group is refused."""
        if tag & 7 == wire.END_GROUP:
            return input.skipField(tag)
        record = varint_bytes(tag) + input._source.raw_value(tag)
        self._take_bytes(record, None, inputs.depth_of(input))
        return True

    def _take_bytes(self, data: bytes, registry: object, depth: int) -> None:
        self.mergeFrom(_PARSER._take_bytes(data, registry, depth))

    @overload
    def mergeFrom(
        self,
        other: UnknownFieldSet | inputs.Input,
        registry: ExtensionRegistry | None = None,
        /,
    ) -> Self: ...

    @overload
    def mergeFrom(
        self,
        data: Buffer,
        offset: int,
        length: int,
        registry: ExtensionRegistry | None = None,
        /,
    ) -> Self: ...

    def mergeFrom(self, other: Any, *rest: Any) -> Self:
        if not isinstance(other, UnknownFieldSet):
            other = _PARSER.parseFrom(other, *rest)
        for number, field in other._fields.items():
            self._field(number).mergeFrom(field)
        return self

    def mergeDelimitedFrom(
        self, stream: files.Readable, registry: ExtensionRegistry | None = None
    ) -> bool:
        if (found := _PARSER.parseDelimitedFrom(stream, registry)) is not None:
            self.mergeFrom(found)
        return found is not None

    def clearField(self, number: int) -> Self:
        self._fields.pop(_field_number(number), None)
        return self

    def clear(self) -> Self:
        self._fields = {}
        return self

    def clone(self) -> _SetBuilder:
        return self.build().toBuilder()

    def isInitialized(self) -> bool:
        return True

    def getDefaultInstanceForType(self) -> UnknownFieldSet:
        return NO_UNKNOWN_FIELDS

    def build(self) -> UnknownFieldSet:
        fields = self._fields
        return UnknownFieldSet({n: fields[n].build() for n in sorted(fields)})

    buildPartial = build


class UnknownFieldSet(Serializable):
    """Immutable. Equality ignores the order between numbers and between wire types."""

    __slots__ = ("_arrived", "_bytes", "_depth", "_fields")

    Builder: TypeAlias = _SetBuilder
    Field: TypeAlias = _Field

    def __init__(self, fields: dict[int, _Field]) -> None:
        self._fields = fields
        self._bytes: bytes | None = None
        self._arrived: bytes | None = None
        depths = [g._depth + 1 for f in fields.values() for g in f.getGroupList()]
        self._depth: int = max(depths, default=0)

    @staticmethod
    def newBuilder(copyFrom: UnknownFieldSet | None = None) -> _SetBuilder:
        return _SetBuilder().mergeFrom(copyFrom or NO_UNKNOWN_FIELDS)

    @staticmethod
    def getDefaultInstance() -> UnknownFieldSet:
        return NO_UNKNOWN_FIELDS

    @staticmethod
    def parseFrom(data: inputs.Input) -> UnknownFieldSet:
        # Stored pickles name this method.
        return _PARSER.parseFrom(data)

    def getParserForType(self) -> Parser[UnknownFieldSet]:
        return _PARSER

    def getDefaultInstanceForType(self) -> UnknownFieldSet:
        return NO_UNKNOWN_FIELDS

    def newBuilderForType(self) -> _SetBuilder:
        return _SetBuilder()

    def toBuilder(self) -> _SetBuilder:
        return _SetBuilder().mergeFrom(self)

    def isInitialized(self) -> bool:
        return True

    def isEmpty(self) -> bool:
        return not self._fields

    def asMap(self) -> Mapping[int, _Field]:
        return MappingProxyType(self._fields)

    def hasField(self, number: int) -> bool:
        return number in self._fields

    def getField(self, number: int) -> _Field:
        return self._fields.get(number, _NO_VALUES)

    def toByteArray(self) -> bytes:
        if self._bytes is None:
            fields = self._fields.items()
            self._bytes = b"".join([field.toByteString(n) for n, field in fields])
        return self._bytes

    def bytes_as_arrived(self) -> bytes:
        """A message must pass its unknown fields on in their order. Java sorts them."""
        return self.toByteArray() if self._arrived is None else self._arrived

    def message_set_bytes(self) -> bytes:
        """Write bytes as items. Any other value stays as it is, where Java drops it."""
        out = []
        for number, field in self._fields.items():
            out.append(field._items(number))
            out.append(_Field(field._values._replace(blobs=())).toByteString(number))
        return b"".join(out)

    def writeAsMessageSetTo(self, output: files.Writable) -> None:
        write_all(output, self.message_set_bytes())

    def getSerializedSizeAsMessageSet(self) -> int:
        return len(self.message_set_bytes())

    def toString(self) -> str:
        from ..formats.text_printer import DEFAULT_PRINTER

        return DEFAULT_PRINTER.printToString(self)

    __str__ = toString

    def __repr__(self) -> str:
        return f"UnknownFieldSet.parseFrom({self.toByteArray()!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, UnknownFieldSet):
            return False
        return self is other or self.toByteArray() == other.toByteArray()

    def __hash__(self) -> int:
        return hash(self.toByteArray())

    equals = __eq__
    hashCode = __hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return UnknownFieldSet.parseFrom, (self.toByteArray(),)


class _Parser(Parser[UnknownFieldSet]):
    __slots__ = ()

    def _take_bytes(
        self, data: bytes, registry: object, depth: int, partial: bool = True
    ) -> UnknownFieldSet:
        return read_unknown(tidy_records(data, depth))


_PARSER: Final = _Parser(UnknownFieldSet)
_NO_VALUES: Final = _FieldBuilder().build()
NO_UNKNOWN_FIELDS: Final = UnknownFieldSet({})


def checked_set(value: object) -> UnknownFieldSet:
    if not isinstance(value, UnknownFieldSet):
        raise wrong_type("unknown fields", "UnknownFieldSet", value)
    return value


def read_unknown(data: bytes, in_message_set: bool = False) -> UnknownFieldSet:
    """Sort checked records by number. An item shows as the field that it carries."""
    builder = _SetBuilder()
    value: Any
    for number, wire_type, value in wire.records(data):
        if in_message_set and number << 3 | wire_type == wire.ITEM_START:
            carried, start, end = wire.item(value, 0, len(value))
            if carried:
                number, wire_type, value = carried, wire.DELIMITED, value[start:end]
        if wire_type == wire.START_GROUP:
            value = read_unknown(value)
        builder._field(number).lists[_POSITION[wire_type]].append(value)
    found = builder.build()
    found._arrived = None if in_message_set else data
    return found
