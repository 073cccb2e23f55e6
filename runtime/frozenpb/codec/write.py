"""The one writer. Whatever is still encoded is copied as it is."""

from __future__ import annotations

from typing import cast

from mypy_extensions import i32, i64, u64

from ..errors import too_deep
from .output import Output
from .scalars import put_scalar
from .slots import extensions_of
from .state import EXACT, Entries, Items, Run, State
from .table import ABSENT, CHILD, LIST, Field
from .wire import MAX_DEPTH, sliced


def to_bytes(message: State) -> bytes:
    if message._flags & EXACT:
        return sliced(message._data, i64(message._start), i64(message._end))
    data = message._wire
    if data is None:
        out = Output()
        _put_message(out, message, 0)
        data = message._wire = out.finish()
    return data


def size_of(message: State) -> i64:
    """Keeps no bytes, so that asking every level of a deep message takes no memory."""
    if not message._size:
        out = Output()
        _put_message(out, message, 0)
        message._size = i32(out.size())
    return i64(message._size)


def _put_message(out: Output, message: State, depth: i64) -> None:
    if message._flags & EXACT:
        out.span(message._data, i64(message._start), i64(message._end))
        return
    if depth > MAX_DEPTH:
        raise too_deep("write")
    data = message._wire
    if data is not None:
        out.span(data, 0, len(data))
        return
    table, slots = message._table, message._slots
    if table.extendable and slots[-1] is not ABSENT:
        _put_with_extensions(out, message, depth)
    else:
        fields = table.fields
        for index in range(i64(len(fields))):
            held = slots[index]
            if held is not ABSENT:
                _put_field(out, fields[index], held, depth)
    held = slots[table.unknown_slot]
    if held is not ABSENT:
        put_runs(out, held)


def put_runs(out: Output, held: object) -> None:
    """Write a Run, or an Items of nothing else."""
    for part in held.parts if isinstance(held, Items) else [held]:
        run = cast(Run, part)
        out.span(run.data, run.start, run.end)


def _put_with_extensions(out: Output, message: State, depth: i64) -> None:
    fields, slots = message._table.fields, message._slots
    bounds = extensions_of(message)
    index: i64 = 0
    place: i64 = 0
    while index < len(fields) or place < len(bounds):
        if place == len(bounds) or (
            index < len(fields) and fields[index].number < bounds[place].field.number
        ):
            field, held = fields[index], slots[index]
            index += 1
        else:
            field, held = bounds[place].field, bounds[place].held
            place += 1
        if held is not ABSENT:
            _put_field(out, field, held, depth)


def _put_field(out: Output, field: Field, held: object, depth: i64) -> None:
    if field.shape <= CHILD:
        _put_record(out, field, held, depth)
    elif field.shape == LIST:
        mark: i64 = 0
        if field.packed:
            out.varint(u64(field.tag))
            mark = out.open()
        if isinstance(held, tuple):
            for value in held:
                if not _put_untagged(out, field, value):
                    _put_record(out, field, value, depth)
        elif isinstance(held, Items):
            for part in held.parts:
                if not _put_untagged(out, field, part):
                    _put_record(out, field, part, depth)
        else:
            _put_untagged(out, field, held)
        if field.packed:
            out.close(mark)
    elif isinstance(held, Run):
        out.span(held.data, held.start, held.end)
    else:
        key_field, value_field = field.key, field.element
        for key, value in cast(Entries, held).mapping.items():
            mark = out.begin_message(field)
            _put_record(out, key_field, key, depth)
            _put_record(out, value_field, value, depth + 1)
            out.close(mark)


def _put_untagged(out: Output, field: Field, part: object) -> bool:
    """Write part of a list, unless it needs a record of its own."""
    if isinstance(part, Run):
        out.span(part.data, part.start, part.end)
    elif field.packed:
        put_scalar(out, field, part)
    else:
        return False
    return True


def _put_record(out: Output, field: Field, value: object, depth: i64) -> None:
    if field.holds_messages:
        mark = out.begin_message(field)
        if isinstance(value, Run):
            out.span(value.data, value.start, value.end)
        else:
            _put_message(out, cast(State, value), depth + 1)
        out.end_message(field, mark)
        return
    out.varint(u64(field.tag))
    if isinstance(value, Run):
        out.delimited(value.data, value.start, value.end)
    else:
        put_scalar(out, field, value)
