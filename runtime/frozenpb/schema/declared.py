"""The parts of descriptor.proto that linking needs, read by their field numbers.

The generated classes cannot serve, as they need linked descriptors themselves.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from ..codec.wire import DELIMITED, records, signed
from ..wire.text import decode


class Proto:
    """An attribute that the bytes do not set keeps its class's default."""

    # By number: the attribute, and `int`, `str` or a Proto.
    _FIELDS: ClassVar[dict[int, tuple[str, Any]]] = {}

    def __init__(self, data: bytes = b"") -> None:
        self.data = data
        own, fields, defaults = self.__dict__, self._FIELDS, type(self).__dict__
        value: Any
        for number, wire_type, value in records(data):
            if number not in fields:
                continue
            name, kind = fields[number]
            if (wire_type == DELIMITED) == (kind is int):
                continue
            is_list = defaults.get(name) == ()
            if kind is int:
                value = signed(value)
            elif kind is str:
                value = decode(value)
            else:
                value = kind(
                    value if is_list or name not in own else own[name].data + value
                )
            if is_list:
                own.setdefault(name, []).append(value)
            else:
                own[name] = value

    def has(self, name: str) -> bool:
        return name in self.__dict__


class JavaFeatures(Proto):
    legacy_closed_enum = utf8_validation = use_old_outer_classname_default = 0
    _FIELDS = {
        1: ("legacy_closed_enum", int),
        2: ("utf8_validation", int),
        4: ("use_old_outer_classname_default", int),
    }


class FeatureSet(Proto):
    field_presence = enum_type = repeated_field_encoding = 0
    utf8_validation = message_encoding = 0
    java = JavaFeatures()
    _FIELDS = {
        1: ("field_presence", int),
        2: ("enum_type", int),
        3: ("repeated_field_encoding", int),
        4: ("utf8_validation", int),
        5: ("message_encoding", int),
        1001: ("java", JavaFeatures),
    }


class Options(Proto):
    deprecated = 0
    features = FeatureSet()


def _common(deprecated: int, features: int) -> dict[int, tuple[str, Any]]:
    return {deprecated: ("deprecated", int), features: ("features", FeatureSet)}


class FileOptions(Options):
    java_outer_classname = ""
    java_multiple_files = java_string_check_utf8 = 0
    _FIELDS = _common(23, 50) | {
        8: ("java_outer_classname", str),
        10: ("java_multiple_files", int),
        27: ("java_string_check_utf8", int),
    }


class MessageOptions(Options):
    message_set_wire_format = map_entry = 0
    _FIELDS = _common(3, 12) | {
        1: ("message_set_wire_format", int),
        7: ("map_entry", int),
    }


class FieldOptions(Options):
    packed = debug_redact = 0
    _FIELDS = _common(3, 21) | {2: ("packed", int), 16: ("debug_redact", int)}


class OneofOptions(Options):
    _FIELDS = {1: ("features", FeatureSet)}


class EnumOptions(Options):
    _FIELDS = _common(3, 7)


class JsonName(Proto):
    string = ""
    _FIELDS = {1: ("string", str)}


class EnumValueOptions(Options):
    debug_redact = 0
    json = JsonName()  # the extension `(pb.enumvalue.json)`
    _FIELDS = _common(1, 2) | {3: ("debug_redact", int), 998: ("json", JsonName)}


class ServiceOptions(Options):
    _FIELDS = _common(33, 34)


class MethodOptions(Options):
    _FIELDS = _common(33, 35)


class Range(Proto):
    start = end = 0
    _FIELDS = {1: ("start", int), 2: ("end", int)}


class Declared(Proto):
    name = ""
    options = Options()


class FieldProto(Declared):
    extendee = type_name = default_value = json_name = ""
    number = oneof_index = proto3_optional = 0
    label = type = 1
    options: FieldOptions = FieldOptions()
    _FIELDS = {
        1: ("name", str),
        2: ("extendee", str),
        3: ("number", int),
        4: ("label", int),
        5: ("type", int),
        6: ("type_name", str),
        7: ("default_value", str),
        8: ("options", FieldOptions),
        9: ("oneof_index", int),
        10: ("json_name", str),
        17: ("proto3_optional", int),
    }


class OneofProto(Declared):
    _FIELDS = {1: ("name", str), 2: ("options", OneofOptions)}


class EnumValueProto(Declared):
    number = 0
    options: EnumValueOptions = EnumValueOptions()
    _FIELDS = {1: ("name", str), 2: ("number", int), 3: ("options", EnumValueOptions)}


class EnumProto(Declared):
    value: Sequence[EnumValueProto] = ()
    reserved_range: Sequence[Range] = ()
    reserved_name: Sequence[str] = ()
    _FIELDS = {
        1: ("name", str),
        2: ("value", EnumValueProto),
        3: ("options", EnumOptions),
        4: ("reserved_range", Range),
        5: ("reserved_name", str),
    }


class MessageProto(Declared):
    field: Sequence[FieldProto] = ()
    nested_type: Sequence[MessageProto] = ()
    enum_type: Sequence[EnumProto] = ()
    extension_range: Sequence[Range] = ()
    extension: Sequence[FieldProto] = ()
    options: MessageOptions = MessageOptions()
    oneof_decl: Sequence[OneofProto] = ()
    reserved_range: Sequence[Range] = ()
    reserved_name: Sequence[str] = ()
    _FIELDS = {
        1: ("name", str),
        2: ("field", FieldProto),
        4: ("enum_type", EnumProto),
        5: ("extension_range", Range),
        6: ("extension", FieldProto),
        7: ("options", MessageOptions),
        8: ("oneof_decl", OneofProto),
        9: ("reserved_range", Range),
        10: ("reserved_name", str),
    }


MessageProto._FIELDS[3] = "nested_type", MessageProto


class MethodProto(Declared):
    input_type = output_type = ""
    client_streaming = server_streaming = 0
    _FIELDS = {
        1: ("name", str),
        2: ("input_type", str),
        3: ("output_type", str),
        4: ("options", MethodOptions),
        5: ("client_streaming", int),
        6: ("server_streaming", int),
    }


class ServiceProto(Declared):
    method: Sequence[MethodProto] = ()
    _FIELDS = {
        1: ("name", str),
        2: ("method", MethodProto),
        3: ("options", ServiceOptions),
    }


class FileProto(Declared):
    package = syntax = ""
    edition = 0
    dependency: Sequence[str] = ()
    option_dependency: Sequence[str] = ()
    public_dependency: Sequence[int] = ()
    message_type: Sequence[MessageProto] = ()
    enum_type: Sequence[EnumProto] = ()
    service: Sequence[ServiceProto] = ()
    extension: Sequence[FieldProto] = ()
    options: FileOptions = FileOptions()
    _FIELDS = {
        1: ("name", str),
        2: ("package", str),
        3: ("dependency", str),
        4: ("message_type", MessageProto),
        5: ("enum_type", EnumProto),
        6: ("service", ServiceProto),
        7: ("extension", FieldProto),
        8: ("options", FileOptions),
        10: ("public_dependency", int),
        12: ("syntax", str),
        14: ("edition", int),
        15: ("option_dependency", str),
    }
