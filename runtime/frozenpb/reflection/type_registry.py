"""Java's TypeRegistry: the message types that an Any may hold."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, Self, TypeAlias

from ..codec.table import Table
from ..core.tables import table_of
from ..errors import InvalidProtocolBufferException, wrong_type
from ..schema.descriptors import Descriptor, FileDescriptor


class _Builder:
    def __init__(self) -> None:
        self._files: set[FileDescriptor] = set()
        self._types: dict[str, Descriptor] = {}

    def add(self, types: Descriptor | Iterable[Descriptor]) -> Self:
        """Add the types, with every other type in their files and their imports."""
        for descriptor in types if isinstance(types, Iterable) else [types]:
            if not isinstance(descriptor, Descriptor):
                raise wrong_type("TypeRegistry.add", "a Descriptor", descriptor)
            self._add_file(descriptor.file)
        return self

    def _add_file(self, file: FileDescriptor) -> None:
        pending = [file]
        while pending:
            if (file := pending.pop()) not in self._files:
                self._files.add(file)
                pending += [*file.imports, *file.getDependencies()]
                for descriptor in file.declared(Descriptor):
                    self._types.setdefault(descriptor.full_name, descriptor)

    def build(self) -> TypeRegistry:
        return TypeRegistry(dict(self._types))


class TypeRegistry:
    Builder: TypeAlias = _Builder

    def __init__(self, types: dict[str, Descriptor]) -> None:
        self._types = types

    @staticmethod
    def newBuilder() -> _Builder:
        return _Builder()

    @staticmethod
    def getEmptyTypeRegistry() -> TypeRegistry:
        return NO_TYPES

    def find(self, name: str) -> Descriptor | None:
        return self._types.get(name)

    def getDescriptorForTypeUrl(self, typeUrl: str) -> Descriptor | None:
        _, slash, name = typeUrl.rpartition("/")
        if not slash:
            raise InvalidProtocolBufferException(f"Invalid type url found: {typeUrl}")
        return self.find(name)

    def find_table(self, name: str) -> Table | None:
        descriptor = self._types.get(name)
        return None if descriptor is None else table_of(descriptor, False)


NO_TYPES: Final = TypeRegistry({})


def checked_registry(registry: object) -> TypeRegistry:
    if not isinstance(registry, TypeRegistry):
        raise wrong_type("registry", "a TypeRegistry", registry)
    return registry
