"""Names of a package that load on first use."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def lazy_names(
    package: dict[str, Any], homes: Mapping[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Return `__getattr__` and `__dir__`. A name that its home lacks is the home."""

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(
                f"module {package['__name__']!r} has no attribute {name!r}"
            )
        module = import_module(homes[name], package["__name__"])
        found = package[name] = vars(module).get(name, module)
        return found

    return load, lambda: sorted({*package, *homes})
