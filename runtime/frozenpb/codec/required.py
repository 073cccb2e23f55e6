"""Finding the required fields that a message lacks."""

from __future__ import annotations

from typing import cast

from mypy_extensions import i64

from ..errors import UninitializedMessageException, too_deep
from .read import children
from .slots import held_by, set_fields
from .state import PARTIAL, State
from .table import ABSENT, CHILD, LIST
from .wire import MAX_DEPTH


def complete(message: State) -> State:
    if message._flags & PARTIAL and (paths := missing(message)):
        raise UninitializedMessageException(paths)
    return message


def missing(message: State) -> list[str]:
    """List the paths of the missing fields, as Java does."""
    paths: list[str] = []
    _add_missing(message, "", paths, 0)
    return paths


def _add_missing(message: State, prefix: str, paths: list[str], depth: i64) -> None:
    if not message._flags & PARTIAL:
        return
    if depth > MAX_DEPTH:
        raise too_deep("check")
    before = len(paths)
    for field in message._table.required:
        if held_by(message, field) is ABSENT:
            paths.append(prefix + field.name)
    for field in set_fields(message):
        if not field.element.holds_messages:
            continue
        for index, held in enumerate(children(message, field)):
            child = cast(State, held)
            if child._flags & PARTIAL:
                step = "" if field.shape == CHILD else f"[{index}]"
                step += "." if field.shape <= LIST else ".value."
                _add_missing(child, prefix + field.name + step, paths, depth + 1)
    if len(paths) == before:
        message._flags &= 0xFF ^ PARTIAL
