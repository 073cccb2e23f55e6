"""Java's `TextFormat`."""

from __future__ import annotations

from typing import Any

from ..codec import wire
from ..codec.notation import escapes
from ..core.unknown import UnknownFieldSet
from ..errors import InvalidEscapeSequenceException as InvalidEscapeSequenceException
from .documents import Appendable
from .text_parser import DEFAULT_PARSER
from .text_parser import Parser as Parser
from .text_printer import DEBUG_PRINTER, DEFAULT_PRINTER, TO_STRING_PRINTER
from .text_printer import Printer as Printer
from .text_tokens import ParseException as ParseException
from .text_tokens import UnknownFieldParseException as UnknownFieldParseException

# Stored pickles name these two in this module.
_ParserBuilder, _OverwritePolicy = Parser.Builder, Parser.SingularOverwritePolicy


def printer() -> Printer:
    """Return the printer that serializes: it prints secrets too."""
    return DEFAULT_PRINTER


def defaultFormatPrinter() -> Printer:
    """Return a printer that hides secrets, as `toString` does."""
    return TO_STRING_PRINTER


def debugFormatPrinter() -> Printer:
    """Return a printer that hides secrets, and the values of unknown fields."""
    return DEBUG_PRINTER


def getParser() -> Parser:
    return DEFAULT_PARSER


print = DEFAULT_PRINTER.print
printToString = DEFAULT_PRINTER.printToString
printToUnicodeString = DEFAULT_PRINTER.escapingNonAscii(False).printToString
printField = DEFAULT_PRINTER.printField
printFieldToString = DEFAULT_PRINTER.printFieldToString
printFieldValue = DEFAULT_PRINTER.printFieldValue
shortDebugString = DEFAULT_PRINTER.shortDebugString
merge = DEFAULT_PARSER.merge
parse = DEFAULT_PARSER.parse


def printUnknownFieldValue(tag: int, value: Any, output: Appendable) -> None:
    field = UnknownFieldSet.Field.newBuilder()
    adders: dict[int, Any] = {
        wire.VARINT: field.addVarint,
        wire.FIXED32: field.addFixed32,
        wire.FIXED64: field.addFixed64,
        wire.DELIMITED: field.addLengthDelimited,
        wire.START_GROUP: field.addGroup,
    }
    if tag & 7 not in adders:
        raise ValueError(f"Bad tag: {tag}")
    adders[tag & 7](value)
    output.write(DEFAULT_PRINTER._job().record_value(field.build().toByteString(1)))


def unsignedToString(value: int) -> str:
    """A negative number counts as Java's `int` if it fits one, and else as a `long`."""
    if not -(2**63) <= value < 2**64:
        raise ValueError(f"{value} does not fit 64 bits")
    return str(value % 2**32 if -(2**31) <= value < 0 else value % 2**64)


def escapeBytes(data: bytes) -> str:
    return escapes.escape(memoryview(data).tobytes())


def unescapeBytes(text: str) -> bytes:
    return escapes.unescape(text.encode())


def escapeDoubleQuotesAndBackslashes(input: str) -> str:
    return input.replace("\\", "\\\\").replace('"', '\\"')
