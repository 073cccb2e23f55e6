"""Java's `equals`."""

from __future__ import annotations

from math import copysign
from typing import Final, cast

from mypy_extensions import i64

from . import kinds
from .normalise import deterministic
from .read import entries, single, value_in, values
from .slots import extensions_of, slots_of
from .spans import NO_EXTENSIONS, Scope
from .state import EXACT, EXTENDED, HAS_BYTES, Run, State
from .table import ABSENT, CHILD, LIST, Field
from .unknown import unknown_bytes
from .wire import record, same_bytes

# After this many pairs they are remembered, as sharing can put one on many paths.
_UNREMEMBERED: Final = 64


def equal(first: State, second: State) -> bool:
    """It loops, so that no depth is too much."""
    if first._table.descriptor is not second._table.descriptor:
        return False
    if first._hash != second._hash and first._hash and second._hash:
        return False
    pending: list[object] = []
    if not _may_be_equal(first, second, pending):
        return False
    count: i64 = 0
    seen: dict[tuple[int, int], object] | None = None
    while pending:
        theirs, ours = cast(State, pending.pop()), cast(State, pending.pop())
        if not ours._flags & theirs._flags & EXACT:
            count += 1
            if count > _UNREMEMBERED:
                seen = {} if seen is None else seen
                if (id(ours), id(theirs)) in seen:
                    continue
                seen[id(ours), id(theirs)] = ours, theirs
        if not _may_be_equal(ours, theirs, pending):
            return False
    return True


def plainly_equal(ours: State, theirs: State) -> bool:
    """True proves equality, from what is at hand. False proves nothing."""
    if ours is theirs:
        return True
    if (ours._flags | theirs._flags) & EXTENDED:
        if not ours._flags & theirs._flags & EXACT or not _alike(
            ours._scope, theirs._scope
        ):
            return False
    data, start, end = _bytes_at_hand(ours)
    other, other_start, other_end = _bytes_at_hand(theirs)
    if end < 0 or end - start != other_end - other_start:
        return False
    return same_bytes(data, start, end, other, other_start)


def _alike(ours: Scope, theirs: Scope) -> bool:
    """Tell whether the same bytes mean the same in both, wherever they lie."""
    return ours is theirs and ours.placed is None


def _bytes_at_hand(message: State) -> tuple[bytes, i64, i64]:
    if message._flags & HAS_BYTES:
        return message._data, i64(message._start), i64(message._end)
    return b"", 0, -1


def _may_be_equal(ours: State, theirs: State, pending: list[object]) -> bool:
    """Compare all but the children, which are left in `pending` in pairs."""
    if plainly_equal(ours, theirs):
        return True
    table = ours._table
    slots, their_slots = slots_of(ours), slots_of(theirs)
    for index in range(table.unknown_slot):
        held, other = slots[index], their_slots[index]
        if held is not other:
            field, their_field = table.fields[index], theirs._table.fields[index]
            if not _same(ours, field, held, theirs, their_field, other, pending):
                return False
    if table.extendable and slots[-1] is not their_slots[-1]:
        bounds, their_bounds = extensions_of(ours), extensions_of(theirs)
        if len(bounds) != len(their_bounds):
            return False
        for place, bound in enumerate(bounds):
            field, other = bound.field, their_bounds[place].held
            if field is not their_bounds[place].field:
                return False
            if not _same(ours, field, bound.held, theirs, field, other, pending):
                return False
    if slots[table.unknown_slot] is their_slots[table.unknown_slot]:
        return True
    return _sorted_unknown(ours) == _sorted_unknown(theirs)


def _sorted_unknown(message: State) -> bytes:
    data = unknown_bytes(message)
    return deterministic(message._table, NO_EXTENSIONS, data, 0, len(data))


def _same(
    ours: State,
    field: Field,
    held: object,
    theirs: State,
    their_field: Field,  # another, if one message is dynamic
    other: object,
    pending: list[object],
) -> bool:
    if held is ABSENT or other is ABSENT:
        return False
    if isinstance(held, Run) and isinstance(other, Run) and same_run(held, other):
        return True
    if field.shape <= CHILD:
        if isinstance(held, Run) or isinstance(other, Run):
            held, other = single(ours, field), single(theirs, their_field)
        return _same_value(field, held, other, pending)
    if field.shape == LIST and isinstance(held, Run) and isinstance(other, Run):
        if field.holds_messages:
            return _same_records(field, held, their_field, other, pending)
    if field.shape == LIST:
        listed, their_listed = values(ours, field), values(theirs, their_field)
        if len(listed) != len(their_listed):
            return False
        for index in range(i64(len(listed))):
            if not _same_value(field, listed[index], their_listed[index], pending):
                return False
        return True
    found, their_found = entries(ours, field), entries(theirs, their_field)
    assert found is not None and their_found is not None
    if len(found.mapping) != len(their_found.mapping):
        return False
    element = field.element
    for key, value in found.mapping.items():
        another = their_found.mapping.get(key)
        if another is None or not _same_value(element, value, another, pending):
            return False
    return True


def _same_records(
    field: Field, ours: Run, their_field: Field, theirs: Run, pending: list[object]
) -> bool:
    """Make messages only of the records whose bytes differ."""
    if ours.count != theirs.count:
        return False
    alike = _alike(ours.scope, theirs.scope)
    at, their_at = ours.start, theirs.start
    while at < ours.end:
        _tag, body, stop, at = record(ours.data, at)
        _tag, start, end, their_at = record(theirs.data, their_at)
        if not (
            alike
            and stop - body == end - start
            and same_bytes(ours.data, body, stop, theirs.data, start)
        ):
            pending.append(value_in(field, ours, body, stop))
            pending.append(value_in(their_field, theirs, start, end))
    return True


def same_run(ours: Run, theirs: Run) -> bool:
    if not _alike(ours.scope, theirs.scope):
        return False
    if ours.end - ours.start != theirs.end - theirs.start:
        return False
    return same_bytes(ours.data, ours.start, ours.end, theirs.data, theirs.start)


def _same_value(
    field: Field, ours: object, theirs: object, pending: list[object]
) -> bool:
    if ours is theirs:
        return True
    if field.holds_messages:
        pending.append(ours)
        pending.append(theirs)
        return True
    return same_scalar(field, ours, theirs)


def same_scalar(field: Field, ours: object, theirs: object) -> bool:
    """Compare as Java does: -0.0 is not 0.0, and all NaNs are one."""
    if field.kind > kinds.FLOAT:
        return ours == theirs
    one, other = cast(float, ours), cast(float, theirs)
    if one != other:
        return one != one and other != other
    return copysign(1.0, one) == copysign(1.0, other)
