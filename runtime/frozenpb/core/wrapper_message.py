"""The method that Java adds to the nine types of wrappers.proto."""

from __future__ import annotations

from typing import Generic, Self, TypeVar

from .message import GeneratedMessage

T = TypeVar("T")


class WrapperMessage(GeneratedMessage, Generic[T]):
    __slots__ = ()

    @classmethod
    def of(cls, value: T) -> Self:
        return cls._of((value,))
