"""One message's view."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from frozenpb.gencode import WrapperMessage
from frozenpb.schema.descriptors import (
    Descriptor,
    FieldDescriptor,
    GenericDescriptor,
    OneofDescriptor,
)

from . import views
from .accessors import kind_of
from .imports import Scope
from .lower_accessors import AccessorPlan
from .lower_declarations import constant_views, enum_view, extension_views
from .lower_field import Blanks, deprecation_of, taken_type
from .naming import Namespace
from .stems import Member, builder_base, message_base, or_builder_base
from .symbols import classes_in

# For each kind of field: the type of its property, and that of its keyword.
_PYTHONIC = {
    "singular": ("{T}", "{In}"),
    "repeated": ("{tuple}[{T}, ...]", "{Several}"),
    "map": ("{Mapping}[{K}, {T}]", "{Mapping}[{K}, {In}]"),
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
        properties = {*names.properties.values(), *names.case_properties.values()}
        self._beside = beside
        self._inside = Scope(imports, names.space.taken)
        self._accessors = Scope(
            imports, {*names.methods, *properties, "build", "buildPartial"}
        )
        self._or_builder_alias = self._symbols.or_builder_path(message)[-1]
        self._or_builder = self._or_builder_alias
        # A class body cannot see the one around it, so the base lives in the module.
        if message.parent or self._or_builder in names.space.taken:
            path = "_".join(self._symbols.or_builder_path(message))
            self._or_builder = imports.space.claim("_" + path.lstrip("_"))

    def view(self) -> views.Message:
        message, names, comments = self._message, self._names, self._comments
        blanks: dict[Member, Any] = {
            field: Blanks(field, self._accessors) for field in message.fields
        }
        for oneof in message.oneofs:
            case_type = self._case_type(oneof, self._accessors)
            blanks[oneof] = _OneofBlanks(case_type, self._accessors)
        readers, mutators = (
            self._plan.lower(
                on_builder,
                blanks,
                comments,
                self._accessors,
                self._or_builder,
            )
            for on_builder in (False, True)
        )
        enums = [enum_view(enum, self._inside, comments) for enum in message.enums]
        has_alias = message.parent or self._or_builder != self._or_builder_alias
        return views.Message(
            name=self._symbols.path(message)[-1],
            doc=comments.get(message, ""),
            deprecation=deprecation_of(message),
            spelling=self._inside.type_name(message),
            builder_spelling=self._accessors.type_name(message),
            base=self._base(),
            builder_base=builder_base(message).__name__,
            or_builder=self._or_builder,
            or_builder_base=or_builder_base(message).__name__,
            or_builder_alias=self._or_builder_alias if has_alias else "",
            readers=readers,
            mutators=mutators,
            constants=constant_views(names),
            shared_properties=self._properties(shared=True),
            own_properties=self._properties(shared=False),
            constructor=self._constructor(),
            enums=(*enums, *map(self._case_enum, message.oneofs)),
            messages=tuple(
                MessageLowering(nested, self._inside, comments).view()
                for nested in classes_in(message)
            ),
            extensions=extension_views(names, self._inside, comments),
            inside=self._inside,
            beside=self._beside,
            among_accessors=self._accessors,
        )

    def _base(self) -> str:
        base = message_base(self._message)
        if base is not WrapperMessage:
            return base.__name__
        return f"{base.__name__}[{taken_type(self._message.fields[0], self._beside)}]"

    def _case_type(self, oneof: OneofDescriptor, scope: Scope) -> str:
        return f"{scope.type_name(self._message)}.{self._names.cases[oneof]}"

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

    def _properties(self, shared: bool) -> tuple[views.Property, ...]:
        """A builder has them too, but for those that would hide one of its methods."""
        names, found = self._names, []
        named: list[tuple[Member, str]] = [*names.properties.items()]
        for member, name in [*named, *names.case_properties.items()]:
            if (name in names.builder_members) == shared:
                continue
            index, getter = self._plan.indices[member], self._plan.main_getters[member]
            arguments = [
                getter if shared else f"{self._or_builder}.{getter}",
                str(index),
            ]
            if isinstance(member, OneofDescriptor):
                arguments.append("case=True")
            doc = self._comments.get(member, "")
            view = views.Property(name, index, tuple(arguments), doc)
            if isinstance(member, FieldDescriptor) and deprecation_of(member):
                blanks = Blanks(member, self._accessors if shared else self._inside)
                spelled = _PYTHONIC[kind_of(member)][0].format_map(blanks)
                view = view._replace(deprecation=deprecation_of(member), type=spelled)
            found.append(view)
        return tuple(found)

    def _constructor(self) -> views.Constructor:
        names = self._names.properties
        local = Namespace(set(names.values()))
        cls = local.claim("_cls" if "cls" in local.taken else "cls")
        parameters = [cls, "*"] if names else [cls]
        for field, name in names.items():
            text = _PYTHONIC[kind_of(field)][1]
            spelled = text.format_map(Blanks(field, self._inside))
            parameters.append(f"{name}: {spelled} = _rt.OMITTED")
        by_number = sorted(names, key=FieldDescriptor.getNumber)
        return views.Constructor(
            parameters=tuple(parameters),
            cls=cls,
            given=local.claim("given"),
            by_number=tuple(names[field] for field in by_number),
        )
