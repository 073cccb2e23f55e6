"""Java's `TextFormat.Parser`."""

from __future__ import annotations

import enum
from typing import Any, Final, NamedTuple, Self, TypeAlias, TypeVar, overload

from ..codec.merge import merge_bytes
from ..codec.notation.documents import NotText, utf8_of
from ..codec.notation.scanning import position
from ..codec.parse import parse_partial
from ..codec.required import complete
from ..codec.spans import Scope
from ..codec.table import Table
from ..codec.text.parser import Translation
from ..codec.text.tokens import Misread
from ..codec.wire import DEFAULT_DEPTH
from ..core.message import Message
from ..core.registry import ExtensionRegistry, scope_of
from ..errors import UninitializedMessageException, wrong_type
from ..java_enum import JavaEnum
from ..reflection.type_registry import NO_TYPES, TypeRegistry, checked_registry
from ..streams.primitives import checked_depth_limit
from .documents import Document
from .text_tokens import ParseException, UnknownFieldParseException

M = TypeVar("M", bound=Message)


class Options(NamedTuple):
    allow_unknown_fields: bool = False
    allow_unknown_extensions: bool = False
    forbid_overwrites: bool = False
    types: TypeRegistry = NO_TYPES
    depth_limit: int = DEFAULT_DEPTH


class _OverwritePolicy(JavaEnum):
    ALLOW_SINGULAR_OVERWRITES = enum.auto()
    FORBID_SINGULAR_OVERWRITES = enum.auto()


class _ParserBuilder:
    def __init__(self) -> None:
        self._options = Options()

    def _with(self, **changes: Any) -> Self:
        self._options = self._options._replace(**changes)
        return self

    def setAllowUnknownFields(self, allow: bool) -> Self:
        return self._with(allow_unknown_fields=bool(allow))

    def setAllowUnknownExtensions(self, allow: bool) -> Self:
        return self._with(allow_unknown_extensions=bool(allow))

    def setSingularOverwritePolicy(self, policy: _OverwritePolicy) -> Self:
        if not isinstance(policy, _OverwritePolicy):
            raise wrong_type("policy", "a SingularOverwritePolicy", policy)
        forbid = policy is _OverwritePolicy.FORBID_SINGULAR_OVERWRITES
        return self._with(forbid_overwrites=forbid)

    def setTypeRegistry(self, registry: TypeRegistry) -> Self:
        return self._with(types=checked_registry(registry))

    def setRecursionLimit(self, limit: int) -> Self:
        return self._with(depth_limit=checked_depth_limit(limit))

    def build(self) -> Parser:
        return Parser(self._options)


class Parser:
    Builder: TypeAlias = _ParserBuilder
    SingularOverwritePolicy: TypeAlias = _OverwritePolicy

    def __init__(self, options: Options) -> None:
        self._options = options

    @staticmethod
    def newBuilder() -> _ParserBuilder:
        return _ParserBuilder()

    def _translate(self, document: Document, table: Table, scope: Scope) -> bytes:
        try:
            data = utf8_of(document)
        except NotText as error:
            place = position(error.before, len(error.before))
            raise ParseException(*place, "Not valid UTF-8.") from None
        fields, extensions, forbid, types, limit = self._options
        find = types.find_table
        job = Translation(data, fields, extensions, forbid, find, scope, limit)
        try:
            return job.wire_bytes(table)
        except Misread as error:
            raise _restated(error, data) from None

    @overload
    def merge(self, input: Document, builder: Message.Builder, /) -> None: ...

    @overload
    def merge(
        self, input: Document, registry: ExtensionRegistry, builder: Message.Builder, /
    ) -> None: ...

    def merge(self, input: Document, /, *rest: Any) -> None:
        """Merge text into a builder, which an error leaves as it was."""
        scope, builder = _registry_and_target(rest)
        if not isinstance(builder, Message.Builder):
            raise wrong_type("merge", "a builder", builder)
        data = self._translate(input, builder._table, scope)
        merge_bytes(builder, data, scope, self._options.depth_limit)

    @overload
    def parse(self, input: Document, messageClass: type[M], /) -> M: ...

    @overload
    def parse(
        self, input: Document, registry: ExtensionRegistry, messageClass: type[M], /
    ) -> M: ...

    def parse(self, input: Document, /, *rest: Any) -> Any:
        scope, message_class = _registry_and_target(rest)
        if not (isinstance(message_class, type) and issubclass(message_class, Message)):
            raise wrong_type("parse", "a message class", message_class)
        table = message_class._TABLE
        data = self._translate(input, table, scope)
        try:
            return complete(
                parse_partial(table, data, scope, self._options.depth_limit)
            )
        except UninitializedMessageException as error:
            raise ParseException(1, 1, str(error)) from error


def _registry_and_target(arguments: tuple[Any, ...]) -> tuple[Scope, object]:
    registry, target = (None, *arguments) if len(arguments) == 1 else arguments
    return scope_of(registry), target


DEFAULT_PARSER: Final = Parser(Options())


def _restated(error: Misread, data: bytes) -> ParseException:
    line, column = position(data, error.offset)
    if not error.unknown_field:
        return ParseException(line, column, error.text)
    unknown = UnknownFieldParseException(line, column, error.text)
    unknown.unknown_field = error.unknown_field
    return unknown
