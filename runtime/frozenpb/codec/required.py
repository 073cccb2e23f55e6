"""Finding the required fields that a message lacks."""

from __future__ import annotations

from typing import cast, final

from mypy_extensions import i64

from ..errors import UninitializedMessageException, too_deep
from .read import children, entries
from .slots import held_by, set_fields
from .state import PARTIAL, State
from .table import ABSENT, CHILD, LIST, MAP, Field
from .wire import MAX_DEPTH


@final
class Step:
    """A field on the way to a missing one, and which of its elements leads there."""

    def __init__(self, field: Field, index: i64, key: object) -> None:
        self.field = field
        self.index = index
        self.key = key  # in a map


def complete(message: State) -> State:
    if message._flags & PARTIAL and (paths := missing(message)):
        raise UninitializedMessageException(paths)
    return message


def missing(message: State) -> list[str]:
    """List the paths of the missing fields, as Java does."""
    return [".".join([_spelled(step) for step in path]) for path in gaps(message)]


def _spelled(step: Step) -> str:
    field = step.field
    if field.shape <= CHILD:
        return field.name
    return f"{field.name}[{step.index}]" + ("" if field.shape == LIST else ".value")


def gaps(message: State) -> list[list[Step]]:
    """List the way to each missing field, which is its last step."""
    paths: list[list[Step]] = []
    _add_gaps(message, [], paths)
    return paths


def _add_gaps(message: State, trail: list[Step], paths: list[list[Step]]) -> None:
    if not message._flags & PARTIAL:
        return
    if len(trail) > MAX_DEPTH:
        raise too_deep("check")
    before = len(paths)
    for field in message._table.required:
        if held_by(message, field) is ABSENT:
            paths.append([*trail, Step(field, 0, None)])
    for field in set_fields(message):
        if not field.element.holds_messages:
            continue
        found = entries(message, field) if field.shape == MAP else None
        keys: list[object] | None = None if found is None else list(found.mapping)
        for index, held in enumerate(children(message, field)):
            child = cast(State, held)
            if child._flags & PARTIAL:
                trail.append(Step(field, index, None if keys is None else keys[index]))
                _add_gaps(child, trail, paths)
                trail.pop()
    if len(paths) == before:
        message._flags &= 0xFF ^ PARTIAL
