"""The one pass over untrusted bytes. It finds every fault, and allocates nothing."""

from __future__ import annotations

from typing import Final

from librt.strings import read_u32_le, read_u64_le
from mypy_extensions import i64, u64

from . import kinds, steps, wire
from .faults import BAD_TAG, BAD_TEXT, BAD_VARINT, CUT, TOO_DEEP, Fault
from .spans import Scope, is_stray, next_field
from .steps import FINDINGS, INCOMPLETE, NONZERO, UNTIDY, VARIABLE
from .table import FIELDLESS, MAP, Field, Table
from .utf8 import is_utf8
from .wire import HIGH_BITS, ONES, record, word, zero_bytes

# `_check` returns the position that it reached above its findings.
_REACHED_SHIFT: Final = 8
_AFTER_ALL_FIELDS: Final = 1 << 40
_SCRAMBLE: Final[u64] = 0x9E3779B97F4A7C15


def survey(
    table: Table, scope: Scope, data: bytes, start: i64, end: i64, depth: i64
) -> i64:
    """Return the findings for a message, or raise a Fault."""
    return _check(table, scope, data, start, end, depth, 0) & FINDINGS


def _check(
    table: Table, scope: Scope, data: bytes, at: i64, end: i64, depth: i64, closing: i64
) -> i64:
    """Check a message, or a group up to its `closing` tag."""
    if depth < 0:
        raise Fault(TOO_DEEP, at)
    if not table.ready:
        table.prepared()
    by_tag = table.steps
    begin = at
    start = at
    floor: i64 = 0  # the least tag that would be in order
    seen: i64 = 0
    # Two Bloom filters of map keys. Only a hit in both calls for a closer look.
    keys: u64 = 0
    more_keys: u64 = 0
    keys_may_repeat = False
    try:
        while at < end:
            start = at
            tag: i64 = data[at]
            at += 1
            if tag >= 128:
                bits, at = _long_varint(data, start, end)
                if at - start > 5 or bits > 0xFFFFFFFF:
                    raise Fault(BAD_TAG, start)
                tag = i64(bits)
                if data[at - 1] == 0:
                    seen |= UNTIDY
            step = by_tag[tag] if tag < len(by_tag) else i64(0)
            if not step:
                if tag == closing and closing:
                    closing = 0
                    break
                step = _listed_step(table, scope, tag, start)
            if not step:
                step = _unknown_step(table, tag, start)
                floor = _AFTER_ALL_FIELDS
            else:
                if tag < floor or seen & step & steps.MARKS:
                    seen |= UNTIDY
                floor = tag + (step >> steps.ONCE_SHIFT & 1)
            seen |= step
            action = step & steps.ACTION
            if action >= steps.FIXED32:
                if action == steps.GROUP:
                    found = _check_group(table, scope, data, tag, at, end, depth)
                    seen |= found & FINDINGS
                    at = found >> _REACHED_SHIFT
                    continue
                body = at
                at += i64(4) if action == steps.FIXED32 else i64(8)
                if at > end:
                    raise Fault(CUT, body)
                if step & NONZERO and not read_u32_le(data, at - 4):
                    if not read_u32_le(data, body):
                        seen |= UNTIDY
                continue
            if at >= end:
                raise Fault(CUT, at)
            body = at
            bits = u64(data[at])
            at += 1
            if bits >= 128:
                bits, at = _long_varint(data, body, end)
                if data[at - 1] == 0 or at - body > 4:
                    seen |= _judge_long(table, scope, data, tag, step, body, at)
            elif not bits and step & NONZERO:
                seen |= UNTIDY
            if action >= steps.VARINT64:
                if action == steps.BOOL and bits > 1:
                    seen |= UNTIDY
                elif action == steps.CLOSED:
                    if is_stray(_field(table, scope, tag, start), data, body, at):
                        seen |= UNTIDY
                continue
            if bits > u64(end - at):
                raise Fault(CUT, body)
            body = at
            at += i64(bits)
            if action == steps.TEXT:
                if not is_utf8(data, body, at):
                    raise Fault(BAD_TEXT, body)
            elif action == steps.PACKED:
                seen |= _check_packed(_field(table, scope, tag, start), data, body, at)
            elif action != steps.BYTES:
                if tag < len(by_tag) and by_tag[tag]:
                    child = table.children[tag >> 3]
                else:
                    child = _field(table, scope, tag, start).child
                inner = scope if scope.inner is None else scope.below(body)
                seen |= _check(child, inner, data, body, at, depth - 1, 0) & FINDINGS
                if action != steps.MESSAGE and not seen & UNTIDY:
                    if action == steps.CLOSED_ENTRY:
                        if is_stray(_field(table, scope, tag, start), data, body, at):
                            seen |= UNTIDY
                    bits = _key_hash(data, body, tag)
                    first = u64(1) << (bits >> 58)
                    second = u64(1) << (bits >> 52 & 63)
                    if keys & first and more_keys & second:
                        keys_may_repeat = True
                    keys |= first
                    more_keys |= second
    except Fault as fault:
        fault.passed(table, scope, data, begin, start)
        raise
    if closing:
        raise Fault(CUT, at)
    if seen & table.needed != table.needed:
        # An entry gains the half that it lacks, which may be an incomplete message.
        seen |= UNTIDY | INCOMPLETE if table.map_entry else INCOMPLETE
    if keys_may_repeat and not seen & UNTIDY:
        seen |= _check_keys(table, scope, data, begin, start)
    return at << _REACHED_SHIFT | seen & FINDINGS


def _long_varint(data: bytes, at: i64, end: i64) -> tuple[u64, i64]:
    start = at
    bits: u64 = 0
    shift: u64 = 0
    while at < end and shift < 70:
        byte: i64 = data[at]
        at += 1
        bits |= u64(byte & 127) << shift & ONES
        if byte < 128:
            return bits, at
        shift += 7
    raise Fault(CUT if shift < 70 else BAD_VARINT, start)


def _field(table: Table, scope: Scope, tag: i64, at: i64) -> Field:
    field = scope.find(table, tag >> 3, at)
    assert field is not None
    return field


def _listed_step(table: Table, scope: Scope, tag: i64, at: i64) -> i64:
    """Return the step for a high number, an extension or the other packing, or 0."""
    field = scope.find(table, tag >> 3, at)
    if field is None:
        return 0
    if tag == field.tag:
        return field.step | UNTIDY if table.message_set else field.step
    return field.other_step() if tag == field.other_tag else 0


def _unknown_step(table: Table, tag: i64, at: i64) -> i64:
    if tag < 8 or tag & 7 == wire.END_GROUP or tag & 7 > wire.FIXED32:
        raise Fault(BAD_TAG, at, tag)
    step = steps.for_wire_type(tag & 7) | VARIABLE
    return step | UNTIDY if table.map_entry or table.message_set else step


def _judge_long(
    table: Table, scope: Scope, data: bytes, tag: i64, step: i64, at: i64, end: i64
) -> i64:
    """Tell whether a long varint or length is padded, or has bits to spare."""
    kind: i64 = kinds.UINT64
    if steps.VARINT32 <= step & steps.ACTION:
        kind = _field(table, scope, tag, at).kind
    return _judge_varint(kind, data, at, end)


def _judge_varint(kind: i64, data: bytes, at: i64, end: i64) -> i64:
    last: i64 = data[end - 1]
    if (last == 0 and end - at > 1) or (last > 1 and end - at == 10):
        return UNTIDY
    bits, _after = wire.varint(data, at)
    return 0 if kinds.narrowed(kind, bits) == bits else UNTIDY


def _check_group(
    table: Table, scope: Scope, data: bytes, tag: i64, at: i64, end: i64, depth: i64
) -> i64:
    field = scope.find(table, tag >> 3, at - 1)
    child = FIELDLESS if field is None or field.tag != tag else field.child
    found = _check(child, scope.below(at), data, at, end, depth - 1, tag + 1)
    if table.message_set and tag == wire.ITEM_START:
        number, body, stop = wire.item(data, at, wire.group_end(data, at)[0])
        field = scope.find(table, number, at - 1)
        if field is not None:
            inner = scope.below(body)
            found |= survey(field.child, inner, data, body, stop, depth - 1)
    return found


def _check_packed(field: Field, data: bytes, at: i64, end: i64) -> i64:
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
        _bits, at = _long_varint(data, body, end)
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


def _key_hash(data: bytes, entry: i64, tag: i64) -> u64:
    _tag, start, stop, _after = record(data, entry)
    bits = u64(tag << 20 | stop - start)
    if start < stop:
        bits ^= word(data, start, stop) * _SCRAMBLE & ONES
        bits += word(data, max(start, stop - 8), stop) >> 1
    return bits * _SCRAMBLE & ONES


def _check_keys(table: Table, scope: Scope, data: bytes, at: i64, last: i64) -> i64:
    """Look for a repeated map key, in records that are otherwise tidy."""
    keys: set[bytes] = set()
    current: Field | None = None
    while at <= last:
        if data[at] & 7 == wire.END_GROUP:
            break
        field, body, _stop, at = next_field(table, scope, data, at)
        if field is not None and field.shape == MAP:
            if field is not current:
                keys, current = set(), field
            _tag, start, stop, _after = record(data, body)
            count = len(keys)
            keys.add(data[start:stop])
            if len(keys) == count:
                return UNTIDY
    return 0
