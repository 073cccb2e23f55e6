"""The base classes of generated enums."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

from ..codec import kinds
from ..errors import wrong_type
from ..java_enum import JavaEnum
from ..schema.descriptors import EnumDescriptor, EnumValueDescriptor
from ..streams.primitives import as_integer

if TYPE_CHECKING:
    from .generated_file import GeneratedFile

E = TypeVar("E", bound="NumberedEnum")


class NumberedEnum(JavaEnum):
    """The cases of a oneof, and the base of the schema's enums."""

    _value_: Any

    def getNumber(self) -> int:
        number: int | None = self._value_
        if number is None:
            raise ValueError("Can't get the number of an unknown enum value.")
        return number

    @classmethod
    def forNumber(cls, number: int) -> Self | None:
        number = as_integer(number, kinds.INT64, f"{cls.__qualname__}.forNumber")
        member = cls._value2member_map_.get(number)
        return member if isinstance(member, cls) else None

    @overload
    @classmethod
    def valueOf(cls, key: str | EnumValueDescriptor, /) -> Self: ...

    @overload
    @classmethod
    def valueOf(cls, key: int, /) -> Self | None: ...

    @overload
    @classmethod
    def valueOf(cls, enumType: type[E], key: str, /) -> E: ...

    @classmethod
    def valueOf(cls, key: object, name: str = "", /) -> NumberedEnum | None:
        """Find a constant by its name, its descriptor or (deprecated) its number."""
        if isinstance(key, type) and issubclass(key, NumberedEnum):
            found: NumberedEnum = key.valueOf(name)
            return found
        if isinstance(key, str):
            return super().valueOf(key)
        if isinstance(key, int):
            return cls.forNumber(key)
        if not isinstance(key, EnumValueDescriptor):
            raise wrong_type(f"{cls.__qualname__}.valueOf", "a name or a number", key)
        if cls is not key.enum.generated_class:
            raise ValueError(f"{key.full_name} is not a value of {cls.__qualname__}")
        member: NumberedEnum = cls.forNumber(key.number) or cls(None)
        return member


class ProtocolMessageEnum(NumberedEnum):
    """An enum of the schema. An open one ends with UNRECOGNIZED, valued None."""

    _file: ClassVar[GeneratedFile]

    def _declared_name(self) -> str:
        if self._value_ is None:
            return self._name_
        return self.getValueDescriptor().name

    @classmethod
    def getDescriptor(cls) -> EnumDescriptor:
        descriptor: EnumDescriptor = cls._file.descriptor_of(cls)
        return descriptor

    def getDescriptorForType(self) -> EnumDescriptor:
        return self.getDescriptor()

    def getValueDescriptor(self) -> EnumValueDescriptor:
        return self.getDescriptor().by_number[self.getNumber()]

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> Any:
        from ..bridges.validation import enum_schema

        return enum_schema(cls)
