"""A map whose values are shown in another form than they are held in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from mypy_extensions import mypyc_attr


@mypyc_attr(native_class=False)
class MapView(Mapping[Any, Any]):
    __slots__ = ("_held", "_show")

    def __init__(
        self, held: dict[object, object], show: Callable[[Any], object]
    ) -> None:
        self._held = held
        self._show = show

    def __getitem__(self, key: object) -> object:
        return self._show(self._held[key])

    def __iter__(self) -> Iterator[object]:
        return iter(self._held)

    def __len__(self) -> int:
        return len(self._held)

    def __repr__(self) -> str:
        return repr(dict(self))
