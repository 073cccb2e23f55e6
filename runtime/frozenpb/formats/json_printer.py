"""Java's `JsonFormat.Printer`."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any, Final, NamedTuple

from ..codec.json.layout import ENUM_NUMBERS, PROTO_NAMES, SPACED
from ..codec.json.printer import ALL_BUT_OPTIONAL, WITHOUT_PRESENCE, Settings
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

    def __reduce__(self) -> tuple[Any, ...]:
        return Printer, (self._options,)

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
        return self._settings.print(printable(message))

    def appendTo(self, message: MessageOrBuilder, output: Appendable) -> None:
        output.write(self.print(message))

    def toDict(self, message: MessageOrBuilder) -> Any:
        """Return the JSON as plain values: a dict, unless the type is well known."""
        return json.loads(self._compact.print(message))

    @cached_property
    def _compact(self) -> Printer:
        return self.omittingInsignificantWhitespace()

    @cached_property
    def _settings(self) -> Settings:
        types, extensions, defaults, names, ints, compact, sort, chosen = self._options
        style = PROTO_NAMES * names | ENUM_NUMBERS * ints | SPACED * (not compact)
        scope = partial(scope_of, extensions)
        return Settings(types.find_table, scope, style, defaults or 0, chosen, sort)


DEFAULT_PRINTER: Final = Printer(_Options())
