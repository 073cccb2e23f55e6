"""Java's DiscardUnknownFieldsParser."""

from __future__ import annotations

from typing import Any, TypeVar

from ..codec.prune import without_unknown
from ..errors import wrong_type
from .message import Message
from .parsing import Parser

M = TypeVar("M", bound=Message)


class _Discarding(Parser[M]):
    __slots__ = ()

    def _take_bytes(
        self, data: bytes, registry: object, depth: int, partial: bool = True
    ) -> M:
        message = super()._take_bytes(data, registry, depth, partial)
        pruned: Any = without_unknown(message)
        parsed: M = pruned
        return parsed


class DiscardUnknownFieldsParser:
    @staticmethod
    def wrap(parser: Parser[M]) -> Parser[M]:
        """Return a parser that drops the unknown fields at every depth."""
        if not isinstance(parser, Parser) or not issubclass(parser._class, Message):
            raise wrong_type("wrap", "the Parser of a message", parser)
        return _Discarding(parser._class)
