"""Fields that hold a map.

A message holds a read-only proxy. A builder shares that until it first edits the map,
and then holds a dict, which is never empty, so that `build` can share what is falsy.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, MutableMapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, Final

from ..errors import show, wrong_type
from ..schema.descriptors import FieldDescriptor
from ..wire import encoding, scalars, upb
from ..wire.encoding import VARINT
from . import arrays
from .field import Field, Original, Owner, Pairs
from .kinds import MessageKind, kind_of
from .lists import LONG

EMPTY_MAP: Final[Mapping[Any, Any]] = MappingProxyType({})


def freeze_map(held: Any) -> Any:
    return MappingProxyType(held.copy()) if type(held) is dict else held


def sorted_keys(key: FieldDescriptor, keys: Any) -> list[Any]:
    """Sort as Java does: numbers as signed, strings by their UTF-16 units."""
    scalar = key.scalar
    if scalar is scalars.STRING and not "".join(keys).isascii():
        return sorted(keys, key=lambda text: text.encode("utf-16-be"))
    if isinstance(scalar, scalars.Integer) and scalar.low == 0:
        return sorted(keys, key=lambda number: encoding.signed(number, scalar.bits))
    return sorted(keys)


def read_entries(field: FieldDescriptor, entries: Any) -> dict[Any, Any]:
    """Read upb's list of entries, less those with no value in a closed enum."""
    value = field.entry[1]
    if value.enum and value.closed:
        known = value.enum.by_number
        return {entry.f1: entry.f2 for entry in entries[:] if entry.f2 in known}
    found = {}
    for entry in entries[:]:  # a comprehension would cost a call before Python 3.12
        found[entry.f1] = entry.f2
    return found


class MapField(Field):
    blank = EMPTY_MAP

    def prepare(self) -> None:
        self.key = kind_of(
            self.descriptor.entry[0], f"key of {self.where}", self.dynamic
        )
        self.heads = VARINT.after(self.descriptor.tag)

    def read(self, source: upb.Source) -> Any:
        entries = getattr(source, self.source_name)
        if not entries:
            return EMPTY_MAP
        if not (wrap := self.kind.from_source):
            return MappingProxyType(read_entries(self.descriptor, entries))
        messages = {}
        # What upb gives for a value left out, it cannot write if that lacks a field.
        risky = self.kind.descriptor.getMessageType().may_be_incomplete
        for entry in entries[:]:
            left_out = risky and not upb.has_field(entry, "f2")
            messages[entry.f1] = self.kind.default() if left_out else wrap(entry.f2)
        return MappingProxyType(messages)

    def count(self, owner: Owner) -> int:
        return len(self.held(owner))

    def has(self, owner: Owner) -> bool:
        return bool(self.held(owner))

    def value(self, owner: Owner) -> Any:
        if (held := getattr(owner, self.slot)) is None:
            held = self.read(owner._source)
            setattr(owner, self.slot, held)
        return MappingProxyType(held) if type(held) is dict else held

    def get(self, owner: Owner) -> Mapping[Any, Any]:
        stored: Mapping[Any, Any] = self.value(owner)
        return _ExposedMap(stored, self.expose) if self.expose else stored

    def contains(self, owner: Owner, key: Any) -> bool:
        return self.key.check(key) in self.held(owner)

    def or_default(self, owner: Owner, key: Any, default: Any) -> Any:
        value = self.held(owner).get(self.key.check(key))
        if value is None:
            return default
        return self.expose(value) if self.expose else value

    def or_throw(self, owner: Owner, key: Any) -> Any:
        if (value := self.or_default(owner, key, None)) is None:
            raise KeyError(f"{self.where}: no key {show(key)}")
        return value

    def _editable(self, owner: Owner) -> Any:
        held = getattr(owner, self.slot)
        if type(held) is not dict:
            held = {} if held is EMPTY_MAP else self.held(owner).copy()
            setattr(owner, self.slot, held)
        return held

    def put(self, owner: Owner, key: Any, value: Any) -> None:
        key, value = self.key.check(key), self.check(value)
        self._editable(owner)[key] = value

    def put_all(self, owner: Owner, entries: Any) -> None:
        if type(entries) is not dict and not isinstance(entries, Mapping):
            raise wrong_type(self.where, "a mapping", entries)
        entries = {**entries}
        values = entries.values()
        checked_keys, checked = self.key.check_all(entries), self.check_all(values)
        if checked_keys is not entries or checked is not values:
            entries = dict(zip(checked_keys, checked, strict=True))
        if entries:
            self.merge_held(owner, MappingProxyType(entries))

    def remove(self, owner: Owner, key: Any) -> None:
        if (key := self.key.check(key)) in self.held(owner):
            editable = self._editable(owner)
            del editable[key]
            if not editable:
                self.clear(owner)

    def editor(self, owner: Owner) -> MutableMapping[Any, Any]:
        return _MapEditor(self, owner)

    def merge_held(self, owner: Owner, held: Any) -> None:
        if getattr(owner, self.slot) is EMPTY_MAP:
            setattr(owner, self.slot, held)
        elif held:
            self._editable(owner).update(held.items())

    def write_values(self, out: list[bytes], entries: Mapping[Any, Any]) -> None:
        heads, key_kind, value_kind = self.heads, self.key, self.kind
        for key, value in entries.items():
            first, second = key_kind.record(key), value_kind.record(value)
            out += heads[len(first) + len(second)], first, second

    def write(self, owner: Owner, out: list[bytes], original: Original) -> None:
        unread = self.peek(owner) is None and not self.kind.descriptor.closed
        if unread and len(getattr(owner._source, self.source_name)) > LONG // 4:
            out.append(upb.serialize(original.select(self.number)))
        else:
            self.write_values(out, self.held(owner))

    def elements(self, held: Any, unread: bool = True) -> Collection[Any]:
        return tuple(held.values())

    def transform(self, value: Any, convert: Callable[[Any], Any]) -> Any:
        return MappingProxyType({key: convert(each) for key, each in value.items()})

    def same_held(self, ours: Any, theirs: Any, pending: Pairs) -> bool:
        if ours.keys() != theirs.keys():
            return False
        aligned = [theirs[key] for key in ours]
        return self._same_elements(self.elements(ours), aligned, pending)

    @cached_property
    def reflection(self) -> EntryList:
        return EntryList(self)


class EntryList:
    """A map as reflection sees it: a repeated field of entry messages."""

    def __init__(self, field: MapField) -> None:
        self._field = field
        self.kind = MessageKind(field.descriptor, field.where, field.dynamic)
        self._convert = self.kind.reflective().check
        self.count = field.count
        self.clear = field.clear

    def _entry(self, key: Any, value: Any) -> Any:
        return self.kind.message_class._of(key, value)

    def _pair(self, entry: Any) -> tuple[Any, Any]:
        entry = self._convert(entry)
        return entry._fields[1].value(entry), entry._fields[2].value(entry)

    def _index(self, owner: Owner, index: int) -> int:
        if not 0 <= index < self.count(owner):
            raise IndexError(f"{self._field.where}: index {index} is out of range")
        return index

    def get(self, owner: Owner) -> tuple[Any, ...]:
        return tuple([self._entry(*item) for item in self._field.held(owner).items()])

    def element(self, owner: Owner, index: int) -> Any:
        items = list(self._field.held(owner).items())
        return self._entry(*items[self._index(owner, index)])

    def set(self, owner: Owner, entries: Any) -> None:
        pairs = map(self._pair, arrays.as_sequence(entries, self._field.where))
        self._field.store(owner, dict(pairs) or EMPTY_MAP)

    def add(self, owner: Owner, entry: Any) -> None:
        self._field.merge_held(owner, MappingProxyType(dict([self._pair(entry)])))

    def set_at(self, owner: Owner, index: int, entry: Any) -> None:
        items = list(self._field.held(owner).items())
        items[self._index(owner, index)] = self._pair(entry)
        self._field.store(owner, dict(items))


class _ExposedMap(Mapping[Any, Any]):
    """A map of enum numbers, seen as a map of constants."""

    __slots__ = ("_expose", "_stored")

    def __init__(self, stored: Mapping[Any, Any], expose: Callable[[Any], Any]) -> None:
        self._stored = stored
        self._expose = expose

    def __getitem__(self, key: Any) -> Any:
        return self._expose(self._stored[key])

    def __iter__(self) -> Iterator[Any]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)

    def __repr__(self) -> str:
        return repr(dict(self))


class _MapEditor(MutableMapping[Any, Any]):
    """What the deprecated getMutableX returns: a builder's map, checked as putX is."""

    __slots__ = ("_field", "_owner")

    def __init__(self, field: MapField, owner: Owner) -> None:
        self._field = field
        self._owner = owner

    def __getitem__(self, key: Any) -> Any:
        return self._field.get(self._owner)[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._field.put(self._owner, key, value)

    def __delitem__(self, key: Any) -> None:
        if key not in self:
            raise KeyError(key)
        self._field.remove(self._owner, key)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._field.get(self._owner))

    def __len__(self) -> int:
        return self._field.count(self._owner)
