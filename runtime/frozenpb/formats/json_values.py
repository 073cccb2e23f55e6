"""Reading JSON text, and encoding its scalars for the wire."""

from __future__ import annotations

import base64
import json
import math
import re
from collections.abc import Callable
from decimal import Decimal
from itertools import accumulate
from typing import Any, Final, NoReturn

from ..errors import show
from ..schema.descriptors import FieldDescriptor
from ..wire import scalars
from ..wire.encoding import MAX_DEPTH, VARINT
from .json_shapes import NULL_VALUE

_NUMBER: Final = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_NOT_BRACKETS: Final = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++)++')
_NESTING: Final = {"[": 1, "{": 1, "]": -1, "}": -1}
_NON_FINITE: Final = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
_FROM_URL_SAFE: Final = str.maketrans("-_", "+/")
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


_DECODER: Final = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_float=Number,
    parse_int=Number,
    parse_constant=_refuse_constant,
)


def load(text: str) -> Any:
    # The decoder recurses in C, where a small stack would be the end of the process.
    if text.count("[") + text.count("{") > _DEEPEST:
        steps = map(_NESTING.__getitem__, _NOT_BRACKETS.sub("", text))
        if max(accumulate(steps), default=0) > _DEEPEST:
            raise ValueError(f"messages are nested more than {MAX_DEPTH} deep")
    return _DECODER.decode(text)


def mismatch(expected: str, value: object) -> ValueError:
    return ValueError(
        f"expected {expected}, got {'null' if value is None else show(value)}"
    )


def is_text(value: object) -> bool:
    return isinstance(value, str) and type(value) is not Number


def _integer(value: Any, scalar: Any) -> int:
    if isinstance(value, str):
        if (
            len(value) < _LONGEST_INTEGER
            and value.isascii()
            and value.isdigit()
            and value[0] != "0"
        ):
            value = int(value)
        elif _NUMBER.fullmatch(value) and abs(float(value)) < 1e20:
            value = Decimal(value) if float(value) else _zero(value)
    if (
        isinstance(value, Decimal | float)
        and math.isfinite(value)
        and value == int(value)
    ):
        value = int(value)
    if type(value) is not int or not scalar.low <= value <= scalar.high:
        raise mismatch(f"a whole number that fits {scalar.name}", value)
    return value


def _zero(written: str) -> object:
    """Tell a true zero from a fraction too small for a float."""
    return written if written.lower().partition("e")[0].strip("-0.") else 0


def _real(value: Any, scalar: Any) -> float:
    if isinstance(value, str) and value in _NON_FINITE:
        return _NON_FINITE[value]
    if isinstance(value, str):
        is_number = type(value) is Number or bool(_NUMBER.fullmatch(value))
    else:
        is_number = isinstance(value, int | float | Decimal) and type(value) is not bool
    if is_number:
        number: float = scalar.check(
            float(value) if isinstance(value, str) else value, "value"
        )
        if math.isfinite(number) or (
            isinstance(value, float) and not math.isfinite(value)
        ):
            return number
    raise mismatch(f"a number that fits {scalar.name}", value)


def _string(value: Any) -> bytes:
    if type(value) is not str and not is_text(value):
        raise mismatch("a string", value)
    data: bytes = value.encode()
    return VARINT[len(data)] + data


def _bytes(value: Any) -> bytes:
    if not is_text(value):
        raise mismatch("a base64 string", value)
    padded = value.translate(_FROM_URL_SAFE) + "=" * (-len(value) % 4)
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
        if is_text(value) and value in names:
            return names[value]
        if value is None and enum.full_name == NULL_VALUE:
            return VARINT[0]
        if not is_text(value) or _NUMBER.fullmatch(str(value)):
            number = _integer(value, field.scalar)
            if not field.closed or number in enum.by_number:
                return VARINT[number]
        raise UnknownEnumValue(f"{enum.full_name} has no value {show(value)}")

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
            return lambda value: scalar.encode(_real(value, scalar))
    return lambda value: scalar.encode(_integer(value, scalar))
