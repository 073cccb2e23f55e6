"""The compiled bases of messages and builders."""

from __future__ import annotations

from typing import Any

from mypy_extensions import mypyc_attr

from .compare import equal
from .freeze import freeze
from .hashing import hash_of
from .required import complete
from .slots import to_builder
from .state import BUILDER, State, reset
from .write import size_of, to_bytes


@mypyc_attr(allow_interpreted_subclasses=True)
class Frozen(State):
    __slots__ = ()

    def toBuilder(self) -> Any:
        return to_builder(self)

    def toByteArray(self) -> bytes:
        return to_bytes(self)

    def getSerializedSize(self) -> int:
        return size_of(self)

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, State) or other._flags & BUILDER:
            return NotImplemented
        return equal(self, other)

    # mypyc would derive this by a method call, which is unsafe here: see `State`.
    def __ne__(self, other: object) -> bool:
        if not isinstance(other, State) or other._flags & BUILDER:
            return NotImplemented
        return not equal(self, other)

    def __hash__(self) -> int:
        return hash_of(self)


@mypyc_attr(allow_interpreted_subclasses=True)
class Edits(State):
    __slots__ = ()

    def __init__(self) -> None:
        reset(self, type(self)._TABLE.prepared())

    def buildPartial(self) -> Any:
        self._hash = 0
        return freeze(self)

    def build(self) -> Any:
        self._hash = 0
        return complete(freeze(self))
