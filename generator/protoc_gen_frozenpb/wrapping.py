"""Wraps a long statement as black does.

black takes 2 ms a line and longer to import than a small schema takes to generate, so
the shapes that templates commonly write are wrapped here. black gets all the others.
"""

from __future__ import annotations

import re
import unicodedata
from typing import Final

WIDTH: Final = 88
STEP: Final = "    "

# Only names, operators, brackets, and strings that could not be taken for any of them.
_PLAIN: Final = re.compile(r'(?:[\w .,:=|*/<>!()\[\]-]++|"[\w./]*+")*+', re.ASCII)
_DEFINITION: Final = re.compile(r"((?:async )?def \w+\()(.*)\) -> ([^:]*)(:.*)")
_WITH_A_VALUE: Final = (
    re.compile(r"(if |for \w+ in )(.*)(:)"),
    re.compile(r"(return |[\w.]+(?:: [\w.]+)? = )(.*)()"),
    re.compile(r"(\w+: )([^=]*)()"),
)
_PARAMETER: Final = re.compile(r"^(\w+: )(.*?)((?: = [\w.]+)?,)$")
_ONE_BRACKET: Final = re.compile(r"[\w.]+#+|class \w+#+:")
_IMPORT: Final = re.compile(r"(from [\w.]+ import )(.*)")
_INNERMOST: Final = re.compile(r"[(\[][^()\[\]]*[)\]]")
# From the loosest to the tightest.
_OPERATORS: Final = [
    re.compile(f" (?=(?:{operators}) )")
    for operators in ("if|else", "and|or", "is|[=!<>]=|[<>]", r"\|")
]


class _Unsure(Exception):
    pass


def fits(line: str) -> bool:
    if line.isascii():
        return len(line) <= WIDTH
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in line)
    return len(line) + wide <= WIDTH


def predicted(indent: str, statement: str) -> list[str] | None:
    """Return the lines that black would write, or None to leave it to black."""
    try:
        return _statement(indent, statement) if _PLAIN.fullmatch(statement) else None
    except _Unsure:
        return None


def _statement(indent: str, text: str) -> list[str]:
    if match := _DEFINITION.fullmatch(text):
        head, parameters, returns, tail = match.groups()
        if "," not in _outline(parameters):
            parameters += ","
        body = _items(indent + STEP, parameters, are_parameters=True)
        return [indent + head, *body, *_value(indent, ") -> ", returns, tail)]
    if match := _IMPORT.fullmatch(text):
        names = [f"{indent}{STEP}{name}," for name in match[2].split(", ")]
        return [f"{indent}{match[1]}(", *names, f"{indent})"]
    for pattern in _WITH_A_VALUE:
        if match := pattern.fullmatch(text):
            return _value(indent, *match.groups())
    if not _ONE_BRACKET.fullmatch(_outline(text)):
        raise _Unsure
    return _at_last_bracket(indent, text)


def _outline(text: str) -> str:
    """Blank out the brackets, with all that is inside them."""
    count = 1
    while count:
        text, count = _INNERMOST.subn(lambda match: "#" * len(match[0]), text)
    return text


def _cut(text: str, places: list[int]) -> list[str]:
    """Cut out the spaces at these places."""
    starts = [0, *(place + 1 for place in places)]
    return [text[a:b] for a, b in zip(starts, [*places, len(text)], strict=True)]


def _operands(text: str) -> list[str]:
    """Split before each of the loosest operators."""
    outline = _outline(text)
    for operators in _OPERATORS:
        if places := [match.start() for match in operators.finditer(outline)]:
            return _cut(text, places)
    return [text]


def _items(indent: str, text: str, are_parameters: bool = False) -> list[str]:
    """Lay out what is between two brackets."""
    if fits(indent + text):
        return [indent + text]
    commas = [match.end() for match in re.finditer(",(?= )", _outline(text))]
    items = _cut(text + ",", commas) if commas else [text]
    lines = []
    for item in items:
        if fits(indent + item):
            lines.append(indent + item)
        elif are_parameters and " | " in _outline(item):
            lines += _value(indent, *_PARAMETER.split(item)[1:-1])
        elif " if " in item:
            raise _Unsure
        else:
            lines += _expression(indent, item)
    return lines


def _expression(indent: str, text: str) -> list[str]:
    if fits(indent + text):
        return [indent + text]
    if len(operands := _operands(text)) > 1:
        return [line for operand in operands for line in _expression(indent, operand)]
    return _at_last_bracket(indent, text)


def _last_bracket(text: str) -> tuple[int, int]:
    """Return where the last brackets' contents start and end, or two zeros."""
    end = max(text.rfind(")"), text.rfind("]"))
    if end < 0:
        return 0, 0
    opening = _outline(text[:end])
    return max(opening.rfind("("), opening.rfind("[")) + 1, end


def _at_last_bracket(indent: str, text: str) -> list[str]:
    start, end = _last_bracket(text)
    if start == end:
        return [indent + text]
    head, tail = indent + text[:start], indent + text[end:]
    if not fits(tail) or (not fits(head) and _last_bracket(head)[1]):
        raise _Unsure
    return [head, *_items(indent + STEP, text[start:end]), tail]


def _value(indent: str, head: str, value: str, tail: str) -> list[str]:
    """Put a value in parentheses, unless it has brackets of its own that will do."""
    if fits(indent + head + value + tail):
        return [indent + head + value + tail]
    if value[0] == "(" or " = " in value or not fits(f"{indent}{head}("):
        raise _Unsure
    start, end = _last_bracket(value)
    if len(_operands(value)) <= 2 and start < end == len(value) - 1:
        if head == "if " and " and " in value:
            raise _Unsure
        if fits(indent + head + value[:start]):
            return _at_last_bracket(indent, head + value + tail)
        if _last_bracket(value[: start - 1])[1]:
            raise _Unsure
    lines = _expression(indent + STEP, value)
    # black weighs these against other ways.
    is_one_long_word = not fits(lines[0]) and ("." not in value or '"' in value)
    if is_one_long_word or any(line[-1] in "([" for line in lines):
        raise _Unsure
    return [f"{indent}{head}(", *lines, f"{indent}){tail}"]


def by_black(indent: str, statements: list[str]) -> list[list[str]]:
    """Return the lines for each of some statements at one depth."""
    import black
    from black.mode import TargetVersion

    separator = "# next"
    source = [f"{STEP * level}if 1:" for level in range(len(indent) // len(STEP))]
    for statement in statements:
        source.append(indent + separator)
        if statement.startswith("except "):
            source += f"{indent}try:", f"{indent}{STEP}pass"
        source.append(indent + statement)
        if statement.startswith("@"):
            source.append(f"{indent}def _():")
        if statement.startswith("@") or statement.endswith(":"):
            source.append(f"{indent}{STEP}pass")
    mode = black.Mode(target_versions={TargetVersion.PY311})
    formatted = black.format_str("\n".join(source) + "\n", mode=mode)
    blocks: list[list[str]] = []
    for line in formatted.split("\n"):
        if line.strip() == separator:
            blocks.append([])
        elif blocks and line.strip() not in ("", "pass", "try:", "def _():"):
            blocks[-1].append(line)
    return blocks
