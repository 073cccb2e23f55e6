"""From a builder to a message, which shares all that cannot change."""

from __future__ import annotations

from typing import cast

from mypy_extensions import i64

from ..errors import too_deep
from .spans import NO_EXTENSIONS
from .state import (
    BUILDER,
    EXACT,
    INHERITED,
    PARTIAL,
    SHARED,
    THAWED,
    Bound,
    Entries,
    Items,
    Run,
    State,
    from_slots,
    twin,
)
from .table import ABSENT, SCALAR
from .wire import MAX_DEPTH


def freeze(builder: State, depth: i64 = 0) -> State:
    """Return a builder's message, even if it lacks required fields."""
    table = builder._table
    if builder._flags & EXACT:
        return twin(table.message_class, builder, builder._flags & (INHERITED | EXACT))
    slots = _frozen_slots(builder, depth) if builder._flags & THAWED else builder._slots
    if slots is builder._slots:
        builder._flags = builder._flags & (0xFF ^ THAWED) | SHARED
    message = from_slots(table.message_class, table, slots, builder._flags & INHERITED)
    if builder._scope is not NO_EXTENSIONS and builder._scope.lenient:
        message._scope = builder._scope
    if lacks_required(message):
        message._flags |= PARTIAL
    return message


def lacks_required(state: State) -> bool:
    """Look at its own slots, and not at its children."""
    for field in state._table.required:
        if state._slots[field.index] is ABSENT:
            return True
    return False


def frozen(held: object) -> State:
    """Return a message as it is, and a builder's message."""
    state = cast(State, held)
    return freeze(state) if state._flags & BUILDER else state


def _frozen_slots(builder: State, depth: i64) -> list[object]:
    """Return the builder's own slots if they will do, and otherwise a copy."""
    if depth > MAX_DEPTH:
        raise too_deep("build through nested builders")
    table, slots = builder._table, builder._slots
    for field in table.containers:
        held = slots[field.index]
        if held is not ABSENT and (kept := _frozen(builder, held, depth)) is not held:
            slots = slots.copy() if slots is builder._slots else slots
            slots[field.index] = kept
    if isinstance(unknown := slots[table.unknown_slot], Items):
        unknown.editable = False
    if table.extendable and isinstance(bounds := slots[-1], list):
        copies: list[Bound] = []
        slots = slots.copy()
        slots[-1] = copies
        for bound in cast(list[Bound], bounds):
            held = bound.held
            if bound.field.shape != SCALAR:
                held = _frozen(builder, held, depth)
            copies.append(Bound(bound.field, held))
    return slots


def _frozen(builder: State, held: object, depth: i64) -> object:
    """A list or map is handed over, and the builder copies it if it edits again.

    Interpreted, MAX_DEPTH leaves room for three frames a level, so this calls `freeze`
    directly, and from no comprehension.
    """
    if isinstance(held, Items):
        if not held.live:
            held.editable = False
            return held
        parts = held.parts.copy()
        index: i64 = 0
        for part in held.parts:
            if (live := _live(part)) is not None:
                parts[index] = _adopt(builder, freeze(live, depth + 1))
            index += 1
        if not held.has_runs:
            return tuple(parts)
        items = Items(parts, held.count, False)
        items.has_runs = True
        return items
    if not isinstance(held, Entries):
        live = _live(held)
        return held if live is None else _adopt(builder, freeze(live, depth + 1))
    if not held.live:
        held.editable = False
        return held
    mapping = held.mapping.copy()
    for key, value in held.mapping.items():
        if (live := _live(value)) is not None:
            mapping[key] = _adopt(builder, freeze(live, depth + 1))
    return Entries(mapping, False)


def _live(held: object) -> State | None:
    """Return what a field that is no scalar holds, if that is a builder."""
    if isinstance(held, (Run, tuple)):
        return None
    state = cast(State, held)
    return state if state._flags & BUILDER else None


def _adopt(builder: State, child: State) -> State:
    builder._flags |= child._flags & INHERITED
    return child
