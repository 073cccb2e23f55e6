"""Gives the templates' lines black's layout.

Templates write one statement a line, with blank lines wherever they like. If a line is
too long, its `bracketed` list is spread over lines with a trailing comma, which black
leaves as it is. black itself, which is slow, lays out whatever is still too long.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Set

_WIDTH = 88
_STEP = "    "

# A docstring travels through the templates as one line.
_DOCSTRING, _BREAK = "\0", "\1"

# So does a list. These stand before, between and after its items.
_OPEN, _COMMA, _CLOSE = "\2", "\3", "\4"

_EXCUSE = "# type: ignore[deprecated, ty:deprecated, unused-ignore]"
_LONE = frozenset({"else:", ")"})


def bracketed(items: Iterable[str], brackets: str = "()") -> str:
    """Without `brackets`, the list gets parentheses only if it is spread."""
    return f"{brackets[:1]}{_OPEN}{_COMMA.join(items)}{_CLOSE}{brackets[1:]}"


def _on_one_line(statement: str) -> str:
    return statement.replace(_OPEN, "").replace(_COMMA, ", ").replace(_CLOSE, "")


def _spread(indent: str, statement: str) -> list[str]:
    head, _, rest = statement.partition(_OPEN)
    items, _, tail = rest.partition(_CLOSE)
    if head.endswith(" "):
        head, tail = f"{head}(", f"){tail}"
    listed = [f"{indent}{_STEP}{item}," for item in items.split(_COMMA)]
    return [indent + head, *listed, indent + tail]


def fits(line: str) -> bool:
    if line.isascii():
        return len(line) <= _WIDTH
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in line)
    return len(line) + wide <= _WIDTH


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
        if fits(line):
            return [line]
    body = [indent + line if line else "" for line in lines]
    # black takes the common indentation from the lines after the quotes.
    if any(line[:1].strip() for line in rest):
        return [indent + opening + first, *body[1:], f'{indent}"""']
    return [f'{indent}"""', *body, f'{indent}"""']


def _cannot_be_split(statement: str) -> bool:
    return statement[0] == "#" or statement[-1] in ",(" or statement in _LONE


def _excuse_deprecated(lines: list[str], spellings: Set[str], prose: set[int]) -> None:
    """Checkers should warn of a deprecated type in users' code, and not in ours."""
    names = "|".join(map(re.escape, spellings))
    use = re.compile(
        rf'^(?! *(?:b?"|#))(.*(?<![\w."])(?<!class )(?:{names})(?![\w"]).*)$', re.M
    )
    for place, line in enumerate(lines):
        if place not in prose:
            lines[place] = use.sub(rf"\1  {_EXCUSE}", line)


def arrange(source: str, deprecated: Set[str] = frozenset()) -> str:
    lines: list[str] = []
    prose: set[int] = set()
    hard = defaultdict(list)  # by their indent, where the lines for black are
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
            prose.add(len(lines))
            lines.append("\n".join(_docstring_lines(indent, statement[1:])))
            continue
        plain = _on_one_line(statement) if _OPEN in statement else statement
        if fits(indent + plain) or _cannot_be_split(plain):
            lines.append(indent + plain)
        elif plain is not statement and all(
            map(fits, spread := _spread(indent, statement))
        ):
            lines += spread
        else:
            hard[indent].append(len(lines))
            lines.append(plain)
    for indent, places in hard.items():
        blocks = by_black(indent, [lines[place] for place in places])
        for place, block in zip(places, blocks, strict=True):
            lines[place] = "\n".join(block)
    if deprecated:
        _excuse_deprecated(lines, deprecated, prose)
    return "\n".join(lines) + "\n"


def by_black(indent: str, statements: list[str]) -> list[list[str]]:
    """Return the lines for each of some statements at one depth."""
    import black
    from black.mode import TargetVersion

    separator = "# next"
    source = [f"{_STEP * level}if 1:" for level in range(len(indent) // len(_STEP))]
    for statement in statements:
        source += indent + separator, indent + statement
        if statement.startswith("@"):
            source.append(f"{indent}def _():")
        if statement.startswith("@") or statement.endswith(":"):
            source.append(f"{indent}{_STEP}pass")
    mode = black.Mode(target_versions={TargetVersion.PY311})
    formatted = black.format_str("\n".join(source) + "\n", mode=mode)
    blocks: list[list[str]] = []
    for line in formatted.split("\n"):
        if line.strip() == separator:
            blocks.append([])
        elif blocks and line.strip() not in ("", "pass", "def _():"):
            blocks[-1].append(line)
    return blocks
