"""Gives the templates' lines black's layout, calling black only for what is hard.

Templates write one statement a line, with blank lines wherever they like.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

WIDTH = 88
_STEP = "    "

# A docstring travels through the templates as one line.
_DOCSTRING, _BREAK = "\0", "\1"

_DEFINITION = re.compile(r"((?:async )?def \w+\()(.*)(\) -> .*)")
_PLAIN_CALL = re.compile(r"((?:class |[\w.]+ = )?[\w.]+\()([\w., ]+)(\):?)")
_WORD = re.compile(r"(?<![\w.])[A-Za-z_][\w.]*")
_KEYWORDS = frozenset(
    """and as async await class def else except for from if import in is not or raise return
    yield None True False""".split()
)
_LONE = frozenset({"else:", "try:", ")"})
_SEPARATOR = "# next"


def docstring(text: str) -> str:
    text = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    if not text.replace("\n", "").isprintable():
        text = "".join(
            c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text
        )
    return _DOCSTRING + text.replace("\n", _BREAK)


def _docstring_lines(indent: str, text: str) -> list[str]:
    first, *rest = lines = text.split(_BREAK)
    opening = '""" ' if first.startswith('"') else '"""'
    if not rest:
        line = f'{indent}{opening}{first}{" " * first.endswith(chr(34))}"""'
        if _width(line) <= WIDTH:
            return [line]
    body = [indent + line if line else "" for line in lines]
    # black takes the common indentation from the lines after the quotes.
    if any(line[:1].strip() for line in rest):
        return [indent + opening + first, *body[1:], f'{indent}"""']
    return [f'{indent}"""', *body, f'{indent}"""']


def _width(line: str) -> int:
    if line.isascii():
        return len(line)
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in line)


def _cannot_be_split(statement: str) -> bool:
    return statement[0] == "#" or statement[-1] in ",(" or statement in _LONE


def _split_at_commas(text: str) -> Iterator[str]:
    pending = ""
    for piece in text.split(", "):
        pending += piece
        if pending.count("[") == pending.count("]"):
            yield pending
            pending = ""
        else:
            pending += ", "


def _wrap_simply(indent: str, statement: str) -> list[str] | None:
    """Wrap the commonest long lines as black would, which takes it 2 ms each."""
    match = _DEFINITION.fullmatch(statement) or _PLAIN_CALL.fullmatch(statement)
    if not match:
        return None
    head, arguments, tail = match.groups()
    body = [indent + _STEP + arguments]
    too_long, single = len(body[0]) > WIDTH, "," not in arguments
    # A lone parameter gains a comma; a lone argument never does.
    if ("def " in head) if single else too_long:
        body = [f"{indent}{_STEP}{each}," for each in _split_at_commas(arguments)]
    lines = [indent + head, *body, indent + tail]
    return lines if all(_width(line) <= WIDTH for line in lines) else None


class Layout:
    """Remembers what black made of each shape of line, across the files of a run."""

    def __init__(self) -> None:
        self._wrapped: dict[tuple[str, str], str] = {}

    def arrange(self, source: str) -> str:
        lines: list[str] = []
        overflowing: dict[int, tuple[tuple[str, str], list[str]]] = {}
        gap = in_class = False
        for line in source.split("\n"):
            statement = line.lstrip(" ")
            if not statement:
                gap = bool(lines)
                continue
            indent = line[: len(line) - len(statement)]
            if gap:
                opens_class = not indent and statement.startswith(("class ", "@"))
                lines += [""] * (2 if opens_class or (in_class and not indent) else 1)
                gap = False
            if not indent:
                in_class = statement.startswith("class ")
            if statement[0] == _DOCSTRING:
                lines += _docstring_lines(indent, statement[1:])
            elif _width(line) <= WIDTH or _cannot_be_split(statement):
                lines.append(line)
            elif wrapped := _wrap_simply(indent, statement):
                lines += wrapped
            else:
                shape, words = _shape(statement)
                overflowing[len(lines)] = (indent, shape), words
                lines.append(line)
        self._wrap_with_black({key for key, _ in overflowing.values()})
        for index, (key, words) in overflowing.items():
            lines[index] = _restore(self._wrapped[key], words)
        return "\n".join(lines) + "\n"

    def _wrap_with_black(self, wanted: set[tuple[str, str]]) -> None:
        by_indent = defaultdict(list)
        for indent, statement in wanted - self._wrapped.keys():
            by_indent[indent].append(statement)
        for indent, statements in by_indent.items():
            for statement, text in zip(
                statements, _black(indent, statements), strict=True
            ):
                self._wrapped[indent, statement] = text


def _shape(statement: str) -> tuple[str, list[str]]:
    """Blank out the names, since only their lengths matter to black."""
    if '"' in statement or " import " in statement:
        return statement, []
    words = []

    def blank(match: re.Match[str]) -> str:
        if match[0] in _KEYWORDS:
            return match[0]
        words.append(match[0])
        return re.sub(r"\w", "z", match[0])

    return _WORD.sub(blank, statement), words


def _restore(text: str, words: list[str]) -> str:
    if not words:
        return text
    letters = iter("".join(words).replace(".", ""))
    return re.sub("z", lambda _: next(letters), text)


def _black(indent: str, statements: list[str]) -> list[str]:
    import black
    from black.mode import TargetVersion

    depth = len(indent) // len(_STEP)
    source = [f"{_STEP * level}if 1:" for level in range(depth)]
    for statement in statements:
        source.append(f"{indent}{_SEPARATOR}")
        if statement.startswith("except "):
            source += f"{indent}try:", f"{indent}{_STEP}pass"
        source.append(indent + statement)
        if statement.startswith("@"):
            source.append(f"{indent}def _():")
        if statement.startswith("@") or statement.endswith(":"):
            source.append(f"{indent}{_STEP}pass")
    mode = black.Mode(target_versions={TargetVersion.PY311})
    formatted = black.format_str("\n".join(source) + "\n", mode=mode)
    blocks: list[list[str]] = []
    for line in formatted.split("\n"):
        if line.strip() == _SEPARATOR:
            blocks.append([])
        elif blocks and line.strip() not in ("", "pass", "try:", "def _():"):
            blocks[-1].append(line)
    return ["\n".join(block) for block in blocks]
