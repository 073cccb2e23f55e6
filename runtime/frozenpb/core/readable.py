"""What messages and builders have in common: reading."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

from ..errors import UnsupportedOperationException
from ..schema.descriptors import Descriptor, FieldDescriptor, OneofDescriptor
from ..wire import upb
from . import required
from .layout import Layout
from .sentinels import ABSENT
from .unknown import NO_UNKNOWN_FIELDS, UnknownFieldSet, read_unknown

if TYPE_CHECKING:
    from .field_calls import FieldCalls
    from .generated_file import GeneratedFile
    from .message import Message


class OnFirstUse:
    """A class attribute that each subclass works out when it is first read."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: Any) -> Any:
        if not hasattr(owner, "_message_class"):
            raise AttributeError(f"{owner.__qualname__} is not a message type")
        value = self._compute(owner)
        setattr(owner, self._name, value)
        return value


def on_first_use(compute: Callable[[Any], Any]) -> Any:
    return OnFirstUse(compute)


def _generated_layout(cls: Any) -> Layout:
    message_class = cls._message_class
    descriptor = message_class._file.descriptor_of(message_class)
    layout = Layout(descriptor, message_class.__bases__[0], dynamic=False)
    shared: Layout = descriptor.derived.setdefault(Layout, layout)
    return shared


class MessageOrBuilder:
    """The base of every `XOrBuilder`."""

    # One base must hold them all, as a class may have only one base with slots.
    __slots__ = (
        "_bytes",
        "_complete",
        "_hash",
        "_live",
        "_pristine",
        "_source",
        "_unknown",
    )

    _source: upb.Source  # the upb message that unread slots come from, or None
    _unknown: UnknownFieldSet | None
    # In messages only.
    _bytes: bytes | None
    _hash: int
    _pristine: bool  # it is its source, with no edit
    _complete: bool  # it was found to have its required fields
    # In builders only.
    _live: bool | None  # some slot may hold a builder

    _is_builder: ClassVar[bool] = False
    _file: ClassVar[GeneratedFile]
    _message_class: ClassVar[Any]
    _layout: ClassVar[Layout] = on_first_use(_generated_layout)
    _fields: ClassVar[Mapping[int, FieldCalls]] = on_first_use(
        lambda cls: cls._layout.fields
    )

    def _frozen(self) -> Message:
        raise NotImplementedError

    def _reflect(self, field: FieldDescriptor, repeated: bool | None = None) -> Any:
        found = self._layout.field(field)
        if repeated is not None and field.repeated != repeated:
            what = "a repeated" if field.repeated else "a singular"
            raise UnsupportedOperationException(f"{field.full_name} is {what} field")
        return found.reflection

    def getDescriptorForType(self) -> Descriptor:
        return self._layout.descriptor

    def getAllFields(self) -> Mapping[FieldDescriptor, Any]:
        """Return the fields that are set, by number, with the values of `getField`."""
        found = {}
        for field in self._layout.candidates(self):
            if (value := field.value_if_set(self)) is not ABSENT:
                as_stored = field.reflects_as_stored
                found[field.descriptor] = (
                    value if as_stored else field.reflection.get(self)
                )
        return MappingProxyType(found)

    def hasField(self, field: FieldDescriptor, /) -> bool:
        return bool(self._reflect(field, repeated=False).has(self))

    def getField(self, field: FieldDescriptor, /) -> Any:
        """An enum comes as an EnumValueDescriptor, and a map as a tuple of entries."""
        return self._layout.field(field).reflection.get(self)

    def getRepeatedFieldCount(self, field: FieldDescriptor, /) -> int:
        return int(self._reflect(field, repeated=True).count(self))

    def getRepeatedField(self, field: FieldDescriptor, index: int, /) -> Any:
        return self._reflect(field, repeated=True).element(self, index)

    def hasOneof(self, oneof: OneofDescriptor, /) -> bool:
        return any(field.has(self) for field in self._layout.members(oneof))

    def getOneofFieldDescriptor(
        self, oneof: OneofDescriptor, /
    ) -> FieldDescriptor | None:
        members = self._layout.members(oneof)
        return next((field.descriptor for field in members if field.has(self)), None)

    def getUnknownFields(self) -> UnknownFieldSet:
        if self._unknown is None:
            if self._source is None:
                return NO_UNKNOWN_FIELDS
            self._unknown = read_unknown(self._layout.descriptor, self._source)
        return self._unknown

    def isInitialized(self) -> bool:
        return required.is_complete(self._frozen())

    def findInitializationErrors(self) -> tuple[str, ...]:
        return tuple(required.missing(self._frozen()))

    def getInitializationErrorString(self) -> str:
        return ", ".join(self.findInitializationErrors())

    def equals(self, other: object) -> bool:
        return self == other

    def hashCode(self) -> int:
        return hash(self)

    def toString(self) -> str:
        """Return the text format, as Java prints it."""
        from ..formats.text_printer import DEFAULT_PRINTER

        return DEFAULT_PRINTER.printToString(self)

    def __str__(self) -> str:
        return self.toString()
