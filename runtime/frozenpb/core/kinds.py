"""What one value of a field is, whether it stands alone, in a list or in a map.

A message stores an enum as its number, and every other value as users see it.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ..errors import show, wrong_type
from ..schema.descriptors import EnumValueDescriptor, FieldDescriptor
from ..wire import scalars, text
from ..wire.encoding import VARINT
from . import merging
from .enums import ByNumber


class Dialect(NamedTuple):
    """How one family of accessors turns its values into stored ones, and back."""

    check: Callable[[Any], Any]
    expose: Callable[[Any], Any] | None = None


class Kind:
    # Applied to what upb hands over; None if that is the stored value already.
    from_source: Callable[[Any], Any] | None = None
    message_class: Any = None

    def __init__(self, descriptor: FieldDescriptor, where: str) -> None:
        self.descriptor = descriptor
        self.where = where
        self.tag = descriptor.tag
        self.heads = VARINT.after(self.tag)

    def default(self) -> Any:
        return self.descriptor.default

    def check(self, value: Any) -> Any:
        raise NotImplementedError

    def check_all(self, values: Collection[Any]) -> Collection[Any]:
        return [self.check(value) for value in values]

    def typed(self) -> Dialect:
        """The dialect of getX and setX."""
        return Dialect(self.check)

    def raw(self) -> Dialect:
        """The dialect of setXValue and setXBytes."""
        return self.typed()

    def reflective(self) -> Dialect:
        """The dialect of getField and setField."""
        return self.typed()

    def record(self, value: Any) -> bytes:
        """Return a stored value with its tag, in one piece."""
        raise NotImplementedError

    def write(self, out: list[bytes], value: Any) -> None:
        """Add the same bytes, without copying any that may be many."""
        out.append(self.record(value))

    def write_all(self, out: list[bytes], values: Sequence[Any]) -> None:
        for value in values:
            self.write(out, value)

    def same(self, ours: Collection[Any], theirs: Collection[Any]) -> bool:
        return tuple(ours) == tuple(theirs)


class ScalarKind(Kind):
    def __init__(self, descriptor: FieldDescriptor, where: str) -> None:
        super().__init__(descriptor, where)
        self.scalar = descriptor.scalar

    def check(self, value: Any) -> Any:
        return self.scalar.check(value, self.where)

    def check_all(self, values: Collection[Any]) -> Collection[Any]:
        return self.scalar.check_all(values, self.where)

    def record(self, value: Any) -> bytes:
        return self.tag + self.scalar.encode(value)

    def write_all(self, out: list[bytes], values: Sequence[Any]) -> None:
        out += self.tag, self.tag.join(map(self.scalar.encode, values))


class RealKind(ScalarKind):
    def same(self, ours: Collection[Any], theirs: Collection[Any]) -> bool:
        """Compare as Java does: -0.0 is not 0.0, and all NaNs are one."""
        if array("d", ours).tobytes() == array("d", theirs).tobytes():
            return True
        return list(map(float.hex, ours)) == list(map(float.hex, theirs))


class BytesKind(ScalarKind):
    def record(self, value: bytes) -> bytes:
        return self.heads[len(value)] + value

    def write(self, out: list[bytes], value: Any) -> None:
        out += self.heads[len(value)], value

    def write_all(self, out: list[bytes], values: Sequence[Any]) -> None:
        heads = self.heads
        for data in values:
            out += heads[len(data)], data


class TextKind(ScalarKind):
    def __init__(self, descriptor: FieldDescriptor, where: str) -> None:
        super().__init__(descriptor, where)
        self.from_source = text.from_upb if descriptor.loose_text else None
        self._utf8 = text.utf8 if descriptor.loose_text else str.encode

    def check(self, value: Any) -> Any:
        if type(value) is str and value.isascii():
            return value
        if type(value) is text.MalformedText and self.descriptor.loose_text:
            return value  # copying a field must not lose its bytes
        return self.scalar.check(value, self.where)

    def check_all(self, values: Collection[Any]) -> Collection[Any]:
        for value in values:
            if type(value) is not str:
                return Kind.check_all(self, values)
            if not value.isascii():
                try:
                    value.encode()
                except UnicodeEncodeError:
                    self.check(value)
        return values

    def raw(self) -> Dialect:
        return Dialect(self._check_utf8)

    def _check_utf8(self, value: Any) -> str:
        decoded = text.decode(scalars.BYTES.check(value, self.where))
        if type(decoded) is not str and not self.descriptor.loose_text:
            raise ValueError(f"{self.where}: {show(value)} is not valid UTF-8")
        return decoded

    def record(self, value: str) -> bytes:
        data = self._utf8(value)
        return self.heads[len(data)] + data

    def write(self, out: list[bytes], value: Any) -> None:
        data = self._utf8(value)
        out += self.heads[len(data)], data

    def write_all(self, out: list[bytes], values: Sequence[Any]) -> None:
        heads, utf8 = self.heads, self._utf8
        for value in values:
            data = utf8(value)
            out += heads[len(data)], data


class EnumKind(ScalarKind):
    def __init__(self, descriptor: FieldDescriptor, where: str) -> None:
        super().__init__(descriptor, where)
        self.enum = descriptor.getEnumType()

    def check(self, value: Any) -> int:
        enum_class = self.enum.generated_class
        if type(value) is not enum_class:
            raise wrong_type(self.where, enum_class.__qualname__, value)
        number: int | None = value._value_
        if number is None:
            raise ValueError(f"{self.where}: {value!r} has no number to store")
        return number

    check_all = Kind.check_all

    def typed(self) -> Dialect:
        if self.enum.generated_class is None:
            return self.reflective()
        return Dialect(self.check, ByNumber(self.enum.generated_class).__getitem__)

    def raw(self) -> Dialect:
        return Dialect(super().check)

    def reflective(self) -> Dialect:
        return Dialect(self._check_value, self.enum.findValueByNumberCreatingIfUnknown)

    def _check_value(self, value: Any) -> int:
        if not isinstance(value, EnumValueDescriptor):
            raise wrong_type(self.where, "an EnumValueDescriptor", value)
        if value.enum is not self.enum or (self.descriptor.closed and value.index < 0):
            raise ValueError(
                f"{self.where}: {value.full_name} is not in {self.enum.full_name}"
            )
        return value.number


class MessageKind(Kind):
    def __init__(self, descriptor: FieldDescriptor, where: str, dynamic: bool) -> None:
        super().__init__(descriptor, where)
        self._dynamic = dynamic

    @cached_property
    def message_class(self) -> Any:
        message = self.descriptor.getMessageType()
        if message.generated_class and not self._dynamic:
            return message.generated_class
        from ..reflection.dynamic import dynamic_class

        return dynamic_class(message, self._dynamic)

    @cached_property
    def from_source(self) -> Callable[[Any], Any]:  # type: ignore[override]
        wrap: Callable[[Any], Any] = self.message_class._wrap
        return wrap

    def default(self) -> Any:
        return self.message_class._default_instance()

    def check(self, value: Any) -> Any:
        if type(value) is self.message_class:
            return value
        if type(value) is self.message_class.Builder:
            return value.build()
        raise wrong_type(self.where, self.message_class.__qualname__, value)

    def check_all(self, values: Collection[Any]) -> Collection[Any]:
        expected = self.message_class
        for value in values:
            if type(value) is not expected:
                return super().check_all(values)
        return values

    def reflective(self) -> Dialect:
        return Dialect(self._convert)

    def _convert(self, value: Any) -> Any:
        """Take any message of the right type, generated or dynamic."""
        if type(value) is self.message_class:
            return value
        expected = self.descriptor.getMessageType()
        is_message = hasattr(value, "toBuilder") and hasattr(value, "_layout")
        if not is_message or value._layout.descriptor is not expected:
            raise wrong_type(
                self.where, f"a message of type {expected.full_name}", value
            )
        return merging.converted(value, self.message_class)

    def record(self, value: Any) -> bytes:
        data: bytes = value.toByteArray()
        return self.heads[len(data)] + data

    def write(self, out: list[bytes], value: Any) -> None:
        data = value.toByteArray()
        out += self.heads[len(data)], data

    def write_all(self, out: list[bytes], values: Sequence[Any]) -> None:
        heads = self.heads
        for value in values:
            data = value.toByteArray()
            out += heads[len(data)], data


class FramedKind(MessageKind):
    """A group or the item of a MessageSet, which is not just a length and bytes."""

    def write(self, out: list[bytes], value: Any) -> None:
        out += self.descriptor.framed(value.toByteArray())

    write_all = Kind.write_all


def kind_of(descriptor: FieldDescriptor, where: str, dynamic: bool) -> Kind:
    if descriptor.is_group or descriptor.owner.is_message_set:
        return FramedKind(descriptor, where, dynamic)
    if descriptor.message:
        return MessageKind(descriptor, where, dynamic)
    if descriptor.enum:
        return EnumKind(descriptor, where)
    kinds = {scalars.Real: RealKind, scalars.String: TextKind, scalars.Bytes: BytesKind}
    return kinds.get(type(descriptor.scalar), ScalarKind)(descriptor, where)
