"""The Python types of a field's values."""

from __future__ import annotations

from frozenpb.schema.descriptors import FieldDescriptor, GenericDescriptor
from frozenpb.schema.types import Type

from .accessors import scalar_class
from .imports import Scope

DEPRECATION = '"The schema deprecates it."'


def deprecation_of(declared: GenericDescriptor) -> str:
    return DEPRECATION if declared.proto.options.deprecated else ""


def read_type(field: FieldDescriptor, scope: Scope) -> str:
    named = field.message or field.enum
    return scope.type_name(named) if named else scope[scalar_class(field).__name__]


def taken_type(field: FieldDescriptor, scope: Scope) -> str:
    if field.message:
        message = scope.type_name(field.message)
        return message if field.owner.is_map_entry else f"_rt.OrBuilder[{message}]"
    if field.enum:
        return scope.type_name(field.enum)
    scalar = scalar_class(field)
    if scalar is bool or scalar is bytes:
        return "_rt.Boolean" if scalar is bool else "_rt.Buffer"
    return scope[{int: "SupportsIndex", float: "SupportsFloat", str: "str"}[scalar]]


class Blanks:
    """Fills the blanks of a signature, importing only what it is asked for."""

    def __init__(self, field: FieldDescriptor, scope: Scope) -> None:
        self._field = field
        self._scope = scope

    def __getitem__(self, blank: str) -> str:
        field, scope = self._field, self._scope
        element = field.element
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
            case "Several" if field.type is Type.STRING:
                return "_rt.Strings"
            case "Several":
                return f"{scope['Iterable']}[{self['In']}]"
        return scope[blank]
