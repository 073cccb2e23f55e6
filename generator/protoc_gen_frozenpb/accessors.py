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
    call: str  # of a method of the runtime, with a blank for the field's index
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
_CLEAR = _edit("clear{}", "", "_clear({})")

_HAS = (Accessor("has{}", " -> {bool}", "_has({})"),)
_SINGULAR = (
    Accessor("get{}", " -> {T}", "_get({})", documented=True),
    _edit("set{}", "value: {In}", "_set({}, value)", documented=True),
)
_SINGULAR_STRING = (
    Accessor("get{}Bytes", " -> {bytes}", "_get_bytes({})"),
    _edit("set{}Bytes", "value: _rt.Buffer", "_set_raw({}, value)"),
)
_SINGULAR_OPEN_ENUM = (
    Accessor("get{}Value", " -> {int}", "_get_raw({})"),
    _edit("set{}Value", _NUMBER, "_set_raw({}, value)"),
)
_SINGULAR_MESSAGE = (
    Accessor("get{}OrBuilder", " -> {OrBuilder}", "_or_builder({})"),
    _edit("merge{}", "value: {T}", "_merge({}, value)"),
    _edit("get{}Builder", "", "_builder({})", _BUILDER),
)

_REPEATED = (
    Accessor("get{}List", " -> {tuple}[{T}, ...]", "_get({})", documented=True),
    Accessor("get{}Count", " -> {int}", "_count({})"),
    Accessor("get{}", _INDEX + " -> {T}", "_at({}, index)"),
    _edit("set{}", _INDEX + ", value: {In}", "_set_at({}, index, value)"),
    _edit("addAll{}", "values: {Several}", "_add_all({}, values)"),
)
_REPEATED_SCALAR = (_edit("add{}", "value: {In}", "_add({}, value)", documented=True),)
_ADD_RAW = "_add({}, value, raw=True)"
_REPEATED_STRING = (
    Accessor("get{}Bytes", _INDEX + " -> {bytes}", "_bytes_at({}, index)"),
    _edit("add{}Bytes", "value: _rt.Buffer", _ADD_RAW),
)
_REPEATED_OPEN_ENUM = (
    Accessor("get{}ValueList", " -> {tuple}[{int}, ...]", "_get_raw({})"),
    Accessor("get{}Value", _INDEX + " -> {int}", "_held_at({}, index)"),
    _edit("set{}Value", f"{_INDEX}, {_NUMBER}", "_set_at({}, index, value, raw=True)"),
    _edit("add{}Value", _NUMBER, _ADD_RAW),
    _edit(
        "addAll{}Value",
        "values: {Iterable}[{SupportsIndex}]",
        "_add_all({}, values, raw=True)",
    ),
)
_REPEATED_MESSAGE = (
    Accessor("get{}OrBuilderList", " -> {tuple}[{OrBuilder}, ...]", "_or_builders({})"),
    Accessor("get{}OrBuilder", _INDEX + " -> {OrBuilder}", "_held_at({}, index)"),
    Accessor(
        "add{}",
        "first: {object}, second: {object} = _rt.OMITTED, / -> {Self}",
        "_add_or_insert({}, first, second)",
        on_builder=True,
        documented=True,
        overloads=("value: {In}, / -> {Self}", _INDEX + ", value: {In}, / -> {Self}"),
    ),
    _edit("remove{}", _INDEX, "_remove_at({}, index)"),
    _edit("get{}Builder", _INDEX, "_builder_at({}, index)", _BUILDER),
    _edit(
        "add{}Builder", _INDEX + " = _rt.OMITTED", "_add_builder({}, index)", _BUILDER
    ),
    _edit("get{}BuilderList", "", "_builders({})", "{Sequence}[{T}.Builder]"),
)

# Not Java's, so it gives way to any name that is.
BUFFER = Accessor("get{}Buffer", " -> {memoryview}[{T}]", "_buffer({})")


def _map_accessors(name: str, read: str, taken: str, raw: bool) -> tuple[Accessor, ...]:
    """The accessors that a map of open enums has twice, for constants and numbers."""
    mapping = f"[{{K}}, {read}]"
    get, end = ("_get_raw({})", ", raw=True)") if raw else ("_get({})", ")")
    return (
        Accessor(f"get{name}Map", " -> {Mapping}" + mapping, get, documented=not raw),
        Accessor(
            f"get{name}OrDefault",
            f"{_KEY}, default: _rt.Fallback -> {read} | _rt.Fallback",
            "_or_default({}, key, default" + end,
        ),
        Accessor(f"get{name}OrThrow", f"{_KEY} -> {read}", "_or_throw({}, key" + end),
        Accessor(
            f"get{name}", " -> {Mapping}" + mapping, get, deprecated=f"get{name}Map"
        ),
        _edit(
            f"put{name}",
            f"{_KEY}, value: {taken}",
            "_put({}, key, value" + end,
            documented=not raw,
        ),
        _edit(
            f"putAll{name}",
            f"values: {{Mapping}}[{{K}}, {taken}]",
            "_put_all({}, values" + end,
        ),
        Accessor(
            f"getMutable{name}",
            " -> {MutableMapping}" + mapping,
            "_mutable({}" + end,
            on_builder=True,
            deprecated=f"put{name}",
        ),
    )


_MAP = (
    *_map_accessors("{}", "{T}", "{In}", raw=False),
    Accessor("get{}Count", " -> {int}", "_count({})"),
    Accessor("contains{}", _KEY + " -> {bool}", "_contains({}, key)"),
    _edit("remove{}", _KEY, "_remove({}, key)"),
)
_MAP_OPEN_ENUM = _map_accessors("{}Value", "{int}", "{SupportsIndex}", raw=True)
_MAP_MESSAGE = (_edit("put{}BuilderIfAbsent", _KEY, "_builder_for({}, key)", _BUILDER),)

# A oneof goes by the index of any of its members.
ONEOF = (
    Accessor("get{}Case", " -> {T}", "_case({})", documented=True),
    _edit("clear{}", "", "_clear_oneof({})"),
)


def scalar_class(field: FieldDescriptor) -> type:
    return type(kinds.zero_of(field.type.value))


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
