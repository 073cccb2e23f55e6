"""Prints JSON in Java's layout."""

from __future__ import annotations

from typing import Final, cast, final

from librt.base64 import b64encode
from librt.strings import BytesWriter, read_f64_le
from mypy_extensions import i64

from ...errors import show, too_deep
from .. import kinds, wire
from ..flatten import span_of
from ..freeze import frozen
from ..notation import masks, spelling, times
from ..notation.numbers import is_finite, put_number
from ..notation.quoting import put_quoted, quoted
from ..notation.reading import (
    FindType,
    by_key,
    find_value,
    put_spaces,
    run_end,
    type_of,
)
from ..parse import tidy_span
from ..scalars import scalar
from ..spans import Scope, entry_spans, next_field, packed_stop
from ..table import LIST, MAP, SCALAR, Field, Table
from ..utf8 import readable
from ..wire import MAX_DEPTH, record
from .problems import Problem, about, invalid, unknown_type

# Which fields are printed although they are not set; 0 means none.
WITHOUT_PRESENCE: Final = 1
ALL_BUT_OPTIONAL: Final = 2


@final
class Printing:
    """Prints one message."""

    def __init__(
        self,
        find_type: FindType | None,
        any_scope: Scope,
        defaults: i64,
        chosen: frozenset[object] | None,
        proto_names: bool,
        enums_as_ints: bool,
        compact: bool,
        sort_keys: bool,
    ) -> None:
        self._find_type = find_type
        self._any_scope = any_scope
        self._defaults = defaults
        self._chosen = chosen  # the only descriptors whose defaults are printed
        self._proto_names = proto_names
        self._enums_as_ints = enums_as_ints
        self._compact = compact
        self._sort_keys = sort_keys
        self._out = BytesWriter()
        self._data = b""
        self._indent: i64 = 0
        self._depth: i64 = -1

    def run(self, held: object) -> str:
        message = frozen(held)
        self._data, start, end, scope = span_of(message)
        try:
            self._message(message._table, scope, start, end)
        except Problem as problem:
            raise problem.restated(message._table) from None
        return self._out.getvalue().decode()

    def _open(self) -> None:
        self._out.append(ord("{"))
        self._indent += 2

    def _close(self) -> None:
        self._indent -= 2
        self._new_line()
        self._out.append(ord("}"))

    def _new_line(self) -> None:
        if not self._compact:
            self._out.append(ord("\n"))
            put_spaces(self._out, self._indent)

    def _begin_member(self) -> None:
        if self._out[-1] != ord("{"):
            self._out.append(ord(","))
        self._new_line()

    def _space(self) -> None:
        if not self._compact:
            self._out.append(ord(" "))

    def _key(self, key: bytes) -> None:
        self._begin_member()
        self._out.write(key)
        self._space()

    def _key_of(self, field: Field) -> bytes:
        spelled = spelling.of_field(field)
        return spelled.proto_key if self._proto_names else spelled.json_key

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Problem(str(too_deep("print")))

    def _message(self, table: Table, scope: Scope, at: i64, end: i64) -> None:
        self._descend()
        form = spelling.of_type(table).form
        if form == spelling.PLAIN:
            self._open()
            self._members(table, scope, at, end, True)
            self._close()
        elif form == spelling.CONTAINER:
            self._members(table, scope, at, end, False)
        elif form == spelling.VALUE:
            self._value(table, scope, at, end)
        elif form == spelling.ANY:
            self._any(table, at, end)
        else:
            self._flat(table, form, scope, at, end)
        self._depth -= 1

    def _members(
        self, table: Table, scope: Scope, at: i64, end: i64, keyed: bool
    ) -> None:
        """Print fields. One loop serves their elements too, to keep the stack small."""
        current: Field | None = None
        index: i64 = 0  # of the element of a list
        unset: i64 = 0  # the index of the first field that is not yet passed
        try:
            while at < end:
                start = at
                field, body, stop, at = next_field(table, scope, self._data, at)
                if field is None:
                    break
                if field is not current:
                    if current is not None and current.shape >= LIST:
                        self._close_several(current)
                    if keyed:
                        if self._defaults:
                            unset = self._unset_before(table, unset, field.number)
                        self._key(self._key_of(field))
                    if field.shape >= LIST:
                        self._open_several(field)
                    current = field
                    index = 0
                elif field.shape == LIST:
                    self._comma()
                    index += 1
                if field.packed:
                    self._packed(field, body, stop)
                elif not field.holds_messages:
                    self._scalar(field, self._data, body, stop)
                elif field.shape != MAP:
                    self._message(field.child, scope, body, stop)
                elif self._sort_keys:
                    at = self._sorted_entries(table, field, scope, start, end)
                else:
                    self._entry(field, scope, body)
        except Problem as problem:
            self._passed(problem, current, index, keyed)
            raise
        if current is not None and current.shape >= LIST:
            self._close_several(current)
        if not keyed and current is None:
            self._default(table.fields[0])
        elif keyed and self._defaults:
            self._unset_before(table, unset, wire.MAX_SIZE)

    def _passed(
        self, problem: Problem, field: Field | None, index: i64, keyed: bool
    ) -> None:
        if field is not None and field.shape == LIST:
            problem.passed(f"[{index}]")
        if field is not None and keyed:
            problem.passed("." + self._key_of(field)[1:-2].decode(), field)

    def _open_several(self, field: Field) -> None:
        if field.shape == MAP:
            self._open()
            self._depth += 1
        else:
            self._out.append(ord("["))

    def _close_several(self, field: Field) -> None:
        if field.shape == MAP:
            self._depth -= 1
            self._close()
        else:
            self._out.append(ord("]"))

    def _comma(self) -> None:
        self._out.append(ord(","))
        self._space()

    def _unset_before(self, table: Table, index: i64, number: i64) -> i64:
        """Print defaults, up to a field that is set. Return the index after that."""
        while index < len(table.fields) and table.fields[index].number <= number:
            field = table.fields[index]
            index += 1
            if field.number != number and self._has_default(field):
                self._key(self._key_of(field))
                self._default(field)
        return index

    def _has_default(self, field: Field) -> bool:
        spelled = spelling.of_field(field)
        if self._defaults == WITHOUT_PRESENCE:
            return not spelled.has_presence
        chosen = self._chosen
        return not spelled.is_optional and (
            chosen is None or field.descriptor in chosen
        )

    def _default(self, field: Field) -> None:
        if field.shape == SCALAR:
            default = spelling.of_field(field).default
            self._scalar(field, default, 0, len(default))
        else:
            self._open_several(field)
            self._close_several(field)

    def _scalar(self, field: Field, data: bytes, at: i64, end: i64) -> None:
        out, kind = self._out, field.kind
        if kind == kinds.STRING:
            if field.loose:
                data, at, end = readable(data, at, end)
            put_quoted(out, data, at, end)
        elif kind == kinds.ENUM:
            self._enum(field, data, at)
        elif kind == kinds.BYTES:
            out.append(ord('"'))
            out.write(b64encode(data[at:end]))
            out.append(ord('"'))
        elif field.wide or not is_finite(field, data, at):
            self._quoted_number(field, data, at)
        else:
            put_number(out, field, data, at)

    def _quoted_number(self, field: Field, data: bytes, at: i64) -> None:
        self._out.append(ord('"'))
        put_number(self._out, field, data, at)
        self._out.append(ord('"'))

    def _enum(self, field: Field, data: bytes, at: i64) -> None:
        spelled = spelling.of_enum(field.enum)
        name = spelled.json.find(data, at)
        if spelled.is_null:
            self._out.write(b"null")
        elif name is None or self._enums_as_ints:
            put_number(self._out, field, data, at)
        else:
            self._out.write(name)

    def _packed(self, field: Field, at: i64, end: i64) -> None:
        data = self._data
        while at < end:
            stop = packed_stop(field, data, at)
            self._scalar(field, data, at, stop)
            if stop < end:
                self._comma()
            at = stop

    def _sorted_entries(
        self, table: Table, field: Field, scope: Scope, at: i64, end: i64
    ) -> i64:
        """Print a whole map, and return where its records stop."""
        end = run_end(table, scope, field, self._data, at, end)
        for start, _stop in by_key(field, self._data, at, end, True):
            self._entry(field, scope, start)
        return end

    def _entry(self, field: Field, scope: Scope, at: i64) -> None:
        data, key, value = self._data, field.key, field.element
        first, last, start, stop = entry_spans(data, at)
        self._begin_member()
        if key.kind == kinds.STRING:
            put_quoted(self._out, data, first, last)
        else:
            self._quoted_number(key, data, first)
        self._out.append(ord(":"))
        self._space()
        if not value.holds_messages:
            self._scalar(value, data, start, stop)
            return
        try:
            self._message(value.child, scope, start, stop)
        except Problem as problem:
            problem.passed(f"[{show(scalar(key, data, first, last))}]")
            raise

    def _value(self, table: Table, scope: Scope, at: i64, end: i64) -> None:
        data = self._data
        if at < end:
            field, body, stop, _after = next_field(table, scope, data, at)
            if field is not None:
                if field.holds_messages:
                    self._message(field.child, scope, body, stop)
                elif is_finite(field, data, body):
                    self._scalar(field, data, body, stop)
                else:
                    text = "in JSON, a google.protobuf.Value cannot be "
                    raise about(text, str(read_f64_le(data, body)))
                return
        self._out.write(b"null")

    def _flat(self, table: Table, form: i64, scope: Scope, at: i64, end: i64) -> None:
        """Print a well-known type that JSON has as one scalar."""
        data, first = self._data, table.fields[0]
        if form == spelling.WRAPPER:
            body, stop = find_value(table, 1, data, at, end)
            if body < 0:
                self._default(first)
            else:
                self._scalar(first, data, body, stop)
            return
        try:
            if form == spelling.FIELD_MASK:
                end = run_end(table, scope, first, data, at, end)
                text = masks.to_json(_strings(first, data, at, end))
            else:
                seconds = cast(int, _get(table, 0, data, at, end))
                nanos = cast(int, _get(table, 1, data, at, end))
                if form == spelling.TIMESTAMP:
                    text = times.timestamp_text(seconds, nanos)
                else:
                    text = times.duration_text(seconds, nanos)
        except ValueError as error:
            raise invalid(table, error) from None
        written = text.encode()
        put_quoted(self._out, written, 0, len(written))

    def _any(self, table: Table, at: i64, end: i64) -> None:
        outer, scope = self._data, self._any_scope
        url = cast(str, _get(table, 0, outer, at, end))
        at, end = find_value(table, 2, outer, at, end)
        if not url and at == end:
            self._out.write(b"{}")
            return
        content = type_of(url, self._find_type)
        if content is None:
            raise unknown_type(url, "Cannot find type for url: ", url[:200])
        self._descend()
        try:
            left = MAX_DEPTH - self._depth
            self._data, at, end = tidy_span(content, scope, outer, at, end, left)
        except ValueError as error:
            raise invalid(content, error) from None
        self._open()
        self._key(b'"@type":')
        self._out.write(quoted(url))
        if spelling.of_type(content).form == spelling.PLAIN:
            self._members(content, scope, at, end, True)
            self._depth -= 1
        else:
            self._depth -= 1
            self._key(b'"value":')
            self._message(content, scope, at, end)
        self._close()
        self._data = outer


def _get(table: Table, index: i64, data: bytes, at: i64, end: i64) -> object:
    field = table.fields[index]
    body, stop = find_value(table, field.number, data, at, end)
    return field.default if body < 0 else scalar(field, data, body, stop)


def _strings(field: Field, data: bytes, at: i64, end: i64) -> list[str]:
    found: list[str] = []
    while at < end:
        _tag, body, stop, at = record(data, at)
        found.append(cast(str, scalar(field, data, body, stop)))
    return found
