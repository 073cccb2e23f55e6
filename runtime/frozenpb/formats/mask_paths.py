"""The paths of a FieldMask as JSON spells them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..errors import show
from ..schema.fields import default_json_name


def snake_case(path: str) -> str:
    return re.sub("[A-Z]", lambda match: "_" + match[0].lower(), path)


def to_json(paths: Iterable[str]) -> str:
    spelled = []
    for path in filter(None, paths):
        spelled.append(default_json_name(path))
        if snake_case(spelled[-1]) != path or "," in path:
            raise ValueError(f"the FieldMask path {show(path)} would not survive JSON")
    return ",".join(spelled)


def from_json(text: str) -> list[str]:
    if "_" in text:
        raise ValueError(f"a FieldMask in JSON has no underscores: {show(text)}")
    return [snake_case(path) for path in text.split(",") if path]
