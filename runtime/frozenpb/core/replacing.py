"""`copy.replace`: a copy of a message with some fields given again."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..codec import edit, kinds, maps, reflect
from ..codec.freeze import freeze
from ..codec.required import complete
from ..codec.slots import to_builder
from ..codec.state import State
from ..codec.table import MAP, Field, Table


def keywords_of(table: Table) -> dict[str, Field]:
    """Return the fields by their keywords; in a dynamic type, by their own names."""
    descriptor, key = table.prepared().descriptor, (keywords_of, table)
    found: Any = descriptor.derived.get(key)
    if found is None:
        names = descriptor.by_name
        if table.message_class is descriptor.generated_class:
            names = table.message_class.__new__.__kwdefaults__ or ()
        fields = [table.by_descriptor[declared] for declared in descriptor.fields]
        found = descriptor.derived[key] = dict(zip(names, fields, strict=True))
    keywords: dict[str, Field] = found
    return keywords


def replace(message: State, /, **changes: object) -> Any:
    """Return a copy with these fields replaced. They are checked as keywords are."""
    table = message._table
    keywords = keywords_of(table)
    is_generated = table.message_class is table.descriptor.generated_class
    builder = to_builder(message)
    members: dict[int, Field] = {}
    for name, value in changes.items():
        field = keywords.get(name)
        if field is None:
            raise TypeError(f"{table.name} got an unexpected keyword argument {name!r}")
        if field.oneof >= 0 and members.setdefault(field.oneof, field) is not field:
            raise edit.both_given(members[field.oneof], field)
        if field.shape == MAP:
            edit.clear(builder, field)
        if is_generated:
            edit.set_whole(builder, field, value, False)
        else:
            _set_dynamic(builder, field, value)
    return complete(freeze(builder))


def _set_dynamic(builder: State, field: Field, value: object) -> None:
    """Take what `setField` takes, and for a map also a mapping."""
    if field.shape == MAP and isinstance(value, Mapping):
        element = field.element
        taken = {key: reflect.taken(element, each) for key, each in value.items()}
        maps.put_all(builder, field, taken, element.kind == kinds.ENUM)
    else:
        reflect.assign(builder, field, value)
