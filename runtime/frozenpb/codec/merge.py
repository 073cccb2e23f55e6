"""Java's `mergeFrom`: scalars overwrite, lists append, and children merge."""

from __future__ import annotations

from typing import cast

from mypy_extensions import i64, u8

from ..errors import InvalidProtocolBufferException, too_deep
from . import lists, maps
from .flatten import copied
from .freeze import freeze
from .parse import checked_and_tidy, parse_partial
from .read import decode_entries, single
from .slots import (
    held_by,
    set_fields,
    slots_to_pass_on,
    split,
    store,
    to_builder,
)
from .spans import Scope, is_stray, scope_of_one
from .state import (
    BLANK,
    BUILDER,
    EXACT,
    INHERITED,
    SHARED,
    THAWED,
    Bound,
    Entries,
    Run,
    State,
    fill,
    from_slots,
)
from .table import ABSENT, CHILD, LIST, MAP, SCALAR, Field, Table
from .unknown import add_unknown, add_unknown_bytes, has_unknown, take_unknown
from .wire import MAX_DEPTH, record, records


def merge(builder: State, message: State) -> None:
    """Merge in a message of the same type. A failure changes nothing."""
    if message._table is not builder._table:
        message = copied(message, builder._table, MAX_DEPTH)
    elif not message._flags & EXACT:
        _check_depth(builder, message, 0)
    _merge(builder, message)


def merge_child(builder: State, field: Field, child: State) -> None:
    own = single(builder, field)
    if own is not ABSENT and not child._flags & EXACT:
        _check_depth(cast(State, own), child, 1)
    _merge_field(builder, field, child)


def _check_depth(ours: State, theirs: State, depth: i64) -> None:
    """Go where a merge would, so that it cannot fail halfway."""
    if depth > MAX_DEPTH:
        raise too_deep("merge")
    for field in set_fields(theirs):
        if field.shape == CHILD and held_by(ours, field) is not ABSENT:
            own, other = single(ours, field), single(theirs, field)
            _check_depth(cast(State, own), cast(State, other), depth + 1)


def _merge(builder: State, message: State) -> None:
    table = builder._table
    slots = slots_to_pass_on(message)
    if builder._flags & BLANK:
        start, end = i64(message._start), i64(message._end)
        flags = message._flags | BUILDER | SHARED
        lease = builder._hash  # of the maps that getMutableX gave out
        fill(builder, table, slots, message._data, start, end, message._scope, flags)
        builder._hash = lease
        return
    _merge_slots(builder, slots, message._flags)


def _merge_slots(builder: State, slots: list[object], flags: u8) -> None:
    table = builder._table
    builder._flags |= flags & INHERITED
    index: i64 = 0
    for held in slots:
        if held is not ABSENT and index < table.unknown_slot:
            _merge_field(builder, table.fields[index], held)
        index += 1
    if table.extendable and isinstance(bounds := slots[-1], list):
        for bound in cast(list[Bound], bounds):
            _merge_field(builder, bound.field, bound.held)
    if (held := slots[table.unknown_slot]) is not ABSENT:
        add_unknown(builder, held)


def _merge_field(builder: State, field: Field, held: object) -> None:
    """Merge what a slot holds."""
    if field.shape == MAP:
        _merge_map(builder, field, held)
        return
    if field.contested:
        make_way(builder, field, field.shape != SCALAR)
    if field.shape == LIST:
        lists.extend(builder, field, held)
    elif field.shape == SCALAR or (own := held_by(builder, field)) is ABSENT:
        store(builder, field, held)
    else:
        child = _builder_of(field, own)
        if isinstance(held, Run):
            _merge_slots(child, _slots_in(child._table, held), held.flags)
        else:
            _merge(child, cast(State, held))
        if child is not own:
            _store_child(builder, field, child)


def _merge_map(builder: State, field: Field, held: object) -> None:
    if held_by(builder, field) is ABSENT and not field.contested:
        store(builder, field, held)
    elif isinstance(held, Run):
        maps.update(builder, field, decode_entries(field, held))
    else:
        maps.update(builder, field, cast(Entries, held))


def _builder_of(field: Field, held: object) -> State:
    """Return a child's live builder, or else a new one that starts as the child."""
    if not isinstance(held, Run):
        child = cast(State, held)
        return child if child._flags & BUILDER else to_builder(child)
    table = field.child.prepared()
    slots, flags = _slots_in(table, held), held.flags | BUILDER
    builder = from_slots(table.builder_class, table, slots, flags)
    builder._scope = held.scope
    return builder


def _slots_in(table: Table, run: Run) -> list[object]:
    return split(table, run.data, run.start, run.end, run.scope, run.flags, 0)


def _store_child(builder: State, field: Field, child: State) -> None:
    """A child whose list has grown stays live, or each merge would copy that list."""
    if child._flags & THAWED:
        builder._flags |= THAWED
    else:
        child = freeze(child)
        builder._flags |= child._flags & INHERITED
    store(builder, field, child)


def make_way(builder: State, field: Field, adding: bool) -> None:
    """Before an edit, see to the older data of its field among the unknown fields.

    Written after the edit, that would undo it. So it is dropped, unless the edit is
    `adding` to it: then an extension takes it in first.
    """
    if not has_unknown(builder):
        return
    if not adding or field.oneof >= 0:
        take_unknown(builder, field, None)
    elif field.extension and (data := take_unknown(builder, field, None)):
        try:
            older = parse_partial(builder._table, data, scope_of_one(field), MAX_DEPTH)
        except InvalidProtocolBufferException:
            add_unknown_bytes(builder, data)
        else:
            _merge(builder, older)


def merge_bytes(builder: State, data: bytes, scope: Scope, depth: i64) -> None:
    table = builder._table
    if builder._flags & BLANK:
        _merge(builder, parse_partial(table, data, scope, depth))
        return
    tidy, flags = checked_and_tidy(table, data, scope, depth)
    slots = split(table, tidy, 0, len(tidy), scope, flags, 0)
    if tidy is not data:
        if table.map_entry:
            _keep_given(table, slots, data)
        _clear_overwritten(builder, scope, data, 0, len(data))
    _merge_slots(builder, slots, flags)


def _keep_given(entry: Table, slots: list[object], data: bytes) -> None:
    """Take out of a tidied map entry the half that its bytes left out."""
    given = {number << 3 | wire_type for number, wire_type, _value in records(data)}
    for field in entry.fields:
        if field.tag not in given:
            slots[field.index] = ABSENT


def _clear_overwritten(
    builder: State, scope: Scope, data: bytes, at: i64, end: i64
) -> None:
    """Apply what untidy bytes say and their message does not: zeros, oneof switches."""
    children: list[tuple[Field, i64, i64]] = []
    while at < end:
        tag, body, stop, at = record(data, at)
        field = scope.find(builder._table, tag >> 3, 0)
        if field is None or field.tag != tag or field.shape > CHILD:
            continue
        if field.closed and is_stray(field, data, body, stop):
            continue
        for member in field.members:
            if member is not field and held_by(builder, member) is not ABSENT:
                store(builder, member, ABSENT)
        if held_by(builder, field) is ABSENT:
            continue
        if field.shape == SCALAR:
            store(builder, field, ABSENT)
        else:
            children.append((field, body, stop))
    # Only now: a live child that a later record displaces must stay as it was.
    for field, body, stop in children:
        if (own := held_by(builder, field)) is not ABSENT:
            child = _builder_of(field, own)
            _clear_overwritten(child, scope, data, body, stop)
            if child is not own:
                _store_child(builder, field, child)
