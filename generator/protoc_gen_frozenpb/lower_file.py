"""The view of a whole module."""

from __future__ import annotations

from frozenpb.schema import linking
from frozenpb.schema.descriptors import Descriptor, EnumDescriptor, FileDescriptor

from . import literals, modules, schema, views
from .imports import Imports, Scope
from .lower_declarations import constant_views, enum_view, extension_views
from .lower_message import MessageLowering
from .options import Options
from .symbols import Symbols, Type, classes_in

_DESCRIPTOR_WIDTH = 80


def lower_file(
    file: FileDescriptor, symbols: Symbols, options: Options
) -> tuple[views.Module, Imports]:
    names = symbols.file(file)
    messages = [each for each in file.declared(Descriptor) if not each.is_map_entry]
    anywhere = set(names.outer_space.taken)
    for message in messages:
        members = symbols.message(message)
        anywhere.update(members.space.taken, members.methods)
    module = modules.output_module(file.name, options)
    imports = Imports(module, file, names.space.taken, anywhere, symbols, options)
    imports.runtime("gencode", "_rt")
    chain = schema.long_chain_behind(file)
    suppliers = chain or linking.suppliers(file)
    imports.keeps_order = bool(chain)
    uses = tuple(map(imports.module_of, suppliers))
    top, comments = Scope(imports), schema.comments(file)
    types: list[Type] = [*messages, *file.declared(EnumDescriptor)]
    imports.deprecated.update(
        ".".join(symbols.path(each)) for each in types if each.proto.options.deprecated
    )
    in_outer_class = Scope(imports, names.outer_space.taken)
    imported = [*file.proto.dependency, *file.proto.option_dependency]
    supplied = {supplier.name for supplier in suppliers}
    view = views.Module(
        exported=tuple(map(literals.string, sorted(names.public))),
        enums=tuple(enum_view(enum, top, comments) for enum in file.enums),
        messages=tuple(
            MessageLowering(m, top, comments).view() for m in classes_in(file)
        ),
        outer_class=views.OuterClass(
            name=names.outer_class,
            aliases={
                alias: name if alias == name else top.spell(file, (name,))
                for name, alias in names.outer_types.items()
            },
            constants=constant_views(names),
            extensions=extension_views(names, in_outer_class, comments),
            inside=in_outer_class,
        ),
        descriptor=tuple(
            literals.data_lines(schema.embedded_bytes(file), _DESCRIPTOR_WIDTH)
        ),
        declarations=_declarations(file, types, symbols),
        uses=uses,
        other_imports={
            literals.string(path): literals.string(imports.dotted_name(path))
            for path in imported
            if path not in supplied
        },
        secrets=tuple(map(literals.string, sorted(file.marked))),
    )
    return view, imports


def _declarations(
    file: FileDescriptor, types: list[Type], symbols: Symbols
) -> dict[str, str]:
    found = {".".join(symbols.path(each)): each.full_name for each in types}
    for message in (each for each in types if isinstance(each, Descriptor)):
        for oneof, cases in symbols.message(message).cases.items():
            found[".".join([*symbols.path(message), cases])] = oneof.full_name
    for field in file.all_extensions():
        holder = (
            symbols.path(field.parent)
            if field.parent
            else [symbols.file(file).outer_class]
        )
        found[".".join([*holder, symbols.around(field).handles[field]])] = (
            field.full_name
        )
    return {spelling: literals.string(name) for spelling, name in found.items()}
