"""A `repr` that evaluates back to an equal message."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from ..errors import too_deep
from . import copying, required

if TYPE_CHECKING:
    from .field import Field
    from .message import Message


def represent(message: Message) -> str:
    try:
        return _message(message)
    except RecursionError:
        raise too_deep("print") from None


def _message(message: Any) -> str:
    """Call the constructor, then a builder for all that keywords cannot say."""
    cls = type(message)
    declared = message._layout.descriptor.fields
    keywords = dict(zip(declared, cls.__new__.__kwdefaults__ or (), strict=True))
    arguments, calls = [], []
    for field in message._layout.set_fields(message):
        descriptor, value = field.descriptor, field.get(message)
        if descriptor.handle:
            calls.append(
                f".setExtension({descriptor.handle!r}, {_value(field, value)})"
            )
        elif descriptor.is_extension or _has_unrecognized(field, value):
            return _parse_call(message)
        else:
            arguments.append(f"{keywords[descriptor]}={_value(field, value)}")
    if not required.is_complete(message):
        return _parse_call(message)
    if not (unknown := message.getUnknownFields()).isEmpty():
        calls.append(f".mergeFrom({unknown.toByteArray()!r})")
    call = f"{cls.__qualname__}({', '.join(arguments)})"
    return f"{call}.toBuilder(){''.join(calls)}.build()" if calls else call


def _has_unrecognized(field: Field, value: Any) -> bool:
    is_enum = field.kind.descriptor.enum is not None
    return is_enum and any(each._value_ is None for each in field.elements(value))


def _parse_call(message: Message) -> str:
    arguments = repr(message.toByteArray())
    if handles := [f.handle for f in copying.extensions_of(message) if f.handle]:
        arguments += f", ExtensionRegistry.of({', '.join(sorted(map(repr, handles)))})"
    method = "parseFrom" if message.isInitialized() else "parser().parsePartialFrom"
    return f"{type(message).__qualname__}.{method}({arguments})"


def _value(field: Field, value: Any) -> str:
    if field.descriptor.is_map:
        items = [f"{key!r}: {_element(each)}" for key, each in value.items()]
        return "{" + ", ".join(items) + "}"
    if field.descriptor.repeated:
        return "[" + ", ".join([_element(each) for each in value]) + "]"
    return _element(value)


def _element(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return _message(value) if hasattr(value, "_layout") else repr(value)
