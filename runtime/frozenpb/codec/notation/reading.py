"""What both printers read from tidy spans."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from librt.strings import BytesWriter, write_u64_le
from mypy_extensions import i64

from .. import kinds
from ..map_keys import sort_key
from ..spans import NO_EXTENSIONS, Scope, next_field
from ..table import Field, Table
from ..wire import EACH, record

# Returns the table of the type that has a full name, if an Any may hold it.
FindType: TypeAlias = Callable[[str], Table | None]


def put_spaces(buffer: BytesWriter, count: i64) -> None:
    filled = len(buffer) + count
    while count > 0:
        write_u64_le(buffer, 0x20 * EACH)
        count -= 8
    if count:
        buffer.truncate(filled)


def find_value(
    table: Table, number: i64, data: bytes, at: i64, end: i64
) -> tuple[i64, i64]:
    """Return where a singular field's value starts and stops; -1 twice without one."""
    while at < end:
        field, body, stop, at = next_field(table, NO_EXTENSIONS, data, at)
        if field is None:
            break
        if field.number == number:
            return body, stop
    return -1, -1


def run_end(
    table: Table, scope: Scope, field: Field, data: bytes, at: i64, end: i64
) -> i64:
    """Return where a field's records stop, given a position among them."""
    while at < end:
        tag, _body, _stop, after = record(data, at)
        if tag != field.tag:
            break
        if field.contested and next_field(table, scope, data, at)[0] is not field:
            break  # an unknown field of the same number
        at = after
    return at


def by_key(
    field: Field, data: bytes, at: i64, end: i64, as_utf8: bool
) -> list[tuple[int, int]]:
    """List the spans of a map's entries. Java's JSON sorts strings `as_utf8`."""
    key = field.key
    entries: list[tuple[Any, int, int]] = []
    while at < end:
        _tag, body, stop, at = record(data, at)
        _tag, first, last, _after = record(data, body)
        raw = as_utf8 and key.kind == kinds.STRING
        order = data[first:last] if raw else sort_key(key, data, first, last)
        entries.append((order, body, stop))
    entries.sort()
    return [(entry[1], entry[2]) for entry in entries]


def type_of(url: str, find: FindType | None) -> Table | None:
    _, slash, name = url.rpartition("/")
    return find(name) if slash and find is not None else None
