"""`str`, and a `repr` that evaluates back to an equal message unless it has secrets."""

from __future__ import annotations

import math
from functools import cache
from typing import TYPE_CHECKING, Any

from ..codec import kinds, read
from ..codec.slots import set_fields
from ..codec.state import State
from ..codec.table import LIST, MAP, Field
from ..codec.unknown import unknown_bytes
from ..codec.wire import DEFAULT_DEPTH
from ..errors import REDACTED, too_deep
from . import copying, in_use

if TYPE_CHECKING:
    from ..codec.text.debugging import Debugging
    from .message import Message


@cache
def debugging() -> Debugging:
    from ..codec.text.debugging import Debugging  # many programs never print

    return Debugging(in_use.find_type, in_use.find_extension)


def represent(message: Any, depth: int = 0) -> str:
    """Call the constructor, then a builder for all that keywords cannot say."""
    if depth > DEFAULT_DEPTH:
        raise too_deep("print")
    cls = type(message)
    if message._table.name == "google.protobuf.Any" and debugging().has_secret(message):
        return described(message)
    declared = message._table.descriptor.fields
    keywords = dict(zip(declared, cls.__new__.__kwdefaults__ or (), strict=True))
    arguments, calls = [], []
    for field in set_fields(message):
        descriptor, value = field.descriptor, read.get(message, field, False)
        if descriptor.handle:
            spelled = _value(field, value, depth)
            calls.append(f".setExtension({descriptor.handle!r}, {spelled})")
        elif descriptor.is_extension or _has_unrecognized(field, value):
            return _parse_call(message)
        else:
            arguments.append(f"{keywords[descriptor]}={_value(field, value, depth)}")
    if not message.isInitialized():
        return _parse_call(message)
    if unknown := unknown_bytes(message):
        if debugging().has_unknown_secret(message._table, unknown):
            return described(message)
        calls.append(f".mergeFrom({unknown!r})")
    call = f"{cls.__qualname__}({', '.join(arguments)})"
    return f"{call}.toBuilder(){''.join(calls)}.build()" if calls else call


def _has_unrecognized(field: Field, value: Any) -> bool:
    if field.element.kind != kinds.ENUM:
        return False
    members = value.values() if field.shape == MAP else value
    return field.enum.unrecognized in (members if field.shape >= LIST else [value])


def _parse_call(message: Message) -> str:
    if debugging().has_secret(message):
        return described(message)
    arguments = repr(message.toByteArray())
    if handles := [f.handle for f in copying.extensions_of(message) if f.handle]:
        arguments += f", ExtensionRegistry.of({', '.join(sorted(map(repr, handles)))})"
    method = "parseFrom" if message.isInitialized() else "parser().parsePartialFrom"
    return f"{type(message).__qualname__}.{method}({arguments})"


def described(message: Message, name: str = "") -> str:
    """Stands in for a call that cannot be spelled, or would give a secret away."""
    fields = debugging().text(message, True).rstrip(" ")
    return f"<{name or type(message).__qualname__} {{{fields}}}>"


def _value(field: Field, value: Any, depth: int) -> str:
    if field.redacted:
        return REDACTED
    if field.shape == MAP:
        items = [f"{key!r}: {_element(each, depth)}" for key, each in value.items()]
        return "{" + ", ".join(items) + "}"
    if field.shape == LIST:
        return "[" + ", ".join([_element(each, depth) for each in value]) + "]"
    return _element(value, depth)


def _element(value: Any, depth: int) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return represent(value, depth + 1) if isinstance(value, State) else repr(value)
