"""Prints JSON in Java's layout."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, cast, final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8, u64

from ...errors import show, too_deep
from .. import wire
from ..flatten import span_of
from ..freeze import frozen
from ..notation import spelling
from ..notation.quoting import quoted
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
from ..spans import Scope, entry_spans, field_record, next_field
from ..state import State
from ..table import LIST, SCALAR, Table
from ..wire import MAX_DEPTH, delimited, record, varint
from . import layout as layouts
from . import literals
from .layout import Layout, Member
from .problems import Problem, invalid, unknown_type

# Which fields are printed although they are not set; 0 means none.
WITHOUT_PRESENCE: Final = 1
ALL_BUT_OPTIONAL: Final = 2


@final
class Settings:
    def __init__(
        self,
        find_type: FindType,
        any_scope: Callable[[], Scope],
        style: i64,
        defaults: i64,
        chosen: frozenset[object] | None,
        sort_keys: bool,
    ) -> None:
        self.find_type = find_type
        self.any_scope = any_scope
        self.style = style | layouts.WITH_DEFAULTS if defaults else style
        self.defaults = defaults
        self.chosen = chosen  # the only descriptors whose defaults are printed
        self.sort_keys = sort_keys

    def print(self, given: State) -> str:
        message, out = frozen(given), BytesWriter()
        data, start, end, scope = span_of(message)
        layout = layouts.of_type(message._table, self.style)
        try:
            _Printing(self, scope).message(out, layout, data, start, end)
        except Problem as problem:
            raise problem.restated(message._table) from None
        return literals.text_of(out.getvalue())

    def prints_default(self, member: Member) -> bool:
        if self.defaults == WITHOUT_PRESENCE:
            return not member.has_presence
        chosen = self.chosen
        return not member.is_optional and (
            chosen is None or member.field.descriptor in chosen
        )


@final
class _Printing:
    """Prints one message."""

    def __init__(self, settings: Settings, scope: Scope) -> None:
        self._settings: Final = settings
        self._scope = scope
        self._spaced = settings.style & layouts.SPACED != 0
        self._indent: i64 = 0
        self._depth: i64 = -1

    def _new_line(self, out: BytesWriter) -> None:
        if self._spaced:
            out.append(ord("\n"))
            put_spaces(out, self._indent)

    def _close(self, out: BytesWriter, bracket: i64) -> None:
        if bracket == ord("}"):
            self._new_line(out)
        out.append(u8(bracket))

    def _begin_member(self, out: BytesWriter) -> None:
        if out[-1] != ord("{"):
            out.append(ord(","))
        self._new_line(out)

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Problem(str(too_deep("print")))

    def message(
        self, out: BytesWriter, layout: Layout, data: bytes, at: i64, end: i64
    ) -> None:
        if layout.braced:
            self._members(out, layout, data, at, end)
        else:
            self._well_known(out, layout, data, at, end)

    def _members(
        self, out: BytesWriter, layout: Layout, data: bytes, at: i64, end: i64
    ) -> None:
        """One loop serves fields, elements and entries, to keep the stack small."""
        if layout.braced:
            self._descend()
            self._indent += 2
            out.append(ord("{"))
        begin = start = at
        current: i64 = 0  # the tag of the field whose values are being printed
        closing: i64 = 0
        by_tag = layout.by_tag
        try:
            while at < end:
                start = at
                tag, at = varint(data, at)
                member = by_tag[i64(tag)] if tag < u64(len(by_tag)) else None
                if member is None:
                    member = self._member_at(layout, data, start)
                    if member is None:
                        break
                if member.tag != current:
                    if closing:
                        self._close(out, closing)
                    if layout.roomy:
                        self._defaults(out, layout, current >> 3, member.tag >> 3)
                        self._begin_member(out)
                    (member.later if current else member.first).put(out)
                    current, closing = member.tag, member.closing
                else:
                    literals.put_between(out, member)
                way = member.way
                if way < layouts.MESSAGE:
                    at = literals.put_scalar(out, member, data, at)
                elif way == layouts.MESSAGE:
                    body, at = delimited(data, at)
                    self.message(out, layouts.of_child(member), data, body, at)
                elif way == layouts.PACKED:
                    at = literals.put_packed(out, member, data, at)
                elif way == layouts.GROUP:
                    _tag, body, stop, at = field_record(layout.table, data, start)
                    self.message(out, layouts.of_child(member), data, body, stop)
                else:
                    at = self._map(out, layout, member, data, start, end)
        except Problem as problem:
            self._passed(problem, layout, data, begin, start)
            raise
        if closing:
            self._close(out, closing)
        if layout.roomy:
            self._defaults(out, layout, current >> 3, wire.MAX_SIZE)
        if layout.braced:
            self._depth -= 1
            self._indent -= 2
            self._close(out, ord("}"))

    def _member_at(self, layout: Layout, data: bytes, at: i64) -> Member | None:
        field, _body, _stop, _after = next_field(layout.table, self._scope, data, at)
        if field is None:
            return None
        if field.extension:
            return layouts.of_extension(field, layout.style)
        return layout.members[field.index]

    def _passed(
        self, problem: Problem, layout: Layout, data: bytes, at: i64, failed: i64
    ) -> None:
        """Add the record at `failed` to a problem's path."""
        member = self._member_at(layout, data, failed)
        assert member is not None
        if member.field.shape == LIST:
            index = 0
            while at < failed:
                index += self._member_at(layout, data, at) is member
                _tag, _body, _stop, at = record(data, at)
            problem.passed_element(str(index), index)
        if layout.form == spelling.PLAIN:
            problem.passed_field(member.name, member.field)

    def _defaults(self, out: BytesWriter, layout: Layout, low: i64, high: i64) -> None:
        """Print the fields whose numbers lie between two, which are not set."""
        if self._settings.defaults:
            for index in range(layout.first_above(low), i64(len(layout.members))):
                member = layout.members[index]
                if member.field.number >= high:
                    break
                if self._settings.prints_default(member):
                    self._begin_member(out)
                    self._default(out, member)

    def _default(self, out: BytesWriter, member: Member) -> None:
        if member.field.shape == SCALAR:
            member.first.put(out)
            literals.put_scalar(out, member, member.default, 0)
        else:
            out.write(member.opening)
            self._close(out, member.closing)

    def _map(
        self,
        out: BytesWriter,
        layout: Layout,
        member: Member,
        data: bytes,
        at: i64,
        end: i64,
    ) -> i64:
        """Print all of a map's entries, and return where their records stop."""
        field, entry = member.field, layouts.of_child(member)
        end = run_end(layout.table, self._scope, field, data, at, end)
        order = by_key(field, data, at, end, True) if self._settings.sort_keys else None
        self._indent += 2
        self._depth += 1
        index: i64 = 0
        while at < end:
            _tag, body, stop, at = record(data, at)
            if order is not None:
                body, stop = order[index]
            if index:
                out.append(ord(","))
            index += 1
            self._new_line(out)
            try:
                self._members(out, entry, data, body, stop)
            except Problem as problem:
                first, last, _start, _stop = entry_spans(data, body)
                key = cast(str | int, scalar(field.key, data, first, last))
                problem.passed_element(show(key), key)
                raise
        self._depth -= 1
        self._indent -= 2
        return end

    def _well_known(
        self, out: BytesWriter, layout: Layout, data: bytes, at: i64, end: i64
    ) -> None:
        self._descend()
        form, size = layout.form, len(out)
        if form == spelling.ANY:
            self._any(out, layout.table, data, at, end)
        elif form < spelling.VALUE:
            out.write(quoted(literals.as_string(layout, self._scope, data, at, end)))
        else:
            if form == spelling.VALUE and at < end:
                literals.refuse_non_finite(layout.table.fields[1], data, at)
            self._members(out, layout, data, at, end)
            if len(out) == size:
                self._default(out, layout.members[0])
        self._depth -= 1

    def _any(
        self, out: BytesWriter, table: Table, data: bytes, at: i64, end: i64
    ) -> None:
        url = cast(str, literals.value_of(table, 0, data, at, end))
        at, end = find_value(table, 2, data, at, end)
        if not url and at == end:
            out.write(b"{}")
            return
        layout = self._open_any(out, url)
        outer, self._scope = self._scope, self._settings.any_scope()
        try:
            self._descend()
            data, at, end = self._tidy(layout.table, data, at, end)
            if layout.form == spelling.PLAIN:
                self._members(out, layout, data, at, end)
                self._depth -= 1
            else:
                self._depth -= 1
                self._key(out, b'"value":')
                self._well_known(out, layout, data, at, end)
        finally:
            self._scope = outer  # for the path of a problem, too
        self._indent -= 2
        self._close(out, ord("}"))

    def _open_any(self, out: BytesWriter, url: str) -> Layout:
        content = type_of(url, self._settings.find_type)
        if content is None:
            raise unknown_type(url, "Cannot find type for url: ", url[:200])
        out.append(ord("{"))
        self._indent += 2
        self._key(out, b'"@type":')
        out.write(quoted(url))
        return layouts.of_type(content, self._settings.style | layouts.IN_ANY)

    def _tidy(
        self, table: Table, data: bytes, at: i64, end: i64
    ) -> tuple[bytes, i64, i64]:
        try:
            return tidy_span(table, self._scope, data, at, end, MAX_DEPTH - self._depth)
        except ValueError as error:
            raise invalid(table, error) from None

    def _key(self, out: BytesWriter, key: bytes) -> None:
        self._begin_member(out)
        out.write(key)
        if self._spaced:
            out.append(ord(" "))
