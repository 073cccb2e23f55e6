"""Where in a JSON document a fault is, as pydantic's `loc` says it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any, Final, TypeAlias

from ..codec import read
from ..codec.required import missing
from ..codec.slots import held_by, set_fields
from ..codec.state import State
from ..codec.table import ABSENT, LIST, MAP, Field

Location: TypeAlias = tuple[str | int, ...]

# An unknown key is in the path as it was sent, so this takes only what `repr` writes.
_ESCAPE: Final = r"""\\(?:[\\'nrt]|x[0-9a-f]{2}|(?:u|U000[0-9a-f]|U0010)[0-9a-f]{4})"""
_KEY: Final = rf"""(['"])(?:(?!\3|\.\.\.)[^\\\0-\x1f]|{_ESCAPE})*\3"""
# One step of a path: a name, or an index or a key that was not shortened.
_STEP: Final = re.compile(rf"\.?([^.[:]+)|\[(0|[1-9][0-9]*|{_KEY})\]")


def location_in(error: str) -> Location:
    """Read the path that the text of an error starts with."""
    steps: list[str | int] = []
    at = 0
    while step := _STEP.match(error, at):
        name, subscript, _quote = step.groups()
        steps.append(name or ast.literal_eval(subscript))
        at = step.end()
    return tuple(steps)


def missing_locations(message: State) -> Iterator[Location]:
    """Find the required fields that are not set, by JSON's names and keys."""
    for field in message._table.required:
        if held_by(message, field) is ABSENT:
            yield (field.descriptor.json_name,)
    for field in set_fields(message):
        for place, child in _children(message, field):
            if not missing(child):
                continue
            if field.redacted:  # its keys are secrets too
                yield place[:1]
                break
            yield from (place + below for below in missing_locations(child))


def _children(message: State, field: Field) -> list[tuple[Location, Any]]:
    if not field.element.holds_messages:
        return []
    name = field.descriptor.json_name
    value: Any = read.get(message, field, True)
    if field.shape == MAP:
        return [((name, _as_json(key)), child) for key, child in value.items()]
    if field.shape == LIST:
        return [((name, index), child) for index, child in enumerate(value)]
    return [((name,), value)]


def _as_json(key: object) -> str:
    return str(key).lower() if isinstance(key, bool) else str(key)
