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

    def listed(self) -> Sequence[Any]:
        """Return the values, without keeping them."""
        return self._values or self.view.tolist()

    def __len__(self) -> int:
        return len(self.view)

    def __getitem__(self, index: Any) -> Any:
        return self.view[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values or self.view)


class WithBuilders(list[Any]):
    """A builder's list of messages, of which some may be live builders."""

    __slots__ = ()

    message_or_builder = list.__getitem__

    def messages_or_builders(self) -> list[Any]:
        return self.copy()

    def values(self) -> tuple[Any, ...]:
        return tuple([each._frozen() for each in list.__iter__(self)])

    def __getitem__(self, index: Any) -> Any:
        return self.message_or_builder(index)._frozen()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values())


class Overlay(Sequence[Any]):
    """A parsed list of messages as its changes to upb's list, which stays unread.

    A change may be a live builder.
    """

    __slots__ = ("_values", "base", "changes", "editable", "size", "wrap")

    def __init__(self, base: Any, wrap: Any) -> None:
        self.base = base
        self.wrap = wrap
        self.size = len(base)
        self.changes: dict[int, Any] = {}
        self.editable = True
        self._values: tuple[Any, ...] | None = None

    def message_or_builder(self, index: int) -> Any:
        if index in self.changes:
            return self.changes[index]
        return self._values[index] if self._values else self.wrap(self.base[index])

    def messages_or_builders(self) -> list[Any]:
        found = list(map(self.wrap, self.base[:]))
        found += [None] * (self.size - len(found))
        for index, changed in self.changes.items():
            found[index] = changed
        return found

    def values(self) -> tuple[Any, ...]:
        if self.editable:
            return WithBuilders(self.messages_or_builders()).values()
        if self._values is None:
            self._values = tuple(self.messages_or_builders())
        return self._values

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


def freeze_list(held: Any) -> Any:
    """Return what a message may hold for a builder's repeated field."""
    if type(held) is tuple or type(held) is list:
        return tuple(held)
    try:
        if type(held) is WithBuilders:
            return held.values()
        if type(held) is Overlay and held.editable:
            return held.copy(editable=False)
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
