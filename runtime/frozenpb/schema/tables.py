"""The codec's table for a descriptor, made in time proportional to that type alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from ..codec.table import FIELDLESS, NO_ENUM, EnumTable, Field, Table
from .descriptors import Descriptor, EnumDescriptor, FieldDescriptor

# Returns a type's table, which may still be empty.
TableOf: TypeAlias = Callable[[Descriptor], Table]


def describe(table: Table, descriptor: Descriptor, table_of: TableOf) -> None:
    table.descriptor = descriptor
    table.extendable = descriptor.extendable
    table.message_set = descriptor.is_message_set
    table.map_entry = descriptor.is_map_entry
    table.define([field_for(field, table_of) for field in descriptor.fields])


def field_for(
    declared: FieldDescriptor,
    table_of: TableOf,
    where: str = "",
    redacted: bool = False,
) -> Field:
    where = where or declared.full_name
    redacted = redacted or declared.redacted
    # A stray in a map takes its whole entry with it, which the map sees to.
    in_entry = declared.owner.is_map_entry
    element, entry = declared, None
    if declared.is_map:
        key, element = declared.entry
        entry = (
            field_for(key, table_of, f"key of {where}", redacted),
            field_for(element, table_of, where, redacted),
        )
    field = Field(
        where,
        declared.kind,
        descriptor=declared,
        owner=declared.owner,
        name=f"({declared.full_name})" if declared.is_extension else declared.name,
        number=declared.number,
        repeated=declared.repeated,
        packed=declared.packed,
        presence=declared.has_presence or in_entry,
        required=declared.required and not in_entry,
        closed=element.closed and not in_entry,
        loose=declared.loose_text,
        redacted=redacted,
        extension=declared.is_extension,
        item=declared.owner.is_message_set,
        oneof=declared.oneof.index if declared.oneof else -1,
        default=declared.default,
        child=table_of(declared.message) if declared.message else FIELDLESS,
        enum=_enum_table(element.enum) if element.enum else NO_ENUM,
        entry=entry,
    )
    if declared.oneof and (cases := declared.oneof.generated_class):
        field.case, field.no_case = cases(declared.number), cases(0)
    return field


def _enum_table(enum: EnumDescriptor) -> EnumTable:
    if enum.table is None:
        generated: Any = enum.generated_class
        constants = dict(generated._value2member_map_ if generated else enum.by_number)
        unrecognized = constants.pop(None, None)
        enum.table = EnumTable(enum, generated, constants, unrecognized)
    return enum.table
