"""Any message as one tidy span, for all that works on bytes."""

from __future__ import annotations

from typing import cast

from mypy_extensions import i64

from ..errors import too_deep
from . import unknown
from .check import survey
from .faults import Fault
from .normalise import normalised
from .read import children
from .slots import extensions_of
from .spans import NO_EXTENSIONS, Scope, entry_spans, next_field
from .state import EXACT, EXTENDED, INHERITED, State, view
from .table import MAP, Field, Table
from .wire import MAX_DEPTH
from .write import to_bytes


def span_of(message: State) -> tuple[bytes, i64, i64, Scope]:
    """Return a message's data, start and end, and the scope to read them in."""
    if message._flags & EXACT:
        return message._data, i64(message._start), i64(message._end), message._scope
    data = to_bytes(message)
    return data, 0, len(data), _scope_of(message, data, 0, len(data), 0)


def _scope_of(message: State, data: bytes, at: i64, end: i64, depth: i64) -> Scope:
    """Return the scope in which a message's bytes, wherever they now lie, are it."""
    if not message._flags & EXTENDED:
        return NO_EXTENSIONS
    if message._flags & EXACT and message._scope.inner is None:
        return message._scope
    if depth > MAX_DEPTH:
        raise too_deep("copy or print")
    table = message._table
    own = {int(bound.field.number): bound.field for bound in extensions_of(message)}
    scope = Scope({table.descriptor: own})
    scope.unknown_from = end - len(unknown.unknown_bytes(message))
    inner: dict[int, Scope] = {}
    scope.inner = inner
    current: Field | None = None
    held: tuple[object, ...] = ()
    index: i64 = 0
    while at < scope.unknown_from:
        field, body, stop, at = next_field(table, scope, data, at)
        if field is None or not field.element.holds_messages:
            continue
        if field is not current:
            current, held, index = field, children(message, field), 0
        if field.shape == MAP:
            inner[body] = scope
            _key_start, _key_stop, body, stop = entry_spans(data, body)
        inner[body] = _scope_of(cast(State, held[index]), data, body, stop, depth + 1)
        index += 1
    return scope


def in_form(message: State, form: i64) -> bytes:
    """Return a message's DETERMINISTIC or CANONICAL bytes."""
    data, start, end, scope = span_of(message)
    return normalised(message._table, scope, data, start, end, form)


def copied(message: State, table: Table, depth: i64) -> State:
    """Return an equal message that has bytes of its own, and a table of its type."""
    data = to_bytes(message)
    scope = _scope_of(message, data, 0, len(data), 0)
    try:
        survey(table, scope, data, 0, len(data), depth)
    except Fault:
        raise too_deep("copy or pickle") from None
    return view(table, data, 0, len(data), scope, message._flags & INHERITED)


def extensions_within(message: State) -> list[Field]:
    """List the extensions that are set anywhere in a message."""
    found: dict[Field, None] = {}
    if message._flags & EXTENDED:
        data, at, end, scope = span_of(message)
        pending = [(message._table, scope, at, end)]
        while pending:
            table, scope, at, end = pending.pop()
            while at < end:
                field, body, stop, at = next_field(table.prepared(), scope, data, at)
                if field is not None and field.extension:
                    found[field] = None
                if field is not None and field.holds_messages:
                    pending.append((field.child, scope.below(body), body, stop))
    return list(found)
