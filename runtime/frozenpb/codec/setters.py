"""What the methods of generated builders call. Fields are named as in `getters`."""

from __future__ import annotations

from typing import TypeVar, cast

from . import edit, lists, maps
from .arrays import checked_list
from .edit import OMITTED
from .entrance import scope_at_hand
from .getters import T
from .merge import merge, merge_bytes, merge_child
from .state import State
from .values import checked
from .wire import DEFAULT_DEPTH

B = TypeVar("B", bound=State)


def set_field(builder: B, index: int, value: object) -> B:
    edit.set_value(builder, builder._table.fields[index], value, False)
    return builder


def set_raw(builder: B, index: int, value: object) -> B:
    edit.set_value(builder, builder._table.fields[index], value, True)
    return builder


def clear_field(builder: B, index: int) -> B:
    edit.clear(builder, builder._table.fields[index])
    return builder


def clear_oneof(builder: B, index: int) -> B:
    edit.clear_oneof(builder, builder._table.fields[index])
    return builder


def merge_field(builder: B, index: int, value: object) -> B:
    field = builder._table.fields[index]
    merge_child(builder, field, cast(State, checked(builder, field, value, False)))
    return builder


def get_builder(builder: State, index: int) -> T:  # type: ignore[type-var]
    return cast(T, edit.child_builder(builder, builder._table.fields[index]))


def add_value(builder: B, index: int, value: object, raw: bool = False) -> B:
    edit.add(builder, builder._table.fields[index], value, raw)
    return builder


def add_or_insert(builder: B, index: int, first: object, second: object) -> B:
    field = builder._table.fields[index]
    if second is OMITTED:
        edit.add(builder, field, first, False)
    else:
        lists.insert(builder, field, first, checked(builder, field, second, False))
    return builder


def add_all(builder: B, index: int, given: object, raw: bool = False) -> B:
    field = builder._table.fields[index]
    lists.extend(builder, field, checked_list(builder, field, given, raw))
    return builder


def set_at(
    builder: B, index: int, place: object, value: object, raw: bool = False
) -> B:
    field = builder._table.fields[index]
    lists.replace(builder, field, place, checked(builder, field, value, raw))
    return builder


def remove_at(builder: B, index: int, place: object) -> B:
    lists.remove(builder, builder._table.fields[index], place)
    return builder


def get_builder_at(builder: State, index: int, place: object) -> T:  # type: ignore[type-var]
    return cast(T, lists.builder_at(builder, builder._table.fields[index], place))


def add_builder(builder: State, index: int, place: object) -> T:  # type: ignore[type-var]
    return cast(T, edit.add_builder(builder, builder._table.fields[index], place))


def put_entry(
    builder: B, index: int, key: object, value: object, raw: bool = False
) -> B:
    maps.put(builder, builder._table.fields[index], key, value, raw)
    return builder


def put_all(builder: B, index: int, given: object, raw: bool = False) -> B:
    maps.put_all(builder, builder._table.fields[index], given, raw)
    return builder


def remove_key(builder: B, index: int, key: object) -> B:
    maps.remove(builder, builder._table.fields[index], key)
    return builder


def put_builder(builder: State, index: int, key: object) -> T:  # type: ignore[type-var]
    return cast(T, maps.builder_for(builder, builder._table.fields[index], key))


def merge_at_once(builder: State, source: object, registry: object) -> bool:
    """Merge a message of the builder's class, or bytes. Return False for other input."""
    if type(source) is builder._table.message_class and registry is None:
        merge(builder, cast(State, source))
    elif type(source) is bytes and (scope := scope_at_hand(registry)) is not None:
        merge_bytes(builder, source, scope, DEFAULT_DEPTH)
    else:
        return False
    return True
