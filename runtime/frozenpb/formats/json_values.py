"""Reading JSON text, and encoding its scalars for the wire."""

from __future__ import annotations

import base64
import json
import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from itertools import accumulate
from typing import Any, Final, NoReturn

from ..errors import show
from ..schema.descriptors import FieldDescriptor
from ..wire import scalars
from ..wire.encoding import MAX_DEPTH, VARINT
from .json_shapes import NULL_VALUE

_NUMBER: Final = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_NEGATIVE_ZERO: Final = re.compile(r"-0[,}\]\s]|-0$")
_NOT_STRUCTURE: Final = bytes(set(range(256)) - set(b'"[]{}'))
_NESTING: Final = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_NON_FINITE: Final = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
# A level of messages takes at most an object and a list.
_DEEPEST: Final = 2 * MAX_DEPTH + 2
_LONGEST_INTEGER: Final = 20


class Number(str):
    """A JSON number as it was written, since only its field says how to read it."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


class UnknownEnumValue(ValueError):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) != len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {show(key)} occurs twice")
            seen.add(key)
    return members


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} must be in quotes")


def load(text: str) -> Any:
    # The decoder recurses in C, where a small stack would be the end of the process.
    if len(text) > _DEEPEST and _depth(text) > _DEEPEST:
        raise ValueError(f"messages are nested more than {MAX_DEPTH} deep")
    return json.loads(
        text,
        object_pairs_hook=_object,
        parse_float=Number,
        parse_int=Number if _NEGATIVE_ZERO.search(text) else None,
        parse_constant=_refuse_constant,
    )


def _depth(text: str) -> int:
    data = text.encode(errors="replace")
    if "\\" in text:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    pieces = data.translate(None, _NOT_STRUCTURE).replace(b'""', b"").split(b'"')
    outside_strings = b"".join(pieces[::2])
    return max(accumulate(map(_NESTING.__getitem__, outside_strings)), default=0)


def mismatch(expected: str, value: object) -> ValueError:
    return ValueError(
        f"expected {expected}, got {'null' if value is None else show(value)}"
    )


def is_text(value: object) -> bool:
    return isinstance(value, str) and type(value) is not Number


def _integer(value: Any, scalar: Any) -> int:
    number = value if type(value) is int else _whole(value)
    if number is None or not scalar.low <= number <= scalar.high:
        raise mismatch(f"a whole number that fits {scalar.name}", value)
    return number


def _whole(value: Any) -> int | None:
    if isinstance(value, str):
        if len(value) < _LONGEST_INTEGER and value.isdigit() and value.isascii():
            return int(value) if value[0] != "0" or value == "0" else None
        if not _NUMBER.fullmatch(value) or abs(float(value)) >= 1e20:
            return None
        if not float(value):  # a true zero, or a fraction too small for a float
            return None if value.lower().partition("e")[0].strip("-0.") else 0
        value = Decimal(value)
    is_whole = (
        isinstance(value, Decimal | float)
        and math.isfinite(value)
        and value == int(value)
    )
    return int(value) if is_whole else None


def _real(scalar: Any, value: Any) -> bytes:
    if type(value) is not Number:
        if isinstance(value, str) and value in _NON_FINITE:
            value = _NON_FINITE[value]
        if isinstance(value, float) and not math.isfinite(value):
            return bytes(scalar.encode(value))
        is_number = isinstance(value, int | float | Decimal) and type(value) is not bool
        if not (is_number or (isinstance(value, str) and _NUMBER.fullmatch(value))):
            raise mismatch("a number", value)
    try:
        if math.isfinite(number := float(value)):
            data: bytes = scalar.encode(number)
            return data
    except OverflowError:
        pass
    raise mismatch(f"a number that fits {scalar.name}", value)


def _string(value: Any) -> bytes:
    if type(value) is not str and not is_text(value):
        raise mismatch("a string", value)
    data: bytes = value.encode()
    return VARINT[len(data)] + data


def _bytes(value: Any) -> bytes:
    if not is_text(value):
        raise mismatch("a base64 string", value)
    padded = value.replace("-", "+").replace("_", "/") + "=" * (-len(value) % 4)
    try:
        data = base64.b64decode(padded, validate=True)
    except ValueError:
        raise mismatch("a base64 string", value) from None
    return VARINT[len(data)] + data


def _boolean(value: Any) -> bytes:
    if type(value) is not bool:
        raise mismatch("true or false", value)
    return VARINT[value]


def _enum_encoder(field: FieldDescriptor) -> Callable[[Any], bytes]:
    enum = field.getEnumType()
    names = {
        name: VARINT[v.number] for v in enum.values for name in (v.name, v.json_name)
    }

    def encode(value: Any) -> bytes:
        if value is None and enum.full_name == NULL_VALUE:
            return VARINT[0]
        if isinstance(value, str) and value in names:
            return names[value]
        if not is_text(value) or _NUMBER.fullmatch(str(value)):
            number = _integer(value, field.scalar)
            if not field.closed or number in enum.by_number:
                return VARINT[number]
        raise UnknownEnumValue(f"{enum.full_name} has no value {show(value)}")

    return encode


def _integer_encoder(scalar: Any) -> Callable[[Any], bytes]:
    low, high, write = scalar.low, scalar.high, scalar.encode

    def encode(value: Any) -> bytes:
        if type(value) is not int or not low <= value <= high:
            value = _integer(value, scalar)
        data: bytes = write(value)
        return data

    return encode


def encoder(field: FieldDescriptor) -> Callable[[Any], bytes]:
    """Return the function from a JSON value to its wire bytes, less the tag."""
    scalar = field.scalar
    if field.enum:
        return _enum_encoder(field)
    match scalar:
        case scalars.String():
            return _string
        case scalars.Bytes():
            return _bytes
        case scalars.Boolean():
            return _boolean
        case scalars.Real():
            return partial(_real, scalar)
    return _integer_encoder(scalar)
