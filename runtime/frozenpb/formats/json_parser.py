"""Java's `JsonFormat.Parser`."""

from __future__ import annotations

from typing import Any, Final, NamedTuple, TypeVar

from ..codec.json.load import load
from ..codec.table import Table
from ..codec.wire import DEFAULT_DEPTH
from ..core.message import Message
from ..core.registry import ExtensionRegistry, scope_of
from ..errors import wrong_type
from ..reflection.type_registry import NO_TYPES, TypeRegistry, checked_registry
from ..streams.primitives import checked_depth_limit
from .documents import Document

M = TypeVar("M", bound=Message)


class _Options(NamedTuple):
    types: TypeRegistry = NO_TYPES
    extensions: ExtensionRegistry | None = None
    ignore_unknown: bool = False
    depth_limit: int = DEFAULT_DEPTH


class Parser:
    """Immutable: each option returns a new parser."""

    def __init__(self, options: _Options) -> None:
        self._options = options

    def usingTypeRegistry(self, registry: TypeRegistry) -> Parser:
        return Parser(self._options._replace(types=checked_registry(registry)))

    def usingExtensionRegistry(self, registry: ExtensionRegistry) -> Parser:
        scope_of(registry)
        return Parser(self._options._replace(extensions=registry))

    def ignoringUnknownFields(self) -> Parser:
        """Skip unknown fields, and the unknown values of enums."""
        return Parser(self._options._replace(ignore_unknown=True))

    def usingRecursionLimit(self, limit: int) -> Parser:
        return Parser(self._options._replace(depth_limit=checked_depth_limit(limit)))

    def merge(self, json: Document, builder: Message.Builder) -> None:
        """Set fields that the builder lacks. An error leaves it as it was."""
        self._merge(json, True, builder)

    def mergeDict(self, value: object, builder: Message.Builder) -> None:
        """Merge JSON that is already plain Python values."""
        self._merge(value, False, builder)

    def parse(self, json: Document, messageClass: type[M]) -> M:
        return self._parse(json, True, messageClass)

    def parseDict(self, value: object, messageClass: type[M]) -> M:
        return self._parse(value, False, messageClass)

    def _merge(self, source: object, is_text: bool, builder: Message.Builder) -> None:
        if not isinstance(builder, Message.Builder):
            raise wrong_type("merge", "a builder", builder)
        self._load(builder._table, builder, source, is_text)

    def _parse(self, source: object, is_text: bool, cls: type[M]) -> M:
        if not (isinstance(cls, type) and issubclass(cls, Message)):
            raise wrong_type("parse", "a message class", cls)
        message: M = self._load(cls._TABLE, None, source, is_text)
        return message

    def _load(
        self,
        table: Table,
        builder: Message.Builder | None,
        source: object,
        is_text: bool,
    ) -> Any:
        types, extensions, lenient, limit = self._options
        find, scope = types.find_table, scope_of(extensions)
        return load(table, builder, source, is_text, find, scope, lenient, limit)


DEFAULT_PARSER: Final = Parser(_Options())
