"""Records into an Arrow table, against ptars, which does that in Rust."""

from functools import partial

import ptars
import pyarrow

from frozenpb.arrow import to_table
from frozenpb.codec.wire import records

from .libraries import OURS, PTARS
from .timing import Contest


def to_arrow(shape, parsed):
    """From each record's bytes as the input has them, or from `parsed` messages."""
    ours = shape.schemas.find(OURS, shape.record_type)
    number = shape.descriptor.fields_by_name[shape.records].number
    payloads = [value for found, _, value in records(shape.data) if found == number]
    try:
        to_table([], ours)
    except ValueError:  # a recursive type, which ptars cannot cut
        return None
    config = ptars.PtarsConfig(enum_repr="string")
    pool = ptars.HandlerPool([shape.record_type.file], config)
    handler = pool.get_for_message(shape.record_type)
    if parsed:
        given = list(map(ours.parseFrom, payloads))
        theirs = list(getattr(shape.google, shape.records))
        peer = partial(pool.messages_to_record_batch, theirs, shape.record_type)
    else:
        given, column = payloads, pyarrow.array(payloads, pyarrow.binary())
        peer = [
            partial(handler.list_to_record_batch, payloads),
            partial(handler.array_to_record_batch, column),
        ]
    return Contest(
        {OURS: partial(to_table, given, ours), PTARS: peer},
        _rows(handler.list_to_record_batch(payloads)),
        lambda _, table: _rows(table),
    )


def _rows(table):
    return table.to_pylist(maps_as_pydicts="strict")


ARROW = {
    "Arrow table from bytes": (partial(to_arrow, parsed=False), 1.0),
    "Arrow table from messages": (partial(to_arrow, parsed=True), 1.0),
}
