"""Editing a map, and looking up one of its keys."""

from __future__ import annotations

from collections.abc import Mapping
from typing import cast

from .read import entries
from .slots import held_by, store, to_builder
from .state import BUILDER, THAWED, Entries, State, new_builder
from .table import ABSENT, Field
from .unknown import has_unknown, take_unknown
from .values import checked, checked_scalar, refused


def look_up(message: State, field: Field, key: object) -> object:
    """Return a stored value, a live builder, or None."""
    key = checked_scalar(field.key, key, False)
    found = entries(message, field)
    return None if found is None else found.mapping.get(key)


def editable(builder: State, field: Field) -> Entries:
    """Return the builder's own map. The caller must not leave it empty."""
    held = held_by(builder, field)
    return (
        held if isinstance(held, Entries) and held.editable else _thaw(builder, field)
    )


def _thaw(builder: State, field: Field) -> Entries:
    found = entries(builder, field)
    own = Entries({} if found is None else found.mapping.copy(), True)
    store(builder, field, own)
    builder._flags |= THAWED
    return own


def put(builder: State, field: Field, key: object, value: object, raw: bool) -> None:
    key = checked_scalar(field.key, key, False)
    value = checked(builder, field.element, value, raw)
    if field.contested and has_unknown(builder):
        take_unknown(builder, field, [key])
    editable(builder, field).mapping[key] = value


def put_all(builder: State, field: Field, given: object, raw: bool) -> None:
    if isinstance(added := checked_map(builder, field, given, raw), Entries):
        update(builder, field, added)


def checked_map(builder: State, field: Field, given: object, raw: bool) -> object:
    """Return what a slot holds for the argument of putAllX."""
    if type(given) is not dict and not isinstance(given, Mapping):
        raise refused(field, "a mapping", given)
    mapping = (
        given.copy()
        if type(given) is dict
        else {**cast(Mapping[object, object], given)}
    )
    key_field, value_field = field.key, field.element
    converts_keys = False
    for key, value in mapping.items():
        converts_keys |= checked_scalar(key_field, key, False) is not key
        stored = checked(builder, value_field, value, raw)
        if stored is not value:
            mapping[key] = stored
    if converts_keys:
        mapping = {checked_scalar(key_field, k, False): v for k, v in mapping.items()}
    return Entries(mapping, False) if mapping else ABSENT


def update(builder: State, field: Field, added: Entries) -> None:
    if field.contested and has_unknown(builder):
        take_unknown(builder, field, list(added.mapping))
    if held_by(builder, field) is ABSENT:
        store(builder, field, added)
    else:
        editable(builder, field).mapping.update(added.mapping)


def remove(builder: State, field: Field, key: object) -> None:
    key = checked_scalar(field.key, key, False)
    if field.contested and has_unknown(builder):
        take_unknown(builder, field, [key])
    if look_up(builder, field, key) is not None:
        found = editable(builder, field)
        del found.mapping[key]
        found.keys = ()
        if not found.mapping:
            store(builder, field, ABSENT)


def builder_for(builder: State, field: Field, key: object) -> State:
    """Return the live builder of a key's message, which puts one if there is none."""
    key = checked_scalar(field.key, key, False)
    held = look_up(builder, field, key)
    if isinstance(held, State) and held._flags & BUILDER:
        return held
    found = editable(builder, field)
    if not found.live:
        # A view that was given out shows the dict as it is, so it must see no builder.
        found.mapping = found.mapping.copy()
        found.live = True
    table = field.element.child
    child = to_builder(held) if isinstance(held, State) else new_builder(table)
    found.mapping[key] = child
    return child


def entry_at(message: State, field: Field, index: int) -> tuple[object, object]:
    """Return a key and what it holds, by position, as reflection asks for them."""
    found = entries(message, field)
    assert found is not None
    if len(found.keys) != len(found.mapping):
        found.keys = tuple(found.mapping)
    key = found.keys[index]
    return key, found.mapping[key]
