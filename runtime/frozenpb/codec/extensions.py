"""Reaching an extension through its generated handle."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from ..errors import foreign, wrong_type
from .parse import parse_partial
from .slots import held_by
from .spans import scope_of_one
from .state import State
from .table import ABSENT, LIST, Field
from .unknown import unknown_bytes
from .wire import MAX_DEPTH

# The class of handle that a call takes.
SINGULAR: Final = 0
REPEATED: Final = 1
EITHER: Final = 2
_CLASS_NAMES: Final = ["Extension", "RepeatedExtension", "ExtensionBase"]


def handled(message: State, handle: object, expected: i64) -> Field:
    table = message._table
    field = getattr(handle, "_field", None)
    if not isinstance(field, Field) or (
        expected != EITHER and (expected == REPEATED) != (field.shape == LIST)
    ):
        raise wrong_type(table.name, _CLASS_NAMES[expected], handle)
    if field.owner is not table.descriptor:
        raise foreign(table.name, field.where)
    return field


def holder(message: State, field: Field) -> State:
    """Return the message, or for a custom option that is still unknown, one of it."""
    if not message._scope.lenient or held_by(message, field) is not ABSENT:
        return message
    data = unknown_bytes(message)
    return parse_partial(message._table, data, scope_of_one(field), MAX_DEPTH)
