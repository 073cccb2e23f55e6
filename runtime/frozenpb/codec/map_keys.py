"""The order of a map's keys, read from their bytes."""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import i64

from . import kinds, wire
from .table import Field
from .wire import record

# Java sorts strings by UTF-16 units, which puts U+E000 to U+FFFF after all others.
_AS_UTF16: Final = bytes.maketrans(b"\xee\xef", b"\xf5\xf6")


def sort_key(key: Field, data: bytes, start: i64, stop: i64) -> Any:
    """Return what orders map keys as Java does: all numbers count as signed."""
    if key.kind == kinds.STRING:
        return data[start:stop].translate(_AS_UTF16)
    if start == stop:
        return 0
    bits = kinds.narrowed(key.kind, wire.numeric(key.wire_type, data, start)[0])
    if key.kind == kinds.SINT32 or key.kind == kinds.SINT64:
        return wire.unzigzag(bits)
    return wire.signed(bits if key.wide else kinds.narrowed(kinds.INT32, bits))


def entry_key(key: Field, data: bytes, at: i64, end: i64) -> Any:
    """Return the `sort_key` of a map entry, which need not be tidy."""
    start = stop = at
    while at < end:
        tag, body, finish, at = record(data, at)
        if tag == key.tag:
            start, stop = body, finish
    return sort_key(key, data, start, stop)
