"""Java's `JsonFormat`."""

from ..reflection.type_registry import TypeRegistry as TypeRegistry
from .json_parser import DEFAULT_PARSER
from .json_parser import Parser as Parser
from .json_printer import DEFAULT_PRINTER
from .json_printer import Printer as Printer


def printer() -> Printer:
    return DEFAULT_PRINTER


def parser() -> Parser:
    return DEFAULT_PARSER
