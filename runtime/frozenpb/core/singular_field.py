"""Fields that hold one value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import copysign
from typing import Any

from ..wire import upb
from .field import Field, Original, Owner
from .sentinels import ABSENT


class SingularField(Field):
    """A field with presence. In a builder, a message's slot may hold its builder."""

    blank: Any = ABSENT

    def read(self, source: upb.Source) -> Any:
        if not upb.has_field(source, self.source_name):
            return ABSENT
        return self.read_present(source)

    def read_present(self, source: upb.Source) -> Any:
        value = getattr(source, self.source_name)
        convert = self.kind.from_source
        return convert(value) if convert else value

    def has(self, owner: Owner) -> bool:
        return self.held(owner) is not ABSENT

    def value(self, owner: Owner) -> Any:
        held = self.held(owner)
        if held is ABSENT:
            return self.kind.default()
        return held._frozen() if self.holds_messages else held

    def get(self, owner: Owner) -> Any:
        return self.expose(self.value(owner)) if self.expose else self.value(owner)

    def set(self, owner: Owner, value: Any) -> None:
        self.store(owner, self.check(value))

    def message_or_builder(self, owner: Owner) -> Any:
        held = self.held(owner)
        return self.kind.default() if held is ABSENT else held

    def builder(self, owner: Owner) -> Any:
        """Return the field's live builder, which sets the field."""
        child = self.message_or_builder(owner)
        if child._is_builder:
            return child
        builder = child.toBuilder()
        self.store(owner, builder)
        if owner._live is None:
            owner._live = set()
        owner._live.add(self)
        return builder

    def merge(self, owner: Owner, value: Any) -> None:
        self.merge_value(owner, self.check(value))

    def merge_value(self, owner: Owner, value: Any) -> None:
        if not self.holds_messages:
            self.store(owner, value)
        elif (held := self.held(owner)) is ABSENT:
            same_class = type(value) is self.kind.message_class
            self.store(owner, value if same_class else self.reflective.check(value))
        elif held._is_builder:
            held._merge_message(value)
        else:
            self.store(owner, held.toBuilder()._merge_message(value).buildPartial())

    def write(self, owner: Owner, out: list[bytes], original: Original) -> None:
        if (held := self.held(owner)) is not ABSENT:
            self.kind.write(out, held)

    def elements(self, value: Any) -> Sequence[Any]:
        return (value,)

    def transform(self, value: Any, convert: Callable[[Any], Any]) -> Any:
        return convert(value)


def _is_set(value: Any) -> bool:
    return bool(value) or (type(value) is float and copysign(1, value) < 0)


class ImplicitField(SingularField):
    """A scalar without presence, which counts as set when it is not zero."""

    def prepare(self) -> None:
        self.blank = self.descriptor.scalar.zero

    read = SingularField.read_present

    def has(self, owner: Owner) -> bool:
        return _is_set(self.held(owner))

    def value(self, owner: Owner) -> Any:
        return self.held(owner)

    def write(self, owner: Owner, out: list[bytes], original: Original) -> None:
        if (held := self.held(owner)) or _is_set(held):
            self.kind.write(out, held)


class Oneof:
    """Two slots: the number of the member that is set (or 0), and its value."""

    def __init__(self, source_name: str, value_slot: str, case_slot: str) -> None:
        self.source_name = source_name
        self.value_slot = value_slot
        self.case_slot = case_slot
        self.members: dict[str, OneofField] = {}

    def load(self, owner: Owner) -> int:
        """Fill both slots from the source, and return the case."""
        source = owner._source
        case = 0
        if name := upb.which_oneof(source, self.source_name):
            member = self.members[name]
            case = member.number
            # The value comes first, as another thread trusts it once it sees a case.
            setattr(owner, self.value_slot, member.read_present(source))
        setattr(owner, self.case_slot, case)
        return case

    def case(self, owner: Owner) -> int:
        case: int | None = getattr(owner, self.case_slot)
        return self.load(owner) if case is None else case

    def clear(self, owner: Owner) -> None:
        setattr(owner, self.case_slot, 0)
        setattr(owner, self.value_slot, None)


class OneofField(SingularField):
    oneof: Oneof

    def peek(self, owner: Owner) -> Any:
        case = getattr(owner, self.oneof.case_slot)
        if case is None:
            return None
        return getattr(owner, self.slot) if case == self.number else ABSENT

    def held(self, owner: Owner) -> Any:
        is_set = self.oneof.case(owner) == self.number
        return getattr(owner, self.slot) if is_set else ABSENT

    def store(self, owner: Owner, held: Any) -> None:
        setattr(owner, self.slot, held)
        setattr(owner, self.oneof.case_slot, self.number)

    def clear(self, owner: Owner) -> None:
        if self.has(owner):
            self.oneof.clear(owner)
