"""The live views of a builder's list or map that Java's API has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from itertools import count
from typing import Any, Final

from ..codec import lists, maps, read
from ..codec.state import State
from ..codec.table import Field
from ..codec.values import no_key
from ..errors import UnsupportedOperationException

_LEASES: Final = count(1)


class BuilderList(Sequence[Any]):
    """What getXBuilderList returns. It follows the list, and cannot change it."""

    __slots__ = ("_builder", "_field")

    def __init__(self, builder: State, field: Field) -> None:
        self._builder = builder
        self._field = field

    def __len__(self) -> int:
        return read.count(self._builder, self._field)

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return tuple([self[each] for each in chosen])
        return lists.builder_at(self._builder, self._field, chosen)


class MutableMap(MutableMapping[Any, Any]):
    """What the deprecated getMutableX returns: a builder's map, checked as putX is."""

    __slots__ = ("_builder", "_field", "_lease", "_raw")

    def __init__(self, builder: State, field: Field, raw: bool) -> None:
        self._builder = builder
        self._field = field
        self._raw = raw
        self._lease = builder._hash = builder._hash or next(_LEASES)

    def _writable(self) -> State:
        if self._builder._hash != self._lease:
            raise UnsupportedOperationException(
                f"{self._field.where}: the builder was built or cleared since it gave "
                "out this map; ask it for the map again"
            )
        return self._builder

    def _current(self) -> Mapping[Any, Any]:
        found: Any = read.get(self._builder, self._field, self._raw)
        mapping: Mapping[Any, Any] = found
        return mapping

    def __getitem__(self, key: Any) -> Any:
        if (value := self._current().get(key)) is None:
            raise no_key(self._field, key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        maps.put(self._writable(), self._field, key, value, self._raw)

    def __delitem__(self, key: Any) -> None:
        builder = self._writable()
        if key not in self:
            raise no_key(self._field, key)
        maps.remove(builder, self._field, key)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._current())

    def __len__(self) -> int:
        return len(self._current())


def get_builders(builder: State, index: int) -> Sequence[Any]:
    return BuilderList(builder, builder._table.fields[index])


def get_mutable(
    builder: State, index: int, raw: bool = False
) -> MutableMapping[Any, Any]:
    return MutableMap(builder, builder._table.fields[index], raw)
