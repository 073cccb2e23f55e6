"""One field's view, and the Python types of its values."""

from __future__ import annotations

from frozenpb.schema.descriptors import Descriptor, FieldDescriptor, GenericDescriptor
from frozenpb.wire import scalars

from . import literals, views
from .accessors import element_of
from .imports import Scope

DEPRECATION = '"The schema deprecates it."'

# pyright gives up on a function with about 700.
_MOST_BRANCHES = 500

# One name for each type, since a checker lets a variable have only one.
_ELEMENT_NAMES = {
    "text": "text",
    "loose_text": "text",
    "bytes": "value",
    "message": "child",
}

_RANGES = {
    "i": "-(2**31) <= {} < 2**31",
    "q": "-(2**63) <= {} < 2**63",
    "I": "0 <= {} < 2**32",
    "Q": "0 <= {} < 2**64",
}


def deprecation_of(declared: GenericDescriptor) -> str:
    return DEPRECATION if declared.proto.options.deprecated else ""


def read_type(field: FieldDescriptor, scope: Scope) -> str:
    named = field.message or field.enum
    return scope.type_name(named) if named else stored_type(field, scope)


def stored_type(field: FieldDescriptor, scope: Scope) -> str:
    if field.message:
        return scope.type_name(field.message)
    return scope[type(field.scalar.zero).__name__]


def taken_type(field: FieldDescriptor, scope: Scope) -> str:
    if field.message:
        message = scope.type_name(field.message)
        return message if field.owner.is_map_entry else f"{message} | {message}.Builder"
    if field.enum:
        return scope.type_name(field.enum)
    match field.scalar:
        case scalars.Integer():
            return scope["SupportsIndex"]
        case scalars.Real():
            return scope["SupportsFloat"]
        case scalars.Boolean():
            return "_rt.Boolean"
        case scalars.Bytes():
            return "_rt.Buffer"
    return scope["str"]


class Blanks:
    """Fills the blanks of a signature, importing only what it is asked for."""

    def __init__(self, field: FieldDescriptor, scope: Scope) -> None:
        self._field = field
        self._scope = scope

    def __getitem__(self, blank: str) -> str:
        field, scope = self._field, self._scope
        element = element_of(field)
        match blank:
            case "T":
                return read_type(element, scope)
            case "In":
                return taken_type(element, scope)
            case "K":
                return read_type(field.entry[0], scope)
            case "KeyIn":
                return taken_type(field.entry[0], scope)
            case "OrBuilder":
                return scope.or_builder(element.getMessageType())
            case "Several" if not field.message and field.scalar is scalars.STRING:
                return "_rt.Strings"
            case "Several":
                return f"{scope['Iterable']}[{self['In']}]"
        return scope[blank]


def slot_view(field: FieldDescriptor, name: str, scope: Scope) -> views.Slot:
    stored = stored_type(element_of(field), scope)
    if field.is_map:
        key = stored_type(field.entry[0], scope)
        return views.Slot(
            name, f"_rt.Map[{key}, {stored}]", "_rt.EMPTY_MAP", "freeze_map"
        )
    if field.repeated:
        return views.Slot(name, f"_rt.Repeated[{stored}]", "()", "freeze_list")
    if field.has_presence:
        alias = "Child" if field.message else "Optional"
        return views.Slot(name, f"_rt.{alias}[{stored}]", "_rt.ABSENT")
    is_real = isinstance(field.scalar, scalars.Real)
    blank = "_rt.ZERO" if is_real else literals.scalar(field.scalar.zero, scope)
    return views.Slot(name, f"{stored} | None", blank)


def _encoding(field: FieldDescriptor) -> views.Encoding:
    if field.message:
        return "group" if field.is_group else "message"
    match field.scalar:
        case scalars.Real():
            return "real"
        case scalars.String():
            return "loose_text" if field.loose_text else "text"
        case scalars.Bytes():
            return "bytes"
    return "fixed" if "fixed" in field.scalar.name else "varint"


def _encoder(field: FieldDescriptor) -> str:
    match _encoding(field):
        case "fixed" | "real":
            return f"_rt.pack_{field.scalar.name}({{0}})"
        case "varint":
            return "_rt.zigzag({0})" if field.scalar.name.startswith("sint") else "{0}"
    return ""


def too_wide_to_branch(message: Descriptor) -> bool:
    return len(message.fields) > _MOST_BRANCHES


def _element_name(field: FieldDescriptor) -> str:
    is_list = field.repeated and not field.is_map
    return _ELEMENT_NAMES.get(_encoding(field), "") if is_list else ""


def _heads(field: FieldDescriptor, scope: Scope) -> str:
    encoding = _encoding(field)
    if encoding in ("fixed", "real", "group") or too_wide_to_branch(field.owner):
        return ""
    if field.repeated and not _element_name(field):
        return ""
    name = f"_{'VARINT' if encoding == 'varint' else 'LENGTH'}_{field.number}"
    return scope.imports.heads_table(name, literals.tag(field.tag))


def _guard(field: FieldDescriptor, name: str, scope: Scope) -> str:
    """A quick test for the usual values. The runtime's check decides all the others."""
    exact = f"{Scope(scope.imports)['type']}({name}) is {read_type(field, scope)}"
    if field.message:
        return exact
    if field.enum:
        return exact if field.enum.closed else f"{exact} and {name}._value_ is not None"
    if isinstance(field.scalar, scalars.Integer):
        return f"{exact} and {_RANGES[field.scalar.code].format(name)}"
    return f"{exact} and {name}.isascii()" if field.scalar is scalars.STRING else exact


def _stored(field: FieldDescriptor) -> str:
    if field.enum:
        return "value._value_"
    is_float = not field.message and field.scalar is scalars.FLOAT
    return "_rt.narrow(value)" if is_float else "value"


def field_view(
    field: FieldDescriptor,
    slot: str,
    oneof: views.Oneof | None,
    names: dict[str, str],
    scope: Scope,
) -> views.Field:
    element = element_of(field)
    encoding = _encoding(element)
    at_top = Scope(scope.imports)
    return views.Field(
        number=field.number,
        source_name=field.source_name,
        slot=slot,
        oneof=oneof,
        has_presence=field.has_presence,
        presence_follows_value=field.has_presence
        and not (field.oneof or field.message or field.closed),
        may_be_incomplete=bool(field.message and field.message.may_be_incomplete),
        encoding=encoding,
        type=read_type(element, scope),
        stored_type=stored_type(element, scope),
        default="" if element.message else literals.scalar(element.default, at_top),
        table=(
            scope.imports.table(at_top.type_name(element.enum)) if element.enum else ""
        ),
        guard=_guard(element, "value", scope),
        key_guard=_guard(field.entry[0], "key", scope) if field.is_map else "",
        stored=_stored(element),
        encoder=_encoder(element),
        zero_bytes=(
            f"_rt.ZERO_{element.scalar.name.upper()}" if encoding == "real" else ""
        ),
        heads=_heads(field, scope),
        element_name=_element_name(field),
        tag=literals.tag(field.tag),
        end_tag=literals.tag(field.end_tag),
        names=names,
    )
