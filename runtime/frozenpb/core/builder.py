"""The methods of Java's `Message.Builder`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar, cast, overload

from ..codec import edit, lists, merge, reflect
from ..codec.bases import Edits
from ..codec.edit import OMITTED
from ..codec.freeze import freeze
from ..codec.parse import parse_partial
from ..codec.setters import merge_at_once
from ..codec.slots import to_builder
from ..codec.spans import NO_EXTENSIONS, Scope
from ..codec.state import BUILDER
from ..codec.table import Field
from ..codec.unknown import add_unknown_bytes, set_unknown, unknown_bytes
from ..codec.wire import MAX_DEPTH
from ..errors import UnsupportedOperationException, wrong_type
from ..schema.descriptors import FieldDescriptor, OneofDescriptor
from ..streams import files
from . import inputs, parsing
from .readable import MessageOrBuilder
from .registry import ExtensionRegistry, scope_of
from .tables import field_in
from .unknown import UnknownFieldSet, checked_set

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from .message import Message

M = TypeVar("M")
M_co = TypeVar("M_co", covariant=True)


class _Builds(Protocol[M_co]):
    def buildPartial(self) -> M_co: ...


class BuilderBase(MessageOrBuilder, Edits):
    __slots__ = ()

    if TYPE_CHECKING:

        def buildPartial(self) -> Message:
            """Return the message, even if it lacks required fields."""

        def build(self) -> Message:
            """Return the message. The builder can go on, and will not change it."""

    def getDefaultInstanceForType(self: _Builds[M]) -> M:
        builder: Any = self
        default: M = builder._table.message_class._default_instance()
        return default

    def clone(self) -> Self:
        return cast(Self, to_builder(freeze(self)))

    def clear(self) -> Self:
        type(self).__init__(self)
        return self

    @overload
    def mergeFrom(self, other: Message, /) -> Self: ...

    @overload
    def mergeFrom(
        self, data: inputs.Input, registry: ExtensionRegistry | None = None, /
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

    def mergeFrom(
        self,
        source: Any,
        second: Any = None,
        third: Any = OMITTED,
        fourth: Any = OMITTED,
        /,
    ) -> Self:
        """From a message or bytes: overwrite scalars, append lists, merge children."""
        if third is OMITTED and merge_at_once(self, source, second):
            return self
        rest = [each for each in (third, fourth) if each is not OMITTED]
        if isinstance(source, MessageOrBuilder) and second is None and not rest:
            self._merge_checked(source)
        else:
            given, registry = parsing.sliced((source, second, *rest))
            self._merge_input(given, scope_of(registry))
        return self

    def mergeDelimitedFrom(
        self, stream: files.Readable, registry: ExtensionRegistry | None = None, /
    ) -> bool:
        """Merge the next length-prefixed message. Return False at a clean end."""
        scope = scope_of(registry)
        if (record := inputs.read_delimited(stream)) is not None:
            self._merge_input(record, scope)
        return record is not None

    def _merge_checked(self, other: MessageOrBuilder) -> None:
        ours, theirs = self._table.descriptor, other._table.descriptor
        if other._flags & BUILDER:
            raise wrong_type(ours.full_name, "a message to merge", other)
        if theirs is not ours:
            raise ValueError(
                f"mergeFrom can only merge messages of the same type: "
                f"{theirs.full_name} is not this {ours.full_name}"
            )
        merge.merge(self, other)

    def _take_bytes(self, data: bytes, registry: object, depth: int) -> None:
        merge.merge_bytes(self, data, scope_of(registry), depth)

    def _merge_input(self, given: inputs.Input, scope: Scope) -> None:
        merge.merge_bytes(self, inputs.read_all(given), scope, inputs.depth_of(given))

    def setField(self, field: FieldDescriptor, value: Any, /) -> Self:
        """Set a field to a value of the form that `getField` returns."""
        reflect.assign_declared(self, field, field_in, value)
        return self

    def clearField(self, field: FieldDescriptor, /) -> Self:
        edit.clear(self, field_in(self._table, field))
        return self

    def clearOneof(self, oneof: OneofDescriptor, /) -> Self:
        member = self._member(oneof)
        (edit.clear if oneof.synthetic else edit.clear_oneof)(self, member)
        return self

    def addRepeatedField(self, field: FieldDescriptor, value: Any, /) -> Self:
        reflect.add(self, self._reflect(field, repeated=True), value)
        return self

    def setRepeatedField(
        self, field: FieldDescriptor, index: int, value: Any, /
    ) -> Self:
        reflect.assign_at(self, self._reflect(field, repeated=True), index, value)
        return self

    def _reflect_message(self, field: FieldDescriptor, repeated: bool) -> Field:
        found = self._reflect(field, repeated)
        if field.message is None or field.is_map:
            raise _no_builder(field)
        return found

    def newBuilderForField(self, field: FieldDescriptor, /) -> Message.Builder:
        found = field_in(self._table, field)
        if not found.holds_messages:
            raise _no_builder(field)
        builder: Message.Builder = found.child.prepared().builder_class()
        return builder

    def getFieldBuilder(self, field: FieldDescriptor, /) -> Message.Builder:
        found = self._reflect_message(field, repeated=False)
        return cast("Message.Builder", edit.child_builder(self, found))

    def getRepeatedFieldBuilder(
        self, field: FieldDescriptor, index: int, /
    ) -> Message.Builder:
        found = self._reflect_message(field, repeated=True)
        return cast("Message.Builder", lists.builder_at(self, found, index))

    def setUnknownFields(self, unknownFields: UnknownFieldSet) -> Self:
        set_unknown(self, self._absorb_declared(unknownFields))
        return self

    def mergeUnknownFields(self, unknownFields: UnknownFieldSet) -> Self:
        add_unknown_bytes(self, self._absorb_declared(unknownFields))
        return self

    def _absorb_declared(self, given: UnknownFieldSet) -> bytes:
        """Merge what any reader would take for a declared field; return the rest."""
        table, given = self._table, checked_set(given)
        data = (
            given.message_set_bytes() if table.message_set else given.bytes_as_arrived()
        )
        parsed = parse_partial(table, data, NO_EXTENSIONS, MAX_DEPTH)
        rest = unknown_bytes(parsed)
        if rest != data:
            self._merge_input(data, NO_EXTENSIONS)
            set_unknown(self, unknown_bytes(self).removesuffix(rest))
        return rest

    def __repr__(self) -> str:
        return f"{freeze(self)!r}.toBuilder()"

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Self:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return cast("Message", freeze(self)).toBuilder, ()


def _no_builder(field: FieldDescriptor) -> UnsupportedOperationException:
    return UnsupportedOperationException(f"{field.full_name} has no builder")
