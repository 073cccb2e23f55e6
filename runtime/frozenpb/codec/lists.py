"""Editing a list, and reading one of its elements. Runs stay encoded while they can."""

from __future__ import annotations

from typing import Final, cast

from mypy_extensions import i64

from . import settling
from .read import as_items, count, count_in, decode_run, decoded_parts, values
from .slots import held_by, store, to_builder
from .state import BUILDER, THAWED, Items, Run, State
from .table import ABSENT, Field
from .values import checked_index
from .wire import record

# After so many searches that pass more parts or records than this, a list is decoded whole.
_FEW: Final = 8


def element(message: State, field: Field, index: object) -> object:
    """Return a stored value, or a live builder."""
    held = held_by(message, field)
    if isinstance(held, Items) and held.editable:
        place = checked_index(field, index, held.count, 0)
        return decoded_parts(field, held)[place]
    listed = values(message, field)
    return listed[checked_index(field, index, len(listed), 0)]


def elements(message: State, field: Field) -> tuple[object, ...]:
    """Return the messages and live builders."""
    held = held_by(message, field)
    if isinstance(held, Items) and held.live:
        return tuple(decoded_parts(field, held))
    return values(message, field)


def _editable(builder: State, field: Field) -> Items:
    """Return the builder's own list. The caller must not leave it empty."""
    items = held_by(builder, field)
    if not (isinstance(items, Items) and items.editable):
        items = as_items(field, items, True)
        store(builder, field, items)
        builder._flags |= THAWED
    items.values = None
    items.shown = None
    return items


def append(builder: State, field: Field, value: object) -> Items:
    items = _editable(builder, field)
    settling.append(field, items, value)
    return items


def extend(builder: State, field: Field, added: object) -> None:
    """Append any form of a list that does not change."""
    if added is ABSENT:
        return
    if held_by(builder, field) is ABSENT:
        store(builder, field, added)
        return
    items = _editable(builder, field)
    if isinstance(added, tuple):
        items.parts.extend(added)
        items.count += len(added)
    elif isinstance(added, Run):
        items.parts.append(added)
        items.count += count_in(field, added)
        items.has_runs = True
    else:
        other = cast(Items, added)
        items.parts.extend(other.parts)
        items.count += other.count
        items.has_runs = items.has_runs or other.has_runs


def _part_for(field: Field, items: Items, index: i64) -> i64:
    """Make an element a part of its own, and return that part's place."""
    if len(items.parts) > _FEW:
        items.searches += 1
    if not items.has_runs or field.packed or items.searches > _FEW:
        decoded_parts(field, items)
        return index
    place: i64 = 0
    while True:
        part = items.parts[place]
        size = part.count if isinstance(part, Run) else i64(1)
        if index < size:
            break
        index -= size
        place += 1
    if isinstance(part, Run):
        items.searches += i64(index > _FEW)
        items.parts[place : place + 1] = _split(field, part, index)
        return place + 1 if index else place
    return place


def _split(field: Field, run: Run, index: i64) -> list[object]:
    start = run.start
    for _skipped in range(index):
        _tag, _body, _stop, start = record(run.data, start)
    _tag, _body, _stop, end = record(run.data, start)
    parts: list[object] = [_piece(run, run.start, start, index)] if index else []
    decode_run(field, _piece(run, start, end, 1), parts)
    if end < run.end:
        parts.append(_piece(run, end, run.end, run.count - index - 1))
    return parts


def _piece(run: Run, start: i64, end: i64, size: i64) -> Run:
    piece = Run(run.data, start, end, run.scope, run.flags)
    piece.count = size
    return piece


def replace(builder: State, field: Field, index: object, value: object) -> None:
    position = checked_index(field, index, count(builder, field), 0)
    items = _editable(builder, field)
    place = _part_for(field, items, position)
    items.parts[place] = value


def insert(builder: State, field: Field, index: object, value: object) -> Items:
    position = checked_index(field, index, count(builder, field), 1)
    if position == count(builder, field):
        return append(builder, field, value)
    items = _editable(builder, field)
    place = _part_for(field, items, position)
    items.parts.insert(place, value)
    items.count += 1
    return items


def remove(builder: State, field: Field, index: object) -> None:
    position = checked_index(field, index, count(builder, field), 0)
    items = _editable(builder, field)
    place = _part_for(field, items, position)
    del items.parts[place]
    items.count -= 1
    if not items.count:
        store(builder, field, ABSENT)


def builder_at(builder: State, field: Field, index: object) -> State:
    position = checked_index(field, index, count(builder, field), 0)
    items = _editable(builder, field)
    place = _part_for(field, items, position)
    child = cast(State, items.parts[place])
    if not child._flags & BUILDER:
        child = to_builder(child)
        items.parts[place] = child
        items.live = True
    return child
