"""Which table serves a descriptor: its generated class's, or a dynamic one."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from functools import partial
from typing import Final

from ..codec.spans import Scope
from ..codec.table import Field, Table
from ..errors import foreign, wrong_type
from ..schema import tables
from ..schema.descriptors import Descriptor, FieldDescriptor

# Fields are compared by identity, so threads that race must agree on a winner.
_DESCRIBING: Final = threading.RLock()


def table_of(descriptor: Descriptor, dynamic: bool) -> Table:
    """Unless `dynamic`, the table and those of its children are generated, if any is."""
    if descriptor.generated_class and not dynamic:
        generated: Table = descriptor.generated_class._TABLE
        return generated
    table: Table | None = descriptor.derived.get((Table, dynamic))
    if table is None:
        fill = partial(describe, descriptor=descriptor, dynamic=dynamic)
        made = Table(descriptor.full_name, fill)
        table = descriptor.derived.setdefault((Table, dynamic), made)
    return table


def describe(table: Table, descriptor: Descriptor, dynamic: bool) -> None:
    from .dynamic import give_classes  # whose classes need tables

    with _DESCRIBING:
        if not table.ready:
            if table.message_class is None:
                give_classes(table, descriptor.is_map_entry, dynamic)
            tables.describe(table, descriptor, partial(table_of, dynamic=dynamic))


def extension_field(extension: FieldDescriptor) -> Field:
    if extension.extension_field is None:
        with _DESCRIBING:
            extension.extension_field = extension.extension_field or tables.field_for(
                extension, partial(table_of, dynamic=extension.handle is None)
            )
    return extension.extension_field


def field_in(table: Table, declared: FieldDescriptor) -> Field:
    if not isinstance(declared, FieldDescriptor):
        raise wrong_type(table.name, "a FieldDescriptor", declared)
    if declared.owner is not table.descriptor:
        raise foreign(table.name, declared.full_name)
    return table.find(declared.number) or extension_field(declared)


def scope_for(extensions: Iterable[FieldDescriptor]) -> Scope:
    by_owner: dict[object, dict[int, Field]] = {}
    for each in extensions:
        by_owner.setdefault(each.owner, {})[each.number] = extension_field(each)
    return Scope(by_owner)
