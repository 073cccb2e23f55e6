"""Messages as an Arrow table, and so for pandas, Polars and Parquet. Needs pyarrow."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Final, Literal

from .codec import kinds
from .codec.arrow import layout as forms
from .codec.arrow.columns import Column, assembled
from .codec.arrow.layout import Layout, layout_of
from .codec.arrow.records import fill_batch
from .codec.table import MAP, Table
from .core.message import Message
from .core.tables import table_of
from .errors import show, wrong_type
from .schema.descriptors import Descriptor

if TYPE_CHECKING:
    import pyarrow
    from typing_extensions import Buffer

__all__ = ["to_table"]

_PER_SECOND: Final = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_NUMBERS: Final = {
    "d": "float64",
    "f": "float32",
    "q": "int64",
    "Q": "uint64",
    "i": "int32",
    "I": "uint32",
    "?": "bool",
}


def to_table(
    records: Iterable[Message | Buffer],
    message_type: type[Message] | Descriptor,
    /,
    *,
    fields: Iterable[str] | None = None,
    time_unit: Literal["s", "ms", "us", "ns"] = "ns",
) -> pyarrow.Table:
    """Return a row for each message, or each message's bytes, and a column for each field.

    `fields` chooses columns, and with dots the parts of one: `["name", "child.name"]`.
    Timestamps and durations are cut to `time_unit`; "ns" spans the years 1678 to 2261.
    """
    import pyarrow

    if sys.byteorder != "little":  # pyarrow reads buffers in the machine's own order
        raise NotImplementedError("to_table needs a little-endian machine")
    if time_unit not in _PER_SECOND:
        raise ValueError(f"time_unit must be s, ms, us or ns, not {show(time_unit)}")
    layout = _typed_layout(_table_of(message_type), fields, time_unit)
    remaining = iter(records)
    batches = []
    rows, more = 0, True
    while more:
        root = Column(layout, _PER_SECOND[time_unit], False)
        more = fill_batch(root, remaining, rows)
        array = assembled(
            root, root.rows, pyarrow.py_buffer, pyarrow.Array.from_buffers
        )
        batches.append(pyarrow.RecordBatch.from_struct_array(array))
        rows += root.rows
    return pyarrow.Table.from_batches(batches)


def _table_of(message_type: object) -> Table:
    if isinstance(message_type, Descriptor):
        return table_of(message_type, False)
    table = getattr(message_type, "_TABLE", None)
    if not (isinstance(message_type, type) and isinstance(table, Table)):
        raise wrong_type("to_table", "a message class or a Descriptor", message_type)
    return table


def _typed_layout(table: Table, fields: Iterable[str] | None, unit: str) -> Layout:
    """The layout of a whole type is kept, as a wide one takes longer than its rows."""
    key = Layout, unit
    derived = table.prepared().descriptor.derived if fields is None else {}
    if key not in derived:
        layout = layout_of(table, None if fields is None else _paths(fields))
        _give_type(layout, unit)
        derived[key] = layout
    found: Layout = derived[key]
    return found


def _paths(fields: Iterable[str]) -> list[str]:
    paths = list(fields)
    if isinstance(fields, str) or not all(isinstance(path, str) for path in paths):
        raise wrong_type("fields", "a list of names", fields)
    return paths


def _give_type(layout: Layout, unit: str) -> Any:
    import pyarrow

    field, form = layout.field, layout.form
    inner = {name: _give_type(child, unit) for name, child in layout.named.items()}
    if form == forms.STRUCT:
        found = pyarrow.struct(inner)
    elif form == forms.SEVERAL and field.shape == MAP:
        found = pyarrow.map_(*(each.type for each in inner["item"]))
        layout.children[0].arrow_type = found.field(0).type  # its key is never null
    elif form == forms.SEVERAL:
        found = pyarrow.list_(inner["item"])
    elif form == forms.TIME:
        is_span = field.child.name == "google.protobuf.Duration"
        found = pyarrow.duration(unit) if is_span else pyarrow.timestamp(unit, "UTC")
    elif form in (forms.TEXT, forms.NAME):
        found = pyarrow.binary() if field.kind == kinds.BYTES else pyarrow.string()
    else:
        found = pyarrow.type_for_alias(_NUMBERS[field.code])
    layout.arrow_type = found
    return found
