"""What the slot of a repeated field may hold beside a tuple or a list."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Final

from ..errors import too_deep

# Below this length, a list is simply read into Python objects.
LONG: Final = 24


class Packed(Sequence[Any]):
    """Numbers kept as machine values, so that arrays pass in and out in bulk."""

    __slots__ = ("_values", "code", "data", "view")

    def __init__(
        self, data: bytes, code: Any, values: tuple[Any, ...] | None = None
    ) -> None:
        self.data = data
        self.code = code
        self.view = memoryview(data).cast(code)
        self._values = values

    def values(self) -> tuple[Any, ...]:
        if self._values is None:
            self._values = tuple(self.view.tolist())
        return self._values

    def __len__(self) -> int:
        return len(self.view)

    def __getitem__(self, index: Any) -> Any:
        return self.view[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values or self.view)


class Overlay(Sequence[Any]):
    """A list of messages as its changes to a base list.

    A change may be a live builder. The base may be upb's own list (then `wrap` is set),
    so that editing one element of a parsed list leaves the others unread.
    """

    __slots__ = ("_values", "base", "changes", "editable", "size", "wrap")

    def __init__(self, base: Any, wrap: Callable[[Any], Any] | None = None) -> None:
        self.base = base
        self.wrap = wrap
        self.size = len(base)
        self.changes: dict[int, Any] = {}
        self.editable = True
        self._values: tuple[Any, ...] | None = None

    def message_or_builder(self, index: int) -> Any:
        if index in self.changes:
            return self.changes[index]
        if self._values:
            return self._values[index]
        return self.wrap(self.base[index]) if self.wrap else self.base[index]

    def messages_or_builders(self) -> list[Any]:
        found = list(map(self.wrap, self.base[:]) if self.wrap else self.base)
        found += [None] * (self.size - len(found))
        for index, changed in self.changes.items():
            found[index] = changed
        return found

    def values(self) -> tuple[Any, ...]:
        values = self._values or tuple(
            [
                each.buildPartial() if each._is_builder else each
                for each in self.messages_or_builders()
            ]
        )
        if not self.editable:
            self._values = values
        return values

    def copy(self, editable: bool) -> Overlay:
        twin = Overlay(self.base, self.wrap)
        twin.size = self.size
        twin.changes = {i: changed._frozen() for i, changed in self.changes.items()}
        twin.editable = editable
        return twin

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: Any) -> Any:
        return self.message_or_builder(index)._frozen()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values())

    def __setitem__(self, index: int, value: Any) -> None:
        self.changes[index] = value

    def append(self, value: Any) -> None:
        self.changes[self.size] = value
        self.size += 1

    def extend(self, values: Iterable[Any]) -> None:
        for value in values:
            self.append(value)

    def _flatten(self) -> list[Any]:
        """Move the changes into a base of our own, whose indices can shift."""
        if self.wrap or self.changes or type(self.base) is not list:
            self.base, self.wrap, self.changes = self.messages_or_builders(), None, {}
        flat: list[Any] = self.base
        return flat

    def insert(self, index: int, value: Any) -> None:
        self._flatten().insert(index, value)
        self.size += 1

    def __delitem__(self, index: int) -> None:
        del self._flatten()[index]
        self.size -= 1


def freeze_list(held: Any) -> Any:
    """Return what a message may hold for a builder's repeated field."""
    if type(held) is list:
        return tuple(held)
    if type(held) is Overlay and held.editable:
        try:
            return held.copy(editable=False) if held.wrap else held.values()
        except RecursionError:
            raise too_deep("build through nested builders") from None
    if type(held) is array:
        return Packed(held.tobytes(), held.typecode)
    return held


class LiveList(Sequence[Any]):
    """A read-only view that follows a builder's repeated field."""

    __slots__ = ("_count", "_element")

    def __init__(self, count: Callable[[], int], element: Callable[[int], Any]) -> None:
        self._count = count
        self._element = element

    def __len__(self) -> int:
        return self._count()

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return tuple(map(self._element, chosen))
        return self._element(chosen)
