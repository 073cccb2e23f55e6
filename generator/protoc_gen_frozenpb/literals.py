"""Python literals as black spells them. Users' text stays text in them."""

from __future__ import annotations

import re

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


def data_lines(value: bytes, width: int) -> list[str]:
    room, text = width - len('b""'), data(value)[2:-1]
    # The longest run that does not end inside an escape.
    longest = rf".{{1,{room}}}(?<!\\)(?<!\\x)(?<!\\x.)"
    return [f'b"{line}"' for line in re.findall(longest, text) or [""]]
