"""pydantic's `include` and `exclude`, which name fields, in the keys that JSON has."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import reduce
from typing import Any

from ..codec.table import LIST, MAP, Field, Table
from ..core.replacing import keywords_of
from .locations import json_key


def in_json_keys(chosen: Any, table: Table) -> Any:
    """A field may go by its keyword, or else by its declared name, or its name in JSON.

    Other keys stay as they are: `__all__`, and those within a Struct or an Any.
    """
    parts = _parts(chosen)
    if parts is None:
        return chosen
    keywords = keywords_of(table)
    named = {field.descriptor.json_name: field for field in keywords.values()}
    named |= {field.descriptor.name: field for field in keywords.values()} | keywords
    found = {key: below for key, below in parts.items() if key not in named}
    for keyword, field in keywords.items():
        key = field.descriptor.json_name
        own = [n for n in (key, field.descriptor.name, keyword) if named[n] is field]
        if given := [_within(parts[n], field) for n in ["__all__", *own] if n in parts]:
            found[key] = reduce(_joined, given)
    return found


def _within(chosen: Any, field: Field) -> Any:
    parts, child = _parts(chosen), field.element.child
    if parts is None or field.shape < LIST:
        return in_json_keys(chosen, child) if field.holds_messages else chosen
    spell = json_key if field.shape == MAP else lambda index: index
    if field.element.holds_messages:
        parts = {key: in_json_keys(below, child) for key, below in parts.items()}
    return {spell(key): below for key, below in parts.items()}


def _joined(general: Any, particular: Any) -> Any:
    if not (isinstance(general, dict) and isinstance(particular, dict)):
        return particular
    return general | {k: _joined(general.get(k), v) for k, v in particular.items()}


def _parts(chosen: Any) -> dict[Any, Any] | None:
    """Return None for what has no parts, such as True for a whole field."""
    if isinstance(chosen, Mapping):
        return dict(chosen)
    return dict.fromkeys(chosen, True) if isinstance(chosen, Collection) else None
