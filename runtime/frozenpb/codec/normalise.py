"""Rewrites checked bytes into a tidy span."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64, u64

from ..errors import too_deep
from . import kinds, steps, wire
from .check import check_packed, survey
from .faults import Fault
from .map_keys import entry_key
from .output import Output
from .scalars import put_scalar
from .spans import Scope, field_record, is_stray, packed_stop
from .table import CHILD, FIELDLESS, LIST, MAP, Field, Table
from .wire import record, varint

# A segment is some adjacent records that have one rank: their field's number, or
# something above this if they are unknown. A group is a segment of its own.
_UNKNOWN: Final = 1 << 40
_FEW_SEGMENTS: Final = 24
# Down to this depth a child is checked again, in the hope that it can be copied, until
# that has failed so many times more than it has worked.
_HOPEFUL_DEPTH: Final = 2
_PATIENCE: Final = 32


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


@final
class _Job:
    """Its stack holds triples: a rank, and where a segment or a span starts and ends."""

    def __init__(self, data: bytes, sorts: bool) -> None:
        self.data: Final = data
        self.sorts = sorts
        self.out: Final = Output()
        self.stack = vec[i64]([0] * 48)
        self.top: i64 = 0
        self.hope: Final = vec[i64]([_PATIENCE] * _HOPEFUL_DEPTH)  # by depth

    def run(self, table: Table, scope: Scope, start: i64, end: i64) -> bytes:
        self.push(0, start, end)
        self.message(table, scope, 0, 3, 0)
        return self.out.finish()

    def can_copy(self, table: Table, scope: Scope, start: i64, end: i64) -> bool:
        try:
            found = survey(table, scope, self.data, start, end, wire.MAX_DEPTH)
        except Fault:
            raise too_deep("write in order") from None
        return not (found & steps.UNTIDY or (self.sorts and found & steps.UNSORTED))

    def push(self, rank: i64, start: i64, end: i64) -> None:
        top = self.top
        if top == len(self.stack):
            self._grow()
        self.stack[top] = rank
        self.stack[top + 1] = start
        self.stack[top + 2] = end
        self.top = top + 3

    def _grow(self) -> None:
        self.stack = extend(self.stack, self.stack[:])

    def message(
        self, table: Table, scope: Scope, pieces: i64, until: i64, depth: i64
    ) -> None:
        """Write the message whose pieces lie in a range of the stack.

        Nothing else recurses, so that a level takes one frame however much is inlined.
        """
        base = first = self.top
        self._arrange(table, scope, pieces, until)
        last = self.top
        while first < last:
            rank, stop = self.stack[first], first + 3
            while stop < last and self.stack[stop] == rank < _UNKNOWN:
                stop += 3
            is_known = 0 < rank < _UNKNOWN
            field = scope.find(table, rank, self.stack[first + 1]) if is_known else None
            if field is None:
                if rank and not table.map_entry:
                    if closing := self._unknown(table, scope, first):
                        self.message(FIELDLESS, scope, last, self.top, depth + 1)
                        self.out.varint(u64(closing))
            elif field.holds_messages:
                self._push_children(field, first, stop)
                # The pieces of a single field are merged into one child.
                step = max(self.top - last, i64(3)) if field.shape == CHILD else i64(3)
                child = last
                while child < self.top or child == last:
                    after = min(child + step, self.top)
                    mark = self.out.begin_message(field)
                    if not self._copied(field.child, scope, child, after, depth):
                        self.message(field.child, scope, child, after, depth + 1)
                    self.out.end_message(field, mark)
                    child += step
            elif field.shape == LIST:
                self._list(field, first, stop)
            else:
                self._last_scalar(field, self.stack[stop - 2], self.stack[stop - 1])
            self.top = last
            first = stop
        self.top = base

    def _arrange(self, table: Table, scope: Scope, pieces: i64, until: i64) -> None:
        """Push a message's segments, in the order in which they are to be written."""
        first = self.top
        if table.prepared().map_entry:
            for field in table.fields:
                self.push(field.number, 0, 0)  # so that it is written, given or not
        if self._collect(table, scope, pieces, until) > 1:
            self._drop_displaced(table, first, self.top)
        self._sort(first, self.top)

    def _collect(self, table: Table, scope: Scope, pieces: i64, until: i64) -> i64:
        """Push a message's segments. Return how many are of members of oneofs."""
        data = self.data
        members: i64 = 0
        for index in range(pieces, until, 3):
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
                if rank == previous and tag & 7 != wire.START_GROUP:
                    self.stack[self.top - 1] = at
                else:
                    self.push(rank, start, at)
                    previous = i64(0) if tag & 7 == wire.START_GROUP else rank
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
                stack[place + 3] = stack[place]
                stack[place + 4] = stack[place + 1]
                stack[place + 5] = stack[place + 2]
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

    def _last_scalar(self, field: Field, at: i64, end: i64) -> None:
        """Of the records of a single field, the last wins."""
        body = stop = at
        while at < end:
            _tag, body, stop, at = record(self.data, at)
        if not (field.drops_zero and self._is_zero(field, body, stop)):
            self.out.varint(u64(field.tag))
            if end:
                self._scalar(field, body, stop)
            else:
                put_scalar(self.out, field, field.default)

    def _is_zero(self, field: Field, at: i64, end: i64) -> bool:
        if field.wire_type == wire.DELIMITED:
            return at == end
        bits, _after = wire.numeric(field.wire_type, self.data, at)
        return not kinds.narrowed(field.kind, bits)

    def _push_children(self, field: Field, first: i64, last: i64) -> None:
        if field.shape == MAP:
            for start in self._entries(field, first, last):
                self._push_value(field, start)
            return
        for index in range(first, last, 3):
            at, end = self.stack[index + 1], self.stack[index + 2]
            while at < end:
                at = self._push_value(field, at)

    def _push_value(self, field: Field, at: i64) -> i64:
        tag, body, stop, after = record(self.data, at)
        if field.item and tag == wire.ITEM_START:
            _number, body, stop = wire.item(self.data, body, stop)
        self.push(0, body, stop)
        return after

    def _copied(
        self, table: Table, scope: Scope, piece: i64, until: i64, depth: i64
    ) -> bool:
        """Write a child as it is, if it is in one piece and proves to be tidy."""
        if depth >= _HOPEFUL_DEPTH or self.hope[depth] == 0 or until != piece + 3:
            return False
        start, end = self.stack[piece + 1], self.stack[piece + 2]
        if not self.can_copy(table, scope, start, end):
            self.hope[depth] -= 1
            return False
        self.hope[depth] += 1
        self.out.span(self.data, start, end)
        return True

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
                tag, body, finish, at = record(data, at)
                if field.other_tag < 0:
                    out.varint(u64(field.tag))
                    self._scalar(field, body, finish)
                elif (
                    field.packed
                    and tag == field.tag
                    and body < finish
                    and not check_packed(field, data, body, finish)
                ):
                    mark = self._begin_number(field, mark)
                    out.span(data, body, finish)
                    continue
                # One number alone is read as a packed list of one.
                while field.other_tag >= 0 and body < finish:
                    stop = packed_stop(field, data, body)
                    if not (field.closed and is_stray(field, data, body, stop)):
                        mark = self._begin_number(field, mark)
                        self._scalar(field, body, stop)
                    body = stop
        if mark >= 0:
            out.close(mark)

    def _begin_number(self, field: Field, mark: i64) -> i64:
        """Write a tag, unless a packed list is open. Return the mark of that."""
        if mark >= 0:
            return mark
        self.out.varint(u64(field.tag))
        return self.out.open() if field.packed else mark

    def _entries(self, field: Field, first: i64, last: i64) -> list[int]:
        """A key keeps its first place, and takes its last value."""
        data = self.data
        entries: dict[Any, int] = {}
        for index in range(first, last, 3):
            at, end = self.stack[index + 1], self.stack[index + 2]
            while at < end:
                start = at
                _tag, body, stop, at = record(data, at)
                entries[entry_key(field.key, data, body, stop)] = start
        if self.sorts:
            return [entries[key] for key in sorted(entries)]
        return list(entries.values())

    def _unknown(self, table: Table, scope: Scope, index: i64) -> i64:
        """Write a segment. If it is a group, push its body and return its end tag."""
        at, end = self.stack[index + 1], self.stack[index + 2]
        if end < 0:
            self.out.varint(u64(-end << 3))
            self.out.varint(kinds.narrowed(kinds.ENUM, varint(self.data, at)[0]))
        while at < end:
            tag, body, stop, after = field_record(table, self.data, at)
            if tag & 7 == wire.DELIMITED and table.message_set:
                self.out.item(tag >> 3, self.data, body, stop)
            else:
                self.out.varint(u64(tag))
                if tag & 7 == wire.START_GROUP:
                    self.push(0, body, stop)
                    return tag + 1
                self._unknown_value(scope.find(table, tag >> 3, at), tag, body, stop)
            at = after
        return 0

    def _unknown_value(self, field: Field | None, tag: i64, at: i64, end: i64) -> None:
        if tag & 7 == wire.DELIMITED:
            self.out.delimited(self.data, at, end)
        elif tag & 7 == wire.VARINT:
            is_enum = field is not None and field.closed and field.shape != MAP
            kind: i64 = kinds.ENUM if is_enum else kinds.UINT64
            self.out.varint(kinds.narrowed(kind, varint(self.data, at)[0]))
        else:
            self.out.span(self.data, at, end)
