"""From a document, or from plain values, to a message or into a builder."""

from __future__ import annotations

from typing import Any

from mypy_extensions import i64

from ..merge import merge_bytes
from ..notation.documents import NotText, utf8_of
from ..notation.reading import FindType
from ..parse import parse
from ..spans import Scope
from ..state import State
from ..table import Table
from ..wire import DEFAULT_DEPTH
from .dump import Dump
from .parser import Translation
from .problems import Problem
from .reader import Reader, malformed


def load(
    table: Table,
    builder: State | None,
    source: object,
    is_text: bool,
    find_type: FindType,
    scope: Scope,
    lenient: bool,
    limit: i64,
) -> Any:
    """Merge into a builder; without one, return a message."""
    reader = _reader(table, source, is_text, limit)
    job = Translation(reader, find_type, scope, lenient, limit)
    if builder is None:
        return parse(table, job.wire_bytes(table), scope, limit)
    job.note_target(builder)
    merge_bytes(builder, job.wire_bytes(table), scope, limit)
    return None


def _reader(table: Table, source: object, is_text: bool, limit: i64) -> Reader:
    # A level of messages takes at most an object and an array.
    deepest = 2 * max(limit, i64(DEFAULT_DEPTH)) + 2
    try:
        if is_text:
            return Reader(utf8_of(source), None, deepest)
        dump = Dump(limit)
        dump.put(source, deepest)
    except NotText as error:
        text = "Not valid UTF-8, or a lone surrogate"
        raise malformed(error.before, len(error.before), text) from None
    except Problem as problem:
        raise problem.restated(table) from None
    return Reader(dump.out.getvalue(), dump.foreign, deepest)
