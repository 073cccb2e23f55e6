"""Taking records, as messages or bytes, a batch at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from mypy_extensions import i64

from ...errors import InvalidProtocolBufferException, wrong_type
from .. import kinds, steps
from ..check import survey
from ..faults import Fault
from ..flatten import span_of
from ..normalise import tidied
from ..parse import parse
from ..spans import NO_EXTENSIONS
from ..state import BUILDER, State
from ..table import Field, Table
from ..values import checked_scalar
from ..wire import DEFAULT_DEPTH, MAX_SIZE
from .columns import Column, put_struct

# A batch ends at this many bytes of input, which keeps its offsets far below 2 GiB.
BATCH_SIZE: Final = 1 << 23

_BUFFER: Final = Field("record", kinds.BYTES)


def fill_batch(root: Column, records: Iterator[object], before: i64) -> bool:
    """Add rows to the struct of all columns. Tell whether there may be more."""
    table = root.layout.field.child
    size: i64 = 0
    for given in records:
        start: i64 = 0
        if type(given) is bytes and (tidy := _tidy(table, given)) is not None:
            data, end = tidy, i64(len(tidy))
        else:
            message = _message(table, given, before + root.rows)
            data, start, end, _scope = span_of(message)
        put_struct(root, data, start, end)
        size += end - start + 1
        if size >= BATCH_SIZE:
            return True
    return False


def _tidy(table: Table, data: bytes) -> bytes | None:
    """Spare a message for each record. None leaves it to `parse` to find the fault."""
    try:
        found = survey(table, NO_EXTENSIONS, data, 0, len(data), DEFAULT_DEPTH)
    except Fault:
        return None
    if found & steps.INCOMPLETE or len(data) > MAX_SIZE:
        return None
    return tidied(table, NO_EXTENSIONS, data) if found & steps.UNTIDY else data


def _message(table: Table, given: object, index: i64) -> State:
    if type(given) is not bytes:
        if isinstance(given, State):
            if given._table.descriptor is table.descriptor:
                if not given._flags & BUILDER:
                    return given
            raise _refused(table, given, index)
        try:
            given = checked_scalar(_BUFFER, given, False)
        except TypeError:
            raise _refused(table, given, index) from None
    assert isinstance(given, bytes)
    try:
        return parse(table, given, NO_EXTENSIONS, DEFAULT_DEPTH)
    except InvalidProtocolBufferException as error:
        raise type(error)(f"records[{index}]: {error}") from None


def _refused(table: Table, given: object, index: i64) -> TypeError:
    return wrong_type(f"records[{index}]", f"a {table.name} or its bytes", given)
