"""For type checkers only: what generated code may ask of a field.

The result of a call takes the type that the accessor around it declares. The generator
chose both from the same descriptor, so a cast at each call would add only noise.
"""

from __future__ import annotations

from typing import Protocol, TypeVar

T = TypeVar("T")


class _Answer(Protocol):
    # A `declared` that is never passed lets the caller's return type solve T.
    def __call__(
        self,
        owner: object,
        *arguments: object,
        declared: T = ...,  # pyright: ignore[reportInvalidTypeVarUse]
    ) -> T: ...


class _Edit(Protocol):
    def __call__(self, target: object, *arguments: object) -> None: ...


class _Oneof(Protocol):
    def load(self, owner: object) -> int: ...


class FieldCalls(Protocol):
    raw: FieldCalls
    oneof: _Oneof

    add_builder: _Answer
    buffer: _Answer
    builder: _Answer
    builder_at: _Answer
    builders: _Answer
    contains: _Answer
    editor: _Answer
    element: _Answer
    get: _Answer
    message_or_builder: _Answer
    message_or_builder_at: _Answer
    messages_or_builders: _Answer
    or_default: _Answer
    or_throw: _Answer
    value: _Answer

    add: _Edit
    add_all: _Edit
    add_or_insert: _Edit
    clear: _Edit
    merge: _Edit
    put: _Edit
    put_all: _Edit
    remove: _Edit
    set: _Edit
    set_at: _Edit
    write_values: _Edit
