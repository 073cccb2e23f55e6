"""Taking arrays as they are, without knowing numpy."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Mapping, Sequence
from typing import Any, Final

from ..errors import wrong_type

# Whether machine values have the wire's byte order.
NATIVE_WIRE: Final = sys.byteorder == "little"

_LONG: Final = "q" if array("l").itemsize == 8 else "i"
_SYNONYMS: Final = {"l": _LONG, "L": _LONG.upper()}


def machine_values(values: Any, code: str) -> bytes | None:
    """Copy an array whose elements are of exactly this type, whatever its strides."""
    if isinstance(values, bytes | bytearray) or hasattr(values, "mask"):
        return None
    try:
        view = memoryview(values)
    except (TypeError, ValueError):
        return None
    fits = view.ndim == 1 and _SYNONYMS.get(view.format, view.format) == code
    return view.tobytes() if fits else None


def as_sequence(values: Any, where: str) -> Sequence[Any]:
    """Read the argument of addAllX, which must be several values and not one."""
    if isinstance(values, str | bytes | bytearray | Mapping):
        raise wrong_type(where, "an iterable of values", values)
    if getattr(values, "ndim", 1) != 1:
        raise wrong_type(where, "an array of one dimension", values)
    if getattr(getattr(values, "dtype", None), "kind", "") in ("b", "i", "u", "f"):
        return list(values.tolist())
    try:
        iterator = iter(values)
    except TypeError:
        raise wrong_type(where, "an iterable of values", values) from None
    return list(iterator)
