"""Shows what differs when `assert a == b` fails for two messages.

pytest loads this in every run, so it imports nothing until then.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    import pytest

_MOST_LINES: Final = 50


def pytest_assertrepr_compare(
    config: pytest.Config, op: str, left: object, right: object
) -> list[str] | None:
    if op != "==" or f"{__package__}.core.message" not in sys.modules:
        return None
    from . import Message, diff

    if not (isinstance(left, Message) and isinstance(right, Message)):
        return None
    found = diff(left, right)
    shown = found if config.getoption("verbose") > 1 else found[:_MOST_LINES]
    count = f"{len(found)} difference{'s' * (len(found) != 1)}"
    names = (each.getDescriptorForType().getFullName() for each in (left, right))
    lines = [f"{' == '.join(names)}: {count}, left -> right", *map(str, shown)]
    if len(shown) < len(found):
        lines.append(f"and {len(found) - len(shown)} more, which -vv shows")
    return lines
