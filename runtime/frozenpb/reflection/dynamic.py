"""Messages of a type that is known only by its descriptor."""

from __future__ import annotations

from typing import Any, ClassVar, Self, cast

from ..core import builder, copying, inputs, parsing, required
from ..core.extension_field import ExtensionValues, freeze_extensions
from ..core.layout import Layout
from ..core.lists import freeze_list
from ..core.map_field import freeze_map
from ..core.message import Message
from ..core.readable import MessageOrBuilder
from ..core.registry import ExtensionRegistry
from ..errors import wrong_type
from ..schema.descriptors import Descriptor, FieldDescriptor
from ..wire import upb


class _DynamicState(MessageOrBuilder):
    __slots__ = ("_extensions",)

    _extensions: ExtensionValues


class DynamicMessage(_DynamicState, Message):
    """Read with `getField` and built with `setField`. Equals a generated message."""

    __slots__ = ()

    class Builder(_DynamicState, builder.Builder):
        __slots__ = ()

        def __init__(self) -> None:
            self._source = self._unknown = self._live = None
            for slot, blank in self._layout.blank.items():
                setattr(self, slot, blank)

        def buildPartial(self) -> DynamicMessage:
            layout = self._layout
            message: DynamicMessage = object.__new__(self._message_class)
            layout.copy_slots(self, message)
            message._bytes = None
            message._pristine = message._complete = False
            for field in layout.in_order:
                if field.descriptor.repeated:
                    freeze = freeze_map if field.descriptor.is_map else freeze_list
                    field.store(message, freeze(field.peek(self)))
            if layout.descriptor.extendable:
                message._extensions = freeze_extensions(self._extensions)
            if self._live:
                self._freeze_live(message)
            return message

        def build(self) -> DynamicMessage:
            return required.complete(self.buildPartial())

    _all_dynamic: ClassVar[bool]

    @staticmethod
    def getDefaultInstance(type: Descriptor) -> DynamicMessage:
        return dynamic_class(type)._default_instance()

    @staticmethod
    def newBuilder(typeOrPrototype: Descriptor | Message) -> DynamicMessage.Builder:
        if not isinstance(typeOrPrototype, Message):
            return dynamic_class(typeOrPrototype).Builder()
        fresh = DynamicMessage.newBuilder(typeOrPrototype.getDescriptorForType())
        return fresh.mergeFrom(typeOrPrototype)

    @staticmethod
    def parseFrom(
        type: Descriptor, data: inputs.Input, registry: ExtensionRegistry | None = None
    ) -> DynamicMessage:
        return parsing.parse(dynamic_class(type), data, registry, partial=False)

    def toBuilder(self) -> DynamicMessage.Builder:
        fresh = self.Builder()
        self._layout.copy_slots(self, fresh)
        return fresh

    def __repr__(self) -> str:
        from ..formats.text_printer import DEFAULT_PRINTER

        fields = DEFAULT_PRINTER.shortDebugString(self)
        return f"<DynamicMessage {self._layout.descriptor.full_name} {{{fields}}}>"

    def __reduce__(self) -> tuple[Any, ...]:
        descriptor = self._layout.descriptor
        return copying.reduce(self, _unpickle, descriptor, self._all_dynamic)


def _unpickle(
    descriptor: Descriptor, all_dynamic: bool, data: bytes, *extensions: FieldDescriptor
) -> DynamicMessage:
    # Stored pickles name this function and its module.
    return dynamic_class(descriptor, all_dynamic)._unpickle(data, *extensions)


class MapEntry(DynamicMessage):
    """One entry of a map field, as `getField` lists them."""

    __slots__ = ()

    @classmethod
    def _of(cls, key: Any, value: Any) -> Self:
        entry = object.__new__(cls)
        entry._source = entry._unknown = entry._bytes = None
        entry._pristine = entry._complete = False
        fields = cls._layout.fields
        setattr(entry, fields[1].slot, key)
        setattr(entry, fields[2].slot, value)
        return entry

    def getKey(self) -> Any:
        return self._layout.fields[1].value(self)

    def getValue(self) -> Any:
        """Return the value; for an enum its number, as Java does."""
        return self._layout.fields[2].value(self)

    def __hash__(self) -> int:
        return hash(self.getKey())


class _MapEntryBuilder(DynamicMessage.Builder):
    __slots__ = ()

    def __init__(self) -> None:
        super().__init__()
        for field in self._layout.in_order:  # an entry always has both
            field.store(self, field.kind.default())

    def setKey(self, key: Any) -> Self:
        self._layout.fields[1].set(self, key)
        return self

    def setValue(self, value: Any) -> Self:
        field = self._layout.fields[2]
        (field.raw if field.descriptor.enum else field.reflective).set(self, value)
        return self


def dynamic_class(
    descriptor: Descriptor, all_dynamic: bool = True
) -> type[DynamicMessage]:
    """Return the class for a type. Its children are generated unless `all_dynamic`."""
    if not isinstance(descriptor, Descriptor):
        raise wrong_type("DynamicMessage", "a Descriptor", descriptor)
    key = DynamicMessage, all_dynamic
    found: type[DynamicMessage] | None = descriptor.derived.get(key)
    return found or descriptor.derived.setdefault(key, _create(descriptor, all_dynamic))


def _create(descriptor: Descriptor, all_dynamic: bool) -> type[DynamicMessage]:
    plain = sum(not field.oneof for field in descriptor.fields)
    slots = tuple(f"_slot{i}" for i in range(plain + 2 * len(descriptor.oneofs)))
    holder = type("DynamicMessageOrBuilder", (_DynamicState,), {"__slots__": slots})
    layout = Layout(descriptor, holder, all_dynamic)
    members = {"__slots__": (), "_layout": layout, "_fields": layout.fields}
    is_entry = descriptor.is_map_entry
    builder_base = _MapEntryBuilder if is_entry else DynamicMessage.Builder
    builder_class: Any = type("Builder", (holder, builder_base), members)

    def wrap(source: upb.Source) -> DynamicMessage:
        message = object.__new__(message_class)
        message._source = source
        message._unknown = message._bytes = None
        message._pristine = True
        for slot in layout.blank:
            setattr(message, slot, None)
        return message

    members |= {
        "Builder": builder_class,
        "_all_dynamic": all_dynamic,
        "_wrap": staticmethod(wrap),
    }
    base = MapEntry if is_entry else DynamicMessage
    message_class = cast(
        "type[DynamicMessage]", type(base.__name__, (holder, base), members)
    )
    builder_class._message_class = message_class._message_class = message_class
    return message_class
