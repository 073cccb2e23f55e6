"""What generated getters and properties call.

A field is named by its index, which is its place among its type's fields by number.
These are functions, which Python calls sooner than a compiled base's methods.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast, final

from mypy_extensions import i64

from ..wire.text import utf8
from . import kinds, lists, maps, read
from .arrays import buffer_of
from .extensions import EITHER, handled, holder
from .freeze import frozen
from .slots import held_by
from .state import State, default_of
from .table import ABSENT, Field
from .values import no_key

# What an accessor returns. The generator chose its type from the same descriptor as the
# table, so checkers are left to take that type from the accessor's signature.
T = TypeVar("T")


def exposed(field: Field, held: object, raw: bool) -> Any:
    """Return one element of a list or map, as a getter does."""
    if field.holds_messages:
        return frozen(held)
    return read.constant(field, held) if field.kind == kinds.ENUM and not raw else held


def get_field(owner: State, index: int) -> T:  # type: ignore[type-var]
    return cast(T, read.get(owner, owner._table.fields[index], False))


def get_raw(owner: State, index: int) -> T:  # type: ignore[type-var]
    return cast(T, read.get(owner, owner._table.fields[index], True))


def get_bytes(owner: State, index: int) -> bytes:
    return utf8(cast(str, read.get(owner, owner._table.fields[index], True)))


def has_field(owner: State, index: int) -> bool:
    return held_by(owner, owner._table.fields[index]) is not ABSENT


def get_or_builder(owner: State, index: int) -> T:  # type: ignore[type-var]
    field = owner._table.fields[index]
    held = read.single(owner, field)
    return cast(T, default_of(field.child) if held is ABSENT else held)


def get_case(owner: State, index: int) -> T:  # type: ignore[type-var]
    return cast(T, _case(owner, owner._table.fields[index]))


def get_count(owner: State, index: int) -> int:
    return read.count(owner, owner._table.fields[index])


def get_at(owner: State, index: int, place: object) -> T:  # type: ignore[type-var]
    field = owner._table.fields[index]
    return cast(T, exposed(field, lists.element(owner, field, place), False))


def get_held_at(owner: State, index: int, place: object) -> T:  # type: ignore[type-var]
    """An enum's number, or a message or its live builder."""
    return cast(T, lists.element(owner, owner._table.fields[index], place))


def get_bytes_at(owner: State, index: int, place: object) -> bytes:
    return utf8(cast(str, lists.element(owner, owner._table.fields[index], place)))


def get_or_builders(owner: State, index: int) -> T:  # type: ignore[type-var]
    return cast(T, lists.elements(owner, owner._table.fields[index]))


def get_buffer(owner: State, index: int) -> T:  # type: ignore[type-var]
    return cast(T, buffer_of(owner, owner._table.fields[index]))


def get_extension(owner: State, handle: object) -> Any:
    field = handled(owner, handle, EITHER)
    return read.get(holder(owner, field), field, False)


def contains_key(owner: State, index: int, key: object) -> bool:
    return maps.look_up(owner, owner._table.fields[index], key) is not None


def get_or_default(  # type: ignore[type-var]
    owner: State, index: int, key: object, default: object, raw: bool = False
) -> T:
    field = owner._table.fields[index]
    held = maps.look_up(owner, field, key)
    return cast(T, default if held is None else exposed(field.element, held, raw))


def get_or_throw(  # type: ignore[type-var]
    owner: State, index: int, key: object, raw: bool = False
) -> T:
    field = owner._table.fields[index]
    held = maps.look_up(owner, field, key)
    if held is None:
        raise no_key(field, key)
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
