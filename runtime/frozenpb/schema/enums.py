"""Descriptors of enums and their values."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from ..codec.table import EnumTable, Field
from ..codec.values import refused
from ..errors import REDACTED
from .base import Declaration, GenericDescriptor, at
from .declared import EnumProto, EnumValueProto

if TYPE_CHECKING:
    from ..wkt import descriptor_fpb as protos
    from .messages import Descriptor


class EnumDescriptor(Declaration):
    proto: EnumProto
    generated_class: Any = None
    table: EnumTable | None = None

    def __init__(
        self,
        proto: EnumProto,
        scope: GenericDescriptor,
        index: int,
        parent: Descriptor | None,
    ) -> None:
        self._declare(proto, scope, index)
        self.parent = parent
        self.closed = self.features.closed_enum
        self.values = tuple(
            EnumValueDescriptor(value, self, i) for i, value in enumerate(proto.value)
        )
        if not self.values:
            raise self._invalid("Enums must contain at least one value.")
        self.by_name = {value.name: value for value in self.values}
        self.by_number: dict[int, EnumValueDescriptor] = {}
        for value in self.values:
            self.by_number.setdefault(value.number, value)

    def getContainingType(self) -> Descriptor | None:
        return self.parent

    def getValues(self) -> tuple[EnumValueDescriptor, ...]:
        return self.values

    def getValueCount(self) -> int:
        return len(self.values)

    def getValue(self, index: int) -> EnumValueDescriptor:
        return at(self.values, index)

    def isPlaceholder(self) -> bool:
        """Whether it stands in for a type of an import that `buildFrom` lacked."""
        return self.file.is_placeholder

    def isClosed(self) -> bool:
        return self.closed

    def isReservedName(self, name: str) -> bool:
        return name in self.proto.reserved_name

    def isReservedNumber(self, number: int) -> bool:
        return any(r.start <= number <= r.end for r in self.proto.reserved_range)

    def findValueByName(self, name: str) -> EnumValueDescriptor | None:
        return self.by_name.get(name)

    def findValueByNumber(self, number: int) -> EnumValueDescriptor | None:
        return self.by_number.get(number)

    def findValueByNumberCreatingIfUnknown(self, number: int) -> EnumValueDescriptor:
        return self.by_number.get(number) or _UnknownValue(self, number)

    def number_of(self, value: object, field: Field, closed: bool) -> int:
        """Check a value that reflection is given for a field of this enum."""
        if not isinstance(value, EnumValueDescriptor):
            raise refused(field, "an EnumValueDescriptor", value)
        if value.enum is not self or (closed and value.index < 0):
            name = REDACTED if field.redacted else value.full_name
            raise ValueError(f"{field.where}: {name} is not in {self.full_name}")
        return value.number

    def unknown_name(self, number: int) -> str:
        return f"UNKNOWN_ENUM_VALUE_{self.name}_{number}"

    def toProto(self) -> protos.EnumDescriptorProto:
        return cast("protos.EnumDescriptorProto", self._to_proto())

    def getOptions(self) -> protos.EnumOptions:
        return cast("protos.EnumOptions", self._to_options())


class EnumValueDescriptor(Declaration):
    proto: EnumValueProto

    def __init__(self, proto: EnumValueProto, enum: EnumDescriptor, index: int) -> None:
        self._declare(proto, enum, index)
        self.enum = enum
        self.number: int = proto.number

    @property
    def json_name(self) -> str:
        """The name, unless the option `(pb.enumvalue.json).string` gives another."""
        custom = self.proto.options.json
        return custom.string if custom.has("string") else self.name

    def getNumber(self) -> int:
        return self.number

    def getType(self) -> EnumDescriptor:
        return self.enum

    def toProto(self) -> protos.EnumValueDescriptorProto:
        return cast("protos.EnumValueDescriptorProto", self._to_proto())

    def getOptions(self) -> protos.EnumValueOptions:
        return cast("protos.EnumValueOptions", self._to_options())

    def toString(self) -> str:
        return self.name

    __str__ = toString


class _UnknownValue(EnumValueDescriptor):
    """Stands for a number that the enum does not declare."""

    def __init__(self, enum: EnumDescriptor, number: int) -> None:
        self.enum = enum
        self.number = number
        self.index = -1
        self.file = enum.file
        self.name = enum.unknown_name(number)
        self.full_name = f"{enum.full_name}.{self.name}"
        self.proto = EnumValueProto()

    def toProto(self) -> protos.EnumValueDescriptorProto:
        declared = self.enum.values[0].toProto().newBuilderForType()
        return declared.setName(self.name).setNumber(self.number).build()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _UnknownValue):
            return NotImplemented
        return self.enum is other.enum and self.number == other.number

    def __hash__(self) -> int:
        return hash(self.full_name)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.enum.findValueByNumberCreatingIfUnknown, (self.number,)
