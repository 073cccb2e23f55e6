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
        self.path: list[str] = []  # from the inside out

    def passed(self, step: str, field: Field | None = None) -> None:
        if field is not None and field.redacted:
            self.text = self.discreet
            self.path = []  # the keys of maps are values too
        self.path.append(step[:_LONGEST_STEP])

    def restated(self, root: Table) -> InvalidProtocolBufferException:
        path = self.path[::-1]
        if len(path) > _LONGEST_PATH:
            half = _LONGEST_PATH // 2
            path = [*path[:half], "..", *path[-half:]]
        place = "".join(path).removeprefix(".") or root.name
        error = InvalidProtocolBufferException(f"{place}: {self.text}")
        error.path = _known_steps(self.path[::-1])
        return error


def _known_steps(path: list[str]) -> tuple[str | int, ...]:
    """Return names, keys and indexes, up to a key that was not shown whole."""
    steps: list[str | int] = []
    for step in path:
        inner = step[1:-1]
        if step.startswith("."):
            steps.append(step[1:])
        elif inner.isascii() and inner.isdigit():
            steps.append(int(inner))
        elif (key := _unquoted(inner)) is not None:
            steps.append(key)
        else:
            break
    return tuple(steps)


def _unquoted(shown: str) -> str | None:
    """Undo `show`. A lone surrogate, which no report could hold, does not come back."""
    escaped = shown[1:-1].encode("latin-1", "backslashreplace")
    key = escaped.decode("unicode_escape", "replace").encode(errors="replace").decode()
    return key if repr(key) == shown and "..." not in key else None


def about(text: str, shown: str) -> Problem:
    """Return a problem whose text ends with a value."""
    return Problem(text + shown, text + REDACTED)


def invalid(table: Table, error: ValueError) -> Problem:
    return Problem(str(error), f"{REDACTED} is not a valid {table.name}")


def unknown_type(url: str, text: str, shown: str) -> Problem:
    return about(text if "/" in url else "Invalid type url found: ", shown)


def nested_too_deep(limit: int) -> Problem:
    return Problem(f"messages are nested more than {limit} deep")
