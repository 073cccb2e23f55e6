"""Reading a field. What is decoded is kept in its slot, in a form that writes alike.

A *stored* value is as users see it, except that an enum is its number.
"""

from __future__ import annotations

from types import MappingProxyType
from typing import Final, cast

from mypy_extensions import i64

from . import kinds
from .freeze import frozen
from .map_view import MapView
from .scalars import scalar
from .slots import held_by, keep, slots_of
from .spans import entry_spans, next_field, packed_stop
from .state import BUILDER, Entries, Items, Run, State, default_of, view
from .table import ABSENT, CHILD, LIST, MAP, SCALAR, Field
from .wire import VARINT, fixed_size, record

_EMPTY_MAP: Final[object] = MappingProxyType({})
_NO_VALUES: Final[tuple[object, ...]] = ()


def get(message: State, field: Field, raw: bool) -> object:
    """Return a field as its getter does; if `raw`, with numbers for enums."""
    shape = field.shape
    slots = message._slots
    if 0 <= field.index < len(slots):
        held = slots[field.index]
    elif shape == SCALAR and message._peeks and not len(slots):
        message._peeks -= 1
        held = _peek(message, field)
    else:
        held = held_by(message, field)
    if shape <= CHILD:
        if isinstance(held, Run):
            held = single(message, field)
        elif held is ABSENT:
            held = field.default if shape == SCALAR else default_of(field.child)
        elif shape == CHILD and message._flags & BUILDER:
            held = frozen(held)
        return held if field.kind != kinds.ENUM or raw else constant(field, held)
    if shape == MAP:
        return _map(message, field, raw)
    if field.kind == kinds.ENUM and not raw:
        return _constants(message, field)
    return held if isinstance(held, tuple) else values(message, field)


def constant(field: Field, number: object) -> object:
    return field.enum.constant(cast(i64, number))


def _peek(message: State, wanted: Field) -> object:
    """Read a scalar from the span, which spares the slots if little else is read."""
    table, scope, data = message._table, message._scope, message._data
    at, end = i64(message._start), i64(message._end)
    while at < end:
        field, body, stop, at = next_field(table, scope, data, at)
        if field is wanted:
            return scalar(wanted, data, body, stop)
        if field is None or field.number > wanted.number:
            break
    return ABSENT


def single(message: State, field: Field) -> object:
    """Return a singular field's stored value, its live builder, or ABSENT."""
    held = held_by(message, field)
    if isinstance(held, Run):
        value = value_in(field, held, held.start, held.end)
        keep(message, field, value)
        return value
    return held


def value_in(field: Field, run: Run, start: i64, stop: i64) -> object:
    if field.holds_messages:
        return view(field.child, run.data, start, stop, run.scope, run.flags)
    return scalar(field, run.data, start, stop)


def member_set(message: State, member: Field) -> Field | None:
    """Return the field that is set in a member's oneof."""
    slots = slots_of(message)
    for field in member.members:
        if slots[field.index] is not ABSENT:
            return field
    return None


def decode_run(field: Field, run: Run, found: list[object]) -> list[object]:
    """Add the values of part of a list to `found`."""
    data, at, end = run.data, run.start, run.end
    while at < end:
        if field.packed:
            body, stop = at, packed_stop(field, data, at)
            at = stop
        else:
            _tag, body, stop, at = record(data, at)
        found.append(value_in(field, run, body, stop))
    return found


def decoded_parts(field: Field, items: Items) -> list[object]:
    """Return one part for each element. An editable list is left in that form."""
    items.patience = 0  # or reads and appends in turn would undo each other's work
    if not items.has_runs:
        return items.parts
    found: list[object] = []
    for part in items.parts:
        if isinstance(part, Run):
            decode_run(field, part, found)
        else:
            found.append(part)
    if items.editable:
        items.parts = found
        items.has_runs = False
    return found


def values(message: State, field: Field) -> tuple[object, ...]:
    """Return a list's stored values."""
    held = held_by(message, field)
    if isinstance(held, tuple):
        return held
    if isinstance(held, Run):
        found = tuple(decode_run(field, held, []))
        keep(message, field, found)
        return found
    if not isinstance(held, Items):
        return _NO_VALUES
    if held.live:
        return tuple([frozen(part) for part in decoded_parts(field, held)])
    if held.values is None:
        held.values = tuple(decoded_parts(field, held))
    return held.values


def count_in(field: Field, run: Run) -> i64:
    if run.count < 0 and field.wire_type != VARINT:
        run.count = (run.end - run.start) // fixed_size(field.wire_type)
    elif run.count < 0:
        count: i64 = 0
        for at in range(run.start, run.end):
            count += i64(run.data[at]) >> 7 ^ 1  # the last byte of a varint
        run.count = count
    return run.count


def count(message: State, field: Field) -> i64:
    held = held_by(message, field)
    if isinstance(held, tuple):
        return len(held)
    if isinstance(held, Run):
        return count_in(field, held)
    if isinstance(held, Items):
        return held.count
    return len(held.mapping) if isinstance(held, Entries) else 0


def as_items(field: Field, held: object, editable: bool) -> Items:
    """Return a new Items for any form of a list that does not change."""
    if isinstance(held, Items) and held.values is not None:
        held = held.values
    if isinstance(held, tuple):
        items = Items(list(held), len(held), editable)
        items.values = held
    elif isinstance(held, Run):
        items = Items([held], count_in(field, held), editable)
        items.has_runs = True
    elif isinstance(held, Items):
        items = Items(held.parts.copy(), held.count, editable)
        items.has_runs = held.has_runs
    else:
        items = Items([], 0, editable)
    return items


def items_to_show(message: State, field: Field) -> Items | None:
    """Return a list in the form that can keep what is `shown` of it; None if empty."""
    held = held_by(message, field)
    if isinstance(held, Items):
        return held
    if held is ABSENT:
        return None
    items = as_items(field, held, False)
    keep(message, field, items)
    return items


def _constants(message: State, field: Field) -> object:
    items = items_to_show(message, field)
    if items is None:
        return _NO_VALUES
    if items.shown is None:
        items.shown = tuple([constant(field, n) for n in values(message, field)])
    return items.shown


def entries(message: State, field: Field) -> Entries | None:
    """Return a map, decoded; None if it is empty."""
    held = held_by(message, field)
    if not isinstance(held, Run):
        return held if isinstance(held, Entries) else None
    found = decode_entries(field, held)
    keep(message, field, found)
    return found


def decode_entries(field: Field, run: Run) -> Entries:
    key, element = field.key, field.element
    mapping: dict[object, object] = {}
    data, at = run.data, run.start
    while at < run.end:
        _tag, body, _stop, at = record(data, at)
        key_start, key_stop, start, stop = entry_spans(data, body)
        value = value_in(element, run, start, stop)
        mapping[scalar(key, data, key_start, key_stop)] = value
    return Entries(mapping, False)


def _map(message: State, field: Field, raw: bool) -> object:
    found = entries(message, field)
    if found is None:
        return _EMPTY_MAP
    if found.live:
        return MapView(found.mapping, frozen)
    if not raw and field.element.kind == kinds.ENUM:
        return MapView(found.mapping, field.element.enum.constant)
    if found.shown is None:
        found.shown = MappingProxyType(found.mapping)
    return found.shown


def children(message: State, field: Field) -> tuple[object, ...]:
    """Return the messages in a field that is set, of any shape that holds them."""
    if field.shape == CHILD:
        return (single(message, field),)
    if field.shape == LIST:
        return values(message, field)
    found = entries(message, field)
    return _NO_VALUES if found is None else tuple(found.mapping.values())
