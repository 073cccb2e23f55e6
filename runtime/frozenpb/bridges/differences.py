"""What differs between two messages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Final

from ..codec import kinds, read
from ..codec.compare import same_run, same_scalar
from ..codec.notation import spelling
from ..codec.slots import held_by, set_fields
from ..codec.state import Run
from ..codec.table import ABSENT, LIST, MAP, Field
from ..core.message import Message
from ..core.representation import debugging
from ..core.unknown import UnknownFieldSet
from ..errors import REDACTED, wrong_type

_WIDTH: Final = 80  # of a printed value
_CONTEXT: Final = 20  # what is printed of a long common beginning


@dataclass(frozen=True, slots=True)
class Difference:
    """A value that changed. None stands for one that is not there."""

    path: str
    old: Any
    new: Any

    def __str__(self) -> str:
        old, new = _spelled(self.old), _spelled(self.new)
        start = 0
        if max(len(old), len(new)) > _WIDTH:
            pairs = enumerate(zip_longest(old, new))
            first = next((at for at, (one, other) in pairs if one != other), 0)
            start = max(first - _CONTEXT, 0)
        change = f"{_excerpt(old, start)} -> {_excerpt(new, start)}"
        return f"{self.path}: {change}" if self.path else change


class Differences(tuple[Difference, ...]):
    """Prints one difference a line."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "\n".join(map(str, self)) or "no differences"


def diff(old: Message, new: Message, /) -> Differences:
    """List what differs, in the order of the fields' numbers. Empty means `old == new`."""
    for given in old, new:
        if not isinstance(given, Message):
            raise wrong_type("diff", "a message", given)
    if old == new:
        return Differences()
    found = []
    # A stack, so that no depth is too much. Only what is unequal gets onto it.
    pending = [Difference("", old, new)]
    while pending:
        change = pending.pop()
        if _go_by_field(change.old, change.new):
            prefix = change.path and change.path + "."
            pending += reversed([*_in_message(prefix, change.old, change.new)])
        else:
            found.append(change)
    return Differences(found)


def _go_by_field(old: object, new: object) -> bool:
    return (
        isinstance(old, Message)
        and isinstance(new, Message)
        and old._table.descriptor is new._table.descriptor
        and not (_packs_a_secret(old) or _packs_a_secret(new))
    )


def _packs_a_secret(message: Message) -> bool:
    """Such an Any is given whole: its `repr` hides what its `value` would show."""
    if spelling.of_type(message._table).form != spelling.ANY:
        return False
    try:
        return debugging().has_secret(message)
    except ValueError:  # it is nested too deeply to tell
        return True


def _in_message(prefix: str, old: Message, new: Message) -> Iterator[Difference]:
    for field in _fields_in_either(old, new):
        twin = field if field.extension else new._table.fields[field.index]
        held, other = held_by(old, field), held_by(new, twin)
        if held is other or (
            isinstance(held, Run) and isinstance(other, Run) and same_run(held, other)
        ):
            continue
        path = prefix + field.name
        changes = _in_field(path, field, _stored(old, field), _stored(new, twin))
        if not field.redacted:
            yield from changes
        elif next(changes, None):
            # Indices, keys and the names of inner fields would all tell too much.
            yield _hidden(path, held is not ABSENT, other is not ABSENT)
    yield from _in_unknown(prefix, old, new)


def _fields_in_either(old: Message, new: Message) -> list[Field]:
    """Name them as `old` does: a dynamic message has other tables than a generated one."""
    own = old._table.fields
    theirs = [each if each.extension else own[each.index] for each in set_fields(new)]
    return sorted(dict.fromkeys(set_fields(old) + theirs), key=lambda f: f.number)


def _stored(message: Message, field: Field) -> Any:
    if field.shape < LIST and not field.drops_zero:
        if held_by(message, field) is ABSENT:
            return None
    return read.get(message, field, True)


def _in_field(path: str, field: Field, old: Any, new: Any) -> Iterator[Difference]:
    element = field.element
    if field.shape == MAP:
        for key in sorted({*old, *new}):
            if not _same(element, old.get(key), new.get(key)):
                yield _change(f"{path}[{key!r}]", element, old.get(key), new.get(key))
    elif field.shape == LIST:
        for index, (one, other) in enumerate(_aligned(field, old, new)):
            if not _same(field, one, other):
                yield _change(f"{path}[{index}]", field, one, other)
    elif not _same(field, old, new):
        yield _change(path, field, old, new)


def _aligned(
    field: Field, old: Sequence[object], new: Sequence[object]
) -> Iterator[tuple[object, object]]:
    """Leave out a common end, so that an insertion does not change all after it."""
    tail = 0
    if len(old) != len(new):
        shorter = min(len(old), len(new))
        head = 0
        while head < shorter and _same(field, old[head], new[head]):
            head += 1
        while head + tail < shorter and _same(field, old[~tail], new[~tail]):
            tail += 1
    return zip_longest(old[: len(old) - tail], new[: len(new) - tail])


def _same(field: Field, old: object, new: object) -> bool:
    if old is None or new is None or field.holds_messages:
        return old == new
    return same_scalar(field, old, new)


def _change(path: str, field: Field, old: Any, new: Any) -> Difference:
    if field.kind == kinds.ENUM:
        old, new = _constant(field, old), _constant(field, new)
    return Difference(path, old, new)


def _constant(field: Field, number: int | None) -> object:
    """A number that the enum lacks stays a number: UNRECOGNIZED would hide it."""
    found = None if number is None else field.enum.find(number)
    return number if found is None else found


def _hidden(path: str, had: bool, has: bool) -> Difference:
    return Difference(path, REDACTED if had else None, REDACTED if has else None)


def _in_unknown(prefix: str, old: Message, new: Message) -> Iterator[Difference]:
    ours, theirs = old.getUnknownFields().asMap(), new.getUnknownFields().asMap()
    for number in sorted({*ours, *theirs}):
        if ours.get(number) == theirs.get(number):
            continue
        path = f"{prefix}{number}"
        sides = [
            UnknownFieldSet({number: side[number]}) if number in side else None
            for side in (ours, theirs)
        ]
        records = b"".join(side.toByteArray() for side in sides if side is not None)
        if debugging().has_unknown_secret(old._table, records):
            yield _hidden(path, number in ours, number in theirs)
        else:
            yield Difference(path, *sides)


def _spelled(value: object) -> str:
    if value is None:
        return "(absent)"
    if value is REDACTED:
        return REDACTED
    if isinstance(value, UnknownFieldSet):
        return "{" + " ".join(map(str.strip, value.toString().splitlines())) + "}"
    try:
        return repr(value)
    except ValueError:  # it is nested too deeply
        return f"{type(value).__qualname__}(...)"


def _excerpt(text: str, start: int) -> str:
    start = start if len(text) > _WIDTH else 0
    before, after = "..." * (start > 0), "..." * (len(text) > start + _WIDTH)
    return before + text[start : start + _WIDTH] + after
