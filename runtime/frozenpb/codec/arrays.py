"""Taking and giving many values at once, without knowing numpy."""

from __future__ import annotations

import struct
import sys
from collections.abc import Iterator, Mapping
from typing import Any, Final

from mypy_extensions import i64, u8, u64

from . import kinds, settling, wire
from .output import Output
from .read import items_to_show, values
from .scalars import put_float
from .state import INHERITED, Items, Run, State, run_of
from .table import ABSENT, Field
from .values import checked, checked_utf8, real, refused
from .write import put_runs

_NATIVE_WIRE: Final[bool] = sys.byteorder == "little"
_LONG: Final[str] = "q" if struct.calcsize("l") == 8 else "i"
_SYNONYMS: Final = {"l": _LONG, "L": _LONG.upper()}


def _is_memory(field: Field) -> bool:
    """Tell whether a list's bytes on the wire are those of an array."""
    return field.packed and field.wire_type != wire.VARINT and _NATIVE_WIRE


def _run(data: bytes, count: i64) -> object:
    return run_of(data, count) if count else ABSENT


def checked_list(builder: State, field: Field, given: object, raw: bool) -> object:
    """Return what a slot holds for the argument of addAllX."""
    if type(given) is not list and type(given) is not tuple:
        if _is_memory(field) and (data := _machine_values(field, given)) is not None:
            return _run(data, len(data) // wire.fixed_size(field.wire_type))
        if field.holds_messages and isinstance(given, Iterator):
            return _consumed(builder, field, given)
    listed = as_tuple(field, given)
    if (field.kind == kinds.FLOAT and field.packed) or _is_wide_text(field, listed):
        return _encoded(field, listed)
    converted: list[object] | None = None
    index: i64 = 0
    for value in listed:
        stored = checked(builder, field, value, raw)
        if stored is not value:
            converted = list(listed) if converted is None else converted
            converted[index] = stored
        index += 1
    return tuple(converted) if converted else listed or ABSENT


def _consumed(builder: State, field: Field, messages: Iterator[object]) -> object:
    """A generator's messages need never all exist at once."""
    items = Items([], 0, False)
    flags: u8 = 0
    for message in messages:
        settling.append(field, items, checked(builder, field, message, False))
        flags |= builder._flags & INHERITED  # the generator may yet reset the builder
    builder._flags |= flags
    return items if items.count else ABSENT


def _is_wide_text(field: Field, listed: tuple[object, ...]) -> bool:
    if field.kind != kinds.STRING:
        return False
    for value in listed:
        if type(value) is str and not value.isascii():
            return True
    return False


def _encoded(field: Field, listed: tuple[object, ...]) -> object:
    """Narrowing a float is encoding it, and so is finding a lone surrogate in text."""
    out = Output()
    for value in listed:
        if field.packed:
            put_float(out.buffer, real(field, value))
        else:
            data = checked_utf8(field, value)
            out.varint(u64(field.tag))
            out.delimited(data, 0, len(data))
    return _run(out.finish(), len(listed))


def _machine_values(field: Field, given: Any) -> bytes | None:
    """Copy an array whose elements are of exactly this type, whatever its strides."""
    if isinstance(given, (bytes, bytearray)) or hasattr(given, "mask"):
        return None
    try:
        memory = memoryview(given)
    except (TypeError, ValueError):
        return None
    code = _SYNONYMS.get(memory.format, memory.format)
    return memory.tobytes() if memory.ndim == 1 and code == field.code else None


def as_tuple(field: Field, given: Any) -> tuple[object, ...]:
    """Read an argument that must be several values, and not one."""
    if type(given) is list or type(given) is tuple:
        return tuple(given)
    if isinstance(given, (str, bytes, bytearray, Mapping)):
        raise refused(field, "an iterable of values", given)
    if getattr(given, "ndim", 1) != 1:
        raise refused(field, "an array of one dimension", given)
    if getattr(getattr(given, "dtype", None), "kind", "") in ("b", "i", "u", "f"):
        return tuple(given.tolist())
    try:
        iterator = iter(given)
    except TypeError:
        raise refused(field, "an iterable of values", given) from None
    return tuple(iterator)


def buffer_of(message: State, field: Field) -> object:
    """Return a list of numbers as a read-only memoryview."""
    items = items_to_show(message, field)
    data: Any = b"" if items is None else items.shown
    if items is not None and data is None:
        if _is_memory(field) and all(isinstance(part, Run) for part in items.parts):
            out = Output()
            put_runs(out, items)
            data = out.finish()
        else:
            numbers = values(message, field)
            data = struct.Struct(f"{len(numbers)}{field.code}").pack(*numbers)
        items.shown = data
    code: Any = field.code
    return memoryview(data).cast(code)
