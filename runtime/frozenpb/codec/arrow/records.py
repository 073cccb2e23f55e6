"""Taking records, as messages or bytes, a batch at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from mypy_extensions import i64

from ...errors import InvalidProtocolBufferException, wrong_type
from .. import kinds
from ..flatten import span_of
from ..parse import checked_and_tidy, parse
from ..spans import NO_EXTENSIONS
from ..state import BUILDER, State
from ..table import Field, Table
from ..values import checked_scalar
from ..wire import DEFAULT_DEPTH
from .columns import Column, put_struct

# A batch ends at this many bytes of input, which keeps its offsets far below 2 GiB.
BATCH_SIZE: Final = 1 << 23

_BUFFER: Final = Field("record", kinds.BYTES)


def fill_batch(root: Column, records: Iterator[object], before: i64) -> bool:
    """Add rows to the struct of all columns. Tell whether there may be more."""
    table = root.layout.field.child
    size: i64 = 0
    for given in records:
        try:
            data, start, end = _span(table, given, before + root.rows)
        except InvalidProtocolBufferException as error:
            raise type(error)(f"records[{before + root.rows}]: {error}") from None
        put_struct(root, data, start, end)
        size += end - start + 1
        if size >= BATCH_SIZE:
            return True
    return False


def _span(table: Table, given: object, index: i64) -> tuple[bytes, i64, i64]:
    if type(given) is not bytes:
        if isinstance(given, State):
            if given._table.descriptor is table.descriptor:
                if not given._flags & BUILDER:
                    data, start, end, _scope = span_of(given)
                    return data, start, end
            raise _refused(table, given, index)
        try:
            given = checked_scalar(_BUFFER, given, False)
        except TypeError:
            raise _refused(table, given, index) from None
    assert isinstance(given, bytes)
    data, may_lack = checked_and_tidy(table, given, NO_EXTENSIONS, DEFAULT_DEPTH)
    if may_lack:
        parse(table, given, NO_EXTENSIONS, DEFAULT_DEPTH)
    return data, 0, len(data)


def _refused(table: Table, given: object, index: i64) -> TypeError:
    """A whole record in another form may hold secrets, so only its type is named."""
    return wrong_type(f"records[{index}]", f"a {table.name} or its bytes", given)
