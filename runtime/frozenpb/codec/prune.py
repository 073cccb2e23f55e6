"""Leaving out the unknown fields of a parsed message."""

from __future__ import annotations

from mypy_extensions import i64

from .output import Output
from .spans import Scope, next_field
from .state import INHERITED, State, view
from .table import Table


def without_unknown(parsed: State) -> State:
    """The parse has bounded its depth, and given it a scope that goes by number."""
    table, scope, out = parsed._table, parsed._scope, Output()
    _put_known(out, table, scope, parsed._data, i64(parsed._start), i64(parsed._end))
    data = out.finish()
    return view(table, data, 0, len(data), scope, parsed._flags & INHERITED)


def _put_known(
    out: Output, table: Table, scope: Scope, data: bytes, at: i64, end: i64
) -> None:
    while at < end:
        start = at
        field, body, stop, at = next_field(table, scope, data, at)
        if field is None:
            return
        if field.holds_messages:
            mark = out.begin_message(field)
            _put_known(out, field.child.prepared(), scope, data, body, stop)
            out.end_message(field, mark)
        else:
            out.span(data, start, at)
