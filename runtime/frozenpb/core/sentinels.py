"""Markers that stand where a value could."""

from __future__ import annotations

import enum
from typing import Any, Final


class Absent(enum.Enum):
    """In a slot: the field is not set. None there means that it is not yet read."""

    ABSENT = enum.auto()


class _Omitted:
    def __repr__(self) -> str:
        return "..."


ABSENT: Final = Absent.ABSENT

# The default of an optional argument, so that None can be refused like any wrong value.
OMITTED: Final[Any] = _Omitted()
