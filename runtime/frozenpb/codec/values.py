"""Every check of a value that a user gives, and its stored form."""

from __future__ import annotations

import operator
from math import copysign
from typing import Any, cast

from mypy_extensions import i64

from ..errors import REDACTED, show, wrong_type
from ..wire.text import MalformedText, decode, utf8
from . import kinds
from .freeze import freeze
from .required import complete
from .scalars import narrow
from .state import INHERITED, State
from .table import Field


def checked(builder: State, field: Field, value: object, raw: bool) -> object:
    """Return the stored form of one value, or refuse it.

    If `raw`, an enum is given as its number and a string as its bytes.
    """
    if field.holds_messages:
        return _checked_message(builder, field, value)
    return checked_scalar(field, value, raw)


def _checked_message(builder: State, field: Field, value: object) -> object:
    child = field.child
    if type(value) is not child.message_class:
        if type(value) is not child.prepared().builder_class:
            if type(value) is not child.message_class:
                raise _wrong_message(field, value)
        else:
            value = complete(freeze(cast(State, value)))
    builder._flags |= cast(State, value)._flags & INHERITED
    return value


def checked_scalar(field: Field, value: object, raw: bool) -> object:
    if type(value) is field.plain_type and not raw and _is_ordinary(field, value):
        return value
    if field.kind == kinds.ENUM and not raw:
        return _enum_number(field, value)
    return _converted(field, value, raw)


def _is_ordinary(field: Field, value: object) -> bool:
    """Tell whether a value of the right type can do without a closer look."""
    if field.kind == kinds.STRING:
        return cast(str, value).isascii()
    # Python compares with the ends of a 64-bit range slowly, as they are so long.
    return not field.integral or 0 <= cast(int, value) <= (
        2**61 if field.wide else 0x7FFFFFFF
    )


def _converted(field: Field, value: object, raw: bool) -> object:
    kind = field.kind
    if kind == kinds.STRING:
        return _from_utf8(field, value) if raw else _text(field, value)
    if field.integral:
        number = _integer(field, value)
        if not field.low <= number <= field.high:
            raise _out_of_range(field, value)
        return number
    if kind == kinds.BYTES:
        return _bytes(field, value)
    if kind == kinds.BOOL:
        if type(value) is not bool and _numpy_kind(value) != "b":
            raise refused(field, "bool", value)
        return bool(value)
    return narrow(real(field, value)) if kind == kinds.FLOAT else real(field, value)


def is_zero(field: Field, value: object) -> bool:
    if field.kind == kinds.STRING:
        return not cast(str, value)
    if field.integral:
        return cast(int, value) == 0
    if field.kind > kinds.FLOAT:
        return not value
    number = cast(float, value)
    return number == 0.0 and copysign(1.0, number) > 0.0


def shown(field: Field, value: object) -> str:
    return REDACTED if field.redacted else show(value)


def refused(field: Field, expected: str, value: object) -> TypeError:
    is_quoted = field.redacted or not field.element.holds_messages
    quoted = shown(field, value) if is_quoted else ""
    return wrong_type(field.where, expected, value, quoted)


def no_key(field: Field, key: object) -> KeyError:
    return KeyError(f"{field.where}: no key {shown(field, key)}")


def _out_of_range(field: Field, value: object) -> ValueError:
    return ValueError(
        f"{field.where}: {shown(field, value)} is out of range for {field.type_name}"
    )


def _wrong_class(field: Field, expected: Any, value: object) -> TypeError:
    given = type(value)
    if field.holds_messages and hasattr(given, "SerializeToString"):
        advice = (
            f"{expected.__qualname__} (`frozenpb.from_pb2` converts a _pb2 message)"
        )
        return refused(field, advice, value)
    if given.__qualname__ != expected.__qualname__:
        return refused(field, expected.__qualname__, value)
    return TypeError(
        f"{field.where}: expected {expected.__module__}.{expected.__qualname__}, got "
        f"{given.__module__}.{given.__qualname__}. If both were generated from one "
        "schema, generate it once, and point the other package to it with extern="
    )


def _wrong_message(field: Field, value: object) -> TypeError:
    if isinstance(value, State) and value._table.name == field.child.name:
        if type(value) is value._table.builder_class:
            return _wrong_class(field, field.child.builder_class, value)
    return _wrong_class(field, field.child.message_class, value)


def _enum_number(field: Field, value: object) -> object:
    if type(value) is not field.enum.enum_class:
        raise _wrong_class(field, field.enum.enum_class, value)
    number = field.enum.numbers.get(value)
    if number is None:
        raise ValueError(f"{field.where}: {value!r} has no number to store")
    return number


def _text(field: Field, value: object) -> object:
    checked_utf8(field, value)
    if field.loose and type(value) is MalformedText:
        return value  # copying a field must not lose its bytes
    return value if type(value) is str else str.__str__(cast(str, value))


def checked_utf8(field: Field, value: object) -> bytes:
    if not isinstance(value, str):
        raise refused(field, "str", value)
    try:
        if type(value) is str:
            return value.encode()
        return utf8(
            value
            if field.loose and type(value) is MalformedText
            else str.__str__(value)
        )
    except UnicodeEncodeError:
        raise ValueError(
            f"{field.where}: {shown(field, value)} has a lone surrogate"
        ) from None


def _from_utf8(field: Field, value: object) -> object:
    text = decode(_bytes(field, value))
    if type(text) is not str and not field.loose:
        raise ValueError(f"{field.where}: {shown(field, value)} is not valid UTF-8")
    return text


def _integer(field: Field, value: Any) -> int:
    if type(value) is int:
        return value
    if not isinstance(value, bool):
        try:
            return int(operator.index(value))
        except TypeError:
            pass
    raise refused(field, "int", value)


def real(field: Field, value: Any) -> float:
    if type(value) is float:
        return value
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        raise refused(field, "float", value)
    if type(value) is not int and _numpy_kind(value) not in ("", "f", "i", "u"):
        raise refused(field, "float", value)
    try:
        return float(value)
    except OverflowError:
        raise _out_of_range(field, value) from None


def _bytes(field: Field, value: Any) -> bytes:
    if type(value) is bytes:
        return value
    # A numpy number is a buffer too, but nobody means its memory.
    if _numpy_kind(value) not in ("b", "i", "u", "f", "c", "U"):
        try:
            with memoryview(value) as memory:
                if memory.format != "O":
                    return memory.tobytes()
        except (TypeError, ValueError):
            pass
    raise refused(field, "bytes", value)


def _numpy_kind(value: Any) -> str:
    """Return the dtype kind of a numpy scalar, "array" for an array, else ""."""
    if not hasattr(value, "dtype"):
        return ""
    return "array" if value.shape else str(getattr(value.dtype, "kind", ""))


def checked_index(field: Field, index: object, size: i64, spare: i64) -> i64:
    """Return the index of an element, or with `spare` of the place after the last."""
    if type(index) is int:
        number = index
    else:
        number = _integer(Field(f"index of {field.where}", kinds.INT64), index)
    if not 0 <= number < int(size + spare):
        raise IndexError(
            f"{field.where}: index {show(number)} is out of range for size {size}"
        )
    return number
