"""From untrusted bytes to a message."""

from __future__ import annotations

from typing import Any

from mypy_extensions import i64, u8

from ..errors import UninitializedMessageException, too_large
from . import steps
from .check import survey
from .faults import Fault
from .normalise import tidied
from .required import missing
from .spans import NO_EXTENSIONS, Scope
from .state import EXTENDED, PARTIAL, State, view
from .table import FIELDLESS, Table
from .wire import MAX_SIZE, sliced


def checked_and_tidy(
    table: Table, data: bytes, scope: Scope, depth: i64
) -> tuple[bytes, u8]:
    """Return tidy bytes, and the flags that their message passes on."""
    if len(data) > MAX_SIZE:
        raise too_large(len(data))
    try:
        found = survey(table, scope, data, 0, len(data), depth)
    except Fault as fault:
        raise _refusal(fault, table, data, scope, depth) from None
    if found & steps.UNTIDY:
        data = tidied(table, scope, data)
        if found & steps.INCOMPLETE:
            # A map's value that was left out has come in, one level further down.
            found = survey(table, scope, data, 0, len(data), depth + 1)
    flags: u8 = PARTIAL if found & steps.INCOMPLETE else 0
    return data, flags if scope is NO_EXTENSIONS else flags | EXTENDED


def parse_partial(table: Table, data: bytes, scope: Scope, depth: i64) -> State:
    """Parse without insisting on required fields."""
    data, flags = checked_and_tidy(table, data, scope, depth)
    return view(table, data, 0, len(data), scope, flags)


def parse(table: Table, data: bytes, scope: Scope, depth: i64) -> State:
    message = parse_partial(table, data, scope, depth)
    if message._flags & PARTIAL and (paths := missing(message)):
        error = UninitializedMessageException(paths).asInvalidProtocolBufferException()
        unfinished: Any = message
        raise error.setUnfinishedMessage(unfinished)
    return message


def _refusal(
    fault: Fault, table: Table, data: bytes, scope: Scope, depth: i64
) -> Exception:
    sound: Any = parse_partial(table, data[: fault.sound_until], scope, depth)
    return fault.restated(table, depth).setUnfinishedMessage(sound)


def tidy_span(
    table: Table, scope: Scope, data: bytes, at: i64, end: i64, depth: i64
) -> tuple[bytes, i64, i64]:
    """Check bytes that make no message, such as an Any's, and return them tidy."""
    try:
        found = survey(table, scope, data, at, end, depth)
    except Fault as fault:
        fault.offset = fault.offset - at  # mypyc cannot compile -= here
        raise fault.restated(table, depth) from None
    if not found & steps.UNTIDY:
        return data, at, end
    data = tidied(table, scope, sliced(data, at, end))
    return data, 0, len(data)


def tidy_records(data: bytes, depth: i64) -> bytes:
    """Check bytes that have no type, and shorten their padded varints."""
    tidy, _start, _end = tidy_span(FIELDLESS, NO_EXTENSIONS, data, 0, len(data), depth)
    return tidy
