"""Gives the templates' lines black's layout.

Templates write one statement a line, with blank lines wherever they like.
"""

from __future__ import annotations

from collections import defaultdict

from .wrapping import by_black, fits, predicted

# A docstring travels through the templates as one line.
_DOCSTRING, _BREAK = "\0", "\1"

_LONE = frozenset({"else:", "try:", ")"})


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


def arrange(source: str) -> str:
    lines: list[str] = []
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
            lines += _docstring_lines(indent, statement[1:])
        elif fits(line) or _cannot_be_split(statement):
            lines.append(line)
        elif wrapped := predicted(indent, statement):
            lines += wrapped
        else:
            hard[indent].append(len(lines))
            lines.append(statement)
    for indent, places in hard.items():
        blocks = by_black(indent, [lines[place] for place in places])
        for place, block in zip(places, blocks, strict=True):
            lines[place] = "\n".join(block)
    return "\n".join(lines) + "\n"
