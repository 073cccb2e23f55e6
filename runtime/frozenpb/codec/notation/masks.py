"""The paths of a FieldMask as JSON spells them."""

from __future__ import annotations

import re

from ...errors import show


def snake_case(path: str) -> str:
    return re.sub("[A-Z]", lambda match: "_" + match[0].lower(), path)


def to_json(paths: list[str]) -> str:
    for path in paths:
        if re.search("[A-Z,]|_(?![a-z])", path):
            raise ValueError(f"the FieldMask path {show(path)} would not survive JSON")
    joined = ",".join([path for path in paths if path])
    return re.sub("_(.)", lambda match: match[1].upper(), joined)


def from_json(text: str) -> list[str]:
    if "_" in text:
        raise ValueError(f"a FieldMask in JSON has no underscores: {show(text)}")
    return [path for path in snake_case(text).split(",") if path]
