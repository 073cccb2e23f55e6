"""The field types, under the names that Java's descriptors give them."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, Self

from ..codec import kinds
from ..java_enum import JavaEnum

if TYPE_CHECKING:
    from ..wkt import descriptor_fpb as protos


class Syntax(JavaEnum):
    UNKNOWN = enum.auto()
    PROTO2 = enum.auto()
    PROTO3 = enum.auto()
    EDITIONS = enum.auto()


class JavaType(JavaEnum):
    INT = enum.auto()
    LONG = enum.auto()
    FLOAT = enum.auto()
    DOUBLE = enum.auto()
    BOOLEAN = enum.auto()
    STRING = enum.auto()
    BYTE_STRING = enum.auto()
    ENUM = enum.auto()
    MESSAGE = enum.auto()


class Type(JavaEnum):
    """Numbered as in descriptor.proto."""

    DOUBLE = 1
    FLOAT = 2
    INT64 = 3
    UINT64 = 4
    INT32 = 5
    FIXED64 = 6
    FIXED32 = 7
    BOOL = 8
    STRING = 9
    GROUP = 10
    MESSAGE = 11
    BYTES = 12
    UINT32 = 13
    ENUM = 14
    SFIXED32 = 15
    SFIXED64 = 16
    SINT32 = 17
    SINT64 = 18

    @classmethod
    def valueOf(cls, name: str | protos.FieldDescriptorProto.Type, /) -> Self:
        """Find a type by its name, or by its constant in descriptor.proto."""
        if not isinstance(name, str):
            from ..wkt import descriptor_fpb as protos

            if isinstance(name, protos.FieldDescriptorProto.Type):
                return cls(name.getNumber())
        return super().valueOf(name)

    def getWireType(self) -> int:
        return kinds.FACTS[self._value_][1]

    def isPackable(self) -> bool:
        return bool(kinds.FACTS[self._value_][2])

    def toProto(self) -> protos.FieldDescriptorProto.Type:
        from ..wkt import descriptor_fpb as protos

        return protos.FieldDescriptorProto.Type(self._value_)

    def getJavaType(self) -> JavaType:
        name = self._name_
        if name[-2:] in ("32", "64"):
            return JavaType.INT if name.endswith("32") else JavaType.LONG
        renamed = {"BOOL": "BOOLEAN", "BYTES": "BYTE_STRING", "GROUP": "MESSAGE"}
        return JavaType[renamed.get(name, name)]
