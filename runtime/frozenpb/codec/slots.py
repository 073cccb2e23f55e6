"""Giving a message its slots, and getting at what one holds."""

from __future__ import annotations

from typing import Final, cast

from mypy_extensions import i64, u8

from . import wire
from .scalars import scalar
from .spans import Scope, next_field
from .state import (
    BLANK,
    BUILDER,
    EXTENDED,
    HAS_BYTES,
    INHERITED,
    SHARED,
    Bound,
    Run,
    State,
    twin,
)
from .table import ABSENT, CHILD, SCALAR, Field, Table

# A longer string or bytes value waits until it is asked for.
_EAGER_SIZE: Final = 128


def slots_of(message: State) -> list[object]:
    slots = message._slots
    return slots if len(slots) else _locate(message, _EAGER_SIZE)


def slots_to_pass_on(message: State) -> list[object]:
    """The same, for a caller that is more likely to write strings than to read them."""
    slots = message._slots
    return slots if len(slots) else _locate(message, 0)


def _locate(message: State, eager_size: i64) -> list[object]:
    table, data, scope = message._table, message._data, message._scope
    start, end, flags = (
        i64(message._start),
        i64(message._end),
        message._flags & INHERITED,
    )
    slots = message._slots = split(table, data, start, end, scope, flags, eager_size)
    return slots


def split(
    table: Table,
    data: bytes,
    at: i64,
    end: i64,
    scope: Scope,
    flags: u8,
    eager_size: i64,
) -> list[object]:
    """Pass over a span once: decode the short scalars, and note where the rest lie."""
    slots = table.blank.copy()
    current: Field | None = None
    run: Run | None = None
    while at < end:
        start = at
        field, body, stop, at = next_field(table, scope, data, at)
        if field is None:
            slots[table.unknown_slot] = Run(data, start, end, scope, flags)
            break
        if field is current and run is not None:
            run.end = at
            run.count += 1
            continue
        held: object
        if field.shape == SCALAR and (
            field.wire_type != wire.DELIMITED or stop - body <= eager_size
        ):
            held = scalar(field, data, body, stop)
        else:
            if field.shape > CHILD and not field.packed:
                body, stop = start, at
            current = field
            held = run = Run(data, body, stop, scope, flags)
            if field.packed:
                run.count = -1
        if field.index >= 0:
            slots[field.index] = held
        elif slots[-1] is ABSENT:
            slots[-1] = [Bound(field, held)]
        else:
            cast(list[Bound], slots[-1]).append(Bound(field, held))
    return slots


def extensions_of(message: State) -> list[Bound]:
    """List the extensions that are set, by number. The list is never changed."""
    if message._table.extendable:
        held = slots_of(message)[-1]
        if isinstance(held, list):
            return held
    return []


def _place(bounds: list[Bound], number: i64) -> i64:
    low: i64 = 0
    high: i64 = len(bounds)
    while low < high:
        middle = (low + high) >> 1
        if bounds[middle].field.number < number:
            low = middle + 1
        else:
            high = middle
    return low


def _bound(message: State, field: Field) -> Bound | None:
    bounds = extensions_of(message)
    place = _place(bounds, field.number)
    found = bounds[place] if place < len(bounds) else None
    return found if found is not None and found.field is field else None


def held_by(message: State, field: Field) -> object:
    if field.index >= 0:
        return slots_of(message)[field.index]
    bound = _bound(message, field)
    return ABSENT if bound is None else bound.held


def keep(message: State, field: Field, held: object) -> None:
    """Replace what a slot holds with another unchanging form of the same value."""
    if field.index >= 0:
        message._slots[field.index] = held
    elif (bound := _bound(message, field)) is not None:
        bound.held = held


def own_slots(builder: State) -> list[object]:
    if builder._flags & SHARED:
        builder._slots = builder._slots.copy()
        builder._flags &= 0xFF ^ (SHARED | HAS_BYTES | BLANK)
    return builder._slots


def store(builder: State, field: Field, held: object) -> None:
    """Change a field. A member of a oneof displaces the others."""
    slots = own_slots(builder)
    if field.index < 0:
        _store_extension(builder, field, held)
        return
    if field.oneof >= 0 and held is not ABSENT:
        _displace(slots, field)
    slots[field.index] = held


def _displace(slots: list[object], field: Field) -> None:
    for member in field.members:
        if slots[member.index] is not ABSENT:
            slots[member.index] = ABSENT


def _store_extension(builder: State, field: Field, held: object) -> None:
    bounds = extensions_of(builder).copy()
    place = _place(bounds, field.number)
    if place < len(bounds) and bounds[place].field.number == field.number:
        del bounds[place]
    if held is not ABSENT:
        bounds.insert(place, Bound(field, held))
    builder._slots[-1] = bounds if bounds else ABSENT
    builder._flags |= EXTENDED


def to_builder(message: State) -> State:
    slots_to_pass_on(message)
    return twin(
        message._table.builder_class, message, message._flags | BUILDER | SHARED
    )


def set_fields(message: State) -> list[Field]:
    """List the fields and extensions that are set, by number."""
    slots = slots_of(message)
    found = [each for each in message._table.fields if slots[each.index] is not ABSENT]
    if bounds := extensions_of(message):
        found += [bound.field for bound in bounds]
        found.sort(key=lambda field: field.number)
    return found
