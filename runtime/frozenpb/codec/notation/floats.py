"""Between binary floats and decimal digits, through 128-bit powers of ten."""

from __future__ import annotations

import math
from typing import Final

from librt.strings import read_u64_le
from librt.vecs import vec
from mypy_extensions import i64, u64

from ..wire import ONES, SIGN

_HALF: Final[u64] = 0xFFFFFFFF
_LEAST_POWER: Final = -300
# The leading 128 bits of each power of ten, rounded up. Each is made on first use.
_POWERS: Final = vec[bytes]([b""] * 630)


def _log2_of_power(exponent: i64) -> i64:
    return exponent * 1741647 >> 19


def _power_of_ten(exponent: i64) -> bytes:
    tens, twos = int(exponent), 127 - int(_log2_of_power(exponent))
    above: int = 10 ** max(tens, 0) << max(twos, 0)
    below: int = 10 ** max(-tens, 0) << max(-twos, 0)
    return (-(-above // below)).to_bytes(16, "little")


def _scale(exponent: i64) -> bytes:
    scale = _POWERS[exponent - _LEAST_POWER]
    if not len(scale):
        scale = _POWERS[exponent - _LEAST_POWER] = _power_of_ten(exponent)
    return scale


def _high_word(left: u64, right: u64) -> u64:
    """Return the upper half of a 128-bit product."""
    cross = (left >> 32) * (right & _HALF) + ((left & _HALF) * (right & _HALF) >> 32)
    other = (left & _HALF) * (right >> 32) + (cross & _HALF)
    return (left >> 32) * (right >> 32) + (cross >> 32) + (other >> 32)


def _scaled(high: u64, low: u64, factor: u64) -> u64:
    """Multiply by a 128-bit fraction. An inexact result is made odd."""
    carried = _high_word(low, factor)
    middle = high * factor + carried & ONES
    whole = _high_word(high, factor)
    return whole + u64(middle < carried) | u64(middle > 1)


def shortest(significand: u64, power: i64, lopsided: bool) -> tuple[u64, i64]:
    """Return digits and their exponent of ten, for `significand` times 2**`power`.

    This is Giulietti's Schubfach method.
    It is `lopsided` if the float below is nearer than the one above. Like Java, this
    counts one digit as no shorter than two.
    """
    exponent = power * 1262611 - (i64(524031) if lopsided else i64(0)) >> 22
    shift = u64(power + _log2_of_power(-exponent) + 1)
    scale = _scale(-exponent)
    high, low = read_u64_le(scale, 8), read_u64_le(scale, 0)
    # All is counted in quarters of the last digit.
    exact = _scaled(high, low, significand << 2 << shift)
    if exact < 40:
        significand *= 10
        exponent -= 1
        exact = _scaled(high, low, significand << 2 << shift)
    odd = significand & 1  # its bounds round to its neighbours
    below = u64(1) if lopsided else u64(2)
    least = _scaled(high, low, (significand << 2) - below << shift) + odd
    most = _scaled(high, low, (significand << 2) + 2 << shift) - odd
    digits = exact >> 2
    if digits >= 100:
        fewer = digits // 10
        rounds_down = least <= 40 * fewer
        if rounds_down != (40 * fewer + 40 <= most):
            return (fewer if rounds_down else fewer + 1), exponent + 1
    rounds_down = least <= 4 * digits
    if rounds_down == (4 * digits + 4 <= most):
        rounds_down = (exact & 3) + (digits & 1) <= 2
    return (digits if rounds_down else digits + 1), exponent


def nearest(digits: u64, exponent: i64) -> float:
    """Return the double for more than 53 bits of digits; 0 if it is too close to call."""
    if not -280 < exponent < 280:
        return 0.0
    twos = _log2_of_power(exponent) + 4
    while digits < SIGN:
        digits <<= 1
        twos -= 1
    scale = _scale(exponent)
    bits = _scaled(read_u64_le(scale, 8), read_u64_le(scale, 0), digits)
    if not bits & 0x1FF:  # perhaps halfway between two doubles
        return 0.0
    return float(i64(bits >> 3 | 1)) * math.pow(2.0, float(twos))
