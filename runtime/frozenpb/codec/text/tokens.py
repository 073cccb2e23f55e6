"""The tokens of the text format, and the values that they spell."""

from __future__ import annotations

import math
import re
from typing import Final, cast, final

from librt.strings import BytesWriter
from mypy_extensions import i64, u64

from ...errors import REDACTED, InvalidEscapeSequenceException, show
from .. import kinds, wire
from ..notation import spelling
from ..notation.escapes import put_unescaped
from ..notation.numbers import is_unsigned
from ..notation.numerals import Numeral, untied
from ..notation.scanning import END, byte_at, first_marked, in_ascii, is_digit, matching
from ..table import Field

# Kinds of token. That of any other is its first byte.
WORD: Final = 256
NUMBER: Final = 257
STRING: Final = 258

_IN_WORDS: Final = bytes(
    [n < 128 and (chr(n).isalnum() or n == 95) for n in range(256)]
)
_TYPE_URL: Final = r"(?a)(?:[\w\-.~!$&()*+,;=/]|%[0-9a-fA-F]{2})+/[A-Za-z_][\w.]*"
_NON_FINITE: Final = {"inf": math.inf, "infinity": math.inf, "nan": math.nan}
_BOOLEANS: Final = {b"true": 1, b"True": 1, b"t": 1, b"1": 1} | {
    b"false": 0,
    b"False": 0,
    b"f": 0,
    b"0": 0,
}


class Misread(Exception):
    def __init__(self, offset: int, text: str, unknown_field: str = "") -> None:
        super().__init__()
        self.offset = offset
        self.text = text
        self.unknown_field = unknown_field


def is_type_url(url: str) -> bool:
    return re.fullmatch(_TYPE_URL, url) is not None


def _after_space(data: bytes, at: i64, end: i64) -> i64:
    while at < end:
        byte: i64 = data[at]
        if byte == 32 or 9 <= byte <= 13:
            at += 1
        elif byte == ord("#"):
            while at < end and data[at] != 10 and data[at] != 13:
                at += 1
        else:
            break
    return at


def _starts_number(data: bytes, at: i64, end: i64) -> bool:
    if byte_at(data, at, end) == ord("-"):
        at += 1
    if byte_at(data, at, end) == ord("."):
        at += 1
    return is_digit(byte_at(data, at, end))


def _number_end(data: bytes, at: i64, end: i64) -> i64:
    while at < end:
        byte: i64 = data[at]
        is_sign = byte == ord("-") or byte == ord("+")
        if not (_IN_WORDS[byte] or byte == ord(".")):
            if not (is_sign and data[at - 1] | 32 == ord("e")):
                break
        at += 1
    return at


@final
class Tokens:
    """Goes through valid UTF-8. Each method that returns a value passes over it."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.kind: i64 = END
        self.start: i64 = 0
        self.stop: i64 = 0
        self.hiding = False  # errors must quote no token
        self._escaped = False
        self._numeral = Numeral()
        self.advance()

    def advance(self) -> None:
        data = self.data
        end: i64 = len(data)
        at = self.start = _after_space(data, self.stop, end)
        kind = byte_at(data, at, end)
        if kind == END:
            pass
        elif kind <= ord("9") and _starts_number(data, at, end):
            kind, at = NUMBER, _number_end(data, at + 1, end)
        elif _IN_WORDS[kind]:
            kind = WORD
            while at < end and _IN_WORDS[data[at]]:
                at += 1
        elif kind == ord('"') or kind == ord("'"):
            kind, at = STRING, self._string_end(kind, at + 1, end)
        else:
            at += 1
            while kind > 127 and byte_at(data, at, end) & 0xC0 == 0x80:
                at += 1
        self.kind = kind
        self.stop = at

    def _string_end(self, quote: i64, at: i64, end: i64) -> i64:
        data = self.data
        self._escaped = False
        while at < end:
            bits = wire.word(data, at, end)
            marks = matching(bits, u64(quote)) | matching(bits, ord("\\"))
            found = in_ascii(bits, marks | matching(bits, ord("\n")))
            if not found:
                at += 8
                continue
            at += first_marked(found)
            if data[at] != ord("\\"):
                return at if data[at] == ord("\n") else at + 1
            self._escaped = True
            at += 1 if byte_at(data, at + 1, end) == ord("\n") else 2
        return end

    def take(self, kind: i64) -> bool:
        if self.kind != kind:
            return False
        self.advance()
        return True

    def text(self) -> str:
        return self.data[self.start : self.stop].decode()

    def shown(self, text: str) -> str:
        return REDACTED if self.hiding else show(text)

    def error(self, text: str) -> Misread:
        return Misread(self.start, text)

    def expected(self, wanted: str) -> Misread:
        found = "the end of the text" if self.kind == END else self.shown(self.text())
        return self.error(f"Expected {wanted}, found {found}.")

    def bracketed(self) -> str:
        """Read a name in square brackets, which may have spaces and comments in it."""
        opening = self.start
        pieces: list[str] = []
        self.advance()
        while not self.take(ord("]")):
            if self.kind == END:
                raise Misread(opening, 'Expected a name and "]".')
            if self.kind == STRING:
                raise self.error('Expected a name and "]".')
            pieces.append(self.text())
            self.advance()
        return "".join(pieces)

    def string(self) -> tuple[bytes, i64, i64]:
        """Return a span that holds the bytes of one or more adjacent strings."""
        self._check_string()
        data = self.data
        following = byte_at(data, _after_space(data, self.stop, len(data)), len(data))
        if not (self._escaped or following == ord('"') or following == ord("'")):
            start, stop = self.start + 1, self.stop - 1
            self.advance()
            return data, start, stop
        buffer = BytesWriter()
        while self.kind == STRING:
            self._check_string()
            try:
                put_unescaped(buffer, data, self.start + 1, self.stop - 1)
            except InvalidEscapeSequenceException as error:
                text = "Invalid escape sequence." if self.hiding else str(error)
                raise self.error(text) from None
            self.advance()
        return buffer.getvalue(), 0, len(buffer)

    def _check_string(self) -> None:
        if self.kind != STRING:
            raise self.expected("string")
        last = self.stop - 1
        if last == self.start or self.data[last] != self.data[self.start]:
            raise self.error("String missing ending quote.")

    def _minus(self) -> bool:
        """Pass over a sign that stands apart from its number."""
        if self.kind != ord("-"):
            return False
        self.advance()
        if self.kind == NUMBER and self.data[self.start] == ord("-"):
            raise self.expected("a number")
        return True

    def _unreadable(self, what: str) -> Misread:
        return self.error(f"Couldn't parse {what}: {self.shown(self.text())}")

    def _scan_integer(self, at: i64) -> bool:
        data, end, numeral = self.data, self.stop, self._numeral
        negative = byte_at(data, at, end) == ord("-")
        first = at + 1 if negative else at
        if byte_at(data, first, end) != ord("0") or first + 1 == end:
            return numeral.scan(data, at, end, False) == end and numeral.plain
        numeral.negative = negative
        if data[first + 1] | 32 == ord("x"):
            return numeral.scan_in_base(data, first + 2, end, 4)
        return numeral.scan_in_base(data, first + 1, end, 3)

    def _scanned_bits(self, field: Field, negated: bool) -> u64:
        numeral = self._numeral
        numeral.negative = numeral.negative or negated
        if not numeral.fits(field) or (numeral.negative and is_unsigned(field.kind)):
            shown = self.shown("-" * negated + self.text()).strip("'")
            raise self.error(
                f"{field.where}: {shown} is out of range for {field.type_name}"
            )
        return numeral.bits(field)

    def integer(self, field: Field) -> u64:
        """Return a number as the wire has it."""
        negated = self._minus()
        if not self._scan_integer(self.start):
            raise self._unreadable("integer")
        bits = self._scanned_bits(field, negated)
        self.advance()
        return bits

    def boolean(self) -> u64:
        value = _BOOLEANS.get(self.data[self.start : self.stop])
        if value is None:
            raise self.expected('"true" or "false"')
        self.advance()
        return value

    def enum(self, field: Field) -> u64:
        found = spelling.of_enum(field.enum).in_text.find(
            self.data, self.start, self.stop
        )
        bits = (
            self._numbered(field) if found is None else wire.unsigned(cast(i64, found))
        )
        self.advance()
        return bits

    def _numbered(self, field: Field) -> u64:
        """Read an enum's number, which Java 3 writes as UNKNOWN_ENUM_VALUE_Kind_-1."""
        enum = field.enum.descriptor
        prefix: str = enum.unknown_name(0)[:-1]
        negated = self._minus()
        at = self.start
        if not negated and self.text().startswith(prefix):
            at += len(prefix)
            if at == self.stop and byte_at(self.data, at, len(self.data)) == ord("-"):
                self.advance()
        if self._scan_integer(at):
            bits = self._scanned_bits(field, negated)
            if spelling.holds(field, wire.signed(bits)):
                return bits
        shown = self.shown("-" * negated + self.text())
        raise self.error(f'Enum type "{enum.full_name}" has no value {shown}.')

    def real(self, field: Field) -> float:
        negated = self._minus()
        data, start, end = self.data, self.start, self.stop
        if self.kind == NUMBER:
            stop = self._numeral.scan(data, start, end, True)
            if stop != end and (stop != end - 1 or data[stop] | 32 != ord("f")):
                raise self._unreadable("number")
            value = self._numeral.real(data, start, stop)
            if field.kind == kinds.FLOAT:
                value = untied(value, data, start, stop)
        else:
            name = self.text().lower() if self.kind == WORD else ""
            name = name if name in _NON_FINITE else name.removesuffix("f")
            if name not in _NON_FINITE:
                raise self._unreadable("number")
            value = _NON_FINITE[name]
        self.advance()
        return -value if negated else value
