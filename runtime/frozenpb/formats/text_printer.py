"""Java's `TextFormat.Printer`."""

from __future__ import annotations

from typing import Any, Final, NamedTuple

from ..codec import kinds
from ..codec.reflect import taken
from ..codec.table import FIELDLESS, LIST, Field
from ..codec.text.printer import MARKED, MARKED_AND_UNKNOWN, NOTHING, Printing
from ..codec.values import checked_scalar
from ..core import in_use
from ..core.readable import MessageOrBuilder
from ..core.registry import ExtensionRegistry, scope_of
from ..core.tables import field_in, table_of
from ..core.unknown import UnknownFieldSet
from ..errors import wrong_type
from ..reflection.type_registry import NO_TYPES, TypeRegistry, checked_registry
from ..schema.descriptors import FieldDescriptor
from .documents import Appendable, printable


class _Options(NamedTuple):
    escape_non_ascii: bool = True
    single_line: bool = False
    unknown_fields: bool = True
    types: TypeRegistry = NO_TYPES
    extensions: ExtensionRegistry | None = None
    short_lists: bool = False
    hides: int = NOTHING


class Printer:
    """Immutable: each option returns a new printer."""

    def __init__(self, options: _Options) -> None:
        self._options = options

    def escapingNonAscii(self, escape: bool) -> Printer:
        return Printer(self._options._replace(escape_non_ascii=bool(escape)))

    def emittingSingleLine(self, singleLine: bool) -> Printer:
        return Printer(self._options._replace(single_line=bool(singleLine)))

    def omittingUnknownFields(self) -> Printer:
        """Leave out unknown fields, which no text parser reads back."""
        return Printer(self._options._replace(unknown_fields=False))

    def usingShortRepeatedPrimitives(self, useShortRepeatedPrimitives: bool) -> Printer:
        """Print a list of scalars on one line, in square brackets."""
        return Printer(
            self._options._replace(short_lists=bool(useShortRepeatedPrimitives))
        )

    def usingTypeRegistry(self, registry: TypeRegistry) -> Printer:
        """Expand each Any whose type is in the registry."""
        return Printer(self._options._replace(types=checked_registry(registry)))

    def usingExtensionRegistry(self, registry: ExtensionRegistry) -> Printer:
        """Know these extensions inside an expanded Any."""
        scope_of(registry)
        return Printer(self._options._replace(extensions=registry))

    def printToString(self, message: MessageOrBuilder | UnknownFieldSet) -> str:
        if isinstance(message, UnknownFieldSet):
            return self._job().records(FIELDLESS, message.toByteArray())
        return self._job().message(printable(message))

    def print(
        self, message: MessageOrBuilder | UnknownFieldSet, output: Appendable
    ) -> None:
        output.write(self.printToString(message))

    def shortDebugString(self, message: MessageOrBuilder | UnknownFieldSet) -> str:
        """Print one line for a log, with `[REDACTED]` for secrets."""
        hides = self._options.hides or MARKED
        printer = Printer(self._options._replace(single_line=True, hides=hides))
        return printer.printToString(message).rstrip(" ")

    def printFieldToString(self, field: FieldDescriptor, value: Any) -> str:
        """Print one field, given a value of the form that `getField` returns."""
        found = _field_for(field)
        values = value if found.shape >= LIST else [value]
        return self._job().field(found, [_stored(found, each) for each in values])

    def printField(
        self, field: FieldDescriptor, value: Any, output: Appendable
    ) -> None:
        output.write(self.printFieldToString(field, value))

    def printFieldValue(
        self, field: FieldDescriptor, value: Any, output: Appendable
    ) -> None:
        found = _field_for(field)
        output.write(self._job().value(found, _stored(found, value)))

    def _job(self) -> Printing:
        escape, single_line, unknown, types, extensions, short, hides = self._options
        return Printing(
            escape,
            single_line,
            unknown,
            types.find_table,
            scope_of(extensions),
            short,
            hides,
            in_use.find_type,
            in_use.find_extension,
        )


DEFAULT_PRINTER: Final = Printer(_Options())
TO_STRING_PRINTER: Final = Printer(_Options(hides=MARKED))
DEBUG_PRINTER: Final = Printer(_Options(hides=MARKED_AND_UNKNOWN))


def _field_for(field: FieldDescriptor) -> Field:
    if not isinstance(field, FieldDescriptor):
        raise wrong_type("print", "a FieldDescriptor", field)
    return field_in(table_of(field.owner, False).prepared(), field)


def _stored(field: Field, value: Any) -> object:
    if field.holds_messages:
        return printable(value)
    return checked_scalar(field, taken(field, value), field.kind == kinds.ENUM)
