"""Reading written numbers, and putting them on the wire."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import Final, final

from librt.strings import write_f32_le, write_f64_le, write_u32_le, write_u64_le
from librt.vecs import vec
from mypy_extensions import i64, u32, u64

from .. import kinds, wire
from ..output import Output
from ..table import Field
from ..wire import ONES
from .floats import nearest
from .numbers import is_unsigned
from .scanning import byte_at, digit_value, is_digit

_TENTH: Final[u64] = 1844674407370955161  # of 2**64
_EXACT_DIGITS: Final[u64] = 1 << 53
_EXACT_POWERS: Final = vec[float]([float(10**n) for n in range(23)])
_HUGE_EXPONENT: Final = 1 << 40


@final
class Numeral:
    """The number that was last scanned: `digits` times ten to the `exponent`."""

    def __init__(self) -> None:
        self.negative = False
        self.digits: u64 = 0
        self.exponent: i64 = 0
        self.rounded = False  # 64 bits did not hold all of its digits
        self.plain = False  # it has no point and no exponent

    def scan(self, data: bytes, at: i64, end: i64, bare_point: bool) -> i64:
        """Read a decimal, and return where it stops; -1 if there is none.

        A `bare_point` has digits on one side only.
        """
        self.negative = byte_at(data, at, end) == ord("-")
        if self.negative:
            at += 1
        self.digits = 0
        self.exponent = 0
        self.rounded = False
        begin = at
        if byte_at(data, at, end) == ord("0"):
            at += 1
        else:
            at = self._take_digits(data, at, end)
        whole_end = at
        if byte_at(data, at, end) == ord("."):
            at = self._take_digits(data, at + 1, end)
            count = at - whole_end - 1
            self.exponent -= count
            if at - begin == 1 or not (bare_point or (count and whole_end > begin)):
                return -1
        if at == begin:
            return -1
        if byte_at(data, at, end) | 32 == ord("e"):
            at = self._take_exponent(data, at + 1, end)
        self.plain = at == whole_end
        return at

    def _take_digits(self, data: bytes, at: i64, end: i64) -> i64:
        digits = self.digits
        while at < end:
            digit = u64(data[at]) ^ 0x30
            if digit > 9:
                break
            if digits < _TENTH or (digits == _TENTH and digit < 6 and not self.rounded):
                digits = digits * 10 + digit
            else:
                self.exponent += 1
                self.rounded = self.rounded or digit != 0
            at += 1
        self.digits = digits
        return at

    def _take_exponent(self, data: bytes, at: i64, end: i64) -> i64:
        sign = byte_at(data, at, end)
        if sign == ord("-") or sign == ord("+"):
            at += 1
        begin = at
        value: i64 = 0
        while at < end and is_digit(data[at]):
            value = min(value * 10 + digit_value(data[at]), i64(_HUGE_EXPONENT))
            at += 1
        self.exponent += -value if sign == ord("-") else value
        return at if at > begin else i64(-1)

    def scan_in_base(self, data: bytes, at: i64, end: i64, bits: u64) -> bool:
        """Read a span of digits that have so many bits each. The sign is kept."""
        self.digits = 0
        self.exponent = 0
        self.rounded = False
        for index in range(at, end):
            digit = u64(digit_value(data[index]))
            if digit >> bits:
                return False
            self.rounded = self.rounded or self.digits >> 64 - bits != 0
            self.digits = self.digits << bits & ONES | digit
        return at < end

    def fits(self, field: Field) -> bool:
        """Tell whether it is a whole number in a field's range. If so, `bits` works."""
        if self.rounded:
            return False
        if not self.digits:
            return True
        while self.exponent < 0 and self.digits % 10 == 0:
            self.digits //= 10
            self.exponent += 1
        while self.exponent > 0 and self.digits <= _TENTH:
            self.digits *= 10
            self.exponent -= 1
        if self.exponent:
            return False
        most = ONES if field.wide else ONES >> 32
        if is_unsigned(field.kind):
            return not self.negative and self.digits <= most
        return self.digits <= (most >> 1) + (u64(1) if self.negative else u64(0))

    def bits(self, field: Field) -> u64:
        negative = self.negative and self.digits != 0
        bits = (self.digits ^ ONES) + 1 if negative else self.digits
        return wire.zigzag(wire.signed(bits)) if field.kind >= kinds.SINT32 else bits

    def real(self, data: bytes, start: i64, stop: i64) -> float:
        """Return the nearest double. The span is the one that was scanned."""
        digits, exponent = self.digits, self.exponent
        if digits <= _EXACT_DIGITS and -23 < exponent < 23:
            value, power = float(i64(digits)), _EXACT_POWERS[max(exponent, -exponent)]
            value = value / power if exponent < 0 else value * power
        else:
            is_long = digits > _EXACT_DIGITS and not self.rounded
            value = nearest(digits, exponent) if is_long else 0.0
            if value == 0:
                return float(data[start:stop].decode())
        return -value if self.negative else value


def untied(value: float, data: bytes, start: i64, stop: i64) -> float:
    """Move a double that lies halfway between two floats towards the decimal in a span.

    Otherwise the decimal would be rounded twice, and could end at the further float.
    """
    size = abs(value)
    # A float has 24 bits, and none is worth less than 2**-149.
    halves = math.ldexp(size, min(25 - math.frexp(size)[1], 150))
    if math.isinf(size) or halves % 2 != 1:
        return value
    written, rounded = Decimal(data[start:stop].decode()), Decimal.from_float(value)
    if written == rounded:
        return value
    return math.nextafter(value, math.inf if written > rounded else -math.inf)


def put_bits(out: Output, field: Field, bits: u64) -> None:
    if field.wire_type == wire.VARINT:
        out.varint(bits)
    elif field.wire_type == wire.FIXED32:
        write_u32_le(out.buffer, u32(bits & 0xFFFFFFFF))
    else:
        write_u64_le(out.buffer, bits)


def put_real(out: Output, field: Field, value: float) -> None:
    if field.kind == kinds.FLOAT:
        write_f32_le(out.buffer, value)
    else:
        write_f64_le(out.buffer, value)
