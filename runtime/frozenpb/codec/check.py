"""The one pass over untrusted bytes. It finds every fault, and decodes no value."""

from __future__ import annotations

from typing import Final

from librt.strings import read_u16_le, read_u64_le
from mypy_extensions import i64, u64

from . import kinds, steps, wire
from .faults import BAD_TAG, BAD_TEXT, BAD_VARINT, CUT, TOO_DEEP, Fault
from .spans import Scope, is_stray
from .steps import FINDINGS, INCOMPLETE, NONZERO, UNSORTED, UNTIDY
from .table import FIELDLESS, MAP, Field, Table
from .utf8 import is_utf8
from .wire import HIGH_BITS, ONES, SCRAMBLE, record, word, zero_bytes

# `_check` returns the position that it reached above its findings.
_REACHED_SHIFT: Final = 8


def survey(
    table: Table, scope: Scope, data: bytes, start: i64, end: i64, depth: i64
) -> i64:
    """Return the findings for a message, or raise a Fault."""
    return _check(table, scope, data, start, end, depth, 0) & FINDINGS


def _check(
    table: Table, scope: Scope, data: bytes, at: i64, end: i64, depth: i64, closing: i64
) -> i64:
    """Check a message, or a group up to its `closing` tag.

    Whatever is rare is in another function, so that this loop's state fits in registers.
    """
    if depth < 0:
        raise Fault(TOO_DEEP, at)
    if not table.ready:
        table.prepared()
    begin = at
    start = at
    floor: i64 = 0  # the least step that would be in order
    seen: i64 = 0  # every step, or-ed together
    # Branches cost more than sums here: a fault of tidiness just makes this negative.
    margin: i64 = 0
    try:
        while at + 1 < end:
            start = at
            pair = i64(read_u16_le(data, at))
            tag, size = pair & 255, pair >> 8
            at += 2
            if tag >= 128:
                if size < 128:
                    tag += size - 1 << 7
                else:
                    tag, at = _long_tag(data, start, end)
                margin |= data[at - 1] - 1
                size = data[at] if at < end else i64(0)
                at += 1
            step = table.steps[tag] if u64(tag) < u64(len(table.steps)) else i64(0)
            if not step:
                if tag == closing and closing:
                    return _verdict(table, seen, margin, at - 1)
                step = _unlisted_step(table, scope, tag, start)
                if step >= steps.AFTER_ALL_FIELDS:
                    floor = 0  # unknown fields come in any order
            margin |= step - floor
            floor = step | steps.REPEATS
            if seen & step & steps.MARKS:
                margin = -1
            seen |= step
            if step & steps.SIZED:
                if not size:
                    margin |= -(step & NONZERO)
                elif size >= 128:
                    body = at - 1
                    size, at = _long_number(data, body, end)
                    if (
                        data[at - 1] == 0
                        or at - body > 4
                        and (step & steps.NARROW or at - body > 9)
                    ):
                        seen |= _judge_long(table, scope, data, start, step, body, at)
                if not step & steps.DELIMITED:
                    if (
                        step & steps.CHOICE
                        and (size > 1 or step & steps.CLOSED)
                        and at <= end
                    ):
                        seen |= _judge_choice(table, scope, data, start)
                    continue
                body = at
                at += size
                if at > end:
                    break
                if step & steps.TEXT:
                    if not is_utf8(data, body, at):
                        raise Fault(BAD_TEXT, body)
                elif step & steps.MESSAGE:
                    number = tag >> 3
                    child = table.children[number]
                    seen |= (
                        _check(child, scope, data, body, at, depth - 1, 0) & FINDINGS
                    )
                elif step & steps.OTHER:
                    field = _field(table, scope, tag, start)
                    at = _check_other(field, scope, data, start, body, at, end, depth)
                    seen |= at & FINDINGS
                    at >>= _REACHED_SHIFT
            elif tag & 7 == wire.START_GROUP:
                at = _check_group(table, scope, data, start, end, depth)
                seen |= at & FINDINGS
                at >>= _REACHED_SHIFT
            else:
                body = at - 1
                at += 7 - (tag & 4)
                if at <= end and not data[at - 1] and not word(data, body, at):
                    margin |= -(step & NONZERO)
        if at > end:
            raise Fault(CUT, start + 1)
        start = at
        if at < end and 0 < closing < 128 and data[at] == closing:
            return _verdict(table, seen, margin, end)
        if at < end and data[at] < 128:
            _check_tag(data[at], at)
        if at < end or closing:
            raise Fault(CUT, at)
    except Fault as fault:
        fault.passed(table, scope, data, begin, start)
        raise
    return _verdict(table, seen, margin, at)


def _verdict(table: Table, seen: i64, margin: i64, reached: i64) -> i64:
    if seen & table.needed != table.needed:
        # An entry gains the half that it lacks, which may be an incomplete message.
        seen |= UNTIDY | INCOMPLETE if table.map_entry else INCOMPLETE
    return reached << _REACHED_SHIFT | seen & FINDINGS | margin >> 63 & UNTIDY


def _long_tag(data: bytes, start: i64, end: i64) -> tuple[i64, i64]:
    tag, at = _long_number(data, start, end)
    if at - start > 5 or tag > 0xFFFFFFFF:
        raise Fault(BAD_TAG, start)
    return tag, at


def _long_number(data: bytes, at: i64, end: i64) -> tuple[i64, i64]:
    """Read a varint of two bytes or more. One of over 35 bits is only some such number."""
    number: i64 = data[at] & 127
    shift: i64 = 7
    for after in range(at + 1, min(end, at + 10)):
        byte: i64 = data[after]
        number |= (byte & 127) << shift
        if byte < 128:
            return number, after + 1
        shift = min(shift + 7, 35)
    raise _bad_varint(at, end)


def _bad_varint(at: i64, end: i64) -> Fault:
    return Fault(CUT if end < at + 10 else BAD_VARINT, at)


def _judge_choice(table: Table, scope: Scope, data: bytes, at: i64) -> i64:
    """Judge a bool that is neither 0 nor 1, or the number of a closed enum."""
    tag, body, stop, _after = record(data, at)
    field = _field(table, scope, tag, at)
    if field.closed and not is_stray(field, data, body, stop):
        return 0
    return UNTIDY | INCOMPLETE if field.required else UNTIDY


def _check_other(
    field: Field,
    scope: Scope,
    data: bytes,
    start: i64,
    body: i64,
    stop: i64,
    end: i64,
    depth: i64,
) -> i64:
    """Check a packed list, a child that the table does not list, or a whole map."""
    if field.other_tag >= 0:
        return stop << _REACHED_SHIFT | check_packed(field, data, body, stop)
    seen: i64 = 0
    first = start
    # Two Bloom filters of keys. Only a hit in both calls for a closer look.
    keys: u64 = 0
    more_keys: u64 = 0
    may_repeat = False
    while True:
        try:
            seen |= _check(field.child, scope, data, body, stop, depth - 1, 0)
        except Fault as fault:
            fault.entry = start
            raise
        if field.shape != MAP or seen & UNTIDY:
            break
        if field.closed and is_stray(field, data, body, stop):
            seen |= UNTIDY
        bits = _key_hash(data, body)
        one, other = u64(1) << (bits >> 58), u64(1) << (bits >> 52 & 63)
        if keys & one and more_keys & other:
            may_repeat = True
        keys |= one
        more_keys |= other
        start = stop
        body, stop = _next_entry(field, data, start, end)
        if body == start:
            break
    if may_repeat and not seen & UNTIDY:
        seen |= _check_keys(data, first, stop)
    return stop << _REACHED_SHIFT | seen & FINDINGS


def _next_entry(field: Field, data: bytes, at: i64, end: i64) -> tuple[i64, i64]:
    """Return the span of the entry here, or an empty one if there is no tidy frame."""
    tag, body = _tidy_number(data, at, end)
    if tag == field.tag:
        size, body = _tidy_number(data, body, end)
        if 0 <= size <= end - body:
            return body, body + size
    return at, at


def _tidy_number(data: bytes, at: i64, end: i64) -> tuple[i64, i64]:
    """Read a tag or a length; -1 if it is cut, padded or too long."""
    number: i64 = 0
    shift: i64 = 0
    while at < end and shift < 35:
        byte: i64 = data[at]
        at += 1
        number |= (byte & 127) << shift
        if byte < 128:
            return (number if byte or not shift else i64(-1)), at
        shift += 7
    return -1, at


def _field(table: Table, scope: Scope, tag: i64, at: i64) -> Field:
    field = scope.find(table, tag >> 3, at)
    assert field is not None
    return field


def _check_tag(tag: i64, at: i64) -> None:
    if tag < 8 or tag & 7 == wire.END_GROUP or tag & 7 > wire.FIXED32:
        raise Fault(BAD_TAG, at, tag)


def _unlisted_step(table: Table, scope: Scope, tag: i64, at: i64) -> i64:
    """Return the step for a high number, an extension, the other packing, or no field."""
    _check_tag(tag, at)
    field = scope.find(table, tag >> 3, at)
    if field is not None and tag == field.other_tag:
        return field.other_step()
    if field is None or tag != field.tag:
        step = steps.for_wire_type(tag & 7) | steps.AFTER_ALL_FIELDS | UNSORTED
        return step | UNTIDY if table.map_entry or table.message_set else step
    step = field.step
    if step & steps.MESSAGE:
        step ^= steps.MESSAGE | steps.OTHER
    return step | UNTIDY if table.message_set else step


def _judge_long(
    table: Table, scope: Scope, data: bytes, start: i64, step: i64, at: i64, end: i64
) -> i64:
    """Tell whether a long varint or length is padded, or has bits to spare."""
    kind: i64 = kinds.UINT64
    if step & steps.NARROW:
        kind = _field(table, scope, i64(wire.varint(data, start)[0]), start).kind
    return _judge_varint(kind, data, at, end)


def _judge_varint(kind: i64, data: bytes, at: i64, end: i64) -> i64:
    last: i64 = data[end - 1]
    if (last == 0 and end - at > 1) or (last > 1 and end - at == 10):
        return UNTIDY
    bits, _after = wire.varint(data, at)
    return 0 if kinds.narrowed(kind, bits) == bits else UNTIDY


def _check_group(
    table: Table, scope: Scope, data: bytes, start: i64, end: i64, depth: i64
) -> i64:
    bits, at = wire.varint(data, start)
    tag = i64(bits)
    field = scope.find(table, tag >> 3, start)
    child = FIELDLESS if field is None or field.tag != tag else field.child
    found = _check(child, scope, data, at, end, depth - 1, tag + 1)
    if table.message_set and tag == wire.ITEM_START:
        number, body, stop = wire.item(data, at, wire.group_end(data, at)[0])
        field = scope.find(table, number, start)
        if field is not None:
            found |= survey(field.child, scope, data, body, stop, depth - 1)
    return found


def check_packed(field: Field, data: bytes, at: i64, end: i64) -> i64:
    if field.wire_type != wire.VARINT:
        if (end - at) & (wire.fixed_size(field.wire_type) - 1):
            raise Fault(CUT, at)
        return 0
    is_plain = not field.closed and field.kind != kinds.BOOL
    if is_plain and _all_short(data, at, end, field.wide):
        return 0
    found: i64 = 0
    while at < end:
        body = at
        at += 1
        if data[body] >= 128:
            _number, at = _long_number(data, body, end)
        found |= _judge_varint(field.kind, data, body, at)
        if field.closed and is_stray(field, data, body, at):
            found |= UNTIDY
    return found


def _all_short(data: bytes, at: i64, end: i64, wide: bool) -> bool:
    """Screen packed varints: none is cut, padded, or long enough to have spare bits."""
    if at < end and data[end - 1] >= 128:
        return False
    # The bytes of the word before that end runs of 1, 2 and 4 continuation bytes.
    one: u64 = 0
    two: u64 = 0
    four: u64 = 0
    while at < end:
        bits = read_u64_le(data, at) if at + 8 <= end else word(data, at, end)
        at += 8
        continued = (bits << 8 | one >> 56) & HIGH_BITS
        one = bits & HIGH_BITS
        pairs = one & continued
        runs = pairs & (pairs << 16 | two >> 48)
        long_runs = runs & (runs << 32 | four >> 32) if wide else runs
        if long_runs or continued & zero_bytes(bits):
            return False
        two, four = pairs, runs
    return True


def _key_hash(data: bytes, entry: i64) -> u64:
    _tag, _body, stop, _after = record(data, entry)
    bits = word(data, entry, stop) * SCRAMBLE & ONES
    if stop - entry > 8:
        bits = (bits ^ read_u64_le(data, stop - 8)) * SCRAMBLE & ONES
    return bits


def _check_keys(data: bytes, at: i64, end: i64) -> i64:
    """Look for a repeated key among entries that are otherwise tidy."""
    keys: set[bytes] = set()
    count: i64 = 0
    while at < end:
        _tag, body, _stop, at = record(data, at)
        _tag, start, stop, _after = record(data, body)
        keys.add(data[start:stop])
        count += 1
    return UNTIDY if len(keys) < count else 0
