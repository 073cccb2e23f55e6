"""Java's accessors for each kind of field, as signatures with blanks.

In a signature, `{T}` is the type that is read and `{In}` the type that is taken;
`{K}` and `{KeyIn}` are those of a map's key. Any other blank is a Python name.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from frozenpb.codec import kinds
from frozenpb.schema.descriptors import FieldDescriptor

Kind = Literal["singular", "repeated", "map"]


@dataclass(frozen=True)
class Accessor:
    pattern: str  # its name, with a blank for the field's
    signature: str
    call: str  # of the runtime, with blanks for the field's index and an imported name
    on_builder: bool = False
    documented: bool = False  # it carries the schema's comment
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
        return self.pattern.startswith("addAll")


def _edit(
    pattern: str,
    parameters: str,
    call: str,
    returns: str = "{Self}",
    documented: bool = False,
) -> Accessor:
    return Accessor(pattern, f"{parameters} -> {returns}", call, True, documented)


_INDEX = "index: {int}"
_KEY = "key: {KeyIn}"
_NUMBER = "value: {SupportsIndex}"
_BUILDER = "{T}.Builder"
_CLEAR = _edit("clear{}", "", "_rt.clear_field(self, {index})")

_HAS = (Accessor("has{}", " -> {bool}", "{has_field}(self, {index})"),)
_SINGULAR = (
    Accessor("get{}", " -> {T}", "{get_field}(self, {index})", documented=True),
    _edit("set{}", "value: {In}", "{set_field}(self, {index}, value)", documented=True),
)
_SINGULAR_STRING = (
    Accessor("get{}Bytes", " -> {bytes}", "_rt.get_bytes(self, {index})"),
    _edit("set{}Bytes", "value: _rt.Buffer", "_rt.set_raw(self, {index}, value)"),
)
_SINGULAR_OPEN_ENUM = (
    Accessor("get{}Value", " -> {int}", "_rt.get_raw(self, {index})"),
    _edit("set{}Value", _NUMBER, "_rt.set_raw(self, {index}, value)"),
)
_SINGULAR_MESSAGE = (
    Accessor("get{}OrBuilder", " -> {OrBuilder}", "_rt.get_or_builder(self, {index})"),
    _edit("merge{}", "value: {T}", "_rt.merge_field(self, {index}, value)"),
    _edit("get{}Builder", "", "{get_builder}(self, {index})", _BUILDER),
)

_REPEATED = (
    Accessor(
        "get{}List",
        " -> {tuple}[{T}, ...]",
        "{get_field}(self, {index})",
        documented=True,
    ),
    Accessor("get{}Count", " -> {int}", "_rt.get_count(self, {index})"),
    Accessor("get{}", _INDEX + " -> {T}", "_rt.get_at(self, {index}, index)"),
    _edit("set{}", _INDEX + ", value: {In}", "_rt.set_at(self, {index}, index, value)"),
    _edit("addAll{}", "values: {Several}", "_rt.add_all(self, {index}, values)"),
)
_REPEATED_SCALAR = (
    _edit("add{}", "value: {In}", "{add_value}(self, {index}, value)", documented=True),
)
_ADD_RAW = "{add_value}(self, {index}, value, raw=True)"
_REPEATED_STRING = (
    Accessor(
        "get{}Bytes", _INDEX + " -> {bytes}", "_rt.get_bytes_at(self, {index}, index)"
    ),
    _edit("add{}Bytes", "value: _rt.Buffer", _ADD_RAW),
)
_REPEATED_OPEN_ENUM = (
    Accessor("get{}ValueList", " -> {tuple}[{int}, ...]", "_rt.get_raw(self, {index})"),
    Accessor(
        "get{}Value", _INDEX + " -> {int}", "_rt.get_held_at(self, {index}, index)"
    ),
    _edit(
        "set{}Value",
        f"{_INDEX}, {_NUMBER}",
        "_rt.set_at(self, {index}, index, value, raw=True)",
    ),
    _edit("add{}Value", _NUMBER, _ADD_RAW),
    _edit(
        "addAll{}Value",
        "values: {Iterable}[{SupportsIndex}]",
        "_rt.add_all(self, {index}, values, raw=True)",
    ),
)
_REPEATED_MESSAGE = (
    Accessor(
        "get{}OrBuilderList",
        " -> {tuple}[{OrBuilder}, ...]",
        "_rt.get_or_builders(self, {index})",
    ),
    Accessor(
        "get{}OrBuilder",
        _INDEX + " -> {OrBuilder}",
        "_rt.get_held_at(self, {index}, index)",
    ),
    Accessor(
        "add{}",
        "first: {object}, second: {object} = _rt.OMITTED, / -> {Self}",
        "{add_or_insert}(self, {index}, first, second)",
        on_builder=True,
        documented=True,
        overloads=("value: {In}, / -> {Self}", _INDEX + ", value: {In}, / -> {Self}"),
    ),
    _edit("remove{}", _INDEX, "_rt.remove_at(self, {index}, index)"),
    _edit("get{}Builder", _INDEX, "_rt.get_builder_at(self, {index}, index)", _BUILDER),
    _edit(
        "add{}Builder",
        _INDEX + " = _rt.OMITTED",
        "{add_builder}(self, {index}, index)",
        _BUILDER,
    ),
    _edit(
        "get{}BuilderList",
        "",
        "_rt.get_builders(self, {index})",
        "{Sequence}[{T}.Builder]",
    ),
)

# Not Java's, so it gives way to any name that is.
BUFFER = Accessor(
    "get{}Buffer", " -> {memoryview}[{T}]", "_rt.get_buffer(self, {index})"
)


def _map_accessors(name: str, read: str, taken: str, raw: bool) -> tuple[Accessor, ...]:
    """The accessors that a map of open enums has twice, for constants and numbers."""
    mapping = f"[{{K}}, {read}]"
    get, end = (
        ("_rt.get_raw(self, {index})", ", raw=True)")
        if raw
        else ("{get_field}(self, {index})", ")")
    )
    return (
        Accessor(f"get{name}Map", " -> {Mapping}" + mapping, get, documented=not raw),
        Accessor(
            f"get{name}OrDefault",
            f"{_KEY}, default: _rt.Fallback -> {read} | _rt.Fallback",
            "_rt.get_or_default(self, {index}, key, default" + end,
        ),
        Accessor(
            f"get{name}OrThrow",
            f"{_KEY} -> {read}",
            "_rt.get_or_throw(self, {index}, key" + end,
        ),
        Accessor(
            f"get{name}", " -> {Mapping}" + mapping, get, deprecated=f"get{name}Map"
        ),
        _edit(
            f"put{name}",
            f"{_KEY}, value: {taken}",
            "{put_entry}(self, {index}, key, value" + end,
            documented=not raw,
        ),
        _edit(
            f"putAll{name}",
            f"values: {{Mapping}}[{{K}}, {taken}]",
            "_rt.put_all(self, {index}, values" + end,
        ),
        Accessor(
            f"getMutable{name}",
            " -> {MutableMapping}" + mapping,
            "_rt.get_mutable(self, {index}" + end,
            on_builder=True,
            deprecated=f"put{name}",
        ),
    )


_MAP = (
    *_map_accessors("{}", "{T}", "{In}", raw=False),
    Accessor("get{}Count", " -> {int}", "_rt.get_count(self, {index})"),
    Accessor("contains{}", _KEY + " -> {bool}", "_rt.contains_key(self, {index}, key)"),
    _edit("remove{}", _KEY, "_rt.remove_key(self, {index}, key)"),
)
_MAP_OPEN_ENUM = _map_accessors("{}Value", "{int}", "{SupportsIndex}", raw=True)
_MAP_MESSAGE = (
    _edit(
        "put{}BuilderIfAbsent", _KEY, "_rt.put_builder(self, {index}, key)", _BUILDER
    ),
)

# A oneof goes by the index of any of its members.
ONEOF = (
    Accessor("get{}Case", " -> {T}", "_rt.get_case(self, {index})", documented=True),
    _edit("clear{}", "", "_rt.clear_oneof(self, {index})"),
)


def scalar_class(field: FieldDescriptor) -> type:
    return type(kinds.zero_of(field.type.value))


def kind_of(field: FieldDescriptor) -> Kind:
    return "map" if field.is_map else "repeated" if field.repeated else "singular"


def has_buffer(field: FieldDescriptor) -> bool:
    return field.packable and not field.enum


def accessors_of(field: FieldDescriptor) -> tuple[Accessor, ...]:
    element = field.element
    is_open_enum = bool(element.enum) and not element.closed
    is_message = bool(element.message)
    is_string = element.type.value == kinds.STRING
    families: list[tuple[tuple[Accessor, ...], bool]]
    if field.is_map:
        families = [
            (_MAP, True),
            (_MAP_OPEN_ENUM, is_open_enum),
            (_MAP_MESSAGE, is_message),
        ]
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
