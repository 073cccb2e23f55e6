"""Java's `Values`, and conversion to and from plain Python values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ..codec.wire import MAX_DEPTH
from ..errors import show, too_deep, wrong_type
from ..wkt.struct_fpb import ListValue, NullValue, Struct, Value

_NULL = Value(null_value=NullValue.NULL_VALUE)


def ofNull() -> Value:
    return _NULL


def of(value: object) -> Value:
    """Wrap None, a bool, number, string, Struct or ListValue, or a collection."""
    return _of(value, 0)


def _of(value: Any, depth: int) -> Value:
    if depth > MAX_DEPTH:
        raise too_deep("build")
    builder = Value.newBuilder()
    match value:
        case None:
            return _NULL
        case Value():
            return value
        case bool():
            builder.setBoolValue(value)
        case str():
            builder.setStringValue(value)
        case Struct():
            builder.setStructValue(value)
        case ListValue():
            builder.setListValue(value)
        case Mapping():
            fields = {key: _of(each, depth + 1) for key, each in value.items()}
            builder.setStructValue(Struct(fields=fields))
        case bytes() | bytearray() | memoryview():
            raise _not_json(value)
        case _ if getattr(value, "shape", None) == ():  # a numpy scalar
            if value.dtype.kind in "mM":  # a time, whose `item` may be a bare count
                raise _not_json(value)
            return _of(value.item(), depth + 1)
        case _ if hasattr(value, "columns") and hasattr(value, "shape"):
            # A table yields only the names of its columns.
            raise _not_json(value)
        case Iterable():
            builder.setListValue(
                ListValue(values=[_of(each, depth + 1) for each in value])
            )
        case _:
            builder.setNumberValue(value)
            if isinstance(value, int) and builder.getNumberValue() != value:
                raise ValueError(
                    "Values.of: a Value's number is a double, which would round "
                    f"{show(value)}. Give it as a str, or as a float"
                )
    return builder.build()


def _not_json(value: object) -> TypeError:
    return wrong_type("Values.of", "a value that JSON has", value)


def toPython(value: Value) -> Any:
    """Return None, a bool, a float, a string, a dict or a list."""
    return _to_python(value, 0)


def _to_python(value: Value, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise too_deep("convert")
    match value.getKindCase():
        case Value.KindCase.NUMBER_VALUE:
            return value.getNumberValue()
        case Value.KindCase.STRING_VALUE:
            return value.getStringValue()
        case Value.KindCase.BOOL_VALUE:
            return value.getBoolValue()
        case Value.KindCase.STRUCT_VALUE:
            fields = value.getStructValue().getFieldsMap()
            return {key: _to_python(each, depth + 1) for key, each in fields.items()}
        case Value.KindCase.LIST_VALUE:
            return [
                _to_python(each, depth + 1)
                for each in value.getListValue().getValuesList()
            ]
    return None
