"""The syntax of JSON."""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64, u64

from ...errors import InvalidProtocolBufferException, show
from ..notation.escapes import put_character
from ..notation.names import Names
from ..notation.numerals import Numeral
from ..notation.quoting import MEANING_OF
from ..notation.scanning import (
    END,
    below,
    byte_at,
    digits_at,
    first_marked,
    in_ascii,
    matching,
    position,
    put_unmarked,
)
from ..utf8 import is_utf8
from ..wire import same_bytes, word
from .problems import Problem, about

# No UTF-8 has this byte. It is followed by the index of a value that JSON cannot say.
FOREIGN: Final = 0xFF
LONE_SURROGATE: Final = "a string has a lone surrogate"

_LONGEST_SHOWN: Final = 70


def malformed(data: bytes, at: i64, text: str) -> InvalidProtocolBufferException:
    line, column = position(data, at)
    return InvalidProtocolBufferException(
        f"Invalid JSON: {text}: line {line} column {column}"
    )


def _spells(data: bytes, start: i64, stop: i64, name: bytes) -> bool:
    return stop - start == i64(len(name)) and same_bytes(data, start, stop, name, 0)


def _stops(bits: u64) -> u64:
    marks = below(bits, 0x20) | matching(bits, ord('"')) | matching(bits, ord("\\"))
    return in_ascii(bits, marks)


def _plain_until(data: bytes, at: i64, end: i64) -> i64:
    while at < end:
        if found := _stops(word(data, at, end)):
            return at + first_marked(found)
        at += 8
    return end


@final
class Reader:
    """Reads valid UTF-8; or, if it has `foreign` values, what `dump` wrote."""

    def __init__(self, data: bytes, foreign: list[object] | None, deepest: i64) -> None:
        self.data: Final = data
        self.end: i64 = len(data)
        self.at: i64 = 0
        self.token: i64 = 0  # where the value that was last looked at starts
        # The span of the string or number that was last read, without escapes.
        self.text = data
        self.start: i64 = 0
        self.stop: i64 = 0
        self.numeral: Final = Numeral()
        self._foreign = foreign
        self._deepest = deepest
        # Where each skipped object has its "@type", so that none is searched twice.
        self._types: dict[int, int] | None = None

    def _malformed(self, text: str) -> InvalidProtocolBufferException:
        return malformed(self.data, self.at, text)

    def peek(self) -> i64:
        """Pass over white space, and return the next byte."""
        at = self.at
        byte = byte_at(self.data, at, self.end)
        while byte <= 32 and (byte == 32 or byte == 10 or byte == 13 or byte == 9):
            at += 1
            byte = byte_at(self.data, at, self.end)
        self.at = self.token = at
        return byte

    def finish(self) -> None:
        if self.peek() != END:
            raise self._malformed("Extra data")

    def take(self, literal: bytes) -> bool:
        """Pass over a word, if it is the one that was peeked at."""
        stop = self.at + len(literal)
        if stop > self.end or not _spells(self.data, self.at, stop, literal):
            return False
        self.at = stop
        return True

    def open(self, bracket: i64) -> bool:
        """Enter an object or an array, and tell whether it holds anything."""
        if self.peek() != bracket:
            raise self._no_container("an object" if bracket == ord("{") else "an array")
        self.at += 1
        if self.peek() != bracket + 2:
            return True
        self.at += 1
        return False

    def more(self, closing: i64) -> bool:
        """After a value, tell whether another follows."""
        byte = self.peek()
        if byte != ord(",") and byte != closing:
            raise self._malformed("Expecting ',' delimiter")
        self.at += 1
        return byte != closing

    def before_key(self) -> None:
        if self.peek() != ord('"') and self._foreign is None:
            raise self._malformed("Expecting property name enclosed in double quotes")

    def colon(self) -> None:
        if self.peek() != ord(":"):
            raise self._malformed("Expecting ':' delimiter")
        self.at += 1

    def key(self) -> None:
        if self.peek() == ord('"'):
            self._string(True)
        else:
            self.before_key()
            self.string("a string as a key")
        self.colon()

    def string(self, expected: str) -> None:
        if self.peek() != ord('"'):
            if isinstance(self.foreign(), str):
                raise Problem(LONE_SURROGATE)
            raise self.mismatch(expected)
        self._string(True)

    def found(self) -> bytes:
        return self.text[self.start : self.stop]

    def found_is(self, name: bytes) -> bool:
        return _spells(self.text, self.start, self.stop, name)

    def found_in(self, names: Names) -> object:
        return names.find(self.text, self.start, self.stop)

    def _keep(self, text: bytes, start: i64, stop: i64) -> None:
        if self.text is not text:
            self.text = text
        self.start = start
        self.stop = stop

    def _string(self, strict: bool) -> None:
        data, start = self.data, self.at + 1
        stop = _plain_until(data, start, self.end)
        if byte_at(data, stop, self.end) == ord('"'):
            self.at = stop + 1
            self._keep(data, start, stop)
        else:
            text = self._unescaped(start, strict)
            self._keep(text, 0, len(text))

    def _unescaped(self, at: i64, strict: bool) -> bytes:
        data, end, buffer = self.data, self.end, BytesWriter()
        while True:
            byte = byte_at(data, at, end)
            if byte == ord("\\"):
                letter = byte_at(data, at + 1, end)
                if letter > 0 and MEANING_OF[letter]:
                    buffer.append(MEANING_OF[letter])
                    at += 2
                else:
                    at = self._put_unicode(buffer, at, strict)
            elif byte == ord('"'):
                self.at = at + 1
                return buffer.getvalue()
            elif byte >= 32:
                bits = word(data, at, end)
                at += put_unmarked(buffer, bits, _stops(bits), end - at)
            elif byte == END:
                raise self._malformed("Unterminated string starting at")
            else:
                raise malformed(data, at, "Invalid control character at")

    def _unit(self, at: i64) -> i64:
        """Return the UTF-16 unit of the escape at a position; -1 if there is none."""
        if at + 6 > self.end or self.data[at] != 0x5C or self.data[at + 1] != ord("u"):
            return -1
        unit, stop = digits_at(self.data, at + 2, at + 6, 16)
        return unit if stop == at + 6 else i64(-1)

    def _put_unicode(self, buffer: BytesWriter, at: i64, strict: bool) -> i64:
        point = self._unit(at)
        if point < 0:
            raise malformed(self.data, at, "Invalid \\escape")
        if 0xD800 <= point <= 0xDFFF:
            low = self._unit(at + 6)
            if point < 0xDC00 and 0xDC00 <= low <= 0xDFFF:
                point = 0x10000 + (point - 0xD800 << 10) + low - 0xDC00
                at += 6
            elif strict:
                raise Problem(LONE_SURROGATE)
        put_character(buffer, point)
        return at + 6

    def number(self) -> bool:
        """Scan a number, quoted or not, into `numeral`. Tell whether there was one."""
        if self.peek() == ord('"'):
            self._string(True)
            stop = self.numeral.scan(self.text, self.start, self.stop, False)
            return stop == self.stop
        stop = self.numeral.scan(self.data, self.at, self.end, False)
        if stop >= 0:
            self._keep(self.data, self.at, stop)
            self.at = stop
        return stop >= 0

    def foreign(self) -> object:
        """Return the value that was last looked at, if JSON could not say it."""
        values = self._foreign
        if values is None or byte_at(self.data, self.token, self.end) != FOREIGN:
            return None
        index, self.at = digits_at(self.data, self.token + 1, self.end, 10)
        return values[index]

    def _skip_scalar(self) -> None:
        if self.peek() == ord('"'):
            self._string(False)
        elif not (
            self.take(b"true")
            or self.take(b"false")
            or self.take(b"null")
            or self.number()
            or self.foreign() is not None
        ):
            for name in b"NaN", b"Infinity", b"-Infinity":
                if self.data.startswith(name, self.at):
                    raise self._malformed(f"{name.decode()} must be in quotes")
            raise self._malformed("Expecting value")

    def skip(self) -> None:
        """Pass over any value."""
        opened: list[int] = []  # where each object starts; -1 for an array
        while True:
            byte = self.peek()
            more = False
            if byte != ord("{") and byte != ord("["):
                self._skip_scalar()
            elif len(opened) >= self._deepest:
                raise self._malformed(f"nested more than {self._deepest} deep")
            else:
                start = self.at if byte == ord("{") else -1
                if more := self.open(byte):
                    opened.append(start)
            while opened and not more:
                more = self.more(ord("]") if opened[-1] < 0 else ord("}"))
                if not more:
                    opened.pop()
            if not opened:
                return
            if opened[-1] >= 0 and self._skip_key():
                if self._types is None:
                    self._types = {}
                self._types.setdefault(opened[-1], self.at)

    def _skip_key(self) -> bool:
        """Tell whether the key was "@type"."""
        self.before_key()
        is_type = False
        if self.peek() == ord('"'):
            self._string(False)
            is_type = self.found_is(b"@type")
        else:
            self._skip_scalar()
        self.colon()
        return is_type

    def seek_type(self, start: i64) -> bool:
        """From the first key of the object at `start`, go to the value of "@type"."""
        types = self._types
        if types is not None and start in types:
            self.at = types[start]
            return True
        while not self._skip_key():
            self.skip()
            if not self.more(ord("}")):
                return False
        return True

    def shown(self, at: i64) -> str:
        """Describe a value. What an object or an array holds may be a secret."""
        self.at = at
        byte = self.peek()
        if byte == ord("{") or byte == ord("["):
            return "an object" if byte == ord("{") else "an array"
        if byte == ord('"'):
            self._string(False)
            return show(self.found().decode(errors="replace"))
        if (value := self.foreign()) is not None:
            return show(value)
        self._skip_scalar()
        written = self.data[self.token : self.at].decode()
        cut = written[:_LONGEST_SHOWN]
        return cut if cut == written else cut + "..."

    def key_at(self, at: i64) -> str | int | None:
        """Return a key as it was given, if it is valid text or a whole number."""
        self.at = at
        if self.peek() == ord('"'):
            self._string(False)
            is_text = is_utf8(self.text, self.start, self.stop)
            return self.found().decode() if is_text else None
        is_whole = self._foreign is not None and self.number() and self.numeral.plain
        return int(self.found()) if is_whole else None

    def _no_container(self, expected: str) -> Problem:
        """A string here is often the JSON of that very object, secrets and all."""
        if self.peek() == ord('"'):
            return about(f"expected {expected}, got ", "a string")
        if (value := self.foreign()) is not None:
            return about(f"expected {expected}, got a ", type(value).__qualname__)
        return self.mismatch(expected)

    def mismatch(self, expected: str) -> Problem:
        return about(f"expected {expected}, got ", self.shown(self.token))
