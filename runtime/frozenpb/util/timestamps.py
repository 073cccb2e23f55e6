"""Java's `Timestamps`. A timestamp that is out of range is a ValueError."""

from __future__ import annotations

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Final

from ..codec.notation import times
from ..codec.notation.times import NANOS
from ..errors import wrong_type
from ..wkt.duration_fpb import Duration
from ..wkt.timestamp_fpb import Timestamp, TimestampOrBuilder
from . import durations

MIN_VALUE: Final = Timestamp(seconds=times.EARLIEST)
MAX_VALUE: Final = Timestamp(seconds=times.LATEST, nanos=NANOS - 1)
EPOCH: Final = Timestamp()

_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)


def _parts(timestamp: TimestampOrBuilder) -> tuple[int, int]:
    if not isinstance(timestamp, TimestampOrBuilder):
        raise wrong_type("Timestamps", "a Timestamp", timestamp)
    return timestamp.getSeconds(), timestamp.getNanos()


def isValid(timestamp: Timestamp | int, nanos: int = 0, /) -> bool:
    """Take a timestamp, or its seconds and nanos."""
    parts = (timestamp, nanos) if isinstance(timestamp, int) else _parts(timestamp)
    return times.is_timestamp(*parts)


def checkValid(timestamp: Timestamp | Timestamp.Builder) -> Timestamp:
    times.check_timestamp(*_parts(timestamp))
    return timestamp if isinstance(timestamp, Timestamp) else timestamp.build()


def fromNanos(nanoseconds: int) -> Timestamp:
    seconds, nanos = divmod(durations.whole(nanoseconds), NANOS)
    times.check_timestamp(seconds, nanos)
    return Timestamp(seconds=seconds, nanos=nanos)


def fromMicros(microseconds: int) -> Timestamp:
    return fromNanos(durations.whole(microseconds) * 10**3)


def fromMillis(milliseconds: int) -> Timestamp:
    return fromNanos(durations.whole(milliseconds) * 10**6)


def fromSeconds(seconds: int) -> Timestamp:
    return fromNanos(durations.whole(seconds) * NANOS)


def now() -> Timestamp:
    return fromNanos(time.time_ns())


def toNanos(timestamp: Timestamp) -> int:
    seconds, nanos = _parts(checkValid(timestamp))
    return seconds * NANOS + nanos


def toMicros(timestamp: Timestamp) -> int:
    return toNanos(timestamp) // 10**3


def toMillis(timestamp: Timestamp) -> int:
    return toNanos(timestamp) // 10**6


def toSeconds(timestamp: Timestamp) -> int:
    return toNanos(timestamp) // NANOS


def fromDatetime(moment: datetime) -> Timestamp:
    if not isinstance(moment, datetime):
        raise wrong_type("Timestamps.fromDatetime", "a datetime", moment)
    if moment.utcoffset() is None:
        raise ValueError(f"{moment} has no time zone, so it names no single moment")
    return add(EPOCH, durations.fromTimedelta(moment - _EPOCH))


fromDate = fromDatetime


def toDatetime(timestamp: Timestamp) -> datetime:
    """Return the moment in UTC, rounded down to a microsecond."""
    return _EPOCH + timedelta(microseconds=toMicros(timestamp))


def toString(timestamp: Timestamp) -> str:
    return times.timestamp_text(*_parts(timestamp))


def parse(text: str) -> Timestamp:
    seconds, nanos = times.parse_timestamp(text)
    return Timestamp(seconds=seconds, nanos=nanos)


parseUnchecked = parse


def compare(first: Timestamp, second: Timestamp) -> int:
    return durations.sign(toNanos(first) - toNanos(second))


def comparator() -> Callable[[Timestamp, Timestamp], int]:
    """For `functools.cmp_to_key`. `key=Timestamps.toNanos` is simpler."""
    return compare


def between(start: Timestamp, end: Timestamp) -> Duration:
    return durations.fromNanos(toNanos(end) - toNanos(start))


def add(start: Timestamp, length: Duration) -> Timestamp:
    return fromNanos(toNanos(start) + durations.toNanos(length))


def subtract(start: Timestamp, length: Duration) -> Timestamp:
    return fromNanos(toNanos(start) - durations.toNanos(length))
