"""Printing numbers as Java 19 and later do."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter, read_u32_le, read_u64_le, write_u64_le
from mypy_extensions import i64, u8, u64

from .. import kinds, wire
from ..table import Field
from .floats import shortest

_EIGHT_DIGITS: Final = 100_000_000
_ZEROS: Final[u64] = 0x3030303030303030
# The shortest form of this float names its neighbour, if it is read as a double first.
_MISREAD_FLOAT: Final = 0x15AE43FD


def put_digits(buffer: BytesWriter, number: u64, count: i64) -> None:
    """Write exactly `count` digits."""
    if count > 8:
        put_digits(buffer, number // _EIGHT_DIGITS, count - 8)
        number %= _EIGHT_DIGITS
        count = 8
    # Halve the number three times, with all of its parts side by side in one word.
    bits = number // 10000 | number % 10000 << 32
    high = bits * 10486 >> 20 & 0x7F0000007F
    bits = high | bits - high * 100 << 16
    high = bits * 103 >> 10 & 0x000F000F000F000F
    bits = high | bits - high * 10 << 8 | _ZEROS
    write_u64_le(buffer, bits >> u64(64 - 8 * count))
    if count < 8:
        buffer.truncate(i64(len(buffer)) - 8 + count)


def _digit_count(number: u64) -> i64:
    count: i64 = 1
    while number >= 10000:
        number //= 10000
        count += 4
    if number >= 100:
        return count + 3 if number >= 1000 else count + 2
    return count + 1 if number >= 10 else count


def put_unsigned(buffer: BytesWriter, number: u64) -> None:
    if number < 10:
        buffer.append(u8(number | 0x30))
    else:
        put_digits(buffer, number, _digit_count(number))


def put_signed(buffer: BytesWriter, number: i64) -> None:
    if number < 0:
        buffer.append(ord("-"))
        put_unsigned(buffer, u64(-(number + 1)) + 1)
    else:
        put_unsigned(buffer, u64(number))


def put_number(buffer: BytesWriter, field: Field, data: bytes, at: i64) -> None:
    """Print a tidy value that is a number or a bool."""
    kind = field.kind
    if field.wire_type == wire.VARINT:
        bits, _after = wire.varint(data, at)
    elif field.wire_type == wire.FIXED32:
        bits = u64(read_u32_le(data, at))
    else:
        bits = read_u64_le(data, at)
    if kind == kinds.DOUBLE:
        _put_real(buffer, bits, 52, 11)
    elif kind == kinds.FLOAT:
        _put_real(buffer, bits, 23, 8)
    elif kind == kinds.BOOL:
        buffer.write(b"true" if bits else b"false")
    elif kind >= kinds.SINT32:
        put_signed(buffer, wire.unzigzag(bits))
    elif kind == kinds.SFIXED32:
        put_signed(buffer, wire.signed(kinds.narrowed(kinds.INT32, bits)))
    elif is_unsigned(kind):
        put_unsigned(buffer, bits)
    else:
        put_signed(buffer, wire.signed(bits))


def is_unsigned(kind: i64) -> bool:
    if kind == kinds.UINT32 or kind == kinds.UINT64:
        return True
    return kind == kinds.FIXED32 or kind == kinds.FIXED64


def is_finite(field: Field, data: bytes, at: i64) -> bool:
    if field.kind == kinds.DOUBLE:
        return read_u64_le(data, at) >> 52 & 0x7FF != 0x7FF
    return field.kind != kinds.FLOAT or read_u32_le(data, at) >> 23 & 0xFF != 0xFF


def _put_real(
    buffer: BytesWriter, bits: u64, fraction_bits: u64, exponent_bits: u64
) -> None:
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


def _put_decimal(buffer: BytesWriter, digits: u64, exponent: i64) -> None:
    while digits % 10000 == 0:
        digits //= 10000
        exponent += 4
    while digits % 10 == 0:
        digits //= 10
        exponent += 1
    count = _digit_count(digits)
    point = count + exponent
    if -3 < point <= 0:
        buffer.write(b"0.")
        put_digits(buffer, digits, count - point)
    elif 0 < point <= 7:
        _put_pointed(buffer, digits, count, point)
    else:
        _put_pointed(buffer, digits, count, 1)
        buffer.append(ord("E"))
        put_signed(buffer, point - 1)


def _put_pointed(buffer: BytesWriter, digits: u64, count: i64, point: i64) -> None:
    """Write the digits, with `point` of them before the point and some after it."""
    while count <= point:
        digits *= 10
        count += 1
    start: i64 = len(buffer)
    put_digits(buffer, digits, count + 1)
    for index in range(start, start + point):
        buffer[index] = buffer[index + 1]
    buffer[start + point] = ord(".")
