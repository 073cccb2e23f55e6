"""Rewrites checked bytes into a tidy span."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, u64

from ..errors import too_deep
from . import kinds, steps, wire
from .check import survey
from .faults import Fault
from .output import Output
from .scalars import put_scalar
from .spans import Scope, field_record, is_stray, packed_stop
from .table import FIELDLESS, LIST, MAP, Field, Table
from .wire import record, varint

# A segment is some adjacent records that have one rank: their field's number, or
# something above this if they are unknown.
_UNKNOWN: Final = 1 << 40
_FEW_SEGMENTS: Final = 24
# Down to this depth a child is checked again, in the hope that it can be copied, until
# that has failed so many times more than it has worked.
_HOPEFUL_DEPTH: Final = 2
_PATIENCE: Final = 32
# Java sorts strings by UTF-16 units, which puts U+E000 to U+FFFF after all others.
_AS_UTF16: Final = bytes.maketrans(b"\xee\xef", b"\xf5\xf6")


def tidied(table: Table, scope: Scope, data: bytes) -> bytes:
    return _Job(data, False).run(table, scope, 0, len(data))


def deterministic(
    table: Table, scope: Scope, data: bytes, start: i64, end: i64
) -> bytes:
    """Also order maps by key and unknown fields by number, as Java does when asked to."""
    job = _Job(data, True)
    if job.can_copy(table, scope, start, end):
        return wire.sliced(data, start, end)
    return job.run(table, scope, start, end)


def sort_key(key: Field, data: bytes, start: i64, stop: i64) -> Any:
    """Return what orders map keys as Java does: all numbers count as signed."""
    if key.kind == kinds.STRING:
        return data[start:stop].translate(_AS_UTF16)
    if start == stop:
        return 0
    if key.wire_type != wire.VARINT:
        bits = wire.word(data, start, stop)
    else:
        bits = kinds.narrowed(key.kind, varint(data, start)[0])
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


@final
class _Job:
    """Its stack holds triples: a rank, and where a segment or a span starts and ends."""

    def __init__(self, data: bytes, sorts: bool) -> None:
        self.data = data
        self.sorts = sorts
        self.out = Output()
        self.stack = vec[i64](capacity=48)
        self.top: i64 = 0
        self.hope: i64 = _PATIENCE

    def run(self, table: Table, scope: Scope, start: i64, end: i64) -> bytes:
        self.push(0, start, end)
        self.message(table, scope, 0, 0)
        return self.out.finish()

    def can_copy(self, table: Table, scope: Scope, start: i64, end: i64) -> bool:
        try:
            found = survey(table, scope, self.data, start, end, wire.MAX_DEPTH)
        except Fault:
            raise too_deep("write in order") from None
        if found & steps.UNTIDY or (self.sorts and found & steps.UNSORTED):
            self.hope -= 1
            return False
        self.hope += 1
        return True

    def push(self, rank: i64, start: i64, end: i64) -> None:
        top = self.top
        if top == len(self.stack):
            self.stack = append(append(append(self.stack, 0), 0), 0)
        stack = self.stack
        stack[top] = rank
        stack[top + 1] = start
        stack[top + 2] = end
        self.top = top + 3

    def message(self, table: Table, scope: Scope, spans: i64, depth: i64) -> None:
        """Write the message whose pieces are on the stack from `spans`, and pop them."""
        table.prepared()
        first = self.top
        members = self._collect(table, scope, spans)
        last = self.top
        if members > 1:
            self._drop_displaced(table, first, last)
        self._sort(first, last)
        if table.map_entry:
            for field in table.fields:
                stop = self._rank_end(first, last, field.number)
                if stop == first:
                    self._default(field)
                else:
                    self._single(field, scope, first, stop, depth)
                first = stop
            last = first
        while first < last:
            rank = self.stack[first]
            stop = self._rank_end(first, last, rank)
            found = (
                scope.find(table, rank, self.stack[first + 1])
                if 0 < rank < _UNKNOWN
                else None
            )
            if found is None:
                if rank:
                    self._unknown(table, scope, first, stop, depth)
            elif found.shape == MAP:
                self._map(found, scope, first, stop, depth)
            elif found.shape != LIST:
                self._single(found, scope, first, stop, depth)
            elif found.holds_messages:
                self._children(found, scope, first, stop, depth)
            else:
                self._list(found, first, stop)
            first = stop
        self.top = spans

    def _collect(self, table: Table, scope: Scope, spans: i64) -> i64:
        """Push a message's segments. Return how many are of members of oneofs."""
        data = self.data
        members: i64 = 0
        for index in range(spans, self.top, 3):
            at, end = self.stack[index + 1], self.stack[index + 2]
            previous: i64 = 0
            while at < end:
                start = at
                tag, body, stop, at = field_record(table, data, at)
                rank = tag >> 3
                field = scope.find(table, rank, start)
                if field is None or (tag != field.tag and tag != field.other_tag):
                    rank = self._unknown_rank(tag)
                elif field.closed and field.shape == LIST and tag & 7 == wire.DELIMITED:
                    self._collect_strays(field, body, stop)
                    previous = 0
                elif field.closed and is_stray(field, data, body, stop):
                    rank = self._unknown_rank(tag)
                elif field.oneof >= 0:
                    members += 1
                if rank == previous:
                    self.stack[self.top - 1] = at
                else:
                    self.push(rank, start, at)
                    previous = rank
        return members

    def _unknown_rank(self, tag: i64) -> i64:
        if not self.sorts:
            return _UNKNOWN
        return _UNKNOWN + (tag >> 3 << 3) + wire.WIRE_ORDER[tag & 7]

    def _collect_strays(self, field: Field, at: i64, end: i64) -> None:
        """Push each stray of a packed list. Its `end` is its number, negated."""
        while at < end:
            stop = packed_stop(field, self.data, at)
            if is_stray(field, self.data, at, stop):
                self.push(self._unknown_rank(field.number << 3), at, -field.number)
            at = stop

    def _drop_displaced(self, table: Table, first: i64, last: i64) -> None:
        """Give the rank 0 to each member of a oneof that another one follows."""
        winners: dict[int, int] = {}
        for index in range(last - 3, first - 3, -3):
            rank = self.stack[index]
            field = table.find(rank)
            if field is not None and field.oneof >= 0:
                if winners.setdefault(field.oneof, rank) != rank:
                    winners[field.oneof] = 0
                    self.stack[index] = 0

    def _sort(self, first: i64, last: i64) -> None:
        """Order segments by rank, keeping the order of those that share one."""
        stack = self.stack
        for index in range(first + 3, last, 3):
            rank, start, end = stack[index], stack[index + 1], stack[index + 2]
            place = index
            while place > first and stack[place - 3] > rank:
                place -= 3
                for offset in range(place, place + 3):
                    stack[offset + 3] = stack[offset]
            stack[place], stack[place + 1], stack[place + 2] = rank, start, end
            if index - place > 3 * _FEW_SEGMENTS:
                self._sort_many(first, last)
                return

    def _sort_many(self, first: i64, last: i64) -> None:
        """A counting sort, as many segments have few ranks between them."""
        stack = self.stack
        places: dict[int, int] = {}
        for index in range(first, last, 3):
            places[stack[index]] = places.get(stack[index], 0) + 3
        place = first
        for rank in sorted(places):
            places[rank], place = place, place + places[rank]
        segments = stack[first:last]
        for index in range(0, last - first, 3):
            place = places[segments[index]]
            places[segments[index]] = place + 3
            for offset in range(i64(3)):
                stack[place + offset] = segments[index + offset]

    def _rank_end(self, first: i64, last: i64, rank: i64) -> i64:
        while first < last and self.stack[first] == rank:
            first += 3
        return first

    def _default(self, field: Field) -> None:
        self.out.varint(u64(field.tag))
        if field.holds_messages:
            self.out.varint(0)
        else:
            put_scalar(self.out, field, field.default)

    def _single(
        self, field: Field, scope: Scope, first: i64, last: i64, depth: i64
    ) -> None:
        """The pieces of a child are merged, and the last scalar wins."""
        spans = self.top
        self._push_values(field, first, last)
        if field.holds_messages:
            self._child(field, scope, spans, depth)
            return
        body, stop = self.stack[self.top - 2], self.stack[self.top - 1]
        self.top = spans
        if not (field.drops_zero and self._is_zero(field, body, stop)):
            self.out.varint(u64(field.tag))
            self._scalar(field, body, stop)

    def _push_values(self, field: Field, first: i64, last: i64) -> None:
        """Apart from its callers, which recurse, so that their frames stay small."""
        data = self.data
        for index in range(first, last, 3):
            at, end = self.stack[index + 1], self.stack[index + 2]
            while at < end:
                tag, body, stop, at = record(data, at)
                if field.item and tag == wire.ITEM_START:
                    _number, body, stop = wire.item(data, body, stop)
                self.push(0, body, stop)

    def _children(
        self, field: Field, scope: Scope, first: i64, last: i64, depth: i64
    ) -> None:
        spans = self.top
        self._push_values(field, first, last)
        for index in range(spans, self.top, 3):
            self.push(0, self.stack[index + 1], self.stack[index + 2])
            self._child(field, scope, self.top - 3, depth)
        self.top = spans

    def _is_zero(self, field: Field, at: i64, end: i64) -> bool:
        if field.wire_type == wire.DELIMITED:
            return at == end
        if field.wire_type == wire.VARINT:
            return not kinds.narrowed(field.kind, varint(self.data, at)[0])
        return not wire.word(self.data, at, end)

    def _child(self, field: Field, scope: Scope, spans: i64, depth: i64) -> None:
        start, end = self.stack[spans + 1], self.stack[spans + 2]
        mark = self.out.begin_message(field)
        if (
            depth < _HOPEFUL_DEPTH
            and self.hope
            and self.top == spans + 3
            and self.can_copy(field.child, scope, start, end)
        ):
            self.out.span(self.data, start, end)
            self.top = spans
        else:
            self.message(field.child, scope, spans, depth + 1)
        self.out.end_message(field, mark)

    def _scalar(self, field: Field, at: i64, end: i64) -> None:
        data, out = self.data, self.out
        if field.wire_type == wire.VARINT:
            out.varint(kinds.narrowed(field.kind, varint(data, at)[0]))
        elif field.wire_type == wire.DELIMITED:
            out.delimited(data, at, end)
        else:
            out.span(data, at, end)

    def _list(self, field: Field, first: i64, last: i64) -> None:
        data, out = self.data, self.out
        mark: i64 = -1
        for index in range(first, last, 3):
            at, end = self.stack[index + 1], self.stack[index + 2]
            while at < end:
                _tag, body, finish, at = record(data, at)
                if field.other_tag < 0:
                    out.varint(u64(field.tag))
                    self._scalar(field, body, finish)
                # One number alone is read as a packed list of one.
                while field.other_tag >= 0 and body < finish:
                    stop = packed_stop(field, data, body)
                    if not (field.closed and is_stray(field, data, body, stop)):
                        if mark < 0:
                            out.varint(u64(field.tag))
                            mark = out.open() if field.packed else mark
                        self._scalar(field, body, stop)
                    body = stop
        if mark >= 0:
            out.close(mark)

    def _map(
        self, field: Field, scope: Scope, first: i64, last: i64, depth: i64
    ) -> None:
        """A key keeps its first place, and takes its last value."""
        data = self.data
        entries: dict[Any, int] = {}
        for index in range(first, last, 3):
            at, end = self.stack[index + 1], self.stack[index + 2]
            while at < end:
                start = at
                _tag, body, stop, at = record(data, at)
                entries[entry_key(field.key, data, body, stop)] = start
        keys = list(entries)
        if self.sorts:
            keys.sort()
        for key in keys:
            _tag, body, stop, _after = record(data, entries[key])
            self.push(0, body, stop)
            self._child(field, scope, self.top - 3, depth)

    def _unknown(
        self, table: Table, scope: Scope, first: i64, last: i64, depth: i64
    ) -> None:
        data, out = self.data, self.out
        for index in range(first, last, 3):
            at, end = self.stack[index + 1], self.stack[index + 2]
            if end < 0:
                out.varint(u64(-end << 3))
                out.varint(kinds.narrowed(kinds.ENUM, varint(data, at)[0]))
            while at < end:
                tag, body, stop, after = field_record(table, data, at)
                if tag & 7 == wire.DELIMITED and table.message_set:
                    out.item(tag >> 3, data, body, stop)
                    at = after
                    continue
                out.varint(u64(tag))
                if tag & 7 == wire.DELIMITED:
                    out.delimited(data, body, stop)
                elif tag & 7 == wire.VARINT:
                    field = scope.find(table, tag >> 3, at)
                    is_enum = field is not None and field.closed and field.shape != MAP
                    kind: i64 = kinds.ENUM if is_enum else kinds.UINT64
                    out.varint(kinds.narrowed(kind, varint(data, body)[0]))
                elif tag & 7 == wire.START_GROUP:
                    self.push(0, body, stop)
                    self.message(FIELDLESS, scope, self.top - 3, depth + 1)
                    out.varint(u64(tag + 1))
                else:
                    out.span(data, body, stop)
                at = after
