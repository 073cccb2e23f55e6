"""The scalar types: which Python values each accepts, and how it is encoded."""

from __future__ import annotations

import math
import operator
import struct
from array import array
from collections.abc import Callable, Collection, Sequence
from typing import Any, Final

from ..errors import show, wrong_type
from . import encoding, upb
from .encoding import VARINT, pack_double, pack_float, zigzag

_unpack_float = struct.Struct("<f").unpack

# Up to this many values, a Python loop beats the fixed cost of a upb message.
_SHORT_RUN: Final = 12


def narrow(value: float) -> float:
    """Round to the nearest 32-bit float."""
    try:
        narrowed: float = _unpack_float(pack_float(value))[0]
    except OverflowError:
        return math.copysign(math.inf, value)
    return narrowed


class Scalar:
    """One scalar type. `where` names the field in the errors of its checks."""

    name: str
    zero: Any
    encode: Callable[[Any], bytes]
    wire_type: int = encoding.WIRETYPE_VARINT
    code: str = ""  # for struct, array and memoryview

    def check(self, value: Any, where: str) -> Any:
        """Return the value as a message stores it, or refuse it."""
        raise NotImplementedError

    def check_all(self, values: Collection[Any], where: str) -> Collection[Any]:
        return [self.check(value, where) for value in values]

    def pack(self, values: Sequence[Any]) -> bytes:
        """Encode the payload of a packed field."""
        if self.wire_type != encoding.WIRETYPE_VARINT:
            return struct.pack(f"<{len(values)}{self.code}", *values)
        if len(values) > _SHORT_RUN:
            return upb.pack_varints(self.name, values)
        return b"".join(map(self.encode, values))


class Integer(Scalar):
    zero = 0

    def __init__(self, name: str, code: str) -> None:
        self.name = name
        self.code = code
        self.bits = 8 * struct.calcsize(code)
        self.low: int = 0 if code.isupper() else -(2 ** (self.bits - 1))
        self.high: int = self.low + 2**self.bits - 1
        if "fixed" in name:
            self.encode = struct.Struct("<" + code).pack
            self.wire_type = _fixed_wire_type(code)
        elif name.startswith("sint"):
            self.encode = lambda value: VARINT[zigzag(value)]
        else:
            self.encode = VARINT.__getitem__

    def check(self, value: Any, where: str) -> int:
        number: int = value
        if type(value) is not int:
            if isinstance(value, bool):
                raise wrong_type(where, "int", value)
            try:
                number = int(operator.index(value))
            except TypeError:
                raise wrong_type(where, "int", value) from None
        if not self.low <= number <= self.high:
            raise ValueError(f"{where}: {show(value)} is out of range for {self.name}")
        return number

    def check_bits(self, value: Any, where: str) -> int:
        """Take an unsigned type's bits in either sign, as Java shows them signed."""
        if type(value) is int and -(2 ** (self.bits - 1)) <= value < 0:
            value += 2**self.bits
        return self.check(value, where)

    def check_all(self, values: Collection[Any], where: str) -> Collection[Any]:
        low, high = self.low, self.high
        for value in values:
            if type(value) is not int or not low <= value <= high:
                return super().check_all(values, where)
        return values


class Real(Scalar):
    zero = 0.0

    def __init__(self, name: str, code: str) -> None:
        self.name = name
        self.code = code
        self.wire_type = _fixed_wire_type(code)
        self.encode = pack_float if code == "f" else pack_double

    def check(self, value: Any, where: str) -> float:
        if type(value) is not float:
            value = self._convert(value, where)
        return narrow(value) if self.code == "f" else value

    def _convert(self, value: Any, where: str) -> float:
        if isinstance(value, bool) or not hasattr(value, "__float__"):
            raise wrong_type(where, "float", value)
        if _numpy_kind(value) not in ("", "f", "i", "u"):
            raise wrong_type(where, "float", value)
        try:
            return float(value)
        except OverflowError:
            raise ValueError(
                f"{where}: {show(value)} is out of range for {self.name}"
            ) from None

    def check_all(self, values: Collection[Any], where: str) -> Collection[Any]:
        for value in values:
            if type(value) is not float:
                return super().check_all(values, where)
        return array("f", values).tolist() if self.code == "f" else values


class Boolean(Scalar):
    name = "bool"
    zero = False
    code = "?"

    def __init__(self) -> None:
        self.encode = VARINT.__getitem__

    def check(self, value: Any, where: str) -> bool:
        if type(value) is not bool and _numpy_kind(value) != "b":
            raise wrong_type(where, "bool", value)
        return bool(value)

    def pack(self, values: Sequence[Any]) -> bytes:
        return bytes(values)


class String(Scalar):
    name = "string"
    zero = ""
    wire_type = encoding.WIRETYPE_LENGTH_DELIMITED

    def __init__(self) -> None:
        self.encode = lambda value: encoding.delimited(value.encode())

    def check(self, value: Any, where: str) -> str:
        if not isinstance(value, str):
            raise wrong_type(where, "str", value)
        try:
            str.encode(value)
        except UnicodeEncodeError:
            raise ValueError(f"{where}: {show(value)} has a lone surrogate") from None
        return str.__str__(value)


class Bytes(Scalar):
    name = "bytes"
    zero = b""
    wire_type = encoding.WIRETYPE_LENGTH_DELIMITED

    def __init__(self) -> None:
        self.encode = encoding.delimited

    def check(self, value: Any, where: str) -> bytes:
        if type(value) is bytes or type(value) is bytearray:
            return bytes(value)
        # A numpy number is a buffer too, but nobody means its memory.
        if _numpy_kind(value) in ("b", "i", "u", "f", "c", "U"):
            raise wrong_type(where, "bytes", value)
        try:
            view = memoryview(value)
        except (TypeError, ValueError):
            raise wrong_type(where, "bytes", value) from None
        if view.format == "O":
            raise wrong_type(where, "bytes", value)
        return view.tobytes()


def _fixed_wire_type(code: str) -> int:
    wide = struct.calcsize(code) == 8
    return encoding.WIRETYPE_FIXED64 if wide else encoding.WIRETYPE_FIXED32


def _numpy_kind(value: Any) -> str:
    """Return the dtype kind of a numpy scalar, "array" for an array, else ""."""
    if not hasattr(value, "dtype"):
        return ""
    return "array" if value.shape else str(getattr(value.dtype, "kind", ""))


DOUBLE: Final = Real("double", "d")
FLOAT: Final = Real("float", "f")
INT32: Final = Integer("int32", "i")
INT64: Final = Integer("int64", "q")
UINT32: Final = Integer("uint32", "I")
UINT64: Final = Integer("uint64", "Q")
SINT32: Final = Integer("sint32", "i")
SINT64: Final = Integer("sint64", "q")
FIXED32: Final = Integer("fixed32", "I")
FIXED64: Final = Integer("fixed64", "Q")
SFIXED32: Final = Integer("sfixed32", "i")
SFIXED64: Final = Integer("sfixed64", "q")
BOOL: Final = Boolean()
STRING: Final = String()
BYTES: Final = Bytes()

BY_NAME: Final[dict[str, Scalar]] = {
    scalar.name: scalar
    for scalar in (
        *(DOUBLE, FLOAT, BOOL, STRING, BYTES),
        *(INT32, INT64, UINT32, UINT64, SINT32, SINT64),
        *(FIXED32, FIXED64, SFIXED32, SFIXED64),
    )
}
