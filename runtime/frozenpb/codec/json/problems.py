"""What keeps a value from being printed or parsed, and the path that leads to it."""

from __future__ import annotations

from typing import Final

from ...errors import REDACTED, InvalidProtocolBufferException
from ..table import Field, Table

_LONGEST_PATH: Final = 24
_LONGEST_STEP: Final = 200


class Problem(Exception):
    """Filled in by each level that it unwinds."""

    def __init__(self, text: str, discreet: str = "") -> None:
        super().__init__()
        self.text = text
        self.discreet = discreet or text  # quotes no value
        # From the inside out: each step as it is shown, and as data if that can be had.
        self._steps: list[tuple[str, str | int | None]] = []

    def passed_field(self, name: str, field: Field | None) -> None:
        if field is not None and field.redacted:
            self.text = self.discreet
            self._steps = []  # the keys of maps are values too
        self._steps.append((f".{name}"[:_LONGEST_STEP], name[:_LONGEST_STEP]))

    def passed_element(self, shown: str, key: str | int | None) -> None:
        is_long = isinstance(key, str) and len(key) > _LONGEST_STEP
        self._steps.append((f"[{shown}]", None if is_long else key))

    def restated(self, root: Table) -> InvalidProtocolBufferException:
        shown = [text for text, _key in reversed(self._steps)]
        if len(shown) > _LONGEST_PATH:
            half = _LONGEST_PATH // 2
            shown = [*shown[:half], "..", *shown[-half:]]
        place = "".join(shown).removeprefix(".") or root.name
        error = InvalidProtocolBufferException(f"{place}: {self.text}")
        for _text, key in reversed(self._steps):
            if key is None:
                break
            error.path += (key,)
        return error


def about(text: str, shown: str) -> Problem:
    """Return a problem whose text ends with a value."""
    return Problem(text + shown, text + REDACTED)


def invalid(table: Table, error: ValueError) -> Problem:
    return Problem(str(error), f"{REDACTED} is not a valid {table.name}")


def unknown_type(url: str, text: str, shown: str) -> Problem:
    return about(text if "/" in url else "Invalid type url found: ", shown)


def nested_too_deep(limit: int) -> Problem:
    return Problem(f"messages are nested more than {limit} deep")
