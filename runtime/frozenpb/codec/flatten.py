"""Any message as one tidy span, for all that works on bytes."""

from __future__ import annotations

from typing import cast

from mypy_extensions import i64

from ..errors import too_deep
from .check import survey
from .faults import Fault
from .normalise import deterministic
from .read import children, count
from .slots import set_fields
from .spans import NO_EXTENSIONS, Scope, entry_spans, next_field
from .state import EXACT, EXTENDED, INHERITED, State, view
from .table import CHILD, MAP, Field, Table
from .wire import item, record
from .write import to_bytes


def span_of(message: State) -> tuple[bytes, i64, i64, Scope]:
    """Return a message's data, start and end, and the scope to read them in."""
    if message._flags & EXACT:
        return message._data, i64(message._start), i64(message._end), message._scope
    data = to_bytes(message)
    return data, 0, len(data), _scope_of(message, data)


def _scope_of(message: State, data: bytes) -> Scope:
    """Return the scope in which a message's bytes are that message."""
    if not message._flags & EXTENDED:
        return NO_EXTENSIONS
    scope = Scope({})
    scope.placed = _extension_records(message, data)
    return scope


def _extension_records(root: State, data: bytes) -> dict[int, Field]:
    """Find the records in a message's bytes that are extensions, by position."""
    placed: dict[int, Field] = {}
    pending: list[tuple[State, i64]] = [(root, 0)]
    while pending:
        message, at = pending.pop()
        if message._flags & EXACT:
            _place_in_span(message, at - i64(message._start), placed)
            continue
        for field in set_fields(message):
            is_parent = field.element.holds_messages
            held = children(message, field) if is_parent else ()
            many = field.shape > CHILD and not field.packed
            for index in range(count(message, field) if many else i64(1)):
                if field.extension:
                    placed[at] = field
                _tag, body, stop, at = record(data, at)
                if is_parent and cast(State, held[index])._flags & EXTENDED:
                    if field.item:
                        _number, body, stop = item(data, body, stop)
                    elif field.shape == MAP:
                        _key_start, _key_stop, body, stop = entry_spans(data, body)
                    pending.append((cast(State, held[index]), body))
    return placed


def _place_in_span(message: State, shift: i64, placed: dict[int, Field]) -> None:
    data, scope = message._data, message._scope
    pending = [(message._table, i64(message._start), i64(message._end))]
    while pending:
        table, at, end = pending.pop()
        while at < end:
            start = at
            field, body, stop, at = next_field(table.prepared(), scope, data, at)
            if field is None:
                break
            if field.extension:
                placed[start + shift] = field
            if field.holds_messages:
                pending.append((field.child, body, stop))


def deterministic_bytes(message: State) -> bytes:
    data, start, end, scope = span_of(message)
    return deterministic(message._table, scope, data, start, end)


def copied(message: State, table: Table, depth: i64) -> State:
    """Return an equal message that has bytes of its own, and a table of its type."""
    data = to_bytes(message)
    scope = _scope_of(message, data)
    try:
        survey(table, scope, data, 0, len(data), depth)
    except Fault:
        raise too_deep("copy or pickle") from None
    return view(table, data, 0, len(data), scope, message._flags & INHERITED)


def extensions_within(message: State) -> list[Field]:
    """List the extensions that are set anywhere in a message."""
    if not message._flags & EXTENDED:
        return []
    return list(dict.fromkeys(_extension_records(message, to_bytes(message)).values()))
