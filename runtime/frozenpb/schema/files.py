"""The descriptor of a file, and the linking of its names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

from . import features, types
from .base import GenericDescriptor, declare, named
from .enums import EnumDescriptor
from .fields import FieldDescriptor
from .messages import Descriptor
from .services import MethodDescriptor, ServiceDescriptor

if TYPE_CHECKING:
    from ..wkt import descriptor_fpb as protos

D = TypeVar("D", bound=GenericDescriptor)


class FileDescriptor(GenericDescriptor):
    Syntax: TypeAlias = types.Syntax

    generated: Any = None  # the GeneratedFile, if a module declares this file

    def __init__(self, serialized: bytes, imports: Iterable[FileDescriptor]) -> None:
        """Link a FileDescriptorProto against the files that supply its types."""
        from google.protobuf.descriptor_pb2 import FileDescriptorProto

        proto = self.proto = FileDescriptorProto.FromString(serialized)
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


class _Linker:
    def __init__(self, file: FileDescriptor) -> None:
        self._file = file
        self._visible = [file, *file.imports]
        for imported in self._visible[1:]:
            self._add_public_imports(imported)

    def _add_public_imports(self, file: FileDescriptor) -> None:
        for public in file.getPublicDependencies():
            if public not in self._visible:
                self._visible.append(public)
                self._add_public_imports(public)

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
