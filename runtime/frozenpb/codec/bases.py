"""The compiled bases of messages and builders: all that a generated accessor calls.

A field is named by its index, which is its place among its type's fields by number.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self, TypeVar, cast, final

from mypy_extensions import i64, mypyc_attr

from ..wire.text import utf8
from . import edit, kinds, lists, maps, read
from .arrays import buffer_of, checked_list
from .compare import equal
from .edit import OMITTED
from .entrance import scope_at_hand
from .extensions import EITHER, handled, holder
from .freeze import freeze, frozen
from .hashing import hash_of
from .merge import merge, merge_bytes, merge_child
from .required import complete
from .slots import held_by, to_builder
from .state import BUILDER, State, default_of, reset
from .table import ABSENT, Field
from .values import checked, shown
from .wire import DEFAULT_DEPTH
from .write import size_of, to_bytes

# What an accessor returns. The generator chose its type from the same descriptor as the
# table, so checkers are left to take that type from the accessor's signature.
T = TypeVar("T")


def exposed(field: Field, held: object, raw: bool) -> Any:
    """Return one element of a list or map, as a getter does."""
    if field.holds_messages:
        return frozen(held)
    return read.constant(field, held) if field.kind == kinds.ENUM and not raw else held


@mypyc_attr(allow_interpreted_subclasses=True)
class Reads(State):
    __slots__ = ()

    def _get(self, index: int) -> T:  # type: ignore[type-var]
        return cast(T, read.get(self, self._table.fields[index], False))

    def _get_raw(self, index: int) -> T:  # type: ignore[type-var]
        return cast(T, read.get(self, self._table.fields[index], True))

    def _get_bytes(self, index: int) -> bytes:
        return utf8(cast(str, read.get(self, self._table.fields[index], True)))

    def _has(self, index: int) -> bool:
        return held_by(self, self._table.fields[index]) is not ABSENT

    def _or_builder(self, index: int) -> T:  # type: ignore[type-var]
        field = self._table.fields[index]
        held = read.single(self, field)
        return cast(T, default_of(field.child) if held is ABSENT else held)

    def _case(self, index: int) -> T:  # type: ignore[type-var]
        return cast(T, _case(self, self._table.fields[index]))

    def _count(self, index: int) -> int:
        return read.count(self, self._table.fields[index])

    def _at(self, index: int, place: object) -> T:  # type: ignore[type-var]
        field = self._table.fields[index]
        return cast(T, exposed(field, lists.element(self, field, place), False))

    def _held_at(self, index: int, place: object) -> T:  # type: ignore[type-var]
        """An enum's number, or a message or its live builder."""
        return cast(T, lists.element(self, self._table.fields[index], place))

    def _bytes_at(self, index: int, place: object) -> bytes:
        return utf8(cast(str, lists.element(self, self._table.fields[index], place)))

    def _or_builders(self, index: int) -> T:  # type: ignore[type-var]
        return cast(T, lists.elements(self, self._table.fields[index]))

    def _buffer(self, index: int) -> T:  # type: ignore[type-var]
        return cast(T, buffer_of(self, self._table.fields[index]))

    def _get_extension(self, handle: object) -> Any:
        field = handled(self, handle, EITHER)
        return read.get(holder(self, field), field, False)

    def _contains(self, index: int, key: object) -> bool:
        return maps.look_up(self, self._table.fields[index], key) is not None

    def _or_default(  # type: ignore[type-var]
        self, index: int, key: object, default: object, raw: bool = False
    ) -> T:
        field = self._table.fields[index]
        held = maps.look_up(self, field, key)
        return cast(T, default if held is None else exposed(field.element, held, raw))

    def _or_throw(  # type: ignore[type-var]
        self, index: int, key: object, raw: bool = False
    ) -> T:
        field = self._table.fields[index]
        held = maps.look_up(self, field, key)
        if held is None:
            raise KeyError(f"{field.where}: no key {shown(field, key)}")
        return cast(T, exposed(field.element, held, raw))


def _case(message: State, member: Field) -> object:
    field = read.member_set(message, member)
    return member.no_case if field is None else field.case


@final
class Getter:
    """A property that reads a field, or the case of that field's oneof."""

    def __init__(
        self, getter: Callable[[Any], object], index: int, case: bool = False
    ) -> None:
        self.__doc__: str | None = getter.__doc__
        self._index: i64 = index
        self._case = case

    def __get__(self, instance: State | None, owner: object) -> object:
        if instance is None:
            return self
        field = instance._table.fields[self._index]
        return (
            _case(instance, field) if self._case else read.get(instance, field, False)
        )


@mypyc_attr(allow_interpreted_subclasses=True)
class Frozen(Reads):
    __slots__ = ()

    def toBuilder(self) -> Any:
        return to_builder(self)

    def toByteArray(self) -> bytes:
        return to_bytes(self)

    def getSerializedSize(self) -> int:
        return size_of(self)

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, State) or other._flags & BUILDER:
            return NotImplemented
        return equal(self, other)

    # mypyc would derive this by a method call, which is unsafe here: see `State`.
    def __ne__(self, other: object) -> bool:
        if not isinstance(other, State) or other._flags & BUILDER:
            return NotImplemented
        return not equal(self, other)

    def __hash__(self) -> int:
        return hash_of(self)


@mypyc_attr(allow_interpreted_subclasses=True)
class Edits(Reads):
    __slots__ = ()

    def __init__(self) -> None:
        reset(self, type(self)._TABLE.prepared())

    def buildPartial(self) -> Any:
        self._hash = 0
        return freeze(self)

    def build(self) -> Any:
        self._hash = 0
        return complete(freeze(self))

    def _merge_at_once(self, source: object, registry: object) -> bool:
        """Merge a message of this class, or bytes. Return False for any other input."""
        if type(source) is self._table.message_class and registry is None:
            merge(self, cast(State, source))
        elif type(source) is bytes and (scope := scope_at_hand(registry)) is not None:
            merge_bytes(self, source, scope, DEFAULT_DEPTH)
        else:
            return False
        return True

    def _set(self, index: int, value: object) -> Self:
        edit.set_value(self, self._table.fields[index], value, False)
        return self

    def _set_raw(self, index: int, value: object) -> Self:
        edit.set_value(self, self._table.fields[index], value, True)
        return self

    def _clear(self, index: int) -> Self:
        edit.clear(self, self._table.fields[index])
        return self

    def _clear_oneof(self, index: int) -> Self:
        edit.clear_oneof(self, self._table.fields[index])
        return self

    def _merge(self, index: int, value: object) -> Self:
        field = self._table.fields[index]
        merge_child(self, field, cast(State, checked(self, field, value, False)))
        return self

    def _builder(self, index: int) -> T:  # type: ignore[type-var]
        return cast(T, edit.child_builder(self, self._table.fields[index]))

    def _add(self, index: int, value: object, raw: bool = False) -> Self:
        edit.add(self, self._table.fields[index], value, raw)
        return self

    def _add_or_insert(self, index: int, first: object, second: object) -> Self:
        field = self._table.fields[index]
        if second is OMITTED:
            edit.add(self, field, first, False)
        else:
            lists.insert(self, field, first, checked(self, field, second, False))
        return self

    def _add_all(self, index: int, given: object, raw: bool = False) -> Self:
        field = self._table.fields[index]
        lists.extend(self, field, checked_list(self, field, given, raw))
        return self

    def _set_at(
        self, index: int, place: object, value: object, raw: bool = False
    ) -> Self:
        field = self._table.fields[index]
        lists.replace(self, field, place, checked(self, field, value, raw))
        return self

    def _remove_at(self, index: int, place: object) -> Self:
        lists.remove(self, self._table.fields[index], place)
        return self

    def _builder_at(self, index: int, place: object) -> T:  # type: ignore[type-var]
        return cast(T, lists.builder_at(self, self._table.fields[index], place))

    def _add_builder(self, index: int, place: object) -> T:  # type: ignore[type-var]
        return cast(T, edit.add_builder(self, self._table.fields[index], place))

    def _put(self, index: int, key: object, value: object, raw: bool = False) -> Self:
        maps.put(self, self._table.fields[index], key, value, raw)
        return self

    def _put_all(self, index: int, given: object, raw: bool = False) -> Self:
        maps.put_all(self, self._table.fields[index], given, raw)
        return self

    def _remove(self, index: int, key: object) -> Self:
        maps.remove(self, self._table.fields[index], key)
        return self

    def _builder_for(self, index: int, key: object) -> T:  # type: ignore[type-var]
        return cast(T, maps.builder_for(self, self._table.fields[index], key))
