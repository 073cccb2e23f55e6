"""The text that `str` gives, and whether it hides anything."""

from __future__ import annotations

from typing import final

from ..notation.reading import FindType
from ..spans import NO_EXTENSIONS
from ..table import Table
from .printer import MARKED, FindExtension, Printing


@final
class Debugging:
    def __init__(self, find_type: FindType, find_extension: FindExtension) -> None:
        self._find_type = find_type
        self._find_extension = find_extension

    def _job(self, single_line: bool) -> Printing:
        types, extensions = self._find_type, self._find_extension
        return Printing(
            True,
            single_line,
            True,
            None,
            NO_EXTENSIONS,
            False,
            MARKED,
            types,
            extensions,
        )

    def text(self, message: object, single_line: bool) -> str:
        return self._job(single_line).message(message)

    def has_secret(self, message: object) -> bool:
        job = self._job(True)
        job.message(message)
        return job.hidden > 0

    def has_unknown_secret(self, table: Table, records: bytes) -> bool:
        job = self._job(True)
        job.records(table, records)
        return job.hidden > 0
