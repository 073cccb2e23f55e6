"""What both parsers keep track of: the fields given so far, and extensions by name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ..spans import Scope
from ..table import Field, Table


def place_of(field: Field) -> i64:
    """Return a number for what only one value may fill: the field, or its oneof."""
    return field.number if field.oneof < 0 else -1 - field.oneof


@final
class Claims:
    """A stack of places. A message notes `top` as its base, and restores it at its end."""

    def __init__(self) -> None:
        self._places = vec[i64](capacity=16)
        self.top: i64 = 0

    def add(self, place: i64) -> None:
        if self.top == len(self._places):
            self._places = append(self._places, place)
        else:
            self._places[self.top] = place
        self.top += 1

    def claim(self, base: i64, place: i64) -> bool:
        """Add a place, unless the message has it already."""
        for index in range(base, self.top):
            if self._places[index] == place:
                return False
        self.add(place)
        return True


def extension_named(
    scope: Scope, table: Table, name: str, names: Callable[[Any], list[str]]
) -> Field | None:
    """Find an extension by one of the `names` that a format gives it."""
    known = scope.extensions(table)
    by_name = known.by_name.get(names)
    if by_name is None:
        by_name = {each: f for f in known.fields for each in names(f.descriptor)}
        known.by_name[names] = by_name
    return by_name.get(name)
