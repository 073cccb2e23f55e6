"""Java's `TextFormat`."""

from __future__ import annotations

import enum
from typing import Any, Self, TypeAlias, TypeVar, overload

from ..core import parsing, required
from ..core.builder import Builder as _MessageBuilder
from ..core.message import Message
from ..core.registry import ExtensionRegistry, extensions_in
from ..errors import UninitializedMessageException, wrong_type
from ..java_enum import JavaEnum
from ..reflection.type_registry import TypeRegistry, checked_registry
from ..schema.descriptors import Descriptor
from ..schema.mirror import Extensions
from ..wire import escapes
from ..wire.encoding import checked_depth_limit
from .documents import Document, text_of
from .text_parser import Options, Translation
from .text_printer import DEFAULT_PRINTER
from .text_printer import Printer as Printer
from .text_tokens import ParseException as ParseException
from .text_tokens import UnknownFieldParseException as UnknownFieldParseException
from .text_tokens import position

M = TypeVar("M", bound=Message)


def printer() -> Printer:
    return DEFAULT_PRINTER


print = DEFAULT_PRINTER.print
printToString = DEFAULT_PRINTER.printToString
printToUnicodeString = DEFAULT_PRINTER.escapingNonAscii(False).printToString
printField = DEFAULT_PRINTER.printField
printFieldToString = DEFAULT_PRINTER.printFieldToString
printFieldValue = DEFAULT_PRINTER.printFieldValue
shortDebugString = DEFAULT_PRINTER.shortDebugString


def escapeBytes(data: bytes) -> str:
    return escapes.escape_bytes(data)


def unescapeBytes(text: str) -> bytes:
    return escapes.unescape(text.encode())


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
        return self._with(allow_unknown_fields=allow)

    def setAllowUnknownExtensions(self, allow: bool) -> Self:
        return self._with(allow_unknown_extensions=allow)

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

    def _translate(
        self, document: Document, descriptor: Descriptor, known: Extensions
    ) -> bytes:
        try:
            text = text_of(document)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(errors="replace")
            raise ParseException(
                *position(before, len(before)), "Not valid UTF-8."
            ) from None
        return Translation(text, self._options, known).wire_bytes(descriptor)

    @overload
    def merge(self, input: Document, builder: _MessageBuilder, /) -> None: ...

    @overload
    def merge(
        self, input: Document, registry: ExtensionRegistry, builder: _MessageBuilder, /
    ) -> None: ...

    def merge(self, input: Document, /, *rest: Any) -> None:
        """Merge text into a builder, which an error leaves as it was."""
        known, builder = _registry_and_target(rest)
        if not isinstance(builder, _MessageBuilder):
            raise wrong_type("merge", "a builder", builder)
        data = self._translate(input, builder.getDescriptorForType(), known)
        builder._merge_bytes(data, known)

    @overload
    def parse(self, input: Document, messageClass: type[M], /) -> M: ...

    @overload
    def parse(
        self, input: Document, registry: ExtensionRegistry, messageClass: type[M], /
    ) -> M: ...

    def parse(self, input: Document, /, *rest: Any) -> Any:
        known, message_class = _registry_and_target(rest)
        if not (isinstance(message_class, type) and issubclass(message_class, Message)):
            raise wrong_type("parse", "a message class", message_class)
        data = self._translate(input, message_class._layout.descriptor, known)
        try:
            return required.complete(parsing.parse_partial(message_class, data, known))
        except UninitializedMessageException as error:
            raise ParseException(1, 1, str(error)) from error


def _registry_and_target(arguments: tuple[Any, ...]) -> tuple[Extensions, object]:
    registry, target = (None, *arguments) if len(arguments) == 1 else arguments
    return extensions_in(registry), target


_PARSER = Parser(Options())
merge = _PARSER.merge
parse = _PARSER.parse


def getParser() -> Parser:
    return _PARSER
