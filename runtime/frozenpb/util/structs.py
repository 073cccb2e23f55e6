"""Java's `Structs`, and conversion to and from plain dicts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import wrong_type
from ..wkt.struct_fpb import Struct, Value
from . import values


def of(*keysAndValues: str | Value) -> Struct:
    """Take a key, its Value, the next key and so on."""
    if len(keysAndValues) % 2:
        raise TypeError("Structs.of takes a value for each key")
    arguments: tuple[Any, ...] = keysAndValues
    return Struct(fields=dict(zip(arguments[::2], arguments[1::2], strict=True)))


def fromDict(fields: Mapping[str, object]) -> Struct:
    if not isinstance(fields, Mapping):
        raise wrong_type("Structs.fromDict", "a mapping", fields)
    return values.of(fields).getStructValue()


def toDict(struct: Struct) -> dict[str, Any]:
    return {key: values.toPython(value) for key, value in struct.getFieldsMap().items()}
