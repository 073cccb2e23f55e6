"""Java's `Durations`. Conversions round towards zero; out of range is a ValueError."""

from __future__ import annotations

import operator
from collections.abc import Callable
from datetime import timedelta
from typing import Final

from ..codec.notation import times
from ..codec.notation.times import NANOS
from ..errors import wrong_type
from ..wkt.duration_fpb import Duration, DurationOrBuilder

MIN_VALUE: Final = Duration(seconds=-times.LONGEST, nanos=1 - NANOS)
MAX_VALUE: Final = Duration(seconds=times.LONGEST, nanos=NANOS - 1)
ZERO: Final = Duration()

_MINUTE: Final = 60 * NANOS
_HOUR: Final = 60 * _MINUTE
_DAY: Final = 24 * _HOUR

whole = operator.index


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _count(nanoseconds: int, unit: int) -> int:
    return sign(nanoseconds) * (abs(nanoseconds) // unit)


def _parts(duration: DurationOrBuilder) -> tuple[int, int]:
    if not isinstance(duration, DurationOrBuilder):
        raise wrong_type("Durations", "a Duration", duration)
    return duration.getSeconds(), duration.getNanos()


def isValid(duration: Duration | int, nanos: int = 0, /) -> bool:
    """Take a duration, or its seconds and nanos."""
    parts = (duration, nanos) if isinstance(duration, int) else _parts(duration)
    return times.is_duration(*parts)


def checkValid(duration: Duration | Duration.Builder) -> Duration:
    times.check_duration(*_parts(duration))
    return duration if isinstance(duration, Duration) else duration.build()


def isNegative(duration: Duration) -> bool:
    return toNanos(duration) < 0


def isPositive(duration: Duration) -> bool:
    return toNanos(duration) > 0


def checkNotNegative(duration: Duration) -> Duration:
    if isNegative(duration):
        raise ValueError(f"duration ({toString(duration)}) must not be negative")
    return duration


def checkPositive(duration: Duration) -> Duration:
    if not isPositive(duration):
        raise ValueError(f"duration ({toString(duration)}) must be positive")
    return duration


def fromNanos(nanoseconds: int) -> Duration:
    seconds = _count(whole(nanoseconds), NANOS)
    nanos = whole(nanoseconds) - seconds * NANOS
    times.check_duration(seconds, nanos)
    return Duration(seconds=seconds, nanos=nanos)


def toNanos(duration: Duration) -> int:
    seconds, nanos = _parts(checkValid(duration))
    return seconds * NANOS + nanos


def fromMicros(microseconds: int) -> Duration:
    return fromNanos(whole(microseconds) * 10**3)


def toMicros(duration: Duration) -> int:
    return _count(toNanos(duration), 10**3)


def fromMillis(milliseconds: int) -> Duration:
    return fromNanos(whole(milliseconds) * 10**6)


def toMillis(duration: Duration) -> int:
    return _count(toNanos(duration), 10**6)


def fromSeconds(seconds: int) -> Duration:
    return fromNanos(whole(seconds) * NANOS)


def toSeconds(duration: Duration) -> int:
    return _count(toNanos(duration), NANOS)


def fromMinutes(minutes: int) -> Duration:
    return fromNanos(whole(minutes) * _MINUTE)


def toMinutes(duration: Duration) -> int:
    return _count(toNanos(duration), _MINUTE)


def fromHours(hours: int) -> Duration:
    return fromNanos(whole(hours) * _HOUR)


def toHours(duration: Duration) -> int:
    return _count(toNanos(duration), _HOUR)


def fromDays(days: int) -> Duration:
    return fromNanos(whole(days) * _DAY)


def toDays(duration: Duration) -> int:
    return _count(toNanos(duration), _DAY)


def toSecondsAsDouble(duration: Duration) -> float:
    return toNanos(duration) / NANOS


def fromTimedelta(delta: timedelta) -> Duration:
    if not isinstance(delta, timedelta):
        raise wrong_type("Durations.fromTimedelta", "a timedelta", delta)
    finer = getattr(delta, "nanoseconds", 0)  # pandas keeps these
    return fromNanos(whole(delta // timedelta(microseconds=1)) * 10**3 + finer)


def toTimedelta(duration: Duration) -> timedelta:
    return timedelta(microseconds=toMicros(duration))


def toString(duration: Duration) -> str:
    return times.duration_text(*_parts(duration))


def parse(text: str) -> Duration:
    seconds, nanos = times.parse_duration(text)
    return Duration(seconds=seconds, nanos=nanos)


parseUnchecked = parse


def compare(first: Duration, second: Duration) -> int:
    return sign(toNanos(first) - toNanos(second))


def comparator() -> Callable[[Duration, Duration], int]:
    """For `functools.cmp_to_key`. `key=Durations.toNanos` is simpler."""
    return compare


def add(first: Duration, second: Duration) -> Duration:
    return fromNanos(toNanos(first) + toNanos(second))


def subtract(first: Duration, second: Duration) -> Duration:
    return fromNanos(toNanos(first) - toNanos(second))
