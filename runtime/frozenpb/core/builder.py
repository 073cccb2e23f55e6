"""The base of every builder."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeVar, overload

from ..errors import UnsupportedOperationException, too_deep, wrong_type
from ..schema.descriptors import Descriptor, FieldDescriptor, OneofDescriptor
from ..schema.mirror import NO_EXTENSIONS, Extensions
from ..wire import streams
from . import inputs, merging, parsing, required
from .readable import MessageOrBuilder
from .registry import ExtensionRegistry, extensions_in
from .unknown import NO_UNKNOWN_FIELDS, UnknownFieldSet, checked_set

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from .message import Message

M = TypeVar("M")
M_co = TypeVar("M_co", covariant=True)


class _Builds(Protocol[M_co]):
    def buildPartial(self) -> M_co: ...


class Builder(MessageOrBuilder):
    """Java's `Message.Builder`. A call that raises leaves the builder as it was."""

    __slots__ = ()

    _is_builder: ClassVar[bool] = True

    def buildPartial(self) -> Message:
        """Return the message, even if it lacks required fields."""
        raise NotImplementedError

    def build(self) -> Message:
        """Return the message. The builder can go on, and will not change it."""
        return required.complete(self.buildPartial())

    def _frozen(self) -> Message:
        return self.buildPartial()

    def _freeze_live(self, message: Message) -> None:
        """Replace, in a message that is being built, each builder by its message."""
        layout = self._layout
        extensions = layout.extensions(self) if layout.descriptor.extendable else []
        try:
            for field in layout.children + extensions:
                if field.holds_builder(self):
                    field.store(message, field.peek(self)._frozen())
        except RecursionError:
            raise too_deep("build through nested builders") from None

    def getDefaultInstanceForType(self: _Builds[M]) -> M:
        builder: Any = self
        default: M = builder._message_class._default_instance()
        return default

    def clone(self) -> Self:
        twin = type(self)()
        self._layout.copy_slots(self._frozen(), twin)
        return twin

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

    def mergeFrom(self, *arguments: Any) -> Self:
        """From a message or bytes: overwrite scalars, append lists, merge children."""
        other = arguments[0] if len(arguments) == 1 else None
        if type(other) is self._message_class:
            merging.merge(self, other)
        elif isinstance(other, MessageOrBuilder):
            self._merge_checked(other)
        else:
            given, registry = parsing.sliced(arguments)
            self._merge_bytes(given, extensions_in(registry))
        return self

    def mergeDelimitedFrom(
        self, stream: streams.Readable, registry: ExtensionRegistry | None = None, /
    ) -> bool:
        """Merge the next length-prefixed message. Return False at a clean end."""
        known = extensions_in(registry)
        if (record := inputs.read_delimited(stream)) is not None:
            self._merge_bytes(record, known)
        return record is not None

    def _merge_checked(self, other: MessageOrBuilder) -> None:
        ours, theirs = self._layout.descriptor, other._layout.descriptor
        if other._is_builder:
            raise wrong_type(ours.full_name, "a message to merge", other)
        if theirs is not ours:
            raise ValueError(
                f"mergeFrom can only merge messages of the same type: "
                f"{theirs.full_name} is not this {ours.full_name}"
            )
        merging.merge(self, merging.converted(other, self._message_class))

    def _merge_bytes(self, given: inputs.Input, known: Extensions) -> None:
        data = inputs.read_all(given)
        other = parsing.parse_partial(self._message_class, data, known)
        inputs.check_depth(other._source, given)
        merging.merge_parsed(self, other, data)

    def setField(self, field: FieldDescriptor, value: Any, /) -> Self:
        """Set a field to a value of the form that `getField` returns."""
        self._reflect(field).set(self, value)
        return self

    def clearField(self, field: FieldDescriptor, /) -> Self:
        self._reflect(field).clear(self)
        return self

    def clearOneof(self, oneof: OneofDescriptor, /) -> Self:
        for field in self._layout.members(oneof):
            field.clear(self)
        return self

    def addRepeatedField(self, field: FieldDescriptor, value: Any, /) -> Self:
        self._reflect(field, repeated=True).add(self, value)
        return self

    def setRepeatedField(
        self, field: FieldDescriptor, index: int, value: Any, /
    ) -> Self:
        self._reflect(field, repeated=True).set_at(self, index, value)
        return self

    def _reflect_message(self, field: FieldDescriptor, repeated: bool | None) -> Any:
        found = self._reflect(field, repeated)
        if field.message is None or (field.is_map and repeated):
            raise UnsupportedOperationException(f"{field.full_name} has no builder")
        return found

    def newBuilderForField(self, field: FieldDescriptor, /) -> Builder:
        builder: Builder = self._reflect_message(
            field, None
        ).kind.message_class.Builder()
        return builder

    def getFieldBuilder(self, field: FieldDescriptor, /) -> Builder:
        builder: Builder = self._reflect_message(field, False).builder(self)
        return builder

    def getRepeatedFieldBuilder(self, field: FieldDescriptor, index: int, /) -> Builder:
        builder: Builder = self._reflect_message(field, True).builder_at(self, index)
        return builder

    def setUnknownFields(self, unknownFields: UnknownFieldSet) -> Self:
        return self._put_unknown(NO_UNKNOWN_FIELDS, checked_set(unknownFields))

    def mergeUnknownFields(self, unknownFields: UnknownFieldSet) -> Self:
        return self._put_unknown(self.getUnknownFields(), checked_set(unknownFields))

    def _put_unknown(self, kept: UnknownFieldSet, added: UnknownFieldSet) -> Self:
        """What any reader would take for a declared field goes to that field."""
        if not self._layout.fields.keys().isdisjoint(added.asMap()):
            parsed = parsing.parse_partial(
                self._message_class, added.bytes_as_arrived()
            )
            if parsed.getUnknownFields() != added:
                self._merge_bytes(added.bytes_as_arrived(), NO_EXTENSIONS)
                added = parsed.getUnknownFields()
        self._unknown = kept.followed_by(added)
        return self

    def __repr__(self) -> str:
        return f"{self.buildPartial()!r}.toBuilder()"

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Self:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return self.buildPartial().toBuilder, ()


class GeneratedBuilder(Builder):
    __slots__ = ()

    @classmethod
    def getDescriptor(cls) -> Descriptor:
        return cls._layout.descriptor
