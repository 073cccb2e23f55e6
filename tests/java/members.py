"""Comparing our methods with Java's."""

import inspect
from typing import get_overloads


def arities(function):
    """Return each number of arguments that a function's typed signatures take."""
    found = set()
    is_compiled = not hasattr(function, "__module__")
    overloads = [] if is_compiled else get_overloads(function)
    for overload in overloads or [function]:
        signature = inspect.signature(getattr(overload, "__func__", overload))
        parameters = list(signature.parameters.values())
        if parameters and parameters[0].name in ("self", "cls"):
            del parameters[0]
        least = sum(each.default is inspect.Parameter.empty for each in parameters)
        found.update(range(least, len(parameters) + 1))
    return found
