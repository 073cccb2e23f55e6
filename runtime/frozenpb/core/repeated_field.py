"""Fields that hold a list.

A builder copies a shared list when it first edits it. It never holds an empty one that
is mutable, so that `build` can share whatever is falsy.
"""

from __future__ import annotations

import struct
from array import array
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ..wire import encoding, scalars, upb
from ..wire.encoding import VARINT
from . import arrays
from .field import Field, Original, Owner
from .lists import LONG, LiveList, Overlay, Packed, freeze_list
from .sentinels import ABSENT, OMITTED


class RepeatedField(Field):
    blank = ()

    def prepare(self) -> None:
        field = self.descriptor
        self.packed = field.packed
        self.packed_tag = encoding.tag(self.number, encoding.WIRETYPE_LENGTH_DELIMITED)
        self.is_delimited = self.packed or field.tag == self.packed_tag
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
        if type(held) is list or (type(held) is Overlay and held.editable):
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
            self._editable(owner).insert(index, value)

    def _checked(self, values: Any) -> Sequence[Any]:
        if type(values) is list or type(values) is tuple:
            if self.code not in ("", "?") and len(values) > LONG:
                return self._checked_numbers(values)
            return self.check_all(values)
        if self.code not in ("", "?"):
            if (data := arrays.machine_values(values, self.code)) is not None:
                return Packed(data, self.code)
        return self._checked(arrays.as_sequence(values, self.where))

    def _checked_numbers(self, values: Sequence[Any]) -> Sequence[Any]:
        """Let `array` check the range of many numbers, and narrow them, in one pass."""
        if set(map(type, values)) == {type(self.descriptor.scalar.zero)}:
            with suppress(OverflowError):
                data = array(self.code, values).tobytes()
                return Packed(
                    data, self.code, None if self.code == "f" else tuple(values)
                )
        return self.check_all(values)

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
        editable = self._editable(owner)
        del editable[index]
        if not editable:
            self.clear(owner)

    def prepare_merge(self, owner: Owner, value: Any) -> Any:
        same_class = type(value[0]) is self.kind.message_class
        return value if same_class else self.reflective.check_all(value)

    def merge_value(self, owner: Owner, value: Any) -> None:
        self._extend(owner, value)

    def _overlay(self, owner: Owner) -> Overlay:
        editable = self.peek(owner)
        if type(editable) is Overlay and editable.editable:
            return editable
        editable = self._editable(owner)
        if type(editable) is not Overlay:
            editable = Overlay(editable)
            self.store(owner, editable)
        return editable

    def builder_at(self, owner: Owner, index: int) -> Any:
        index = self._index(owner, index)
        overlay = self._overlay(owner)
        element = overlay.message_or_builder(index)
        if not element._is_builder:
            element = overlay[index] = element.toBuilder()
        return element

    def add_builder(self, owner: Owner, index: Any) -> Any:
        builder = self.kind.message_class.Builder()
        if index is OMITTED:
            self._overlay(owner).append(builder)
        else:
            index = self._index(owner, index, spare=1)
            self._overlay(owner).insert(index, builder)
        return builder

    def builders(self, owner: Owner) -> Sequence[Any]:
        return LiveList(partial(self.count, owner), partial(self.builder_at, owner))

    def message_or_builder_at(self, owner: Owner, index: int) -> Any:
        index, held = self._index(owner, index), self.held(owner)
        return held.message_or_builder(index) if type(held) is Overlay else held[index]

    def messages_or_builders(self, owner: Owner) -> tuple[Any, ...]:
        held = self.held(owner)
        if type(held) is Overlay and held.editable:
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
            listed = list(values) if type(values) is Packed else values
            data = self.descriptor.scalar.pack(listed)
        out += self.packed_tag, VARINT[len(data)], data

    def write(self, owner: Owner, out: list[bytes], original: Original) -> None:
        if self._unread_and_long(owner):
            out.append(upb.serialize(original.select(self.number)))
        elif type(held := self.held(owner)) is Overlay and held.wrap:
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
        if not unread and type(held) is Overlay and held.wrap:
            return held.changes.values()
        return tuple(held)

    def transform(self, value: Any, convert: Callable[[Any], Any]) -> Any:
        return tuple([convert(element) for element in value])
