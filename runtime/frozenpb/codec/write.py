"""The one writer. Whatever is still encoded is copied as it is."""

from __future__ import annotations

from typing import cast

from mypy_extensions import i32, i64, u64

from ..errors import too_deep
from .output import Output
from .scalars import put_scalar
from .slots import extensions_of
from .state import EXACT, HAS_BYTES, WRITTEN, Entries, Items, Run, State
from .table import ABSENT, CHILD, LIST, Field
from .wire import MAX_DEPTH, sliced


def to_bytes(message: State) -> bytes:
    if message._flags & HAS_BYTES:
        return sliced(message._data, i64(message._start), i64(message._end))
    out = Output()
    _put_message(out, message, 0)
    data = message._data = out.finish()
    message._start = 0
    message._end = i32(len(data))
    message._flags |= WRITTEN
    return data


def size_of(message: State) -> i64:
    """Keeps no bytes, so that asking every level of a deep message takes no memory."""
    if not message._size:
        out = Output()
        _put_message(out, message, 0)
        message._size = i32(out.size())
    return i64(message._size)


def _put_message(out: Output, message: State, depth: i64) -> None:
    flags = message._flags
    if depth > MAX_DEPTH and not flags & EXACT:
        raise too_deep("write")
    if flags & HAS_BYTES:
        out.span(message._data, i64(message._start), i64(message._end))
        return
    fields = message._table.fields
    is_extended = message._table.extendable and message._slots[-1] is not ABSENT
    index: i64 = 0
    place: i64 = 0
    for held in message._slots:
        if held is not ABSENT:
            if is_extended:
                place = _put_extensions(out, message, place, index, depth)
            if index >= len(fields):
                if index == len(fields):
                    put_runs(out, held)
            elif fields[index].shape <= CHILD:
                put_record(out, fields[index], held, depth)
            else:
                _put_several(out, fields[index], held, depth)
        index += 1


def put_runs(out: Output, held: object) -> None:
    """Write a Run, or an Items of nothing else."""
    for part in held.parts if isinstance(held, Items) else [held]:
        run = cast(Run, part)
        out.span(run.data, run.start, run.end)


def _put_extensions(
    out: Output, message: State, place: i64, slot: i64, depth: i64
) -> i64:
    """Write those from a place on that go before a slot. Return the next place."""
    fields, bounds = message._table.fields, extensions_of(message)
    while place < len(bounds):
        bound = bounds[place]
        if slot < len(fields) and fields[slot].number < bound.field.number:
            break
        if bound.field.shape <= CHILD:
            put_record(out, bound.field, bound.held, depth)
        else:
            _put_several(out, bound.field, bound.held, depth)
        place += 1
    return place


def _put_several(out: Output, field: Field, held: object, depth: i64) -> None:
    if field.shape == LIST:
        mark: i64 = 0
        if field.packed:
            out.varint(u64(field.tag))
            mark = out.open()
        if isinstance(held, tuple):
            for value in held:
                if not _put_untagged(out, field, value):
                    put_record(out, field, value, depth)
        elif isinstance(held, Items):
            for part in held.parts:
                if not _put_untagged(out, field, part):
                    put_record(out, field, part, depth)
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
            put_record(out, key_field, key, depth)
            put_record(out, value_field, value, depth + 1)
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


def put_record(out: Output, field: Field, value: object, depth: i64) -> None:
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
