"""Prints the text format."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, TypeAlias, final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8

from ...errors import REDACTED, InvalidProtocolBufferException, too_deep
from .. import kinds, wire
from ..check import survey
from ..faults import Fault
from ..flatten import span_of
from ..freeze import frozen
from ..map_keys import entry_key
from ..notation import spelling
from ..notation.escapes import escape, put_escaped
from ..notation.numbers import put_integer, put_real, put_unsigned
from ..notation.reading import (
    FindType,
    by_key,
    find_value,
    put_spaces,
    run_end,
    type_of,
)
from ..parse import tidy_span
from ..scalars import encoded
from ..spans import NO_EXTENSIONS, Scope, field_record, next_field, packed_stop
from ..table import FIELDLESS, LIST, MAP, Field, Table
from ..utf8 import readable
from ..wire import DEFAULT_DEPTH, MAX_DEPTH, record
from .tokens import is_type_url

# What is hidden.
NOTHING: Final = 0
MARKED: Final = 1  # the fields that the schema says are secrets
MARKED_AND_UNKNOWN: Final = 2

# Returns the extension that a type of this name has at this number, if any.
FindExtension: TypeAlias = Callable[[str, int], Field | None]

# A level of an unknown message takes more stack than MAX_DEPTH allows for.
_DEEPEST_UNKNOWN: Final = 32
_HIDDEN: Final = REDACTED.encode()
_UNKNOWN_NAMES: Final = {
    wire.VARINT: b"UNKNOWN_VARINT ",
    wire.FIXED32: b"UNKNOWN_FIXED32 ",
    wire.FIXED64: b"UNKNOWN_FIXED64 ",
    wire.DELIMITED: b"UNKNOWN_STRING ",
}


@final
class Printing:
    """Prints one thing: each public method returns all that has been printed."""

    def __init__(
        self,
        only_ascii: bool,
        single_line: bool,
        unknown_fields: bool,
        find_type: FindType | None,
        any_scope: Scope,
        short_lists: bool,
        hides: i64,
        type_in_use: FindType,
        extension_in_use: FindExtension,
    ) -> None:
        self._only_ascii = only_ascii
        self._single_line = single_line
        self._unknown_fields = unknown_fields
        self._find_type = find_type
        self._any_scope = any_scope
        self._short_lists = short_lists
        self._hides = hides
        self._type_in_use = type_in_use
        self._extension_in_use = extension_in_use
        self._seeks_secrets = False  # in bytes that are decoded only to find them
        self.hidden: i64 = 0  # how many secrets it has met
        self._out: Final = BytesWriter()
        self._data = b""
        self._depth: i64 = 0
        self._sorts_maps = True

    def message(self, held: object) -> str:
        self._state(held)
        return self._result()

    def records(self, table: Table, data: bytes) -> str:
        """Print checked bytes as the unknown fields of a type."""
        self._data = data
        self._unknown(table, 0, len(data))
        return self._result()

    def record_value(self, data: bytes) -> str:
        """Print one checked record, without its number."""
        self._data = data
        tag, body, stop, _after = record(data, 0)
        if tag & 7 == wire.START_GROUP:
            return self.records(FIELDLESS, data[body:stop])
        self._unknown_value(tag & 7, body, stop)
        return self._result()

    def field(self, field: Field, values: list[object]) -> str:
        """Print a field that has these stored values; for a map, these entries."""
        if field.shape == MAP:
            values = sorted(values, key=lambda entry: _key_of(field, entry))
        for index, value in enumerate(values):
            if field.holds_messages:
                self._open(spelling.of_field(field).label)
                if self._enters(field):
                    self._state(value)
                self._close()
            else:
                self._before_scalar(field, index == 0)
                self._stored(field, value)
                self._after_scalar(field, index == len(values) - 1)
        return self._result()

    def value(self, field: Field, value: object) -> str:
        if not field.holds_messages:
            self._stored(field, value)
        elif self._enters(field):
            self._state(value)
        return self._result()

    def _result(self) -> str:
        return self._out.getvalue().decode()

    def _state(self, held: object) -> None:
        message = frozen(held)
        self._data, start, end, scope = span_of(message)
        self._message(message._table, scope, start, end)

    def _stored(self, field: Field, value: object) -> None:
        data = self._data = encoded(field, value)
        start = wire.varint(data, 0)[1] if field.wire_type == wire.DELIMITED else 0
        self._scalar(field, start, len(data))

    def _begin_line(self) -> None:
        if not self._single_line:
            put_spaces(self._out, 2 * self._depth)

    def _end_line(self) -> None:
        self._out.append(u8(32) if self._single_line else u8(10))

    def _open(self, label: bytes) -> None:
        self._begin_line()
        self._out.write(label)
        self._descend()

    def _descend(self) -> None:
        self._end_line()
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise too_deep("print")

    def _ascend(self) -> None:
        self._depth -= 1
        self._begin_line()
        self._out.append(ord("}"))

    def _close(self) -> None:
        self._ascend()
        self._end_line()

    def _conceals(self, field: Field) -> bool:
        if not (field.redacted and self._hides):
            return False
        self.hidden += 1
        return True

    def _enters(self, field: Field) -> bool:
        """Tell whether a child is printed. If not, put a line in its place."""
        if not self._conceals(field):
            return True
        self._begin_line()
        self._out.write(_HIDDEN)
        self._end_line()
        return False

    def _message(self, table: Table, scope: Scope, at: i64, end: i64) -> None:
        if spelling.of_type(table).form == spelling.ANY:
            if self._expand(table, at, end) or self._expand_secret(table, at, end):
                return
        while at < end:
            start = at
            field, body, stop, at = next_field(table, scope, self._data, at)
            if field is None:
                if self._unknown_fields:
                    self._unknown(table, start, end)
                elif self._seeks_secrets:
                    self.hidden += 1  # or an Any's bytes would show what is left out
                return
            if field.shape == MAP and self._sorts_maps:
                at = run_end(table, scope, field, self._data, at, end)
                self._map(field, scope, start, at)
            elif field.holds_messages:
                self._child(field, scope, body, stop)
            elif field.shape == LIST:
                at = run_end(table, scope, field, self._data, at, end)
                self._list(field, start, at)
            else:
                self._before_scalar(field, True)
                self._scalar(field, body, stop)
                self._end_line()

    def _child(self, field: Field, scope: Scope, at: i64, end: i64) -> None:
        self._open(spelling.of_field(field).label)
        if self._enters(field):
            self._message(field.child, scope, at, end)
        self._close()

    def _map(self, field: Field, scope: Scope, at: i64, end: i64) -> None:
        for start, stop in by_key(field, self._data, at, end, False):
            self._child(field, scope, start, stop)

    def _list(self, field: Field, at: i64, end: i64) -> None:
        if field.packed:
            _tag, at, end, _after = record(self._data, at)
        first = at
        while at < end:
            self._before_scalar(field, at == first)
            if field.packed:
                body, stop = at, packed_stop(field, self._data, at)
                at = stop
            else:
                _tag, body, stop, at = record(self._data, at)
            self._scalar(field, body, stop)
            self._after_scalar(field, at == end)

    def _before_scalar(self, field: Field, is_first: bool) -> None:
        is_short = self._short_lists and field.shape == LIST
        if is_first or not is_short:
            self._begin_line()
            self._out.write(spelling.of_field(field).label)
        if is_short:
            self._out.write(b"[" if is_first else b", ")

    def _after_scalar(self, field: Field, is_last: bool) -> None:
        if not (self._short_lists and field.shape == LIST):
            self._end_line()
        elif is_last:
            self._out.append(ord("]"))
            self._end_line()

    def _scalar(self, field: Field, at: i64, end: i64) -> None:
        data = self._data
        if self._conceals(field):
            self._out.write(_HIDDEN)
        elif field.wire_type == wire.DELIMITED:
            if field.loose:
                data, at, end = readable(data, at, end)
            self._quoted(data, at, end, self._only_ascii or field.kind == kinds.BYTES)
        else:
            bits, _after = wire.numeric(field.wire_type, data, at)
            if field.kind == kinds.ENUM:
                spelling.of_enum(field.enum).text.put(self._out, wire.signed(bits))
            elif field.kind <= kinds.FLOAT:
                put_real(self._out, field.kind, bits)
            else:
                put_integer(self._out, field.kind, bits)

    def _quoted(self, data: bytes, at: i64, end: i64, only_ascii: bool) -> None:
        self._out.append(ord('"'))
        put_escaped(self._out, data, at, end, only_ascii)
        self._out.append(ord('"'))

    def _expand(self, table: Table, at: i64, end: i64) -> bool:
        """Print an Any's content, if it is valid and a parser could read its url back."""
        if self._find_type is None and not self._seeks_secrets:
            return False
        outer, scope, sorts = self._data, self._any_scope, self._sorts_maps
        start, stop = find_value(table, 1, outer, at, end)
        url = outer[start:stop].decode(errors="replace")
        content = type_of(url, self._find_type)
        if content is None and self._seeks_secrets:
            content = type_of(url, self._type_in_use)
        at, end = find_value(table, 2, outer, at, end)
        if content is None:
            hides = self._seeks_secrets and self._hides == MARKED_AND_UNKNOWN
            return hides and at < end and self._conceal_content(outer, start, stop)
        if not (self._hides or is_type_url(url)):
            return False
        at, end = self._enter(content, scope, max(at, i64(0)), max(end, i64(0)))
        if at < 0:
            hides = self._hides > MARKED or self._hides == MARKED and _may_hide(content)
            return hides and self._conceal_content(outer, start, stop)
        # An Any is compared by its bytes, so the order of a map's entries matters.
        self._sorts_maps = False
        self._open(f"[{escape(outer[start:stop])}] {{".encode())
        self._message(content, scope, at, end)
        self._close()
        self._data, self._sorts_maps = outer, sorts
        return True

    def _enter(self, table: Table, scope: Scope, at: i64, end: i64) -> tuple[i64, i64]:
        """Go on in the tidy form of some bytes. Return its span; -1 twice without one."""
        size, left = end - at, MAX_DEPTH - self._depth - 1
        try:
            self._data, at, end = tidy_span(table, scope, self._data, at, end, left)
        except InvalidProtocolBufferException:
            return -1, -1
        if self._hides and end - at != size and _may_hide(table):
            self.hidden += 1  # a value that a later one overwrote is still in the bytes
        return at, end

    def _conceal_content(self, data: bytes, at: i64, end: i64) -> bool:
        """Print an Any's url without its bytes."""
        self.hidden += 1
        for line in f'type_url: "{escape(data[at:end])}"', f"value: {REDACTED}":
            self._begin_line()
            self._out.write(line.encode())
            self._end_line()
        return True

    def _expand_secret(self, table: Table, at: i64, end: i64) -> bool:
        """An Any's bytes would give its secrets away, so one that has any is expanded."""
        size, hidden = len(self._out), self.hidden
        if not self._hides or self._seeks_secrets:
            return False
        self._seeks_secrets = True
        self._expand(table, at, end)
        self._seeks_secrets = False
        return self._keeps(size, hidden)

    def _keeps(self, size: i64, hidden: i64) -> bool:
        """Take back what was printed since then, unless it hid something."""
        if self.hidden == hidden:
            self._out.truncate(size)
        return self.hidden > hidden

    def _unknown(self, table: Table, at: i64, end: i64) -> None:
        for rank, body, stop, wire_type in _sorted_records(table, self._data, at, end):
            self._begin_line()
            put_unsigned(self._out, rank >> 3)
            field = self._meant(table, rank >> 3)
            is_group = wire_type == wire.START_GROUP
            may_nest = is_group or wire_type == wire.DELIMITED
            if field is not None and self._conceals(field):
                self._out.write(b": " + _HIDDEN)
            elif not (field and may_nest and self._decode_secret(field, body, stop)):
                self._out.write(b" " if is_group else b": ")
                self._unknown_value(wire_type, body, stop)
            self._end_line()

    def _meant(self, table: Table, number: i64) -> Field | None:
        """Return the field whose secrets an unknown record of this number may hold."""
        if not self._hides:
            return None
        field = table.find(number)
        if field is None and table.extendable:
            return self._extension_in_use(table.name, number)
        return field

    def _decode_secret(self, field: Field, at: i64, end: i64) -> bool:
        """Print an unknown record as its field's message, if that has any secret."""
        content, outer, seeks = field.child, self._data, self._seeks_secrets
        if self._hides != MARKED or not (field.holds_messages and _may_hide(content)):
            return False
        size, hidden = len(self._out), self.hidden
        if self._depth < _DEEPEST_UNKNOWN:
            at, end = self._enter(content, NO_EXTENSIONS, at, end)
        if self._depth >= _DEEPEST_UNKNOWN or at < 0:
            self.hidden += 1
            self._out.write(b": " + _HIDDEN)
            return True
        self._seeks_secrets = True
        self._out.write(b" {")
        self._descend()
        self._message(content, NO_EXTENSIONS, at, end)
        self._ascend()
        self._data, self._seeks_secrets = outer, seeks
        # Within another search, printing it again would double the time at each level.
        return seeks or self._keeps(size, hidden)

    def _unknown_value(self, wire_type: i64, at: i64, end: i64) -> None:
        data, out = self._data, self._out
        if wire_type == wire.START_GROUP or (
            wire_type == wire.DELIMITED and self._is_message(at, end)
        ):
            out.append(ord("{"))
            self._descend()
            self._unknown(FIELDLESS, at, end)
            self._ascend()
        elif self._hides == MARKED_AND_UNKNOWN:
            self.hidden += 1
            out.write(_UNKNOWN_NAMES[wire_type] + _HIDDEN)
        elif wire_type == wire.DELIMITED:
            self._quoted(data, at, end, True)
        elif wire_type == wire.VARINT:
            put_unsigned(out, wire.varint(data, at)[0])
        else:
            out.write(b"0x" + data[at:end][::-1].hex().encode())

    def _is_message(self, at: i64, end: i64) -> bool:
        """Java shows unknown bytes as a message whenever they parse as one."""
        if self._depth >= DEFAULT_DEPTH:
            return False
        try:
            survey(FIELDLESS, NO_EXTENSIONS, self._data, at, end, DEFAULT_DEPTH)
        except Fault:
            return False
        return True


def _may_hide(table: Table) -> bool:
    return bool(table.prepared().descriptor.may_hold_secret)


def _key_of(field: Field, entry: object) -> Any:
    data, start, end, _scope = span_of(frozen(entry))
    return entry_key(field.key, data, start, end)


def _sorted_records(
    table: Table, data: bytes, at: i64, end: i64
) -> list[tuple[int, int, int, int]]:
    """List each record's rank, span and wire type. An item is the field it carries."""
    found: list[tuple[int, int, int, int]] = []
    while at < end:
        tag, body, stop, at = field_record(table, data, at)
        found.append((tag >> 3 << 3 | wire.WIRE_ORDER[tag & 7], body, stop, tag & 7))
    found.sort()
    return found
