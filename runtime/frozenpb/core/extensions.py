"""Typed handles for extensions, and the accessors of the types that take them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from ..errors import wrong_type
from ..schema.descriptors import FieldDescriptor
from ..schema.mirror import Purpose
from . import parsing
from .builder import GeneratedBuilder
from .extension_field import ExtensionValues, extension_field
from .message import GeneratedMessage
from .readable import MessageOrBuilder
from .sentinels import OMITTED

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
    def _field(self) -> Any:
        return extension_field(self.getDescriptor())

    def getDescriptor(self) -> FieldDescriptor:
        descriptor: FieldDescriptor = self._file.descriptor_of(self)
        return descriptor

    def getNumber(self) -> int:
        return self.getDescriptor().number

    def isRepeated(self) -> bool:
        return self.getDescriptor().repeated

    def getMessageDefaultInstance(self) -> Message | None:
        return self._field.kind.default() if self._field.holds_messages else None

    def __repr__(self) -> str:
        return self._spelling

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self.getDescriptor(), "handle")


class Extension(ExtensionBase[Extended], Generic[Extended, T]):
    """A singular extension of `Extended`, whose value is a `T`."""

    def getDefaultValue(self) -> T:
        default, expose = self._field.kind.default(), self._field.expose
        value: T = expose(default) if expose else default
        return value


class RepeatedExtension(ExtensionBase[Extended], Generic[Extended, T]):
    """A repeated extension of `Extended`, whose elements are of type `T`."""

    def getDefaultValue(self) -> tuple[T, ...]:
        return ()


class ExtendableMessageOrBuilder(MessageOrBuilder):
    __slots__ = ("_extensions",)

    _extensions: ExtensionValues

    def _extension(
        self, handle: object, expected: type[ExtensionBase[Any]] = ExtensionBase
    ) -> Any:
        if not isinstance(handle, expected):
            raise wrong_type(
                self._layout.descriptor.full_name, expected.__name__, handle
            )
        field = handle._field
        if field.descriptor.owner is not self._layout.descriptor:
            self._layout.check_owner(field.descriptor)
        return field

    def _holder(self, field: Any) -> Self:
        """Return self, or for a custom option that is still unknown, a copy with it."""
        if not field.is_option or self._source is None or self._is_builder:
            return self
        mirror = type(self._source).mirror
        if mirror.purpose is not Purpose.OPTIONS or field.descriptor in mirror.known:
            return self
        data, known = self._frozen().toByteArray(), frozenset([field.descriptor])
        holder: Self = parsing.parse_partial(self._message_class, data, known)
        return holder

    def hasExtension(self, extension: Extension[Self, Any], /) -> bool:
        field = self._extension(extension, Extension)
        return bool(field.has(self._holder(field)))

    def getExtensionCount(self, extension: RepeatedExtension[Self, Any], /) -> int:
        field = self._extension(extension, RepeatedExtension)
        return int(field.count(self._holder(field)))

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
            field = self._extension(extension)
            return field.get(self._holder(field) if field.is_option else self)
        field = self._extension(extension, RepeatedExtension)
        return field.element(self._holder(field), index)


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
            self._extension(extension).set(self, first)
        else:
            self._extension(extension, RepeatedExtension).set_at(self, first, second)
        return self

    def addExtension(self, extension: RepeatedExtension[Self, T], value: T, /) -> Self:
        self._extension(extension, RepeatedExtension).add(self, value)
        return self

    def clearExtension(self, extension: ExtensionBase[Self], /) -> Self:
        self._extension(extension).clear(self)
        return self
