"""The descriptor of a file."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

from ..codec.spans import Scope
from . import features, types
from .base import GenericDescriptor, at, declare, named
from .declared import FileProto
from .enums import EnumDescriptor
from .fields import FieldDescriptor
from .linking import Linker, StandIn, with_public_imports
from .messages import Descriptor
from .services import ServiceDescriptor

if TYPE_CHECKING:
    from ..wkt import descriptor_fpb as protos

D = TypeVar("D", bound=GenericDescriptor)


class FileDescriptor(GenericDescriptor):
    Syntax: TypeAlias = types.Syntax

    proto: FileProto
    generated: Any = None  # the GeneratedFile, if a module declares this file
    options_scope: Scope | None = None  # the custom options that it can see
    # The secrets that the generator found through options, which may not be at hand.
    marked: frozenset[str] = frozenset()
    is_placeholder = has_placeholders = False

    def __init__(
        self,
        serialized: bytes,
        imports: Iterable[FileDescriptor],
        stand_in: StandIn | None = None,
    ) -> None:
        """Link a FileDescriptorProto against the files that supply its types."""
        proto = self.proto = FileProto(serialized)
        self.file = self
        self.name = self.full_name = proto.name
        self.package: str = proto.package
        if (edition := features.edition_of(proto)) not in features.EDITIONS:
            raise self._invalid(
                f"Edition {edition} is not supported."
                if edition
                else 'A file with the syntax "editions" must name its edition.'
            )
        self.features = features.of_file(proto)
        self.imports = tuple(imports)
        self.symbols: dict[str, GenericDescriptor] = {}
        self.messages = declare(Descriptor, proto.message_type, self, None)
        self.enums = declare(EnumDescriptor, proto.enum_type, self, None)
        self.extensions = declare(FieldDescriptor, proto.extension, self, None)
        self.services = tuple(
            ServiceDescriptor(each, self, i) for i, each in enumerate(proto.service)
        )
        Linker(self, stand_in).link()

    @staticmethod
    def buildFrom(
        proto: protos.FileDescriptorProto,
        dependencies: Iterable[FileDescriptor] = (),
        allowUnknownDependencies: bool = False,
    ) -> FileDescriptor:
        """Link a schema at run time; DescriptorValidationException if it is wrong.

        With `allowUnknownDependencies`, a type that no file declares gets a placeholder.
        """
        from ..reflection.descriptor_protos import build_file

        return build_file(proto, tuple(dependencies), allowUnknownDependencies)

    def declared(self, kind: type[D]) -> list[D]:
        """List the declarations of one kind, at any depth."""
        return [each for each in self.symbols.values() if isinstance(each, kind)]

    def all_extensions(self) -> list[FieldDescriptor]:
        return [each for each in self.declared(FieldDescriptor) if each.is_extension]

    @cached_property
    def extension_numbers(self) -> dict[tuple[str, int], FieldDescriptor]:
        """Its extensions, by the name of the type that they extend and their number."""
        return {(f.owner.full_name, f.number): f for f in self.all_extensions()}

    @cached_property
    def option_fields(self) -> dict[tuple[str, int], FieldDescriptor]:
        """The same for all the extensions that its options can name."""
        names = *self.proto.dependency, *self.proto.option_dependency
        visible = self, *with_public_imports(self.find_imports(names))
        return {key: f for each in visible for key, f in each.extension_numbers.items()}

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

    def isPlaceholder(self) -> bool:
        return self.is_placeholder

    def copyHeadingTo(self, builder: protos.FileDescriptorProto.Builder) -> None:
        """Copy the name, package, syntax, edition and options."""
        proto = self.toProto()
        builder.setName(self.name).setSyntax(proto.getSyntax())
        if self.package:
            builder.setPackage(self.package)
        if proto.getSyntax() == "editions":
            builder.setEdition(proto.getEdition())
        if proto.getOptions().getSerializedSize():
            builder.setOptions(proto.getOptions())

    def getPackage(self) -> str:
        return self.package

    def getMessageTypes(self) -> tuple[Descriptor, ...]:
        return self.messages

    def getMessageTypeCount(self) -> int:
        return len(self.messages)

    def getMessageType(self, index: int) -> Descriptor:
        return at(self.messages, index)

    def getEnumTypes(self) -> tuple[EnumDescriptor, ...]:
        return self.enums

    def getEnumTypeCount(self) -> int:
        return len(self.enums)

    def getEnumType(self, index: int) -> EnumDescriptor:
        return at(self.enums, index)

    def getServices(self) -> tuple[ServiceDescriptor, ...]:
        return self.services

    def getServiceCount(self) -> int:
        return len(self.services)

    def getService(self, index: int) -> ServiceDescriptor:
        return at(self.services, index)

    def getExtensions(self) -> tuple[FieldDescriptor, ...]:
        return self.extensions

    def getExtensionCount(self) -> int:
        return len(self.extensions)

    def getExtension(self, index: int) -> FieldDescriptor:
        return at(self.extensions, index)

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
        return cast("protos.FileOptions", self._to_options())

    def __reduce__(self) -> tuple[Any, ...]:
        if self.generated:
            return self.generated.outer_class.getDescriptor, ()
        if self.is_placeholder:
            from ..reflection.descriptor_protos import placeholder_file

            declared = (self.enums or self.messages)[0]
            return placeholder_file, (declared.full_name, bool(self.enums))
        return FileDescriptor.buildFrom, (self.toProto(), self.imports, True)
