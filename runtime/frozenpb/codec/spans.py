"""Walking a tidy span, which is a message as Java would write it.

Its fields come by number, each once and with its declared packing. No varint is
padded, no zero without presence is written, and at most one member of a oneof is. A map
entry has its key, then its value, and nothing else, and no key repeats. Unknown fields
come last, in the order in which they arrived.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, u64

from . import kinds, wire
from .table import MAP, Field, Table
from .wire import record, signed, varint

_VALUE_TAG: Final = 2 << 3 | wire.VARINT


@final
class Extensions:
    """Those of one type, by number."""

    def __init__(self, owner: object, known: dict[int, Field]) -> None:
        self.owner = owner
        self.fields = vec[Field]([known[number] for number in sorted(known)])
        self.by_name: dict[object, dict[str, Field]] = {}  # in JSON and in text

    def find(self, number: i64) -> Field | None:
        low: i64 = 0
        high: i64 = len(self.fields)
        while low < high:
            middle = (low + high) >> 1
            found = self.fields[middle].number
            if found == number:
                return self.fields[middle]
            if found < number:
                low = middle + 1
            else:
                high = middle
        return None


_NONE_KNOWN: Final = Extensions(None, {})


@final
class Scope:
    """Says which numbers of a span are extensions.

    That of a registry goes by type and number. The parts of a built message may have come
    from different registries, so its scope has each record `placed` by its position.
    """

    def __init__(self, extensions: dict[object, dict[int, Field]]) -> None:
        """Take the extensions by the descriptor of the type that they extend."""
        self._by_owner = {o: Extensions(o, known) for o, known in extensions.items()}
        self._recent = _NONE_KNOWN
        self.placed: dict[int, Field] | None = None
        # Whether any handle may read an unknown field, as it may a custom option.
        self.lenient = False

    def extensions(self, table: Table) -> Extensions:
        """Return those that a registry has for a type."""
        return self._by_owner.get(table.descriptor, _NONE_KNOWN)

    def find(self, table: Table, number: i64, at: i64) -> Field | None:
        """Return the field or extension for the number of the record that starts here."""
        field = table.find(number)
        if field is not None or not table.extendable:
            return field
        placed = self.placed
        if placed is not None:
            return placed.get(at)
        return self._extension(table.descriptor, number)

    def _extension(self, owner: object, number: i64) -> Field | None:
        known = self._recent
        if known.owner is not owner and self._by_owner:
            known = self._recent = self._by_owner.get(owner, _NONE_KNOWN)
        return known.find(number)


NO_EXTENSIONS: Final = Scope({})


def scope_of_one(extension: Field) -> Scope:
    return Scope({extension.owner: {int(extension.number): extension}})


def is_stray(field: Field, data: bytes, at: i64, end: i64) -> bool:
    """Tell whether a closed enum lacks the number in a value, or in a map entry."""
    bits = varint(data, at)[0] if field.shape != MAP else u64(0)
    while field.shape == MAP and at < end:
        tag, body, _stop, at = record(data, at)
        if tag == _VALUE_TAG:
            bits, _after = varint(data, body)
    return field.enum.find(signed(kinds.narrowed(kinds.ENUM, bits))) is None


def field_record(table: Table, data: bytes, at: i64) -> tuple[i64, i64, i64, i64]:
    """Read a record. A MessageSet's item is shown as the field that it carries."""
    tag, body, stop, after = record(data, at)
    if table.message_set and tag == wire.ITEM_START:
        number, start, end = wire.item(data, body, stop)
        if number:
            return number << 3 | wire.DELIMITED, start, end, after
    return tag, body, stop, after


def next_field(
    table: Table, scope: Scope, data: bytes, at: i64
) -> tuple[Field | None, i64, i64, i64]:
    """Return a record's field, where its value starts and stops, and where it ends.

    None means that this record and all after it are unknown fields.
    """
    tag, body, stop, after = record(data, at)
    field = table.find(tag >> 3)
    if field is None or field.tag != tag or field.closed:
        return _doubtful_field(table, scope, data, at)
    return field, body, stop, after


def _doubtful_field(
    table: Table, scope: Scope, data: bytes, at: i64
) -> tuple[Field | None, i64, i64, i64]:
    """The same, for a record that its tag alone does not explain."""
    tag, body, stop, after = field_record(table, data, at)
    field = scope.find(table, tag >> 3, at)
    if field is None or field.tag != tag:
        return None, body, stop, after
    if field.closed and not field.packed and is_stray(field, data, body, stop):
        return None, body, stop, after
    return field, body, stop, after


def entry_spans(data: bytes, at: i64) -> tuple[i64, i64, i64, i64]:
    """Return where a tidy map entry's key starts and stops, and then its value."""
    _tag, key_start, key_stop, at = record(data, at)
    _tag, value_start, value_stop, _after = record(data, at)
    return key_start, key_stop, value_start, value_stop


def packed_stop(field: Field, data: bytes, at: i64) -> i64:
    """Return where one value of a packed list stops."""
    if field.wire_type != wire.VARINT:
        return at + wire.fixed_size(field.wire_type)
    while data[at] >= 128:
        at += 1
    return at + 1
