"""A Python enum that also answers as a Java enum does."""

from __future__ import annotations

import enum
from functools import cached_property
from typing import Any, Self

from .errors import wrong_type


class Name(str):
    """A string that can be called, so that both `x.name` and `x.name()` work."""

    __slots__ = ()

    def __call__(self, _frame: object = None, /) -> str:
        """pandas calls a key that it can call, and passes the frame."""
        return str(self)


class JavaEnum(enum.Enum):
    __hash__ = object.__hash__

    @cached_property
    def name(self) -> Name:  # pyright: ignore[reportIncompatibleMethodOverride]
        return Name(self._declared_name())

    def _declared_name(self) -> str:
        return self._name_

    @cached_property
    def _ordinal(self) -> int:
        return self.values().index(self)

    @classmethod
    def values(cls) -> tuple[Self, ...]:
        return tuple(cls)

    @classmethod
    def valueOf(cls, name: str, /) -> Self:
        if not isinstance(name, str):
            raise wrong_type(f"{cls.__qualname__}.valueOf", "a name", name)
        for member in cls:
            if member.name == name:
                return member
        raise ValueError(f"No enum constant {cls.__qualname__}.{name}")

    def ordinal(self) -> int:
        return self._ordinal

    def compareTo(self, other: Self) -> int:
        if type(other) is not type(self):
            raise wrong_type("compareTo", type(self).__qualname__, other)
        return self._ordinal - other._ordinal

    def getDeclaringClass(self) -> type[Self]:
        return type(self)

    def equals(self, other: object) -> bool:
        return self is other

    def hashCode(self) -> int:
        return hash(self)

    def toString(self) -> str:
        return self.name()

    def __str__(self) -> str:
        return self.name()

    def __repr__(self) -> str:
        return f"{type(self).__qualname__}.{self._name_}"

    def __reduce_ex__(self, protocol: object) -> Any:
        return type(self), (self._value_,)

    def __lt__(self, other: Self) -> bool:
        return self.compareTo(other) < 0

    def __le__(self, other: Self) -> bool:
        return self.compareTo(other) <= 0

    def __gt__(self, other: Self) -> bool:
        return self.compareTo(other) > 0

    def __ge__(self, other: Self) -> bool:
        return self.compareTo(other) >= 0
