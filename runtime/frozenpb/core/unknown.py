"""Java's UnknownFieldSet: the fields of a message that its schema does not name."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Final, Self, TypeAlias, overload

from ..codec import kinds, wire
from ..codec.parse import tidy_records
from ..codec.streams.sink import write_all
from ..errors import wrong_type
from ..streams import files
from ..streams.coded_input import CodedInputStream
from ..streams.primitives import as_integer, varint_bytes
from . import inputs
from .parsing import Parser
from .registry import ExtensionRegistry
from .serializable import Serializable

# Stored pickles look for `_Field` and `_Values` in this module.
from .unknown_field import NO_VALUES, POSITION, _Field, _FieldBuilder, _Values

if TYPE_CHECKING:
    from typing_extensions import Buffer


def _field_number(number: int) -> int:
    if not 0 < as_integer(number, kinds.INT64, "number") <= wire.MAX_FIELD_NUMBER:
        raise ValueError(f"{number} is not a valid field number")
    return number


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
        return self._fields.get(number, NO_VALUES)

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
        out: list[bytes] = []
        for number, field in self._fields.items():
            varints, fixed32s, fixed64s, _blobs, groups = field._values
            others = _Field(_Values(varints, fixed32s, fixed64s, (), groups))
            out += field._items(number), others.toByteString(number)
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
        if max(self._fields, default=0) > wire.MAX_FIELD_NUMBER:  # no tag holds it
            return read_unknown, (self.message_set_bytes(), True)
        return UnknownFieldSet.parseFrom, (self.toByteArray(),)


class _Parser(Parser[UnknownFieldSet]):
    __slots__ = ()

    def _take_bytes(
        self, data: bytes, registry: object, depth: int, partial: bool = True
    ) -> UnknownFieldSet:
        return read_unknown(tidy_records(data, depth))


_PARSER: Final = _Parser(UnknownFieldSet)
NO_UNKNOWN_FIELDS: Final = UnknownFieldSet({})


def checked_set(value: object) -> UnknownFieldSet:
    if not isinstance(value, UnknownFieldSet):
        raise wrong_type("unknown fields", "UnknownFieldSet", value)
    return value


def read_unknown(data: bytes, in_message_set: bool = False) -> UnknownFieldSet:
    """Sort checked records by number. An item shows as the field that it carries."""
    # Stored pickles name this function and its module.
    builder = _SetBuilder()
    value: Any
    for number, wire_type, value in wire.records(data):
        if in_message_set and number << 3 | wire_type == wire.ITEM_START:
            carried, start, end = wire.item(value, 0, len(value))
            if carried:
                number, wire_type, value = carried, wire.DELIMITED, value[start:end]
        if wire_type == wire.START_GROUP:
            value = read_unknown(value)
        builder._field(number).lists[POSITION[wire_type]].append(value)
    found = builder.build()
    found._arrived = None if in_message_set else data
    return found
