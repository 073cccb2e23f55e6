"""Java's accessors for each kind of field, as signatures with blanks.

In a signature, `{T}` is the type that is read and `{In}` the type that is taken;
`{K}` and `{KeyIn}` are those of a map's key. Any other blank is a Python name.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from frozenpb.schema.descriptors import FieldDescriptor
from frozenpb.wire import scalars

Kind = Literal["singular", "repeated", "map"]


@dataclass(frozen=True)
class Accessor:
    role: str  # the macro that writes its body
    pattern: str  # its name, with a blank for the field's
    signature: str
    on_builder: bool = False
    overloads: tuple[str, ...] = ()
    deprecated: str = ""  # what to use instead

    @cached_property
    def arities(self) -> frozenset[int]:
        counts = set()
        for signature in self.overloads or (self.signature,):
            parameters = signature.partition("->")[0]
            counts.add(parameters.count(":"))
            counts.add(parameters.count(":") - parameters.count("="))
        return frozenset(counts)

    @property
    def takes_several(self) -> bool:
        return self.role.startswith("add_all")


def _edit(
    role: str, pattern: str, parameters: str = "", returns: str = "{Self}"
) -> Accessor:
    return Accessor(role, pattern, f"{parameters} -> {returns}", on_builder=True)


_INDEX = "index: {int}"
_KEY = "key: {KeyIn}"
_CLEAR = _edit("clear", "clear{}")

_HAS = (Accessor("has", "has{}", " -> {bool}"),)
_SINGULAR = (
    Accessor("get", "get{}", " -> {T}"),
    _edit("set", "set{}", "value: {In}"),
)
_SINGULAR_STRING = (
    Accessor("get_bytes", "get{}Bytes", " -> {bytes}"),
    _edit("set_raw", "set{}Bytes", "value: _rt.Buffer"),
)
_SINGULAR_OPEN_ENUM = (
    Accessor("get_value", "get{}Value", " -> {int}"),
    _edit("set_raw", "set{}Value", "value: {SupportsIndex}"),
)
_SINGULAR_MESSAGE = (
    Accessor("or_builder", "get{}OrBuilder", " -> {OrBuilder}"),
    _edit("merge", "merge{}", "value: {T}"),
    _edit("builder", "get{}Builder", returns="{T}.Builder"),
)

_REPEATED = (
    Accessor("get_list", "get{}List", " -> {tuple}[{T}, ...]"),
    Accessor("count", "get{}Count", " -> {int}"),
    Accessor("get", "get{}", _INDEX + " -> {T}"),
    _edit("set", "set{}", _INDEX + ", value: {In}"),
    _edit("add_all", "addAll{}", "values: {Several}"),
)
_REPEATED_SCALAR = (_edit("add", "add{}", "value: {In}"),)
_REPEATED_STRING = (
    Accessor("get_bytes", "get{}Bytes", _INDEX + " -> {bytes}"),
    _edit("add_raw", "add{}Bytes", "value: _rt.Buffer"),
)
_REPEATED_OPEN_ENUM = (
    Accessor("get_value_list", "get{}ValueList", " -> {tuple}[{int}, ...]"),
    Accessor("get_value", "get{}Value", _INDEX + " -> {int}"),
    _edit("set_raw", "set{}Value", _INDEX + ", value: {SupportsIndex}"),
    _edit("add_raw", "add{}Value", "value: {SupportsIndex}"),
    _edit("add_all_raw", "addAll{}Value", "values: {Iterable}[{SupportsIndex}]"),
)
_REPEATED_MESSAGE = (
    Accessor("or_builder_list", "get{}OrBuilderList", " -> {tuple}[{OrBuilder}, ...]"),
    Accessor("or_builder", "get{}OrBuilder", _INDEX + " -> {OrBuilder}"),
    Accessor(
        "add_message",
        "add{}",
        "first: {object}, second: {object} = _rt.OMITTED, / -> {Self}",
        on_builder=True,
        overloads=("value: {In}, / -> {Self}", _INDEX + ", value: {In}, / -> {Self}"),
    ),
    _edit("remove", "remove{}", _INDEX),
    _edit("builder", "get{}Builder", _INDEX, "{T}.Builder"),
    _edit("add_builder", "add{}Builder", _INDEX + " = _rt.OMITTED", "{T}.Builder"),
    _edit("builder_list", "get{}BuilderList", returns="{Sequence}[{T}.Builder]"),
)

# Not Java's, so it gives way to any name that is.
BUFFER = Accessor("buffer", "get{}Buffer", " -> {memoryview}[{T}]")


def _map_accessors(role: str, name: str, read: str, taken: str) -> tuple[Accessor, ...]:
    """The accessors that a map of open enums has twice, for constants and numbers."""
    mapping = f"[{{K}}, {read}]"
    return (
        Accessor(f"get_map{role}", f"get{name}Map", " -> {Mapping}" + mapping),
        Accessor(
            f"or_default{role}",
            f"get{name}OrDefault",
            f"{_KEY}, default: _rt.Fallback -> {read} | _rt.Fallback",
        ),
        Accessor(f"or_throw{role}", f"get{name}OrThrow", f"{_KEY} -> {read}"),
        Accessor(
            f"get{role}",
            f"get{name}",
            " -> {Mapping}" + mapping,
            deprecated=f"get{name}Map",
        ),
        _edit(f"put{role}", f"put{name}", f"{_KEY}, value: {taken}"),
        _edit(
            f"put_all{role}", f"putAll{name}", f"values: {{Mapping}}[{{K}}, {taken}]"
        ),
        Accessor(
            f"mutable{role}",
            f"getMutable{name}",
            " -> {MutableMapping}" + mapping,
            on_builder=True,
            deprecated=f"put{name}",
        ),
    )


_MAP = (
    *_map_accessors("", "{}", "{T}", "{In}"),
    Accessor("count", "get{}Count", " -> {int}"),
    Accessor("contains", "contains{}", _KEY + " -> {bool}"),
    _edit("remove", "remove{}", _KEY),
)
_MAP_OPEN_ENUM = _map_accessors("_raw", "{}Value", "{int}", "{SupportsIndex}")

ONEOF = (Accessor("case", "get{}Case", " -> {T}"), _CLEAR)


def kind_of(field: FieldDescriptor) -> Kind:
    return "map" if field.is_map else "repeated" if field.repeated else "singular"


def element_of(field: FieldDescriptor) -> FieldDescriptor:
    return field.entry[1] if field.is_map else field


def has_buffer(field: FieldDescriptor) -> bool:
    return field.packable and not field.enum


def accessors_of(field: FieldDescriptor) -> tuple[Accessor, ...]:
    element = element_of(field)
    is_open_enum = bool(element.enum) and not element.closed
    is_message = bool(element.message)
    is_string = not is_message and element.scalar is scalars.STRING
    families: list[tuple[tuple[Accessor, ...], bool]]
    if field.is_map:
        families = [(_MAP, True), (_MAP_OPEN_ENUM, is_open_enum)]
    elif field.repeated:
        families = [
            (_REPEATED, True),
            (_REPEATED_SCALAR, not is_message),
            (_REPEATED_STRING, is_string),
            (_REPEATED_OPEN_ENUM, is_open_enum),
            (_REPEATED_MESSAGE, is_message),
        ]
    else:
        families = [
            (_HAS, field.has_presence),
            (_SINGULAR, True),
            (_SINGULAR_STRING, is_string),
            (_SINGULAR_OPEN_ENUM, is_open_enum),
            (_SINGULAR_MESSAGE, is_message),
        ]
    return (*(each for family, wanted in families if wanted for each in family), _CLEAR)


@dataclass(frozen=True)
class Inherited:
    """A method of the runtime that a field's accessor may overload, as in Java."""

    on_builder: bool
    signatures: tuple[str, ...]
    extendable_only: bool = False
    reflective: bool = True  # its first argument is a descriptor or an extension


_FIELD = "field: _rt.FieldDescriptor"
_ONEOF = "oneof: _rt.OneofDescriptor"
_ONE = "extension: _rt.Extension[{Any}, _rt.Fallback]"
_MANY = "extension: _rt.RepeatedExtension[{Any}, _rt.Fallback]"
_REGISTRY = "registry: _rt.ExtensionRegistry | None = None"
_VALUE = "value: _rt.Fallback, / -> {Self}"

INHERITED = {
    "getField": Inherited(False, (_FIELD + ", / -> {Any}",)),
    "hasField": Inherited(False, (_FIELD + ", / -> {bool}",)),
    "getRepeatedField": Inherited(False, (f"{_FIELD}, {_INDEX}, / -> {{Any}}",)),
    "getRepeatedFieldCount": Inherited(False, (_FIELD + ", / -> {int}",)),
    "hasOneof": Inherited(False, (_ONEOF + ", / -> {bool}",)),
    "getOneofFieldDescriptor": Inherited(
        False, (_ONEOF + ", / -> _rt.FieldDescriptor | None",)
    ),
    "setField": Inherited(True, (_FIELD + ", value: {Any}, / -> {Self}",)),
    "clearField": Inherited(True, (_FIELD + ", / -> {Self}",)),
    "clearOneof": Inherited(True, (_ONEOF + ", / -> {Self}",)),
    "addRepeatedField": Inherited(True, (_FIELD + ", value: {Any}, / -> {Self}",)),
    "setRepeatedField": Inherited(
        True, (f"{_FIELD}, {_INDEX}, value: {{Any}}, / -> {{Self}}",)
    ),
    "getFieldBuilder": Inherited(True, (_FIELD + ", / -> _rt.Builder",)),
    "getRepeatedFieldBuilder": Inherited(
        True, (f"{_FIELD}, {_INDEX}, / -> _rt.Builder",)
    ),
    "mergeFrom": Inherited(
        True,
        (
            "other: _rt.Message, / -> {Self}",
            f"data: _rt.Input, {_REGISTRY}, / -> {{Self}}",
            f"data: _rt.Buffer, offset: {{int}}, length: {{int}}, {_REGISTRY}, / -> {{Self}}",
        ),
        reflective=False,
    ),
    "mergeDelimitedFrom": Inherited(
        True, (f"stream: _rt.Readable, {_REGISTRY}, / -> {{bool}}",), reflective=False
    ),
    "hasExtension": Inherited(
        False, ("extension: _rt.Extension[{Any}, {Any}], / -> {bool}",), True
    ),
    "getExtensionCount": Inherited(
        False, ("extension: _rt.RepeatedExtension[{Any}, {Any}], / -> {int}",), True
    ),
    "getExtension": Inherited(
        False,
        (
            _ONE + ", / -> _rt.Fallback",
            _MANY + ", / -> {tuple}[_rt.Fallback, ...]",
            f"{_MANY}, {_INDEX}, / -> _rt.Fallback",
        ),
        True,
    ),
    "setExtension": Inherited(
        True,
        (
            f"{_ONE}, {_VALUE}",
            _MANY + ", values: {Iterable}[_rt.Fallback], / -> {Self}",
            f"{_MANY}, {_INDEX}, {_VALUE}",
        ),
        True,
    ),
    "addExtension": Inherited(True, (f"{_MANY}, {_VALUE}",), True),
    "clearExtension": Inherited(
        True, ("extension: _rt.ExtensionBase[{Self}], / -> {Self}",), True
    ),
}
