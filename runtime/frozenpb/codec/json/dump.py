"""Writes plain Python values as JSON, so that the one parser serves them too."""

from __future__ import annotations

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64, u64

from ..notation.numbers import put_signed, put_unsigned
from ..notation.quoting import put_quoted
from .problems import nested_too_deep
from .reader import FOREIGN

_SMALL: Final = 2**60
_MOST_BITS: Final = 1024  # of a number that any field could take


@final
class Dump:
    """Keys are written as any other value is, and what JSON cannot say is `foreign`."""

    def __init__(self, limit: i64) -> None:
        self.out: Final = BytesWriter()
        self.foreign: list[object] = []
        self._limit = limit

    def put(self, value: object, depth: i64) -> None:
        out = self.out
        if isinstance(value, str):
            self._put_text(value)
        elif isinstance(value, (int, float)) or value is None:
            self._put_atom(value)
        elif depth <= 0:
            raise nested_too_deep(self._limit)
        elif isinstance(value, (list, tuple)):
            out.append(ord("["))
            for element in value:
                self.put(element, depth - 1)
                out.append(ord(","))
            self._close(ord("]"))
        elif isinstance(value, dict) or isinstance(value, Mapping):
            out.append(ord("{"))
            members = value if isinstance(value, dict) else dict(value)
            for key, member in members.items():
                if isinstance(key, str):
                    self._put_text(key)
                else:
                    self._put_atom(key)
                out.append(ord(":"))
                self.put(member, depth - 1)
                out.append(ord(","))
            self._close(ord("}"))
        else:
            self._put_atom(value)

    def _close(self, bracket: int) -> None:
        if self.out[-1] == ord(","):
            self.out.truncate(len(self.out) - 1)
        self.out.append(bracket)

    def _put_text(self, value: str) -> None:
        try:
            data = value.encode()
        except UnicodeEncodeError:
            self._put_foreign(value)
        else:
            put_quoted(self.out, data)

    def _put_atom(self, value: object) -> None:
        if value is None:
            self.out.write(b"null")
        elif value is True or value is False:
            self.out.write(b"true" if value is True else b"false")
        elif isinstance(value, int) and -_SMALL < value < _SMALL:
            put_signed(self.out, value)
        elif isinstance(value, int) and value.bit_length() <= _MOST_BITS:
            self.out.write(int.__repr__(value).encode())
        elif isinstance(value, float) and math.isfinite(value):
            # The fewest digits of a large float are not the integer that it is.
            exact = 1e15 < abs(value) < 1e20
            self.out.write(
                (str(int(value)) if exact else float.__repr__(value)).encode()
            )
        elif isinstance(value, Decimal) and value.is_finite():
            self.out.write(str(value).encode())
        else:
            self._put_foreign(value)

    def _put_foreign(self, value: object) -> None:
        self.out.append(FOREIGN)
        put_unsigned(self.out, u64(len(self.foreign)))
        self.foreign.append(value)
