"""The calls on a generated class that are too frequent to be class methods."""

from __future__ import annotations

from typing import Any, Final, cast, final

from ..errors import wrong_type
from .edit import construct
from .parse import parse
from .slots import to_builder
from .spans import NO_EXTENSIONS, Scope
from .state import State, new_builder
from .table import Table
from .wire import DEFAULT_DEPTH


def scope_at_hand(registry: object) -> Scope | None:
    """Return the scope that an ExtensionRegistry has ready, if it is one and has."""
    if registry is None:
        return NO_EXTENSIONS
    snapshot = getattr(registry, "_snapshot", None)
    first = snapshot[0] if isinstance(snapshot, list) and snapshot else None
    return first if isinstance(first, Scope) else None


@final
class Entrance:
    """Its bound methods become attributes of the class. Other inputs go back to that."""

    def __init__(self, table: Table) -> None:
        self._table: Final = table

    def __reduce__(self) -> tuple[Any, ...]:
        """A process pool pickles `X.parseFrom`, and this with it."""
        return _entrance_of, (self._table.message_class,)

    def parseFrom(self, data: object, registry: object = None) -> object:
        scope = scope_at_hand(registry)
        if type(data) is bytes and scope is not None:
            return parse(self._table, data, scope, DEFAULT_DEPTH)
        return self._table.message_class._parse_input(data, registry)

    # `inspect` finds a compiled method's signature only if its defaults are literals.
    def newBuilder(self, prototype: object = False) -> object:
        if prototype is False:
            return new_builder(self._table)
        expected = self._table.message_class
        if type(prototype) is not expected:
            raise wrong_type("prototype", expected.__qualname__, prototype)
        return to_builder(cast(State, prototype))

    def of(self, given: tuple[object, ...]) -> object:
        return construct(self._table, given)


def _entrance_of(message_class: Any) -> Entrance:
    return Entrance(message_class._TABLE)
