"""Typed handles for extensions, and the accessors of the types that take them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast, overload

from ..codec import edit, lists, read
from ..codec.edit import OMITTED
from ..codec.extensions import EITHER, REPEATED, SINGULAR, handled, holder
from ..codec.getters import exposed, get_extension
from ..codec.slots import held_by
from ..codec.state import default_of
from ..codec.table import ABSENT, Field
from ..codec.values import checked
from ..schema.descriptors import FieldDescriptor
from .message import GeneratedBuilder, GeneratedMessage
from .readable import MessageOrBuilder
from .tables import extension_field

if TYPE_CHECKING:
    from .generated_file import GeneratedFile
    from .message import Message

T = TypeVar("T")
Extended = TypeVar("Extended", contravariant=True)


class ExtensionBase(Generic[Extended]):
    _file: GeneratedFile

    def __set_name__(self, owner: type, name: str) -> None:
        self._spelling = f"{owner.__qualname__}.{name}"

    @cached_property
    def _field(self) -> Field:
        return extension_field(self.getDescriptor())

    def getDescriptor(self) -> FieldDescriptor:
        descriptor: FieldDescriptor = self._file.descriptor_of(self)
        return descriptor

    def getNumber(self) -> int:
        return self.getDescriptor().number

    def isRepeated(self) -> bool:
        return self.getDescriptor().repeated

    def getMessageDefaultInstance(self) -> Message | None:
        field = self._field
        return (
            cast("Message", default_of(field.child)) if field.holds_messages else None
        )

    def __repr__(self) -> str:
        return self._spelling

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self.getDescriptor(), "handle")


class Extension(ExtensionBase[Extended], Generic[Extended, T]):
    """A singular extension of `Extended`, whose value is a `T`."""

    def getDefaultValue(self) -> T:
        field = self._field
        default = default_of(field.child) if field.holds_messages else field.default
        value: T = exposed(field, default, False)
        return value


class RepeatedExtension(ExtensionBase[Extended], Generic[Extended, T]):
    """A repeated extension of `Extended`, whose elements are of type `T`."""

    def getDefaultValue(self) -> tuple[T, ...]:
        return ()


class ExtendableMessageOrBuilder(MessageOrBuilder):
    __slots__ = ()

    def hasExtension(self, extension: Extension[Self, Any], /) -> bool:
        field = handled(self, extension, SINGULAR)
        return held_by(holder(self, field), field) is not ABSENT

    def getExtensionCount(self, extension: RepeatedExtension[Self, Any], /) -> int:
        field = handled(self, extension, REPEATED)
        return read.count(holder(self, field), field)

    @overload
    def getExtension(self, extension: Extension[Self, T], /) -> T: ...

    @overload
    def getExtension(
        self, extension: RepeatedExtension[Self, T], /
    ) -> tuple[T, ...]: ...

    @overload
    def getExtension(
        self, extension: RepeatedExtension[Self, T], index: int, /
    ) -> T: ...

    def getExtension(self, extension: object, index: int = OMITTED, /) -> Any:
        if index is OMITTED:
            return get_extension(self, extension)
        field = handled(self, extension, REPEATED)
        return exposed(field, lists.element(holder(self, field), field, index), False)


class ExtendableMessage(ExtendableMessageOrBuilder, GeneratedMessage):
    __slots__ = ()

    def getAllFieldsRaw(self) -> Mapping[FieldDescriptor, Any]:
        return self.getAllFields()


class ExtendableBuilder(ExtendableMessageOrBuilder, GeneratedBuilder):
    __slots__ = ()

    @overload
    def setExtension(self, extension: Extension[Self, T], value: T, /) -> Self: ...

    @overload
    def setExtension(
        self, extension: RepeatedExtension[Self, T], values: Iterable[T], /
    ) -> Self: ...

    @overload
    def setExtension(
        self, extension: RepeatedExtension[Self, T], index: int, value: T, /
    ) -> Self: ...

    def setExtension(
        self, extension: object, first: Any, second: Any = OMITTED, /
    ) -> Self:
        if second is OMITTED:
            edit.set_whole(self, handled(self, extension, EITHER), first, False)
        else:
            field = handled(self, extension, REPEATED)
            lists.replace(self, field, first, checked(self, field, second, False))
        return self

    def addExtension(self, extension: RepeatedExtension[Self, T], value: T, /) -> Self:
        edit.add(self, handled(self, extension, REPEATED), value, False)
        return self

    def clearExtension(self, extension: ExtensionBase[Self], /) -> Self:
        edit.clear(self, handled(self, extension, EITHER))
        return self
