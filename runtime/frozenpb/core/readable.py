"""What messages and builders have in common: reading."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

from ..codec import read, reflect, required
from ..codec.freeze import frozen
from ..codec.slots import held_by
from ..codec.state import State
from ..codec.table import ABSENT, Field
from ..codec.unknown import unknown_bytes, unknown_items
from ..errors import UnsupportedOperationException, foreign, wrong_type
from ..schema.descriptors import Descriptor, FieldDescriptor, OneofDescriptor
from .representation import debugging
from .tables import field_in
from .unknown import NO_UNKNOWN_FIELDS, UnknownFieldSet, read_unknown

if TYPE_CHECKING:
    from .generated_file import GeneratedFile


class MessageOrBuilder(State):
    """The base of every `XOrBuilder`."""

    __slots__ = ()

    _file: ClassVar[GeneratedFile]

    def _reflect(self, field: FieldDescriptor, repeated: bool) -> Field:
        found = field_in(self._table, field)
        if field.repeated != repeated:
            what = "a repeated" if field.repeated else "a singular"
            raise UnsupportedOperationException(f"{field.full_name} is {what} field")
        return found

    def _member(self, oneof: OneofDescriptor) -> Field:
        """Return any one field of a oneof."""
        if not isinstance(oneof, OneofDescriptor):
            raise wrong_type(self._table.name, "a OneofDescriptor", oneof)
        if oneof.owner is not self._table.descriptor:
            raise foreign(self._table.name, oneof.full_name)
        return field_in(self._table, oneof.fields[0])

    def getDescriptorForType(self) -> Descriptor:
        descriptor: Descriptor = self._table.descriptor
        return descriptor

    def getAllFields(self) -> Mapping[FieldDescriptor, Any]:
        """Return the fields that are set, by number, with the values of `getField`."""
        return MappingProxyType(reflect.get_all(self))

    def hasField(self, field: FieldDescriptor, /) -> bool:
        return held_by(self, self._reflect(field, repeated=False)) is not ABSENT

    def getField(self, field: FieldDescriptor, /) -> Any:
        """An enum comes as an EnumValueDescriptor, and a map as a tuple of entries."""
        return reflect.get_declared(self, field, field_in)

    def getRepeatedFieldCount(self, field: FieldDescriptor, /) -> int:
        return read.count(self, self._reflect(field, repeated=True))

    def getRepeatedField(self, field: FieldDescriptor, index: int, /) -> Any:
        return reflect.element(self, self._reflect(field, repeated=True), index)

    def hasOneof(self, oneof: OneofDescriptor, /) -> bool:
        return MessageOrBuilder.getOneofFieldDescriptor(self, oneof) is not None

    def getOneofFieldDescriptor(
        self, oneof: OneofDescriptor, /
    ) -> FieldDescriptor | None:
        member = self._member(oneof)
        if oneof.synthetic:
            return None if held_by(self, member) is ABSENT else oneof.fields[0]
        found = read.member_set(self, member)
        return found.descriptor if found else None

    def getUnknownFields(self) -> UnknownFieldSet:
        items = unknown_items(self)
        if items is None:
            return NO_UNKNOWN_FIELDS
        found = items.shown
        if not isinstance(found, UnknownFieldSet):
            found = read_unknown(unknown_bytes(self), self._table.message_set)
            items.shown = found
        return found

    def isInitialized(self) -> bool:
        return not required.missing(frozen(self))

    def findInitializationErrors(self) -> tuple[str, ...]:
        return tuple(required.missing(frozen(self)))

    def getInitializationErrorString(self) -> str:
        return ", ".join(self.findInitializationErrors())

    def equals(self, other: object) -> bool:
        return self == other

    def hashCode(self) -> int:
        return hash(self)

    def toString(self) -> str:
        """Return the text format, with `[REDACTED]` for what the schema calls secret."""
        return debugging().text(self, False)

    def __str__(self) -> str:
        return debugging().text(self, False)
