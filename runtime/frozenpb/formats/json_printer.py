"""Java's `JsonFormat.Printer`."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, Final, NamedTuple

from ..codec.json.printer import ALL_BUT_OPTIONAL, WITHOUT_PRESENCE, Printing
from ..core.readable import MessageOrBuilder
from ..core.registry import ExtensionRegistry, scope_of
from ..reflection.type_registry import NO_TYPES, TypeRegistry, checked_registry
from ..schema.descriptors import FieldDescriptor
from .documents import Appendable, printable


class _Options(NamedTuple):
    types: TypeRegistry = NO_TYPES
    extensions: ExtensionRegistry | None = None
    defaults: int | None = None  # which fields are printed although they are not set
    proto_names: bool = False
    enums_as_ints: bool = False
    compact: bool = False
    sort_keys: bool = False
    chosen: frozenset[object] | None = None


class Printer:
    """Immutable: each option returns a new printer."""

    def __init__(self, options: _Options) -> None:
        self._options = options

    def usingTypeRegistry(self, registry: TypeRegistry) -> Printer:
        return Printer(self._options._replace(types=checked_registry(registry)))

    def usingExtensionRegistry(self, registry: ExtensionRegistry) -> Printer:
        """Know these extensions inside an Any."""
        scope_of(registry)
        return Printer(self._options._replace(extensions=registry))

    def includingDefaultValueFields(
        self, fields: Iterable[FieldDescriptor] | None = None
    ) -> Printer:
        """Print unset fields (or only these), but no message or oneof member."""
        chosen = None if fields is None else frozenset(fields)
        return Printer(self._options._replace(defaults=ALL_BUT_OPTIONAL, chosen=chosen))

    def alwaysPrintFieldsWithNoPresence(self) -> Printer:
        return Printer(self._options._replace(defaults=WITHOUT_PRESENCE))

    def preservingProtoFieldNames(self) -> Printer:
        return Printer(self._options._replace(proto_names=True))

    def printingEnumsAsInts(self) -> Printer:
        return Printer(self._options._replace(enums_as_ints=True))

    def omittingInsignificantWhitespace(self) -> Printer:
        return Printer(self._options._replace(compact=True))

    def sortingMapKeys(self) -> Printer:
        return Printer(self._options._replace(sort_keys=True))

    def print(self, message: MessageOrBuilder) -> str:
        return self._print(message, self._options.compact)

    def appendTo(self, message: MessageOrBuilder, output: Appendable) -> None:
        output.write(self.print(message))

    def toDict(self, message: MessageOrBuilder) -> Any:
        """Return the JSON as plain values: a dict, unless the type is well known."""
        return json.loads(self._print(message, True))

    def _print(self, message: MessageOrBuilder, compact: bool) -> str:
        types, extensions, defaults, names, ints, _, sort, chosen = self._options
        find, scope = types.find_table, scope_of(extensions)
        job = Printing(find, scope, defaults or 0, chosen, names, ints, compact, sort)
        return job.run(printable(message))


DEFAULT_PRINTER: Final = Printer(_Options())
