"""Printing numbers as Java 19 and later do."""

from __future__ import annotations

from typing import Final

from librt.strings import (
    BytesWriter,
    read_u32_le,
    read_u64_le,
    write_u16_le,
    write_u32_le,
    write_u64_le,
)
from mypy_extensions import i64, u8, u16, u32, u64

from .. import kinds, wire
from .floats import shortest
from .scanning import drop_last

_EIGHT_DIGITS: Final = 100_000_000
_TWOS: Final = [b"%02d" % n for n in range(100)]
_FOURS: Final = b"".join([high + high.join(_TWOS) for high in _TWOS])  # 0000 to 9999
_POWERS_OF_TEN: Final = b"".join([(10**n).to_bytes(8, "little") for n in range(20)])
# The shortest form of this float names its neighbour, if it is read as a double first.
_MISREAD_FLOAT: Final = 0x15AE43FD


def _four_digits(number: u64) -> u32:
    return read_u32_le(_FOURS, i64(number * 4))


def _eight_digits(number: u64) -> u64:
    high = number // 10000
    return u64(_four_digits(high)) | u64(_four_digits(number - high * 10000)) << 32


def put_digits(buffer: BytesWriter, number: u64, count: i64) -> None:
    """Write exactly `count` digits."""
    if count > 8:
        put_digits(buffer, number // _EIGHT_DIGITS, count - 8)
        number %= _EIGHT_DIGITS
        count = 8
    write_u64_le(buffer, _eight_digits(number) >> u64(64 - 8 * count & 63))
    if count < 8:
        drop_last(buffer, 8 - count)


def _digit_count(number: u64) -> i64:
    if number < 10000:
        if number < 100:
            return 1 if number < 10 else 2
        return 3 if number < 1000 else 4
    if number < 1000000:
        return 5 if number < 100000 else 6
    if number < _EIGHT_DIGITS:
        return 7 if number < 10000000 else 8
    return _digit_count(number // _EIGHT_DIGITS) + 8


def put_unsigned(buffer: BytesWriter, number: u64) -> None:
    if number < 10000:
        _put_leading(buffer, number)
    elif number < _EIGHT_DIGITS:
        high = number // 10000
        _put_leading(buffer, high)
        write_u32_le(buffer, _four_digits(number - high * 10000))
    else:
        high = number // _EIGHT_DIGITS
        put_unsigned(buffer, high)
        write_u64_le(buffer, _eight_digits(number - high * _EIGHT_DIGITS))


def _put_leading(buffer: BytesWriter, number: u64) -> None:
    """Write the one to four digits that begin a number."""
    if number < 10:
        buffer.append(u8(number | 0x30))
        return
    digits = _four_digits(number)
    if number >= 1000:
        write_u32_le(buffer, digits)
        return
    if number >= 100:
        buffer.append(u8(digits >> 8 & 0xFF))
    write_u16_le(buffer, u16(digits >> 16))


def put_signed(buffer: BytesWriter, number: i64) -> None:
    if number < 0:
        buffer.append(ord("-"))
        put_unsigned(buffer, u64(-(number + 1)) + 1)
    else:
        put_unsigned(buffer, u64(number))


def put_integer(buffer: BytesWriter, kind: i64, bits: u64) -> None:
    """Print a whole number or a bool, from its bits on the wire."""
    if kind == kinds.BOOL:
        buffer.write(b"true" if bits else b"false")
        return
    if kind >= kinds.SINT32:
        bits = wire.unsigned(wire.unzigzag(bits))
    elif kind == kinds.SFIXED32:
        bits = kinds.narrowed(kinds.INT32, bits)
    if bits >= wire.SIGN and not is_unsigned(kind):
        buffer.append(ord("-"))
        bits = (bits ^ wire.ONES) + 1
    put_unsigned(buffer, bits)


def is_unsigned(kind: i64) -> bool:
    if kind == kinds.UINT32 or kind == kinds.UINT64:
        return True
    return kind == kinds.FIXED32 or kind == kinds.FIXED64


def is_finite(kind: i64, bits: u64) -> bool:
    if kind == kinds.DOUBLE:
        return bits >> 52 & 0x7FF != 0x7FF
    return bits >> 23 & 0xFF != 0xFF


def put_real(buffer: BytesWriter, kind: i64, bits: u64) -> None:
    fraction_bits = u64(52) if kind == kinds.DOUBLE else u64(23)
    exponent_bits = u64(11) if kind == kinds.DOUBLE else u64(8)
    hidden = u64(1) << fraction_bits
    highest = (u64(1) << exponent_bits) - 1
    fraction, biased = bits & hidden - 1, bits >> fraction_bits & highest
    if biased == highest and fraction:
        buffer.write(b"NaN")
        return
    if bits >> fraction_bits + exponent_bits:
        buffer.append(ord("-"))
    if biased == highest:
        buffer.write(b"Infinity")
    elif not (biased or fraction):
        buffer.write(b"0.0")
    elif fraction_bits == 23 and bits & 0x7FFFFFFF == _MISREAD_FLOAT:
        buffer.write(b"7.0385307E-26")
    else:
        power = max(i64(biased), i64(1)) - i64((highest >> 1) + fraction_bits)
        significand = fraction | hidden if biased else fraction
        digits, exponent = shortest(significand, power, biased > 1 and not fraction)
        _put_decimal(buffer, digits, exponent)


def _without_zeros(digits: u64, exponent: i64) -> tuple[u64, i64]:
    while digits % _EIGHT_DIGITS == 0:
        digits, exponent = digits // _EIGHT_DIGITS, exponent + 8
    if digits % 10000 == 0:
        digits, exponent = digits // 10000, exponent + 4
    if digits % 100 == 0:
        digits, exponent = digits // 100, exponent + 2
    return (digits, exponent) if digits % 10 else (digits // 10, exponent + 1)


def _put_decimal(buffer: BytesWriter, digits: u64, exponent: i64) -> None:
    if digits % 10 == 0:
        digits, exponent = _without_zeros(digits, exponent)
    count = _digit_count(digits)
    point = count + exponent
    is_plain = -3 < point <= 7
    places = -exponent if is_plain else count - 1
    while places < 1:
        digits *= 10
        places += 1
    unit = read_u64_le(_POWERS_OF_TEN, 8 * places)
    put_unsigned(buffer, digits // unit)
    buffer.append(ord("."))
    put_digits(buffer, digits % unit, places)
    if not is_plain:
        buffer.append(ord("E"))
        put_signed(buffer, point - 1)
