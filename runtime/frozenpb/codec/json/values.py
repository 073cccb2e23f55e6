"""Reading the JSON value of a scalar field."""

from __future__ import annotations

import math
from typing import Final, cast

from librt.base64 import b64decode
from mypy_extensions import i64, u64

from .. import kinds, wire
from ..notation import spelling
from ..table import Field
from .problems import about
from .reader import Reader

_FROM_URL_SAFE: Final = bytes.maketrans(b"-_", b"+/")
_NON_FINITE: Final = {b"NaN": math.nan, b"Infinity": math.inf, b"-Infinity": -math.inf}
# From here on, a double rounds to an infinite float.
_BEYOND_FLOAT: Final = 3.4028235677973366e38
_NO_NUMBER: Final = 1 << 40


def read_bits(reader: Reader, field: Field) -> u64:
    """Read an integer, a bool or an enum, as the wire has it."""
    if field.kind == kinds.ENUM:
        number = _enum_number(reader, field)
        if number == _NO_NUMBER:
            text = f"{field.enum.descriptor.full_name} has no value "
            raise about(text, reader.shown(reader.token))
        return wire.unsigned(number)
    if field.kind == kinds.BOOL:
        reader.peek()
        if reader.take(b"true"):
            return 1
        if reader.take(b"false"):
            return 0
        raise reader.mismatch("true or false")
    if not reader.number() or not reader.numeral.fits(field):
        raise reader.mismatch(f"a whole number that fits {field.type_name}")
    return reader.numeral.bits(field)


def read_key(reader: Reader, field: Field) -> object:
    """Read a map's key: a string as its bytes, and any other as `read_bits` does."""
    reader.before_key()
    if field.kind == kinds.STRING:
        reader.string("a string")
        return reader.found()
    if field.kind != kinds.BOOL or reader.peek() != ord('"'):
        return read_bits(reader, field)
    reader.string("a string")
    if reader.found_is(b"true"):
        return 1
    if reader.found_is(b"false"):
        return 0
    raise reader.mismatch("true or false")


def _enum_number(reader: Reader, field: Field) -> i64:
    spelled = spelling.of_enum(field.enum)
    if reader.peek() == ord('"'):
        reader.string("a string")
        found = reader.found_in(spelled.in_json)
        if found is not None:
            return cast(i64, found)
        reader.at = reader.token
    elif spelled.is_null and reader.take(b"null"):
        return 0
    if not reader.number() or not reader.numeral.fits(field):
        return _NO_NUMBER
    number = wire.signed(reader.numeral.bits(field))
    return number if spelling.holds(field, number) else i64(_NO_NUMBER)


def skip_unknown_enum(reader: Reader, field: Field) -> bool:
    """Pass over a scalar that is no value of a field's enum, and tell if there was one."""
    first = reader.peek()
    if first == ord("{") or first == ord("["):
        return False
    start = reader.at
    is_unknown = _enum_number(reader, field) == _NO_NUMBER
    reader.at = start
    if is_unknown:
        reader.skip()
    return is_unknown


def read_real(reader: Reader, field: Field) -> float:
    if not reader.number():
        return _non_finite(reader)
    value = reader.numeral.real(reader.text, reader.start, reader.stop)
    if math.isinf(value) or (field.kind == kinds.FLOAT and abs(value) >= _BEYOND_FLOAT):
        raise reader.mismatch(f"a number that fits {field.type_name}")
    return value


def _non_finite(reader: Reader) -> float:
    reader.at = reader.token
    value = reader.foreign()
    if value is None:
        reader.string("a number")
        value = _NON_FINITE.get(reader.found())
    if not isinstance(value, float):
        raise reader.mismatch("a number")
    return value


def read_base64(reader: Reader) -> bytes:
    """Either alphabet will do, and the padding may be left out."""
    reader.string("a base64 string")
    digits = reader.found()
    count: i64 = len(digits)
    while count and digits[count - 1] == ord("="):
        count -= 1
    lacking = count + (-count & 3) - len(digits)
    if count & 3 != 1 and lacking >= 0:
        if b"-" in digits or b"_" in digits:
            digits = digits.translate(_FROM_URL_SAFE)
        try:
            data = b64decode(digits + b"=" * lacking)
        except ValueError:
            data = b""
        if len(data) == count * 3 // 4:  # the decoder passes over what is no digit
            return data
    raise reader.mismatch("a base64 string")
