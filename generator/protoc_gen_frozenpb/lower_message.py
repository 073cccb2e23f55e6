"""One message's view."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from frozenpb.schema.descriptors import (
    Descriptor,
    FieldDescriptor,
    GenericDescriptor,
    OneofDescriptor,
)

from . import literals, lower_field, views
from .accessors import kind_of
from .imports import Scope
from .lower_accessors import AccessorPlan
from .lower_declarations import constant_views, enum_view, extension_views
from .lower_field import Blanks, deprecation_of
from .naming import Namespace
from .stems import Member, builder_base, message_base, or_builder_base
from .symbols import classes_in

# For each kind of field: the getter behind its property and that getter's type, then
# the setter behind its keyword and that setter's type.
_PYTHONIC = {
    "singular": ("get", "{T}", "set", "{In}"),
    "repeated": ("get_list", "{tuple}[{T}, ...]", "add_all", "{Several}"),
    "map": ("get_map", "{Mapping}[{K}, {T}]", "put_all", "{Mapping}[{K}, {In}]"),
}


class _OneofBlanks(dict[str, str]):
    def __init__(self, case_type: str, scope: Scope) -> None:
        super().__init__(T=case_type)
        self._scope = scope

    def __missing__(self, name: str) -> str:
        return self._scope[name]


class MessageLowering:
    def __init__(
        self,
        message: Descriptor,
        beside: Scope,
        comments: Mapping[GenericDescriptor, str],
    ) -> None:
        imports = beside.imports
        self._message = message
        self._comments = comments
        self._symbols = imports.symbols
        names = self._names = imports.symbols.message(message)
        self._plan = AccessorPlan(names)
        slots = {*names.slots.values(), *names.case_slots.values()}
        self._beside = beside
        self._inside = Scope(imports, names.space.taken)
        self._accessors = Scope(
            imports, {*names.methods, *slots, "build", "buildPartial", "_frozen"}
        )
        self._or_builder_alias = self._symbols.or_builder_path(message)[-1]
        self._or_builder = self._or_builder_alias
        # A class body cannot see the one around it, so the base lives in the module.
        if message.parent or self._or_builder in names.space.taken:
            path = "_".join(self._symbols.or_builder_path(message))
            self._or_builder = imports.space.claim("_" + path.lstrip("_"))

    def view(self) -> views.Message:
        message, names, comments = self._message, self._names, self._comments
        oneofs = {oneof: self._oneof(oneof) for oneof in message.oneofs}
        fields = {field: self._field(field, oneofs) for field in message.fields}
        subjects: dict[Member, views.Field | views.Oneof] = {}
        blanks: dict[Member, Any] = {}
        for field in message.fields:
            subjects[field], blanks[field] = fields[field], Blanks(
                field, self._accessors
            )
        for oneof in message.oneofs:
            case_type = self._case_type(oneof, self._accessors)
            subjects[oneof] = oneofs[oneof]
            blanks[oneof] = _OneofBlanks(case_type, self._accessors)
        readers, mutators = (
            self._plan.lower(
                on_builder,
                subjects,
                blanks,
                comments,
                self._accessors,
                self._or_builder,
            )
            for on_builder in (False, True)
        )
        by_number = sorted(message.fields, key=FieldDescriptor.getNumber)
        enums = [enum_view(enum, self._inside, comments) for enum in message.enums]
        has_alias = message.parent or self._or_builder != self._or_builder_alias
        return views.Message(
            name=self._symbols.path(message)[-1],
            doc=comments.get(message, ""),
            deprecation=deprecation_of(message),
            spelling=self._inside.type_name(message),
            builder_spelling=self._accessors.type_name(message),
            base=message_base(message).__name__,
            builder_base=builder_base(message).__name__,
            or_builder=self._or_builder,
            or_builder_base=or_builder_base(message).__name__,
            or_builder_alias=self._or_builder_alias if has_alias else "",
            extendable=message.extendable,
            may_be_incomplete=message.may_be_incomplete,
            children=tuple(fields[f] for f in fields if f.message and not f.repeated),
            required=tuple(fields[f] for f in fields if f.required),
            risky_slots=tuple(
                {f.slot: f for f in fields.values() if f.may_be_incomplete}
            ),
            has_listed_children=any(f.element_name == "child" for f in fields.values()),
            has_lists=any(field.repeated for field in fields),
            may_be_deep=message.may_be_deep,
            too_wide_to_branch=lower_field.too_wide_to_branch(message),
            slots=self._slots(),
            fields=tuple((kind_of(field), fields[field]) for field in by_number),
            readers=readers,
            mutators=mutators,
            constants=constant_views(names),
            properties=self._properties(),
            constructor=self._constructor(),
            enums=(*enums, *map(self._case_enum, message.oneofs)),
            messages=tuple(
                MessageLowering(nested, self._inside, comments).view()
                for nested in classes_in(message)
            ),
            extensions=extension_views(names, self._inside, comments),
            inside=self._inside,
            beside=self._beside,
        )

    def _case_type(self, oneof: OneofDescriptor, scope: Scope) -> str:
        return f"{scope.type_name(self._message)}.{self._names.cases[oneof]}"

    def _oneof(self, oneof: OneofDescriptor) -> views.Oneof:
        imports = self._inside.imports
        return views.Oneof(
            slot=self._names.slots[oneof],
            case_slot=self._names.case_slots[oneof],
            member_number=oneof.fields[0].number,
            table=imports.table(self._case_type(oneof, Scope(imports))),
        )

    def _case_enum(self, oneof: OneofDescriptor) -> views.Enum:
        members = self._names.case_members(oneof).items()
        return views.Enum(
            name=self._names.cases[oneof],
            base="NumberedEnum",
            doc=f"Which field of the oneof `{oneof.name}` is set.",
            deprecation="",
            members=tuple(
                views.Constant(name, str(number)) for name, number in members
            ),
            numbers=(),
        )

    def _field(
        self, field: FieldDescriptor, oneofs: Mapping[OneofDescriptor, views.Oneof]
    ) -> views.Field:
        return lower_field.field_view(
            field,
            self._names.slots[field.oneof or field],
            oneofs[field.oneof] if field.oneof else None,
            self._plan.method_names[field],
            self._accessors,
        )

    def _slots(self) -> tuple[views.Slot, ...]:
        scope = self._accessors
        slots = []
        for member, name in self._names.slots.items():
            if isinstance(member, FieldDescriptor):
                slots.append(lower_field.slot_view(member, name, scope))
            else:
                case_slot = self._names.case_slots[member]
                slots.append(views.Slot(name, scope["Any"], "None"))
                slots.append(views.Slot(case_slot, f"{scope['int']} | None", "0"))
        return tuple(slots)

    def _properties(self) -> tuple[views.Property, ...]:
        found = []
        for field, name in self._names.properties.items():
            role, text, _, _ = _PYTHONIC[kind_of(field)]
            getter = self._plan.method_names[field][role]
            deprecation = deprecation_of(field)
            spelled = (
                text.format_map(Blanks(field, self._inside)) if deprecation else ""
            )
            found.append(views.Property(name, getter, spelled, deprecation))
        for oneof, name in self._names.case_properties.items():
            found.append(
                views.Property(name, self._plan.method_names[oneof]["case"], "", "")
            )
        return tuple(found)

    def _constructor(self) -> views.Constructor:
        properties = self._names.properties
        keywords = []
        for field, name in properties.items():
            _, _, role, text = _PYTHONIC[kind_of(field)]
            spelled = text.format_map(Blanks(field, self._inside))
            keywords.append(
                views.Keyword(name, spelled, self._plan.method_names[field][role])
            )
        local = Namespace(set(properties.values()))
        return views.Constructor(
            cls=local.claim("_cls" if "cls" in local.taken else "cls"),
            builder=local.claim("builder"),
            keywords=tuple(keywords),
            oneofs={
                literals.string(oneof.full_name): tuple(
                    properties[f] for f in oneof.fields
                )
                for oneof in self._message.oneofs
                if len(oneof.fields) > 1
            },
        )
