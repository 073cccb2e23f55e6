"""The ranges of Timestamp and Duration, and their forms as strings."""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from typing import Final

from ..errors import show

NANOS: Final = 10**9
EARLIEST: Final = -62_135_596_800
LATEST: Final = 253_402_300_799
LONGEST: Final = 315_576_000_000

_EPOCH: Final = datetime(1970, 1, 1)
_SECOND: Final = timedelta(seconds=1)
_TIMESTAMP: Final = re.compile(
    r"(\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):\d\d:\d\d)(?:\.(\d{1,9}))?"
    r"(?:Z|([+-])([01]\d|2[0-3]):([0-5]\d))",
    re.ASCII,
)
_DURATION: Final = re.compile(r"(-?)(\d{1,20})(?:\.(\d{1,9}))?s", re.ASCII)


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


def _fraction(nanos: int) -> str:
    digits = f"{nanos:09}"
    while digits.endswith("000"):
        digits = digits[:-3]
    return digits and f".{digits}"


def _nanos(digits: str | None) -> int:
    return int((digits or "").ljust(9, "0"))


def timestamp_text(seconds: int, nanos: int) -> str:
    check_timestamp(seconds, nanos)
    return f"{(_EPOCH + seconds * _SECOND).isoformat()}{_fraction(nanos)}Z"


def duration_text(seconds: int, nanos: int) -> str:
    check_duration(seconds, nanos)
    sign = "-" if seconds < 0 or nanos < 0 else ""
    return f"{sign}{abs(seconds)}{_fraction(abs(nanos))}s"


def parse_timestamp(text: str) -> tuple[int, int]:
    if not (match := _TIMESTAMP.fullmatch(text)):
        raise ValueError(f"{show(text)} is not an RFC 3339 timestamp")
    moment, fraction, sign, hours, minutes = match.groups()
    seconds = (datetime.fromisoformat(moment) - _EPOCH) // _SECOND
    if sign:
        seconds -= int(f"{sign}60") * (60 * int(hours) + int(minutes))
    check_timestamp(seconds, _nanos(fraction))
    return seconds, _nanos(fraction)


def parse_duration(text: str) -> tuple[int, int]:
    if not (match := _DURATION.fullmatch(text)):
        raise ValueError(f'{show(text)} is not a duration such as "1.5s"')
    sign = -1 if match[1] else 1
    seconds, nanos = sign * int(match[2]), sign * _nanos(match[3])
    check_duration(seconds, nanos)
    return seconds, nanos
