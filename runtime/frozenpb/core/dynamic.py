"""Messages of a type that is known only by its descriptor."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ..codec import edit, kinds, read, reflect
from ..codec.entrance import Entrance
from ..codec.getters import get_raw
from ..codec.setters import clear_field, set_field, set_raw
from ..codec.table import Table
from ..errors import wrong_type
from ..schema.descriptors import Descriptor
from . import copying, inputs
from .message import Message
from .parsing import parser_for
from .readable import MessageOrBuilder
from .registry import ExtensionRegistry
from .representation import described
from .tables import table_of

if TYPE_CHECKING:
    from ..bridges.async_streams import AsyncReadable


class DynamicMessage(Message):
    """Read with `getField` and built with `setField`. Equals a generated message."""

    __slots__ = ()

    class Builder(Message.Builder):
        __slots__ = ()

        if TYPE_CHECKING:

            def buildPartial(self) -> DynamicMessage: ...

            def build(self) -> DynamicMessage: ...

    _parse: ClassVar[Any]
    _all_dynamic: ClassVar[bool]  # or its children are generated, where they can be

    if TYPE_CHECKING:

        def toBuilder(self) -> DynamicMessage.Builder: ...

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
        parsed: DynamicMessage = dynamic_class(type)._parse(data, registry)
        return parsed

    @staticmethod
    def aiterDelimitedFrom(
        type: Descriptor,
        reader: AsyncReadable,
        registry: ExtensionRegistry | None = None,
    ) -> AsyncIterator[DynamicMessage]:
        """Yield each length-prefixed message of an `asyncio.StreamReader`."""
        return parser_for(dynamic_class(type)).aiterDelimitedFrom(reader, registry)

    def __repr__(self) -> str:
        return described(self, f"DynamicMessage {self._table.name}")

    def __reduce__(self) -> tuple[Any, ...]:
        from ..reflection.dynamic import _unpickle

        descriptor = self._table.descriptor
        return copying.reduce(self, _unpickle, descriptor, self._all_dynamic)


class _MapEntryOrBuilder(MessageOrBuilder):
    __slots__ = ()

    def getKey(self) -> Any:
        return get_raw(self, 0)

    def getValue(self) -> Any:
        """Return the value; for an enum its number, as Java does."""
        return get_raw(self, 1)


class MapEntry(_MapEntryOrBuilder, DynamicMessage):
    """One entry of a map field, as `getField` lists them. It always has both fields."""

    __slots__ = ()

    class Builder(_MapEntryOrBuilder, DynamicMessage.Builder):
        __slots__ = ()

        def __init__(self) -> None:
            super().__init__()
            self.clearKey().clearValue()

        def setKey(self, key: Any) -> Self:
            return set_field(self, 0, key)

        def setValue(self, value: Any) -> Self:
            field = self._table.fields[1]
            if field.kind == kinds.ENUM:
                return set_raw(self, 1, value)
            return set_field(self, 1, reflect.taken(field, value))

        def clearKey(self) -> Self:
            return self._set_default(0)

        def clearValue(self) -> Self:
            return self._set_default(1)

        def _set_default(self, index: int) -> Self:
            field = self._table.fields[index]
            default = read.get(clear_field(self, index), field, True)
            edit.set_value(self, field, default, field.kind == kinds.ENUM)
            return self

    @classmethod
    def _default_instance(cls) -> Self:
        entry: Any = cls.Builder().buildPartial()
        default: Self = entry
        return default


def dynamic_class(
    descriptor: Descriptor, all_dynamic: bool = True
) -> type[DynamicMessage]:
    if not isinstance(descriptor, Descriptor):
        raise wrong_type("DynamicMessage", "a Descriptor", descriptor)
    found: type[DynamicMessage] = (
        table_of(descriptor, all_dynamic).prepared().message_class
    )
    return found


def give_classes(table: Table, is_entry: bool, all_dynamic: bool) -> None:
    base = MapEntry if is_entry else DynamicMessage
    members = {"__slots__": (), "_TABLE": table}
    table.builder_class = type("Builder", (base.Builder,), members)
    members |= {"Builder": table.builder_class, "_all_dynamic": all_dynamic}
    members["_parse"] = Entrance(table).parseFrom
    table.message_class = type(base.__name__, (base,), members)
