"""The descriptor of a message type."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from ..codec.wire import MAX_FIELD_NUMBER
from .base import Declaration, GenericDescriptor, at, declare, named
from .declared import MessageProto
from .enums import EnumDescriptor
from .fields import FieldDescriptor, OneofDescriptor

if TYPE_CHECKING:
    from ..wkt import descriptor_fpb as protos


class Descriptor(Declaration):
    proto: MessageProto
    generated_class: Any = None
    maps: tuple[FieldDescriptor, ...] = ()  # the fields whose entry type it is

    def __init__(
        self,
        proto: MessageProto,
        scope: GenericDescriptor,
        index: int,
        parent: Descriptor | None,
    ) -> None:
        self._declare(proto, scope, index)
        self.parent = parent
        self.is_map_entry = bool(proto.options.map_entry)
        self.is_message_set = bool(proto.options.message_set_wire_format)
        self.extendable = bool(proto.extension_range)
        self.messages: tuple[Descriptor, ...] = declare(
            Descriptor, proto.nested_type, self, self
        )
        self.enums = declare(EnumDescriptor, proto.enum_type, self, self)
        self.fields = declare(FieldDescriptor, proto.field, self, self)
        self.extensions = declare(FieldDescriptor, proto.extension, self, self)
        members: dict[int, list[FieldDescriptor]] = {}
        for field in self.fields:
            if field.proto.has("oneof_index"):
                members.setdefault(field.proto.oneof_index, []).append(field)
        self.all_oneofs = tuple(
            OneofDescriptor(oneof, self, index, members.get(index, []))
            for index, oneof in enumerate(proto.oneof_decl)
        )
        self.oneofs = tuple(oneof for oneof in self.all_oneofs if not oneof.synthetic)
        self.by_name = {field.name: field for field in self.fields}
        self.by_number = {field.number: field for field in self.fields}
        # What other layers work out once per type. It lives and dies with the type.
        self.derived: dict[Any, Any] = {}
        self._validate()

    @cached_property
    def secret_count(self) -> int:
        """Of the fields that it can reach."""
        return sum(f.redacted for each in self._reached() for f in each.fields)

    @cached_property
    def may_hold_secret(self) -> bool:
        return self.secret_count > 0 or any(
            each.extendable or each.full_name == "google.protobuf.Any"
            for each in self._reached()
        )

    def _reached(self) -> list[Descriptor]:
        found, seen = [self], {self}
        for message in found:  # which grows meanwhile
            for field in message.fields:
                if field.message and field.message not in seen:
                    seen.add(field.message)
                    found.append(field.message)
        return found

    def _validate(self) -> None:
        for field in self.fields:
            proto = field.proto
            if not 0 < field.number <= MAX_FIELD_NUMBER:
                raise field._invalid(f"Field number {field.number} is out of range.")
            if self.by_number[field.number] is not field:
                raise field._invalid(f"Field number {field.number} is used twice.")
            if proto.has("oneof_index") and (
                not 0 <= proto.oneof_index < len(self.all_oneofs)
                or not field.isOptional()
            ):
                raise field._invalid("Field cannot be in the oneof that it names.")
        if self.is_map_entry and self.by_number.keys() != {1, 2}:
            raise self._invalid("A map entry must have exactly the fields 1 and 2.")
        if self.is_map_entry and (self.extendable or self.oneofs):
            raise self._invalid("A map entry can have no extension range or oneof.")
        if self.is_message_set and self.fields:
            raise self._invalid("MessageSets cannot have fields, only extensions.")

    def getContainingType(self) -> Descriptor | None:
        return self.parent

    def getFields(self) -> tuple[FieldDescriptor, ...]:
        return self.fields

    def getFieldCount(self) -> int:
        return len(self.fields)

    def getField(self, index: int) -> FieldDescriptor:
        return at(self.fields, index)

    def getOneofs(self) -> tuple[OneofDescriptor, ...]:
        return self.all_oneofs

    def getOneofCount(self) -> int:
        return len(self.all_oneofs)

    def getOneof(self, index: int) -> OneofDescriptor:
        return at(self.all_oneofs, index)

    def getRealOneofs(self) -> tuple[OneofDescriptor, ...]:
        return self.oneofs

    def getRealOneofCount(self) -> int:
        return len(self.oneofs)

    def getRealOneof(self, index: int) -> OneofDescriptor:
        return at(self.oneofs, index)

    def getExtensions(self) -> tuple[FieldDescriptor, ...]:
        return self.extensions

    def getExtensionCount(self) -> int:
        return len(self.extensions)

    def getExtension(self, index: int) -> FieldDescriptor:
        return at(self.extensions, index)

    def getNestedTypes(self) -> tuple[Descriptor, ...]:
        return self.messages

    def getNestedTypeCount(self) -> int:
        return len(self.messages)

    def getNestedType(self, index: int) -> Descriptor:
        return at(self.messages, index)

    def getEnumTypes(self) -> tuple[EnumDescriptor, ...]:
        return self.enums

    def getEnumTypeCount(self) -> int:
        return len(self.enums)

    def getEnumType(self, index: int) -> EnumDescriptor:
        return at(self.enums, index)

    def isPlaceholder(self) -> bool:
        """Whether it stands in for a type of an import that `buildFrom` lacked."""
        return self.file.is_placeholder

    def isExtendable(self) -> bool:
        return self.extendable

    def isExtensionNumber(self, number: int) -> bool:
        return any(r.start <= number < r.end for r in self.proto.extension_range)

    def isReservedNumber(self, number: int) -> bool:
        return any(r.start <= number < r.end for r in self.proto.reserved_range)

    def isReservedName(self, name: str) -> bool:
        return name in self.proto.reserved_name

    def findFieldByName(self, name: str) -> FieldDescriptor | None:
        return self.by_name.get(name) or named(self.extensions, name)

    def findFieldByNumber(self, number: int) -> FieldDescriptor | None:
        return self.by_number.get(number)

    def findNestedTypeByName(self, name: str) -> Descriptor | None:
        return named(self.messages, name)

    def findEnumTypeByName(self, name: str) -> EnumDescriptor | None:
        return named(self.enums, name)

    def toProto(self) -> protos.DescriptorProto:
        return cast("protos.DescriptorProto", self._to_proto())

    def getOptions(self) -> protos.MessageOptions:
        return cast("protos.MessageOptions", self._to_options())
