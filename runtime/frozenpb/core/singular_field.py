"""Fields that hold one value."""

from __future__ import annotations

from collections.abc import Callable, Collection
from math import copysign
from typing import Any

from ..schema.descriptors import FieldDescriptor
from ..wire import upb
from .field import Field, Original, Owner, Slot
from .sentinels import ABSENT


class SingularField(Field):
    """A field with presence. In a builder, a message's slot may hold its builder."""

    blank: Any = ABSENT

    def read(self, source: upb.Source) -> Any:
        if self.blank is ABSENT and not upb.has_field(source, self.source_name):
            return ABSENT
        value = getattr(source, self.source_name)
        convert = self.kind.from_source
        return convert(value) if convert else value

    def has(self, owner: Owner) -> bool:
        return self.held(owner) is not ABSENT

    def value(self, owner: Owner) -> Any:
        value = self.value_if_set(owner)
        return self.kind.default() if value is ABSENT else value

    def value_if_set(self, owner: Owner) -> Any:
        if (held := self.peek(owner)) is None:
            held = self.load(owner)
        if self.holds_messages and held is not ABSENT and held._is_builder:
            return held.buildPartial()
        return held

    def get(self, owner: Owner) -> Any:
        if (value := self.peek(owner)) is None:
            value = self.load(owner)
        if value is ABSENT or (self.holds_messages and value._is_builder):
            value = self.value(owner)
        return self.expose(value) if self.expose else value

    def set(self, owner: Owner, value: Any) -> None:
        self.store(owner, self.check(value))

    def message_or_builder(self, owner: Owner) -> Any:
        held = self.held(owner)
        return self.kind.default() if held is ABSENT else held

    def builder(self, owner: Owner) -> Any:
        """Return the field's live builder, which sets the field."""
        if (held := self.peek(owner)) is None:
            held = self.load(owner)
        if held is not ABSENT and held._is_builder:
            return held
        builder = (
            self.kind.message_class.Builder() if held is ABSENT else held.toBuilder()
        )
        self.store(owner, builder)
        if owner._live is None:
            owner._live = {self}
        else:
            owner._live.add(self)
        return builder

    def merge(self, owner: Owner, value: Any) -> None:
        self.merge_value(owner, self.prepare_merge(owner, self.check(value)))

    def prepare_merge(self, owner: Owner, value: Any) -> Any:
        held = self.held(owner)
        if held is ABSENT or held._is_builder:
            return self.reflective.check(value)
        return held.toBuilder()._merge_message(value).buildPartial()

    def merge_value(self, owner: Owner, value: Any) -> None:
        held = self.peek(owner) if self.holds_messages else ABSENT
        if held is not ABSENT and held._is_builder:
            held._merge_message(value)
        else:
            self.store(owner, value)

    def write(self, owner: Owner, out: list[bytes], original: Original) -> None:
        if (held := self.held(owner)) is not ABSENT:
            self.kind.write(out, held)

    def elements(self, held: Any, unread: bool = True) -> Collection[Any]:
        return (held,)

    def transform(self, value: Any, convert: Callable[[Any], Any]) -> Any:
        return convert(value)


def _is_set(value: Any) -> bool:
    return bool(value) or (type(value) is float and copysign(1, value) < 0)


class ImplicitField(SingularField):
    """A scalar without presence, which counts as set when it is not zero."""

    def prepare(self) -> None:
        self.blank = self.descriptor.scalar.zero

    def has(self, owner: Owner) -> bool:
        return _is_set(self.held(owner))

    def value_if_set(self, owner: Owner) -> Any:
        if (held := self.peek(owner)) is None:
            held = self.load(owner)
        return held if held or _is_set(held) else ABSENT

    def write(self, owner: Owner, out: list[bytes], original: Original) -> None:
        if (held := self.held(owner)) or _is_set(held):
            self.kind.write(out, held)


class Oneof:
    """Two slots: the number of the member that is set (or 0), and its value."""

    def __init__(self, source_name: str, value: Slot, case: Slot) -> None:
        self.source_name = source_name
        self.value = value
        self.case = case
        self.members: dict[str, OneofField] = {}

    def load(self, owner: Owner) -> int:
        """Fill both slots from the source, and return the case."""
        source = owner._source
        case = 0
        if name := upb.which_oneof(source, self.source_name):
            member = self.members[name]
            case, convert, value = (
                member.number,
                member.kind.from_source,
                getattr(source, name),
            )
            # The value comes first, as another thread trusts it once it sees a case.
            self.value.store(owner, convert(value) if convert else value)
        self.case.store(owner, case)
        return case


class OneofField(SingularField):
    def __init__(
        self, descriptor: FieldDescriptor, dynamic: bool, oneof: Oneof
    ) -> None:
        super().__init__(descriptor, dynamic)
        self.oneof = oneof
        self.peek, self.store = self._peek, self._store
        oneof.members[self.source_name] = self

    def _peek(self, owner: Owner) -> Any:
        oneof = self.oneof
        if (case := oneof.case.peek(owner)) == self.number:
            return oneof.value.peek(owner)
        return None if case is None else ABSENT

    def _store(self, owner: Owner, held: Any) -> None:
        self.oneof.value.store(owner, held)
        self.oneof.case.store(owner, self.number)

    def load(self, owner: Owner) -> Any:
        self.oneof.load(owner)
        return self.peek(owner)

    def clear(self, owner: Owner) -> None:
        if self.has(owner):
            self.oneof.case.store(owner, 0)
            self.oneof.value.store(owner, None)
