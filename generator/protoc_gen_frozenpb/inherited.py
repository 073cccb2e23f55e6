"""The runtime's methods that a field's accessor may overload, as in Java."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Inherited:
    on_builder: bool
    signatures: tuple[str, ...]
    extendable_only: bool = False
    reflective: bool = True  # its first argument is a descriptor or an extension


_INDEX = "index: {int}"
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
    "getFieldBuilder": Inherited(True, (_FIELD + ", / -> _rt.Message.Builder",)),
    "getRepeatedFieldBuilder": Inherited(
        True, (f"{_FIELD}, {_INDEX}, / -> _rt.Message.Builder",)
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
