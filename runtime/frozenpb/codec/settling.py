"""Keeping a long list of messages as bytes while it grows.

As objects, its small messages would take ten times the memory, and the garbage collector
would visit each of them again and again. One that nothing else refers to can change no
more, so it may as well be written now.
"""

from __future__ import annotations

from sys import getrefcount
from typing import Final, cast

from mypy_extensions import i64

from .check import survey
from .faults import Fault
from .freeze import lacks_required
from .output import Output
from .spans import NO_EXTENSIONS
from .state import BUILDER, INHERITED, THAWED, Entries, Items, Run, State, run_of
from .table import ABSENT, Field
from .wire import MAX_DEPTH, record
from .write import put_record

_LONG: Final = 64
_BATCH: Final = 16
_NEWEST: Final = 2  # the caller's variables still hold these
# Larger messages stay objects, so that what they share with others is not copied.
_MOST_BYTES: Final = 1024 * _BATCH
_MOST_LEVELS: Final = 16  # of live builders


def _references(holder: list[object], index: i64) -> i64:
    return getrefcount(holder[index])


# What that counts for an object that only its list has, on this Python.
_ALONE: Final[i64] = _references([object()], 0)


def append(field: Field, items: Items, value: object) -> None:
    items.parts.append(value)
    items.count += 1
    is_due = not items.count % _BATCH and items.count >= _LONG
    if is_due and field.holds_messages and items.patience > 0:
        _settle(field, items)


def _settle(field: Field, items: Items) -> None:
    """Replace the latest few parts with a Run, as far back as they all can be."""
    parts = items.parts
    start = stop = i64(len(parts)) - _NEWEST
    first = max(stop - _BATCH, i64(0))
    while start > first and _is_final(parts, start - 1):
        start -= 1
    if start == stop:
        return
    out = Output()
    out.limit = _MOST_BYTES
    try:
        for index in range(start, stop):
            put_record(out, field, parts[index], 0)
        data = out.finish()
        _check_depth(field, data)
    except (ValueError, Fault):  # too large, or too deep
        items.patience -= 1
        return
    items.has_runs = True
    items.patience += 1
    parts[start:stop] = [run_of(data, stop - start)]


def _check_depth(field: Field, data: bytes) -> None:
    """Walks trust a span to be no deeper than a parser allows. A level takes two bytes."""
    at: i64 = 0
    while i64(len(data)) - at > 2 * MAX_DEPTH:
        _tag, body, stop, at = record(data, at)
        if stop - body > 2 * MAX_DEPTH:
            survey(field.child, NO_EXTENSIONS, data, body, stop, MAX_DEPTH)


def _is_final(parts: list[object], index: i64) -> bool:
    if _references(parts, index) != _ALONE:
        return False
    part = parts[index]
    return not isinstance(part, Run) and _is_writable(cast(State, part), _MOST_LEVELS)


def _is_writable(state: State, levels: i64) -> bool:
    """Bytes could not say that a field is missing, or which records are extensions."""
    flags = state._flags
    if flags & INHERITED or not levels:
        return False
    if not flags & BUILDER:
        return True
    if lacks_required(state):
        return False
    if flags & THAWED:
        for field in state._table.containers:
            if _may_change(state._slots, field.index, levels):
                return False
    return True


def _may_change(holder: list[object], index: i64, levels: i64) -> bool:
    """Tell whether someone could still edit part of a builder, or watch it be edited."""
    if holder[index] is ABSENT:
        return False
    is_shared = _references(holder, index) != _ALONE
    held = holder[index]
    if isinstance(held, (tuple, Run)):
        return False
    if isinstance(held, Entries):
        is_watched = _references([held.mapping], 0) != _ALONE + 1
        return held.live or (held.editable and is_watched)
    if isinstance(held, Items):
        for place in range(i64(len(held.parts)) if held.live else i64(0)):
            if _may_change(held.parts, place, levels):
                return True
        return False
    child = cast(State, held)
    if not child._flags & BUILDER:
        return False
    return is_shared or not _is_writable(child, levels - 1)
