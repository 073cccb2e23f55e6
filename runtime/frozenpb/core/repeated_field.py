"""Fields that hold a list.

A builder copies a shared list when it first edits it. It never holds an empty one that
is mutable, so that `build` can share whatever is falsy.
"""

from __future__ import annotations

import struct
from array import array
from collections.abc import Callable, Collection, Sequence
from functools import partial
from operator import countOf
from typing import Any

from ..wire import encoding, scalars, upb
from ..wire.encoding import VARINT
from . import arrays
from .field import Field, Original, Owner, Pairs
from .lists import LONG, LiveList, Overlay, Packed, WithBuilders, freeze_list
from .sentinels import ABSENT, OMITTED


class RepeatedField(Field):
    blank = ()

    def prepare(self) -> None:
        field = self.descriptor
        self.packed = field.packed
        packed_tag = encoding.tag(self.number, encoding.WIRETYPE_LENGTH_DELIMITED)
        self.packed_heads = VARINT.after(packed_tag)
        self.is_delimited = self.packed or field.tag == packed_tag
        self.code = field.scalar.code if field.packable and not field.enum else ""
        fixed_width = field.wire_type != encoding.WIRETYPE_VARINT
        # Writes a list that is not empty.
        self.write_values = self._write_packed if self.packed else self.kind.write_all
        self.packs_as_memory = self.packed and fixed_width and arrays.NATIVE_WIRE

    def read(self, source: upb.Source) -> Any:
        values = getattr(source, self.source_name)[:]
        convert = self.kind.from_source
        return tuple(map(convert, values) if convert else values)

    def count(self, owner: Owner) -> int:
        held = self.peek(owner)
        return len(getattr(owner._source, self.source_name) if held is None else held)

    def has(self, owner: Owner) -> bool:
        return self.count(owner) > 0

    def value(self, owner: Owner) -> Any:
        held = self.held(owner)
        if type(held) is Packed or type(held) is Overlay:
            return held.values()
        return tuple(held)

    def value_if_set(self, owner: Owner) -> Any:
        held = self.peek(owner)
        return (held if type(held) is tuple else self.value(owner)) or ABSENT

    def get(self, owner: Owner) -> tuple[Any, ...]:
        values = self.value(owner)
        return tuple(map(self.expose, values) if self.expose else values)

    def bad_index(self, index: int, size: int) -> IndexError:
        return IndexError(
            f"{self.where}: index {index} is out of range for size {size}"
        )

    def _index(self, owner: Owner, index: Any, spare: int = 0) -> int:
        if type(index) is not int:
            index = scalars.INT64.check(index, f"index of {self.where}")
        size = self.count(owner)
        if not 0 <= index < size + spare:
            raise self.bad_index(index, size)
        return int(index)

    def element(self, owner: Owner, index: int) -> Any:
        value = self.held(owner)[self._index(owner, index)]
        return self.expose(value) if self.expose else value

    def _unread_and_long(self, owner: Owner) -> bool:
        return (
            self.is_delimited and self.peek(owner) is None and self.count(owner) > LONG
        )

    def _editable(self, owner: Owner) -> Any:
        """Return the builder's own list. The caller must leave it not empty."""
        held = self.peek(owner)
        if isinstance(held, list) or (type(held) is Overlay and held.editable):
            return held
        if self.holds_messages and self._unread_and_long(owner):
            held = Overlay(
                getattr(owner._source, self.source_name), self.kind.from_source
            )
        else:
            held = self.held(owner)
            if type(held) is tuple:
                held = list(held)
            elif type(held) is Packed:
                held = list(held) if held.code == "?" else array(held.code, held.data)
            elif type(held) is Overlay and not held.editable:
                held = held.copy(editable=True)
        self.store(owner, held)
        return held

    def _shiftable(self, owner: Owner) -> Any:
        """The same, in a form whose indices can shift."""
        held = self._editable(owner)
        if type(held) is Overlay:
            held = WithBuilders(held.messages_or_builders())
            self.store(owner, held)
        return held

    def add(self, owner: Owner, value: Any) -> None:
        value = self.check(value)
        if self.peek(owner) is self.blank:
            self.store(owner, [value])
        else:
            self._editable(owner).append(value)

    def add_or_insert(self, owner: Owner, first: Any, second: Any) -> None:
        if second is OMITTED:
            self.add(owner, first)
        else:
            index, value = self._index(owner, first, spare=1), self.check(second)
            self._shiftable(owner).insert(index, value)

    def _checked(self, values: Any) -> Sequence[Any]:
        is_numeric = self.code not in ("", "?")
        if type(values) is not list and type(values) is not tuple:
            if (
                is_numeric
                and (data := arrays.machine_values(values, self.code)) is not None
            ):
                return Packed(data, self.code)
            values = arrays.as_sequence(values, self.where)
        if is_numeric and len(values) > LONG and (packed := self._packed(values)):
            return packed
        checked: Sequence[Any] = self.check_all(values)
        return checked

    def _packed(self, values: Sequence[Any]) -> Packed | None:
        """Let `struct` check the range of many numbers, and narrow them, in one pass."""
        if countOf(map(type, values), type(self.descriptor.scalar.zero)) < len(values):
            return None
        exact = tuple(values)
        try:
            data = struct.Struct(f"={len(exact)}{self.code}").pack(*exact)
        except (OverflowError, struct.error):
            return None
        return Packed(data, self.code, None if self.code == "f" else exact)

    def add_all(self, owner: Owner, values: Any) -> None:
        if (
            type(values) is list
            and len(values) <= LONG
            and self.peek(owner) is self.blank
        ):
            self.store(owner, tuple(self.check_all(values)))
        else:
            self._extend(owner, self._checked(values))

    def _extend(self, owner: Owner, values: Sequence[Any]) -> None:
        if not values:
            return
        held = self.peek(owner)
        if held is self.blank:
            self.store(owner, values if type(values) is Packed else tuple(values))
            return
        if type(held) is tuple:
            self.store(owner, [*held, *values])
            return
        editable = self._editable(owner)
        if type(values) is Packed and type(editable) is array:
            editable.frombytes(values.data)
        else:
            editable.extend(values)

    def set(self, owner: Owner, value: Any) -> None:
        values = self._checked(value)
        self.clear(owner)
        self._extend(owner, values)

    def set_at(self, owner: Owner, index: Any, value: Any) -> None:
        index, value = self._index(owner, index), self.check(value)
        self._editable(owner)[index] = value

    def remove(self, owner: Owner, index: int) -> None:
        index = self._index(owner, index)
        editable = self._shiftable(owner)
        del editable[index]
        if not editable:
            self.clear(owner)

    def merge_held(self, owner: Owner, held: Any) -> None:
        self._extend(owner, held)

    def _with_builders(self, owner: Owner) -> Any:
        """Return the builder's own list, in a form that may hold builders."""
        held = self._editable(owner)
        if type(held) is list:
            held = WithBuilders(held)
            self.store(owner, held)
        return held

    def builder_at(self, owner: Owner, index: int) -> Any:
        index = self._index(owner, index)
        held = self._with_builders(owner)
        element = held.message_or_builder(index)
        if not element._is_builder:
            element = held[index] = element.toBuilder()
        return element

    def add_builder(self, owner: Owner, index: Any) -> Any:
        builder = self.kind.message_class.Builder()
        if index is not OMITTED:
            index = self._index(owner, index, spare=1)
            self._shiftable(owner)
            self._with_builders(owner).insert(index, builder)
        elif self.peek(owner) is self.blank:
            self.store(owner, WithBuilders([builder]))
        else:
            self._with_builders(owner).append(builder)
        return builder

    def builders(self, owner: Owner) -> Sequence[Any]:
        return LiveList(partial(self.count, owner), partial(self.builder_at, owner))

    def message_or_builder_at(self, owner: Owner, index: int) -> Any:
        index, held = self._index(owner, index), self.held(owner)
        is_mixed = isinstance(held, WithBuilders | Overlay)
        return held.message_or_builder(index) if is_mixed else held[index]

    def messages_or_builders(self, owner: Owner) -> tuple[Any, ...]:
        held = self.held(owner)
        if type(held) is WithBuilders or (type(held) is Overlay and held.editable):
            return tuple(held.messages_or_builders())
        return self.get(owner)

    def buffer(self, owner: Owner) -> memoryview[Any]:
        held = self.peek(owner)
        if held is None and self.packs_as_memory:
            records = Original(owner._source).select(self.number).values
            packed = Packed(b"".join(records), self.code)
        elif type(held) is Packed or type(held) is array:
            packed = freeze_list(held)
        else:
            values = self.value(owner)
            data = struct.pack(f"{len(values)}{self.code}", *values)
            packed = Packed(data, self.code, values)
        self.store(owner, packed)
        return memoryview(packed.view)

    def _write_packed(self, out: list[bytes], values: Sequence[Any]) -> None:
        if type(values) is Packed and self.packs_as_memory:
            data = values.data
        else:
            listed = values.listed() if type(values) is Packed else values
            data = self.descriptor.scalar.pack(listed)
        out += self.packed_heads[len(data)], data

    def write(self, owner: Owner, out: list[bytes], original: Original) -> None:
        if self._unread_and_long(owner):
            out.append(upb.serialize(original.select(self.number)))
        elif type(held := self.held(owner)) is Overlay:
            selection = original.select(self.number)
            records = selection.values
            for index, changed in sorted(held.changes.items()):
                if index < len(records):
                    records[index] = changed.toByteArray()
                else:
                    records.append(changed.toByteArray())
            out.append(upb.serialize(selection))
        elif held:
            self.write_values(out, held)

    def elements(self, held: Any, unread: bool = True) -> Collection[Any]:
        if not unread and type(held) is Overlay:
            return held.changes.values()
        return tuple(held)

    def same(self, ours: Owner, theirs: Owner, pending: Pairs) -> bool:
        if not self.holds_messages or self.peek(ours) or self.peek(theirs):
            return super().same(ours, theirs, pending)
        count = self.count(ours)
        if count != self.count(theirs):
            return False
        if count and ours._source is not theirs._source:
            # Both are unread, and most of their records need never be.
            wrap, name = self.kind.message_class._wrap, self.source_name
            lists = getattr(ours._source, name), getattr(theirs._source, name)
            for one, other in zip(*lists, strict=True):
                # Parsing limits the depth, and a call by name takes no C stack.
                if one != other and not wrap(one).__eq__(wrap(other)):
                    return False
        return True

    def transform(self, value: Any, convert: Callable[[Any], Any]) -> Any:
        return tuple([convert(element) for element in value])
