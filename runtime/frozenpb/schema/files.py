"""The descriptor of a file, and the linking of its names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

from ..codec.spans import Scope
from . import features, types
from .base import GenericDescriptor, declare, named
from .declared import FileProto
from .enums import EnumDescriptor
from .fields import FieldDescriptor
from .messages import Descriptor
from .services import MethodDescriptor, ServiceDescriptor

if TYPE_CHECKING:
    from ..wkt import descriptor_fpb as protos

D = TypeVar("D", bound=GenericDescriptor)


class FileDescriptor(GenericDescriptor):
    Syntax: TypeAlias = types.Syntax

    proto: FileProto
    generated: Any = None  # the GeneratedFile, if a module declares this file
    options_scope: Scope | None = None  # the custom options that it can see
    option_fields: dict[tuple[str, int], FieldDescriptor] | None = None  # the same

    def __init__(self, serialized: bytes, imports: Iterable[FileDescriptor]) -> None:
        """Link a FileDescriptorProto against the files that supply its types."""
        proto = self.proto = FileProto(serialized)
        self.file = self
        self.name = self.full_name = proto.name
        self.package: str = proto.package
        self.features = features.of_file(proto)
        self.imports = tuple(imports)
        self.symbols: dict[str, GenericDescriptor] = {}
        self.messages = declare(Descriptor, proto.message_type, self, None)
        self.enums = declare(EnumDescriptor, proto.enum_type, self, None)
        self.extensions = declare(FieldDescriptor, proto.extension, self, None)
        self.services = tuple(
            ServiceDescriptor(each, self, i) for i, each in enumerate(proto.service)
        )
        _Linker(self).link()

    @staticmethod
    def buildFrom(
        proto: protos.FileDescriptorProto,
        dependencies: Iterable[FileDescriptor] = (),
        allowUnknownDependencies: bool = False,
    ) -> FileDescriptor:
        """Link a schema at run time; DescriptorValidationException if it is wrong."""
        from ..reflection.descriptor_protos import build_file

        return build_file(proto, tuple(dependencies), allowUnknownDependencies)

    def declared(self, kind: type[D]) -> list[D]:
        """List the declarations of one kind, at any depth."""
        return [each for each in self.symbols.values() if isinstance(each, kind)]

    def all_extensions(self) -> list[FieldDescriptor]:
        return [each for each in self.declared(FieldDescriptor) if each.is_extension]

    def find_imports(self, names: Iterable[str]) -> tuple[FileDescriptor, ...]:
        """Return those of the named imports that are to be had."""
        if self.generated:
            found = [self.generated.find_import(name) for name in names]
        else:
            found = [named(self.imports, name) for name in names]
        return tuple(file for file in found if file)

    def _symbol(self, full_name: str) -> GenericDescriptor:
        # Stored pickles name this method.
        return self.symbols[full_name]

    def getSyntax(self) -> types.Syntax:
        return types.Syntax[self.proto.syntax.upper() or "PROTO2"]

    def getPackage(self) -> str:
        return self.package

    def getMessageTypes(self) -> tuple[Descriptor, ...]:
        return self.messages

    def getEnumTypes(self) -> tuple[EnumDescriptor, ...]:
        return self.enums

    def getServices(self) -> tuple[ServiceDescriptor, ...]:
        return self.services

    def getExtensions(self) -> tuple[FieldDescriptor, ...]:
        return self.extensions

    def getDependencies(self) -> tuple[FileDescriptor, ...]:
        """Return the imports, less any that no module was generated for."""
        return self.find_imports(self.proto.dependency)

    def getPublicDependencies(self) -> tuple[FileDescriptor, ...]:
        names = self.proto.dependency
        return self.find_imports(names[i] for i in self.proto.public_dependency)

    def findMessageTypeByName(self, name: str) -> Descriptor | None:
        return named(self.messages, name)

    def findEnumTypeByName(self, name: str) -> EnumDescriptor | None:
        return named(self.enums, name)

    def findServiceByName(self, name: str) -> ServiceDescriptor | None:
        return named(self.services, name)

    def findExtensionByName(self, name: str) -> FieldDescriptor | None:
        return named(self.extensions, name)

    def toProto(self) -> protos.FileDescriptorProto:
        return cast("protos.FileDescriptorProto", self._to_proto())

    def getOptions(self) -> protos.FileOptions:
        return self.toProto().getOptions()

    def __reduce__(self) -> tuple[Any, ...]:
        if self.generated:
            return self.generated.outer_class.getDescriptor, ()
        return FileDescriptor.buildFrom, (self.toProto(), self.imports, True)


def _suits_an_entry(field: FieldDescriptor) -> bool:
    is_key = field.type.getJavaType().name in ("INT", "LONG", "BOOLEAN", "STRING")
    return not (field.repeated or field.is_group) and (is_key or field.number == 2)


class _Linker:
    def __init__(self, file: FileDescriptor) -> None:
        self._file = file
        self._visible = [file, *file.imports]
        seen = set(self._visible)
        for imported in self._visible:  # which grows meanwhile
            if imported is not file:
                public = [f for f in imported.getPublicDependencies() if f not in seen]
                self._visible += public
                seen.update(public)

    def link(self) -> None:
        for symbol in self._file.symbols.values():
            if isinstance(symbol, FieldDescriptor):
                self._link_field(symbol)
            elif isinstance(symbol, MethodDescriptor):
                symbol.input = self._message(symbol.proto.input_type, symbol)
                symbol.output = self._message(symbol.proto.output_type, symbol)

    def _link_field(self, field: FieldDescriptor) -> None:
        proto = field.proto
        if field.is_extension:
            owner = self._message(proto.extendee, field)
            if not owner.isExtensionNumber(field.number):
                raise field._invalid(
                    f'"{owner.full_name}" has no extension number {field.number}.'
                )
        elif field.parent:
            owner = field.parent
        else:
            raise field._invalid("An extension must name the type that it extends.")
        field.link(
            owner, self._type(proto.type_name, field) if proto.type_name else None
        )
        is_item = field.type is types.Type.MESSAGE and field.isOptional()
        if owner.is_message_set and not is_item:
            raise field._invalid("Extensions of MessageSets must be optional messages.")
        if field.is_extension and field.is_map:
            raise field._invalid("A map cannot be an extension.")
        if owner.is_map_entry and not _suits_an_entry(field):
            raise field._invalid("Field cannot be the key or the value of a map.")

    def _message(self, name: str, user: GenericDescriptor) -> Descriptor:
        found = self._type(name, user)
        if not isinstance(found, Descriptor):
            raise user._invalid(f'"{name}" is not a message type.')
        return found

    def _type(self, name: str, user: GenericDescriptor) -> Descriptor | EnumDescriptor:
        """Look a name up from the innermost scope outwards."""
        scope = [] if name.startswith(".") else user.full_name.split(".")[:-1]
        for depth in range(len(scope), -1, -1):
            candidate = ".".join([*scope[:depth], name.removeprefix(".")])
            for file in self._visible:
                found = file.symbols.get(candidate)
                if isinstance(found, Descriptor | EnumDescriptor):
                    return found
        raise user._invalid(f'"{name}" is not defined.')
