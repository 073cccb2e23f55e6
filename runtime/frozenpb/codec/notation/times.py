"""The ranges of Timestamp and Duration, and their forms as strings."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8, u64

from ...errors import show
from .numbers import put_digits, put_unsigned
from .scanning import byte_at, digits_at, is_digit

NANOS: Final = 10**9
EARLIEST: Final = -62_135_596_800
LATEST: Final = 253_402_300_799
LONGEST: Final = 315_576_000_000

_DAY: Final = 86_400
# Days are counted from 1 March of the year 0, so that a leap day ends its year.
_EPOCH_DAY: Final = 719_468
_DAYS_IN_400_YEARS: Final = 146_097
_MOST_SECONDS_DIGITS: Final = 20


def is_timestamp(seconds: int, nanos: int) -> bool:
    return EARLIEST <= seconds <= LATEST and 0 <= nanos < NANOS


def is_duration(seconds: int, nanos: int) -> bool:
    return abs(seconds) <= LONGEST and abs(nanos) < NANOS and seconds * nanos >= 0


def check_timestamp(seconds: int, nanos: int) -> None:
    if not is_timestamp(seconds, nanos):
        raise ValueError(
            f"Timestamp is not valid: seconds ({seconds}) must be in years 1 to 9999, "
            f"and nanos ({nanos}) from 0 to 999,999,999"
        )


def check_duration(seconds: int, nanos: int) -> None:
    if not is_duration(seconds, nanos):
        raise ValueError(
            f"Duration is not valid: seconds ({seconds}) must be within 10,000 years, "
            f"and nanos ({nanos}) within a second and of the same sign"
        )


def _days(year: i64, month: i64, day: i64) -> i64:
    if month <= 2:
        year -= 1
        month += 12
    leap_days = year // 4 - year // 100 + year // 400
    return 365 * year + leap_days + (153 * (month - 3) + 2) // 5 + day - 1


def _date(days: i64) -> tuple[i64, i64, i64]:
    year = (days + 2) * 400 // _DAYS_IN_400_YEARS
    if _days(year, 3, 1) > days:
        year -= 1
    month = (5 * (days - _days(year, 3, 1)) + 2) // 153 + 3
    day = days - _days(year, month, 1) + 1
    return (year, month, day) if month <= 12 else (year + 1, month - 12, day)


def _put_part(buffer: BytesWriter, before: u8, number: i64, count: i64) -> None:
    buffer.append(before)
    put_digits(buffer, u64(number), count)


def _put_fraction(buffer: BytesWriter, nanos: i64) -> None:
    count: i64 = 9
    while count and nanos % 1000 == 0:
        nanos //= 1000
        count -= 3
    if count:
        _put_part(buffer, ord("."), nanos, count)


def timestamp_text(seconds: int, nanos: int) -> str:
    check_timestamp(seconds, nanos)
    year, month, day = _date(i64(seconds) // _DAY + _EPOCH_DAY)
    time = i64(seconds) % _DAY
    buffer = BytesWriter()
    put_digits(buffer, u64(year), 4)
    _put_part(buffer, ord("-"), month, 2)
    _put_part(buffer, ord("-"), day, 2)
    _put_part(buffer, ord("T"), time // 3600, 2)
    _put_part(buffer, ord(":"), time // 60 % 60, 2)
    _put_part(buffer, ord(":"), time % 60, 2)
    _put_fraction(buffer, nanos)
    buffer.append(ord("Z"))
    return buffer.getvalue().decode()


def duration_text(seconds: int, nanos: int) -> str:
    check_duration(seconds, nanos)
    buffer = BytesWriter()
    if seconds < 0 or nanos < 0:
        buffer.append(ord("-"))
    put_unsigned(buffer, abs(seconds))
    _put_fraction(buffer, abs(nanos))
    buffer.append(ord("s"))
    return buffer.getvalue().decode()


def _follows(data: bytes, at: i64, pattern: bytes) -> bool:
    """Tell whether a pattern is at a position. Its zeros stand for any digit."""
    for wanted in pattern:
        byte = byte_at(data, at, len(data))
        if not (is_digit(byte) if wanted == ord("0") else byte == wanted):
            return False
        at += 1
    return True


def _pair(data: bytes, at: i64) -> i64:
    return digits_at(data, at, at + 2, 10)[0]


def _fraction(data: bytes, at: i64) -> tuple[i64, i64]:
    """Return the nanoseconds at a position, if it has any, and where they stop."""
    if not _follows(data, at, b".0"):
        return 0, at
    nanos, stop = digits_at(data, at + 1, min(at + 10, i64(len(data))), 10)
    for _ in range(stop, at + 10):
        nanos *= 10
    return nanos, stop


def _clock(data: bytes, at: i64) -> i64:
    """Return the seconds in some hours and minutes; -1 if no clock shows them."""
    hours, minutes = _pair(data, at), _pair(data, at + 3)
    return 3600 * hours + 60 * minutes if hours < 24 and minutes < 60 else -1


def parse_timestamp(text: str) -> tuple[int, int]:
    data = text.encode("ascii", "replace")
    if _follows(data, 0, b"0000-00-00T00:00:00"):
        year = 100 * _pair(data, 0) + _pair(data, 2)
        month, day, second = _pair(data, 5), _pair(data, 8), _pair(data, 17)
        days, clock = _days(year, month, day), _clock(data, 11)
        nanos, at = _fraction(data, 19)
        west = _follows(data, at, b"-00:00")
        offset: i64 = 0 if at + 1 == len(data) and data[at] == ord("Z") else -1
        if at + 6 == len(data) and (west or _follows(data, at, b"+00:00")):
            offset = _clock(data, at + 1)
        is_date = year and 1 <= month <= 12 and day and days < _days(year, month + 1, 1)
        if is_date and clock >= 0 and second < 60 and offset >= 0:
            seconds = (days - _EPOCH_DAY) * _DAY + clock + second
            seconds += offset if west else -offset
            check_timestamp(seconds, nanos)
            return seconds, nanos
    raise ValueError(f"{show(text)} is not an RFC 3339 timestamp")


def parse_duration(text: str) -> tuple[int, int]:
    data = text.encode("ascii", "replace")
    start: i64 = 1 if _follows(data, 0, b"-") else 0
    at = start
    whole = 0
    while at < start + _MOST_SECONDS_DIGITS and _follows(data, at, b"0"):
        whole = whole * 10 + int(data[at] & 15)
        at += 1
    fraction, stop = _fraction(data, at)
    if at == start or stop + 1 != len(data) or data[stop] != ord("s"):
        raise ValueError(f'{show(text)} is not a duration such as "1.5s"')
    sign = -1 if start else 1
    seconds, nanos = sign * whole, sign * int(fraction)
    check_duration(seconds, nanos)
    return seconds, nanos
