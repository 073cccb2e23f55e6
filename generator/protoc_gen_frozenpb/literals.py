"""Python literals as black spells them. Users' text stays text in them."""

from __future__ import annotations

import math
import re

from .imports import Scope

_BYTES = [
    chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\x{byte:02x}"
    for byte in range(256)
]
_BYTES[ord("\n")] = "\\n"


def string(text: str) -> str:
    """Quote text, escaping double quotes by number so that black keeps its own."""
    return '"' + "".join(map(_character, text)) + '"'


def _character(char: str) -> str:
    return "\\x22" if char == '"' else "'" if char == "'" else repr(char)[1:-1]


def data(value: bytes) -> str:
    return 'b"' + "".join([_BYTES[byte] for byte in value]) + '"'


def tag(value: bytes) -> str:
    return 'b"' + "".join(f"\\x{byte:02x}" for byte in value) + '"'


def data_lines(value: bytes, width: int) -> list[str]:
    room, text = width - len('b""'), data(value)[2:-1]
    # The longest run that does not end inside an escape.
    longest = rf".{{1,{room}}}(?<!\\)(?<!\\x)(?<!\\x.)"
    return [f'b"{line}"' for line in re.findall(longest, text) or [""]]


def scalar(value: object, scope: Scope) -> str:
    if isinstance(value, str):
        raw = getattr(value, "raw", None)
        return string(value) if raw is None else f"_rt.decode({data(raw)})"
    if isinstance(value, bytes):
        return data(value)
    if isinstance(value, float) and math.isnan(value):
        return scope["nan"]
    if isinstance(value, float) and math.isinf(value):
        return "-" * (value < 0) + scope["inf"]
    return repr(value).replace("e+", "e")
