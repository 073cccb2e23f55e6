"""Where in a JSON document a required field is missing, as pydantic's `loc` says it."""

from __future__ import annotations

from typing import TypeAlias

from ..codec.required import Step, gaps
from ..codec.state import State
from ..codec.table import LIST, MAP

Location: TypeAlias = tuple[str | int, ...]


def missing_locations(message: State) -> list[Location]:
    return list(dict.fromkeys(map(_location, gaps(message))))


def _location(path: list[Step]) -> Location:
    location: list[str | int] = []
    for step in path:
        location.append(step.field.descriptor.json_name)
        if step.field.redacted:  # its keys are secrets too
            break
        if step.field.shape == LIST:
            location.append(step.index)
        elif step.field.shape == MAP:
            location.append(json_key(step.key))
    return tuple(location)


def json_key(key: object) -> str:
    return str(key).lower() if isinstance(key, bool) else str(key)
