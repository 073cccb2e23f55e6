"""The tokens of the text format, and the values that they spell."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import islice
from typing import Final

from ..errors import show
from ..schema.descriptors import FieldDescriptor
from ..wire import escapes, scalars
from ..wire.encoding import VARINT

_TOKEN: Final = re.compile(
    r"""(?:[ \t\r\n\v\f]++|\#[^\r\n]*+)*+
    (   [A-Za-z_][A-Za-z0-9_]*+
      | [{}:]
      | "(?:[^"\\\n]++|\\.)*+"?
      | '(?:[^'\\\n]++|\\.)*+'?
      | -?\.?[0-9](?:[A-Za-z0-9_.]|(?<=[eE])[+-])*+
      | .
      | \Z )""",
    re.VERBOSE,
)
_INTEGER: Final = re.compile(r"-?(?:0[xX]([0-9a-fA-F]+)|0([0-7]*)|[1-9][0-9]*)")
_REAL: Final = re.compile(
    r"(-?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)[fF]?"
    r"|((?i:-?(?:inf|infinity|nan)))[fF]?"
)
_BOOLEANS: Final = dict.fromkeys(["true", "True", "t", "1"], b"\x01") | dict.fromkeys(
    ["false", "False", "f", "0"], b"\x00"
)
_LONGEST_INTEGER: Final = 100

END: Final = ""


class ParseException(ValueError):
    """Text that is not a valid message. Lines and columns count from 1."""

    def __init__(self, line: int, column: int, description: str) -> None:
        super().__init__(line, column, description)
        self.line = line
        self.column = column
        self._description = description

    def __str__(self) -> str:
        return f"{self.line}:{self.column}: {self._description}"

    def getMessage(self) -> str:
        return str(self)

    def getLine(self) -> int:
        return self.line

    def getColumn(self) -> int:
        return self.column


class UnknownFieldParseException(ParseException):
    unknown_field = ""

    def getUnknownField(self) -> str:
        return self.unknown_field


def tokenize(text: str) -> list[str]:
    """Split the text. Two ENDs close the list, so that looking ahead is always safe."""
    return [*_TOKEN.findall(text), END]


def offset_of(text: str, index: int) -> int:
    match = next(islice(_TOKEN.finditer(text), index, None), None)
    return match.start(1) if match else len(text)


def position(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def string_bytes(token: str) -> bytes:
    quote = token[:1]
    if quote != '"' and quote != "'":
        raise ValueError(f"Expected string, found {show(token)}.")
    if len(token) < 2 or token[-1] != quote:
        raise ValueError("String missing ending quote.")
    data = token[1:-1].encode()
    return escapes.unescape(data) if "\\" in token else data


def _integer(token: str) -> int:
    if len(token) > _LONGEST_INTEGER or not (match := _INTEGER.fullmatch(token)):
        raise ValueError(f"Couldn't parse integer: {show(token)}")
    return int(token, 16 if match[1] else 8 if match[2] else 10)


def number_encoder(field: FieldDescriptor) -> Callable[[str], bytes]:
    """Return the function from a token to the wire bytes of a number, bool or enum."""
    scalar, where = field.scalar, field.full_name

    def integer(token: str) -> bytes:
        return scalar.encode(scalar.check(_integer(token), where))

    def real(token: str) -> bytes:
        if not (match := _REAL.fullmatch(token)):
            raise ValueError(f"Couldn't parse number: {show(token)}")
        return scalar.encode(scalar.check(float(match[1] or match[2]), where))

    def boolean(token: str) -> bytes:
        if token not in _BOOLEANS:
            raise ValueError(f'Expected "true" or "false", found {show(token)}.')
        return _BOOLEANS[token]

    def enum(token: str) -> bytes:
        declared = field.getEnumType()
        if value := declared.by_name.get(token):
            return VARINT[value.number]
        digits = token.removeprefix(declared.unknown_name(0)[:-1])
        if _INTEGER.fullmatch(digits):
            number = scalar.check(_integer(digits), where)
            if not field.closed or number in declared.by_number:
                return VARINT[number]
        raise ValueError(
            f'Enum type "{declared.full_name}" has no value {show(token)}.'
        )

    if field.enum:
        return enum
    if isinstance(scalar, scalars.Real):
        return real
    return boolean if scalar is scalars.BOOL else integer
