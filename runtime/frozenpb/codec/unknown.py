"""The unknown fields of a message, which stay bytes."""

from __future__ import annotations

from typing import Final, cast, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from . import kinds
from .map_keys import entry_key
from .output import Output, put_span
from .read import as_items
from .scalars import encoded
from .slots import own_slots, slots_of
from .spans import field_record
from .state import THAWED, Items, Run, State, run_of
from .table import ABSENT, MAP, Field, Table
from .write import put_runs

# Unknown fields are held as a list is, whose parts are all Runs.
_RECORDS: Final = Field("unknown fields", kinds.BYTES, repeated=True)


@final
class _Census:
    """The numbers among unknown fields, and for a map's strays each number and key."""

    def __init__(self) -> None:
        self.found: Final[set[object]] = set()
        self._parts: i64 = 0  # how many are counted; they are only ever added to

    def catch_up(self, table: Table, parts: list[object]) -> None:
        for part in parts[self._parts :]:
            run = cast(Run, part)
            at = run.start
            while at < run.end:
                tag, body, stop, at = field_record(table, run.data, at)
                self.found.add(tag >> 3)
                field = table.find(tag >> 3)
                if field is not None and field.shape == MAP and tag == field.tag:
                    self.found.add(
                        (tag >> 3, entry_key(field.key, run.data, body, stop))
                    )
        self._parts = len(parts)


def _census_of(builder: State) -> set[object]:
    items = unknown_items(builder)
    assert items is not None
    census = items.census
    if not isinstance(census, _Census):
        census = items.census = _Census()
    census.catch_up(builder._table, items.parts)
    return census.found


def unknown_bytes(message: State) -> bytes:
    held = slots_of(message)[message._table.unknown_slot]
    if held is ABSENT:
        return b""
    out = Output()
    put_runs(out, held)
    return out.finish()


def unknown_items(message: State) -> Items | None:
    """Return them in the form that can keep what is `shown`; None if there are none."""
    slots, index = slots_of(message), message._table.unknown_slot
    held = slots[index]
    if isinstance(held, Run):
        held = slots[index] = as_items(_RECORDS, held, False)
    return held if isinstance(held, Items) else None


def set_unknown(builder: State, data: bytes) -> None:
    held = run_of(data, 1) if data else ABSENT
    own_slots(builder)[builder._table.unknown_slot] = held


def add_unknown_bytes(builder: State, data: bytes) -> None:
    if data:
        add_unknown(builder, run_of(data, 1))


def add_unknown(builder: State, added: object) -> None:
    """Append what another message's slot holds."""
    slots, index = own_slots(builder), builder._table.unknown_slot
    held = slots[index]
    if held is ABSENT:
        slots[index] = added
        return
    if not (isinstance(held, Items) and held.editable):
        held = slots[index] = as_items(_RECORDS, held, True)
        builder._flags |= THAWED
    held.parts += added.parts if isinstance(added, Items) else [added]
    held.shown = None


def has_unknown(builder: State) -> bool:
    return builder._slots[builder._table.unknown_slot] is not ABSENT


def take_unknown(
    builder: State, field: Field, keys: list[object] | None, whole_oneof: bool = True
) -> bytes:
    """Remove and return the older data that a reader would let undo an edit.

    That is the records of the field's number, or of its oneof's closed enums; for a map,
    only the entries of `keys`, if they are given.
    """
    rivals = {int(each.tag) for each in field.members if each.closed and whole_oneof}
    chosen = None if keys is None else {_sort_key(field.key, key) for key in keys}
    sought: list[object] = [field.number, *[tag >> 3 for tag in rivals]]
    if chosen is not None:
        sought = [(field.number, key) for key in chosen]
    if _census_of(builder).isdisjoint(sought):
        return b""
    data = unknown_bytes(builder)
    kept, taken = BytesWriter(), BytesWriter()
    at: i64 = 0
    while at < len(data):
        start = at
        tag, body, stop, at = field_record(builder._table, data, at)
        is_own = tag >> 3 == field.number and (field.closed or field.extension)
        goes = is_own or tag in rivals
        if goes and chosen is not None:
            goes = tag == field.tag and entry_key(field.key, data, body, stop) in chosen
        put_span(taken if goes else kept, data, start, at)
    if len(taken):
        set_unknown(builder, kept.getvalue())
    return taken.getvalue()


def _sort_key(field: Field, key: object) -> object:
    entry = bytes([field.tag]) + encoded(field, key)
    return entry_key(field, entry, 0, len(entry))
