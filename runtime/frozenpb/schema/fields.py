"""Descriptors of fields, extensions and oneofs."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any, Final, TypeAlias, cast

from ..codec import kinds
from ..codec.table import Field
from ..codec.values import checked_scalar
from ..errors import UnsupportedOperationException
from . import secrets, types
from .base import Declaration, GenericDescriptor, at
from .declared import FieldProto, OneofProto
from .enums import EnumDescriptor

if TYPE_CHECKING:
    from ..wkt import descriptor_fpb as protos
    from .messages import Descriptor

_REQUIRED: Final = 2
_REPEATED: Final = 3
_NAMED_KINDS: Final = kinds.MESSAGE, kinds.GROUP, kinds.ENUM
# Calling an enum is slow, and so is reading its `value`.
_TYPES: Final = {each.value: each for each in types.Type}


def default_json_name(name: str) -> str:
    if "_" not in name:
        return name
    return re.sub(r"_+(.?)", lambda match: match[1].upper(), name)


def _integer(written: str) -> int:
    """Read a default as C does: `0x` begins hexadecimal, and `0` octal."""
    digits = written.removeprefix("-").lower()
    if not digits.isascii() or digits.removeprefix("0x").strip("0123456789abcdef"):
        raise ValueError(written)
    return int(written, 16 if digits[:2] == "0x" else 8 if digits[:1] == "0" else 10)


class FieldDescriptor(Declaration):
    Type: TypeAlias = types.Type
    JavaType: TypeAlias = types.JavaType

    proto: FieldProto

    # Known once the file is linked.
    owner: Descriptor
    type: types.Type
    kind: int  # the number of its type
    message: Descriptor | None = None
    enum: EnumDescriptor | None = None
    default: Any = None  # for an enum, its number

    oneof: OneofDescriptor | None = None  # never the synthetic one of an `optional`
    handle: Any = None  # the generated Extension
    extension_field: Field | None = None

    def __init__(
        self,
        proto: FieldProto,
        scope: GenericDescriptor,
        index: int,
        parent: Descriptor | None,
    ) -> None:
        self._declare(proto, scope, index)
        self.parent = parent
        self.number: int = proto.number
        self.is_extension: bool = proto.has("extendee")
        self.repeated: bool = proto.label == _REPEATED
        self.required: bool = proto.label == _REQUIRED or self.features.required
        self.json_name: str = (
            proto.json_name if proto.has("json_name") else default_json_name(self.name)
        )

    def link(
        self, owner: Descriptor, named: Descriptor | EnumDescriptor | None
    ) -> None:
        """Settle all that depends on other declarations."""
        proto, features = self.proto, self.features
        self.owner = owner
        if isinstance(named, EnumDescriptor):
            self.enum, self.kind = named, kinds.ENUM
        elif named:
            in_map = named.is_map_entry or owner.is_map_entry
            group = proto.type == kinds.GROUP or (features.delimited and not in_map)
            self.message = named
            self.kind = kinds.GROUP if group else kinds.MESSAGE
        elif proto.type in _TYPES:
            self.kind = proto.type
        else:
            raise self._invalid(f"No type has the number {proto.type}.")
        self.type = _TYPES[self.kind]
        self._validate()
        self.is_group = self.kind == kinds.GROUP
        self.is_map = self.repeated and bool(self.message and self.message.is_map_entry)
        if not self.message:
            self._link_scalar()
        self.has_presence = not self.repeated and bool(
            self.message
            or self.is_extension
            or proto.has("oneof_index")
            or not features.implicit_presence
        )
        self.packable = self.repeated and self.type.isPackable()
        options = proto.options
        says_packed = options.packed if options.has("packed") else features.packed
        self.packed = self.packable and bool(says_packed)
        self.closed = bool(
            self.enum and (self.enum.closed or features.java_closed_enum)
        )
        self.loose_text = self.kind == kinds.STRING and not (
            features.verify_utf8 or features.java_verify_utf8 or owner.is_map_entry
        )

    def _validate(self) -> None:
        proto = self.proto
        if proto.type_name and proto.has("type"):
            if proto.type not in _NAMED_KINDS:
                raise self._invalid("Field with primitive type has type_name.")
            if (proto.type == kinds.ENUM) != bool(self.enum):
                kind = "a message" if self.enum else "an enum"
                raise self._invalid(f'"{proto.type_name}" is not {kind} type.')
        if proto.has("default_value") and (self.repeated or self.message):
            raise self._invalid("Lists and messages cannot have default values.")
        if proto.options.packed and not (self.repeated and self.type.isPackable()):
            raise self._invalid("Only lists of numbers can be packed.")
        if self.is_extension and proto.has("oneof_index"):
            raise self._invalid("An extension cannot be in a oneof.")

    def _link_scalar(self) -> None:
        if self.kind in _NAMED_KINDS and not self.enum:
            raise self._invalid("Field with message or enum type missing type_name.")
        if not self.proto.has("default_value"):
            zero = kinds.zero_of(self.kind)
            self.default = self.enum.values[0].number if self.enum else zero
            return
        try:
            self.default = self._parse_default(self.proto.default_value)
        except (ValueError, KeyError):
            value = self.proto.default_value
            raise self._invalid(f"Could not parse default value: {value!r}") from None

    def _parse_default(self, written: str) -> object:
        if self.enum:
            return 0 if self.enum.isPlaceholder() else self.enum.by_name[written].number
        match kinds.zero_of(self.kind):
            case bool():
                return {"true": True, "false": False}[written]
            case bytes():
                from ..codec.notation.escapes import unescape  # few schemas need it

                return unescape(written.encode())
            case int() | float() as zero:
                checker = Field(self.full_name, self.kind)
                number = _integer(written) if type(zero) is int else float(written)
                return checked_scalar(checker, number, False)
        return written

    @property
    def redacted(self) -> bool:
        """Whether debug output and errors must hide its values."""
        return secrets.is_secret(self)

    @property
    def element(self) -> FieldDescriptor:
        """The value of a map, and otherwise the field itself."""
        return self.entry[1] if self.is_map else self

    @cached_property
    def entry(self) -> tuple[FieldDescriptor, FieldDescriptor]:
        """The key and the value of a map."""
        by_number = self.getMessageType().by_number
        return by_number[1], by_number[2]

    @property
    def spoken_name(self) -> str:
        """The name in Java's accessors and in text: a group goes by its type."""
        group = self.message
        if (
            group
            and self.is_group
            and group.name.lower() == self.name
            and group.file is self.file
            and group.parent is self.parent
        ):
            return group.name
        return self.name

    def getNumber(self) -> int:
        return self.number

    def getJsonName(self) -> str:
        return self.json_name

    def getType(self) -> types.Type:
        return self.type

    def getJavaType(self) -> types.JavaType:
        return self.type.getJavaType()

    def isRequired(self) -> bool:
        return self.required

    def isOptional(self) -> bool:
        return not (self.required or self.repeated)

    def isRepeated(self) -> bool:
        return self.repeated

    def isMapField(self) -> bool:
        return self.is_map

    def isPacked(self) -> bool:
        return self.packed

    def isPackable(self) -> bool:
        return self.packable

    def isExtension(self) -> bool:
        return self.is_extension

    def hasPresence(self) -> bool:
        return self.has_presence

    def hasOptionalKeyword(self) -> bool:
        in_proto2 = self.file.proto.syntax in ("", "proto2")
        plain = self.isOptional() and not self.oneof
        return bool(self.proto.proto3_optional or (in_proto2 and plain))

    def needsUtf8Check(self) -> bool:
        return self.type is types.Type.STRING and not self.loose_text

    def legacyEnumFieldTreatedAsClosed(self) -> bool:
        return self.closed

    def hasDefaultValue(self) -> bool:
        return self.proto.has("default_value")

    def getDefaultValue(self) -> Any:
        if self.message:
            raise self._unsupported("is a message, which has no default value")
        if self.repeated:
            return ()
        return self.enum.by_number[self.default] if self.enum else self.default

    def getContainingType(self) -> Descriptor:
        return self.owner

    def getContainingOneof(self) -> OneofDescriptor | None:
        if self.proto.has("oneof_index"):
            return self.owner.all_oneofs[self.proto.oneof_index]
        return None

    def getRealContainingOneof(self) -> OneofDescriptor | None:
        return self.oneof

    def getExtensionScope(self) -> Descriptor | None:
        if not self.is_extension:
            raise self._unsupported("is not an extension")
        return self.parent

    def getMessageType(self) -> Descriptor:
        if self.message is None:
            raise self._unsupported("is not of message type")
        return self.message

    def getEnumType(self) -> EnumDescriptor:
        if self.enum is None:
            raise self._unsupported("is not of enum type")
        return self.enum

    def _unsupported(self, reason: str) -> UnsupportedOperationException:
        return UnsupportedOperationException(f"{self.full_name} {reason}")

    def compareTo(self, other: FieldDescriptor) -> int:
        if other.owner is not self.owner:
            raise ValueError(f"{self} and {other} are fields of different types")
        return self.number - other.number

    def __lt__(self, other: FieldDescriptor) -> bool:
        return self.compareTo(other) < 0

    def toProto(self) -> protos.FieldDescriptorProto:
        return cast("protos.FieldDescriptorProto", self._to_proto())

    def getOptions(self) -> protos.FieldOptions:
        return cast("protos.FieldOptions", self._to_options())

    def toString(self) -> str:
        return self.full_name

    __str__ = toString


class OneofDescriptor(Declaration):
    generated_class: Any = None  # the enum of its cases

    def __init__(
        self,
        proto: OneofProto,
        owner: Descriptor,
        index: int,
        fields: list[FieldDescriptor],
    ) -> None:
        self._declare(proto, owner, index)
        self.owner = owner
        self.fields = tuple(fields)
        if not self.fields:
            raise self._invalid("Oneof must have at least one field.")
        self.synthetic = bool(self.fields[0].proto.proto3_optional)
        for field in self.fields:
            field.features = self.features.under(field.proto)
            field.oneof = None if self.synthetic else self

    def getContainingType(self) -> Descriptor:
        return self.owner

    def getFields(self) -> tuple[FieldDescriptor, ...]:
        return self.fields

    def getField(self, index: int) -> FieldDescriptor:
        return at(self.fields, index)

    def getFieldCount(self) -> int:
        return len(self.fields)

    def isSynthetic(self) -> bool:
        return self.synthetic

    def toProto(self) -> protos.OneofDescriptorProto:
        return cast("protos.OneofDescriptorProto", self._to_proto())

    def getOptions(self) -> protos.OneofOptions:
        return cast("protos.OneofOptions", self._to_options())
