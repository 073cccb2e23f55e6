"""What is wrong with some bytes, and where."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from ..errors import InvalidProtocolBufferException, InvalidWireTypeException
from . import wire
from .spans import Scope
from .table import CHILD, Table

CUT: Final = 0
BAD_VARINT: Final = 1
BAD_TAG: Final = 2
BAD_TEXT: Final = 3
TOO_DEEP: Final = 4

_LONGEST_PATH: Final = 12


class Fault(Exception):
    """Raised by the check, and filled in by each level that it unwinds."""

    def __init__(self, cause: int, offset: int, tag: int = 0) -> None:
        super().__init__()
        self.cause = cause
        self.offset = offset
        self.tag = tag
        self.path: list[str] = []  # from the inside out
        self.entry = -1  # where a map's faulty entry starts, until its parent is passed
        self.sound_until = offset  # where the outermost faulty record starts

    def passed(
        self, table: Table, scope: Scope, data: bytes, begin: i64, at: i64
    ) -> None:
        """Note the record at `at`, of the message whose bytes `begin` there."""
        if self.entry >= 0:
            at, self.entry = self.entry, -1
        self.sound_until = at
        if self.offset == at:  # its tag is at fault
            return
        tag, _after = wire.varint(data, at)
        field = scope.find(table, i64(tag) >> 3, at)
        if field is None:
            self.path.append(str(tag >> 3))
        elif field.shape <= CHILD or field.other_tag >= 0:
            self.path.append(field.name)
        else:
            index = 0
            while begin < at:
                earlier, _body, _stop, begin = wire.record(data, begin)
                index += earlier == i64(tag)
            self.path.append(f"{field.name}[{index}]")

    def restated(self, table: Table, depth: i64) -> InvalidProtocolBufferException:
        path = self.path[::-1]
        if len(path) > _LONGEST_PATH:
            half = _LONGEST_PATH // 2
            path = [*path[:half], ".", *path[-half:]]
        place = f"in {'.'.join(path)}, " if path else ""
        text = (
            f"Cannot parse {table.name}: {self._problem(depth)} "
            f"({place}at byte {self.offset})"
        )
        if self.tag >= 8 and self.tag & 7 > wire.FIXED32:
            return InvalidWireTypeException(text)
        return InvalidProtocolBufferException(text)

    def _problem(self, depth: i64) -> str:
        if self.cause == CUT:
            return "the input is truncated or corrupt: a value runs past its end"
        if self.cause == BAD_VARINT:
            return "a varint is longer than ten bytes"
        if self.cause == BAD_TEXT:
            return "a string is not valid UTF-8"
        if self.cause == TOO_DEEP:
            return f"messages are nested more than {depth} deep"
        if self.tag < 8:
            return "a tag has no valid field number"
        if self.tag & 7 == wire.END_GROUP:
            return f"a tag ends group {self.tag >> 3}, which is not open"
        return f"a tag has the invalid wire type {self.tag & 7}"
