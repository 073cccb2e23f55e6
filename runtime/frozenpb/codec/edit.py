"""What a builder does to a field. A call that raises leaves the builder as it was.

With `raw`, an enum is given as its number and a string as its bytes.
"""

from __future__ import annotations

from typing import Any, Final, cast

from mypy_extensions import i64

from . import lists, maps
from .arrays import checked_list
from .freeze import lacks_required
from .merge import make_way
from .read import member_set, single
from .required import complete
from .slots import held_by, store, to_builder
from .state import BUILDER, PARTIAL, THAWED, State, from_slots, new_builder
from .table import ABSENT, CHILD, LIST, MAP, Field, Marker, Table
from .unknown import has_unknown, take_unknown
from .values import checked, is_zero

# The default of an optional argument, so that None can be refused like any wrong value.
OMITTED: Final[Any] = Marker()


def _checked_single(builder: State, field: Field, value: object, raw: bool) -> object:
    value = checked(builder, field, value, raw)
    return ABSENT if field.drops_zero and is_zero(field, value) else value


def set_value(builder: State, field: Field, value: object, raw: bool) -> None:
    held = _checked_single(builder, field, value, raw)
    if field.contested:
        make_way(builder, field, False)
    store(builder, field, held)


def clear(builder: State, field: Field) -> None:
    is_set = held_by(builder, field) is not ABSENT
    # Clearing a member of a oneof says nothing of the others, unless it was the one set.
    if field.contested and (is_set or field.oneof < 0):
        make_way(builder, field, False)
    elif field.closed and has_unknown(builder):
        take_unknown(builder, field, None, False)
    if is_set:
        store(builder, field, ABSENT)


def clear_oneof(builder: State, member: Field) -> None:
    if member.contested:
        make_way(builder, member, False)
    if (field := member_set(builder, member)) is not None:
        store(builder, field, ABSENT)


def add(builder: State, field: Field, value: object, raw: bool) -> None:
    value = checked(builder, field, value, raw)
    if field.contested:
        make_way(builder, field, True)
    lists.append(builder, field, value)


def child_builder(builder: State, field: Field) -> State:
    """Return a child's live builder, which sets the field."""
    if field.contested:
        make_way(builder, field, True)
    held = single(builder, field)
    if held is ABSENT:
        child = new_builder(field.child)
    else:
        child = cast(State, held)
        if child._flags & BUILDER:
            return child
        child = to_builder(child)
    store(builder, field, child)
    builder._flags |= THAWED
    return child


def add_builder(builder: State, field: Field, index: object) -> State:
    child = new_builder(field.child)
    if index is OMITTED:
        lists.append(builder, field, child).live = True
    else:
        lists.insert(builder, field, index, child).live = True
    return child


def _checked_whole(builder: State, field: Field, value: object, raw: bool) -> object:
    """Return what a slot holds for the value of a keyword."""
    if field.shape <= CHILD:
        return _checked_single(builder, field, value, raw)
    if field.shape == LIST:
        return checked_list(builder, field, value, raw)
    return maps.checked_map(builder, field, value, raw)


def set_whole(builder: State, field: Field, value: object, raw: bool) -> None:
    """Give a field the value of a keyword. A map must be empty."""
    if field.shape == MAP:
        maps.put_all(builder, field, value, raw)
        return
    held = _checked_whole(builder, field, value, raw)
    if field.contested:
        make_way(builder, field, False)
    store(builder, field, held)


def construct(table: Table, given: tuple[object, ...]) -> State:
    """Return a message, from a value or OMITTED for each field in order of number."""
    if not table.ready:
        table.prepared()
    slots = table.blank.copy()
    # Until it is returned, the message is its own builder.
    message = from_slots(table.message_class, table, slots, 0)
    index: i64 = 0
    for value in given:
        if value is not OMITTED:
            field = table.fields[index]
            if field.oneof >= 0 and (rival := member_set(message, field)) is not None:
                raise both_given(rival, field)
            slots[index] = _checked_whole(message, field, value, False)
        index += 1
    if lacks_required(message):
        message._flags |= PARTIAL
    return complete(message)


def both_given(first: Field, second: Field) -> ValueError:
    """Refuse keywords that would silently overwrite each other."""
    oneof = first.descriptor.oneof.full_name
    return ValueError(f"{oneof} is a oneof, but got {first.name} and {second.name}")
