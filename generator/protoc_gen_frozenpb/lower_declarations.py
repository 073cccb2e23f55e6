"""The views of what a file and a message may both declare."""

from __future__ import annotations

from collections.abc import Mapping

from frozenpb.schema.descriptors import EnumDescriptor, GenericDescriptor

from . import views
from .imports import Scope
from .lower_field import deprecation_of, read_type
from .symbols import EnumNames, ScopeNames

Comments = Mapping[GenericDescriptor, str]


def _doc(declared: GenericDescriptor, comments: Comments) -> str:
    """Python cannot mark a constant as deprecated, so its docstring says so."""
    note = "Deprecated." if deprecation_of(declared) else ""
    return "\n\n".join(filter(None, [note, comments.get(declared, "")]))


def enum_view(enum: EnumDescriptor, beside: Scope, comments: Comments) -> views.Enum:
    class_name = beside.imports.symbols.path(enum)[-1]
    names = EnumNames(enum, class_name)
    nonmember = Scope(beside.imports, names.space.taken)["nonmember"]
    members = []
    for value, name in names.members.items():
        first = enum.by_number[value.number]
        spelled = str(value.number) if first is value else names.members[first]
        members.append(views.Constant(name, spelled, _doc(value, comments)))
    if not enum.closed:
        members.append(views.Constant("UNRECOGNIZED", "None"))
    return views.Enum(
        name=class_name,
        base="ProtocolMessageEnum",
        doc=comments.get(enum, ""),
        deprecation=deprecation_of(enum),
        members=tuple(members),
        numbers=tuple(
            views.Constant(name, f"{nonmember}({value.number})")
            for value, name in names.constants.items()
        ),
    )


def constant_views(names: ScopeNames) -> tuple[views.Constant, ...]:
    constants = names.constants.items()
    return tuple(views.Constant(name, str(field.number)) for field, name in constants)


def extension_views(
    names: ScopeNames, inside: Scope, comments: Comments
) -> tuple[views.Extension, ...]:
    found = []
    for field, name in names.handles.items():
        handle_class = "_rt.RepeatedExtension" if field.repeated else "_rt.Extension"
        arguments = f"{inside.or_builder(field.owner)}, {read_type(field, inside)}"
        spelled = f"{handle_class}[{arguments}]"
        found.append(
            views.Extension(name, spelled, handle_class, _doc(field, comments))
        )
    return tuple(found)
