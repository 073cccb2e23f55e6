"""Values as `getField` gives them and `setField` takes them.

An enum is an EnumValueDescriptor, a map is a list of entries, and a message may be
generated or dynamic.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from mypy_extensions import u8

from . import edit, kinds, lists, maps, read
from .arrays import as_tuple
from .flatten import copied
from .freeze import freeze, frozen
from .required import complete
from .slots import set_fields
from .state import BUILDER, INHERITED, State, from_slots
from .table import ABSENT, CHILD, LIST, MAP, Field, Table
from .values import checked, checked_index, refused
from .wire import MAX_DEPTH

# Finds an extension, or refuses what is not a field of the type.
Resolver: TypeAlias = Callable[[Table, Any], Field]


def _field(owner: State, declared: object, resolve: Resolver) -> Field:
    return owner._table.by_descriptor.get(declared) or resolve(owner._table, declared)


def get_declared(owner: State, declared: object, resolve: Resolver) -> Any:
    return get(owner, _field(owner, declared, resolve))


def assign_declared(
    builder: State, declared: object, resolve: Resolver, value: object
) -> None:
    assign(builder, _field(builder, declared, resolve), value)


def get_all(owner: State) -> dict[Any, Any]:
    return {field.descriptor: get(owner, field) for field in set_fields(owner)}


def get(owner: State, field: Field) -> Any:
    value: Any = read.get(owner, field, True)
    if field.shape == MAP:
        return tuple([_entry(field, *pair) for pair in value.items()])
    if field.kind != kinds.ENUM:
        return value
    find = field.enum.descriptor.findValueByNumberCreatingIfUnknown
    return tuple(map(find, value)) if field.shape == LIST else find(value)


def element(owner: State, field: Field, index: int) -> Any:
    if field.shape == MAP:
        place = checked_index(field, index, read.count(owner, field), 0)
        key, value = maps.entry_at(owner, field, place)
        return _entry(field, key, frozen(value) if isinstance(value, State) else value)
    value = lists.element(owner, field, index)
    if field.kind == kinds.ENUM:
        return field.enum.descriptor.findValueByNumberCreatingIfUnknown(value)
    return frozen(value) if field.holds_messages else value


def assign(builder: State, field: Field, value: object) -> None:
    is_enum = field.kind == kinds.ENUM
    if field.shape <= CHILD:
        edit.set_value(builder, field, taken(field, value), is_enum)
        return
    values = [taken(field, each) for each in as_tuple(field, value)]
    if field.shape == LIST:
        edit.set_whole(builder, field, values, is_enum)
    else:
        _replace_map(builder, field, [_pair(field, entry) for entry in values])


def add(builder: State, field: Field, value: object) -> None:
    value = taken(field, value)
    if field.shape == MAP:
        maps.put(builder, field, *_pair(field, value), _holds_enums(field))
    else:
        edit.add(builder, field, value, field.kind == kinds.ENUM)


def assign_at(builder: State, field: Field, index: int, value: object) -> None:
    value = taken(field, value)
    if field.shape == LIST:
        stored = checked(builder, field, value, field.kind == kinds.ENUM)
        lists.replace(builder, field, index, stored)
        return
    mapping: Any = read.get(builder, field, True)
    pairs = list(mapping.items())
    pairs[checked_index(field, index, len(pairs), 0)] = _pair(field, value)
    _replace_map(builder, field, pairs)


def _replace_map(builder: State, field: Field, pairs: list[tuple[Any, Any]]) -> None:
    edit.clear(builder, field)
    maps.put_all(builder, field, dict(pairs), _holds_enums(field))


def _holds_enums(field: Field) -> bool:
    return field.element.kind == kinds.ENUM


def taken(field: Field, value: Any) -> object:
    """Return one value as the codec takes it, with a number for an enum."""
    if field.kind == kinds.ENUM:
        declared = field.descriptor
        return declared.enum.number_of(value, field, declared.closed)
    table = field.child
    if not field.holds_messages or type(value) is table.message_class:
        return value
    if isinstance(value, State) and value._flags & BUILDER and field.extension:
        value = complete(freeze(value))
    if (
        not isinstance(value, State)
        or value._flags & BUILDER
        or value._table.descriptor is not table.prepared().descriptor
    ):
        raise refused(field, f"a message of type {table.name}", value)
    return value if value._table is table else copied(value, table, MAX_DEPTH)


def _entry(field: Field, key: object, value: object) -> State:
    table = field.child.prepared()
    flags = value._flags & INHERITED if isinstance(value, State) else u8(0)
    return from_slots(table.message_class, table, [key, value, ABSENT], flags)


def _pair(field: Field, entry: Any) -> tuple[Any, Any]:
    key, value = [read.get(entry, each, True) for each in field.child.fields]
    if field.closed and field.enum.find(entry.getValue()) is None:
        raise ValueError(f"{field.where}: the entry's value is not in its enum")
    return key, value
