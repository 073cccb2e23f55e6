"""The codec's checks and encodings, for values that belong to no field."""

from __future__ import annotations

from functools import cache
from typing import Any, Final, Protocol, TypeVar, cast

from ..codec import kinds
from ..codec.output import Output
from ..codec.scalars import encoded
from ..codec.table import Field
from ..codec.values import checked_scalar
from ..codec.wire import MAX_DEPTH

F_co = TypeVar("F_co", covariant=True)

_VARINT: Final = Field("varint", kinds.UINT64)


class Method(Protocol[F_co]):
    """A function for a class body. Not every checker would bind a `Callable` there."""

    def __get__(self, instance: object, owner: Any = None, /) -> F_co: ...


@cache
def _field(where: str, kind: int) -> Field:
    return Field(where, kind)


def as_bytes(value: object, where: str) -> bytes:
    return cast(bytes, checked_scalar(_field(where, kinds.BYTES), value, False))


def as_integer(value: object, kind: int, where: str) -> int:
    return cast(int, checked_scalar(_field(where, kind), value, False))


def as_unsigned(value: object, bits: int, where: str) -> int:
    """Take an unsigned number's bits in either sign, as Java shows them signed."""
    if type(value) is int and -(2 ** (bits - 1)) <= value < 0:
        value += 2**bits
    return as_integer(value, kinds.UINT32 if bits == 32 else kinds.UINT64, where)


def slice_of(data: Any, offset: int, length: int) -> bytes:
    """Copy only the part, as a program may take many from one large buffer."""
    is_flat = is_buffer(data) and memoryview(data).strides == (1,)
    with memoryview(data if is_flat else as_bytes(data, "data")) as whole:
        if not 0 <= offset <= offset + length <= len(whole):
            raise IndexError(f"{length} bytes at {offset} are not within {len(whole)}")
        return whole[offset : offset + length].tobytes()


def is_buffer(value: Any) -> bool:
    try:
        memoryview(value).release()
    except TypeError:
        return False
    return True


def varint_bytes(value: int) -> bytes:
    return encoded(_VARINT, value)


def item_bytes(number: int, message: object) -> bytes:
    """Frame a message's bytes as an item of a MessageSet."""
    out, data = Output(), as_bytes(message, "item")
    out.item(number, data, 0, len(data))
    return out.finish()


def checked_depth_limit(limit: int) -> int:
    if not 0 <= limit <= MAX_DEPTH:
        raise ValueError(f"the recursion limit must be 0 to {MAX_DEPTH}, not {limit}")
    return limit
