"""What a generated module knows of its schema. It is linked on first use."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.util import resolve_name
from types import ModuleType
from typing import Any, ClassVar, Final

from ..codec.entrance import Entrance
from ..codec.table import Table
from ..schema.descriptors import FieldDescriptor, FileDescriptor
from . import in_use, tables
from .message import Message
from .registry import ExtensionRegistry

# Descriptors are compared by identity, so threads that race must agree on a winner.
_LINKING: Final = threading.Lock()


class OuterClass:
    """The base of Java's outer class, which stands for a whole file."""

    __slots__ = ()

    _file: ClassVar[GeneratedFile]

    @classmethod
    def getDescriptor(cls) -> FileDescriptor:
        return cls._file.descriptor()

    @classmethod
    def registerAllExtensions(cls, registry: ExtensionRegistry) -> None:
        for extension in cls._file.descriptor().all_extensions():
            registry.add(extension)


def _attach(message_class: Any, table: Table) -> None:
    table.message_class, table.builder_class = message_class, message_class.Builder
    message_class._TABLE = message_class.Builder._TABLE = table
    in_use.note_imported(table)
    entrance = Entrance(table)
    message_class.parseFrom = entrance.parseFrom
    message_class.newBuilder = entrance.newBuilder
    message_class._of = entrance.of


class GeneratedFile:
    def __init__(
        self,
        outer_class: type[OuterClass],
        *,
        descriptor: bytes,
        declarations: Mapping[Any, str] | None = None,
        uses: Sequence[ModuleType] = (),
        other_imports: Mapping[str, str] | None = None,
        secrets: Sequence[str] = (),
    ) -> None:
        """Tie a module's classes and extensions to their full names in the schema.

        `uses` are the modules that supply types. `other_imports` are the rest, by
        their schema's path; they need not exist, and load only for reflection.
        `secrets` are the fields that a custom option marks for redaction.
        """
        self.outer_class = outer_class
        self._serialized = descriptor
        self._declarations = declarations or {}
        self._uses = uses
        self._other_imports = other_imports or {}
        self._secrets = secrets
        self._descriptor: FileDescriptor | None = None
        outer_class._file = self
        for declared, full_name in self._declarations.items():
            declared._file = self
            if isinstance(declared, type) and issubclass(declared, Message):
                _attach(declared, Table(full_name, self._describe))
        if not all(isinstance(each, type) for each in self._declarations):
            in_use.note_extending(self)

    def _describe(self, table: Table) -> None:
        tables.describe(table, self.descriptor_of(table.message_class), dynamic=False)

    def descriptor(self) -> FileDescriptor:
        # A loop, as a chain of imports may be longer than Python lets a call nest.
        pending = [self]
        while self._descriptor is None:
            file = pending[-1]
            unlinked = [m._FILE for m in file._uses if m._FILE._descriptor is None]
            if unlinked:
                pending += unlinked
            elif pending.pop()._descriptor is None:
                file._link()
        return self._descriptor

    def _link(self) -> None:
        imports = [module._FILE.descriptor() for module in self._uses]
        file = FileDescriptor(self._serialized, imports)
        file.generated, file.marked = self, frozenset(self._secrets)
        for declared, full_name in self._declarations.items():
            symbol: Any = file.symbols[full_name]
            if isinstance(symbol, FieldDescriptor):
                symbol.handle = declared
            else:
                symbol.generated_class = declared
        with _LINKING:
            self._descriptor = self._descriptor or file

    def descriptor_of(self, declared: object) -> Any:
        return self.descriptor().symbols[self._declarations[declared]]

    def find_import(self, name: str) -> FileDescriptor | None:
        if name not in self._other_imports:
            return next((f for f in self.descriptor().imports if f.name == name), None)
        package = self.outer_class.__module__.rpartition(".")[0]
        module_name = resolve_name(self._other_imports[name], package)
        try:
            found: GeneratedFile = import_module(module_name)._FILE
        except ModuleNotFoundError as error:
            if f"{module_name}.".startswith(f"{error.name}."):
                return None
            raise
        return found.descriptor()
