"""Fields that hold one value."""

from __future__ import annotations

from collections.abc import Callable, Collection
from math import copysign
from typing import Any

from ..errors import too_deep
from ..schema.descriptors import FieldDescriptor
from ..wire import upb
from .field import Field, Original, Owner, Pairs
from .merging import merge, merge_fields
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
            return held._frozen()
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
        if (held := self.held(owner)) is ABSENT:
            builder = self.kind.message_class.Builder()
        elif held._is_builder:
            return held
        else:
            builder = held.toBuilder()
        self.store(owner, builder)
        owner._live = True
        return builder

    def merge(self, owner: Owner, value: Any) -> None:
        value = self.check(value)
        try:
            self.merge_held(owner, value)
        except RecursionError:
            raise too_deep("merge") from None

    def merge_held(self, owner: Owner, held: Any) -> None:
        if (own := self.peek(owner) if self.is_child else ABSENT) is None:
            own = self.load(owner)
        if own is ABSENT:
            self.store(owner, held)
        elif own._is_builder:
            merge(own, held)
        else:
            merge_fields(merged := own.toBuilder(), held)
            self.store(owner, merged._frozen())

    def write(self, owner: Owner, out: list[bytes], original: Original) -> None:
        if (held := self.held(owner)) is not ABSENT:
            self.kind.write(out, held)

    def elements(self, held: Any, unread: bool = True) -> Collection[Any]:
        return (held,)

    def same_held(self, ours: Any, theirs: Any, pending: Pairs) -> bool:
        if ours is ABSENT or theirs is ABSENT:
            return ours is theirs
        if self.is_child:
            pending.append((ours, theirs))
            return True
        if type(ours) is not float or ours == theirs != 0:
            return bool(ours == theirs)
        return self.kind.same((ours,), (theirs,))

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

    def merge_from(self, owner: Owner, message: Owner) -> None:
        if (held := getattr(message, self.slot)) is None:
            held = self.load(message)
        if held or _is_set(held):
            setattr(owner, self.slot, held)

    def write(self, owner: Owner, out: list[bytes], original: Original) -> None:
        if (held := self.held(owner)) or _is_set(held):
            self.kind.write(out, held)


class Oneof:
    """Two slots: the number of the member that is set (or 0), and its value."""

    def __init__(self, source_name: str, value_slot: str, case_slot: str) -> None:
        self.source_name = source_name
        self.value_slot = value_slot
        self.slot = case_slot
        self.blank = 0
        self.members: dict[str, OneofField] = {}
        self.by_number: dict[int, OneofField] = {}

    def load(self, owner: Owner) -> int:
        """Fill both slots from the source, and return the case."""
        source = owner._source
        case = 0
        if name := upb.which_oneof(source, self.source_name):
            member = self.members[name]
            case, value = member.number, getattr(source, name)
            if convert := member.kind.from_source:
                value = convert(value)
            # The value comes first, as another thread trusts it once it sees a case.
            setattr(owner, self.value_slot, value)
        setattr(owner, self.slot, case)
        return case

    def merge_from(self, owner: Owner, message: Owner) -> None:
        if (case := getattr(message, self.slot)) is None:
            case = self.load(message)
        if case and (member := self.by_number[case]).is_child:
            member.merge_from(owner, message)
        elif case:
            setattr(owner, self.value_slot, getattr(message, self.value_slot))
            setattr(owner, self.slot, case)

    def same(self, ours: Owner, theirs: Owner, pending: Pairs) -> bool:
        if (case := getattr(ours, self.slot)) is None:
            case = self.load(ours)
        if (their_case := getattr(theirs, self.slot)) is None:
            their_case = self.load(theirs)
        if case != their_case or not case:
            return bool(case == their_case)
        held, other = getattr(ours, self.value_slot), getattr(theirs, self.value_slot)
        return self.by_number[case].same_held(held, other, pending)


class OneofField(SingularField):
    def __init__(
        self, descriptor: FieldDescriptor, dynamic: bool, oneof: Oneof
    ) -> None:
        super().__init__(descriptor, dynamic)
        self.oneof = oneof
        self.slot = oneof.slot
        self.peek, self.store = self._peek, self._store
        oneof.members[self.source_name] = self
        oneof.by_number[self.number] = self

    def _peek(self, owner: Owner) -> Any:
        oneof = self.oneof
        if (case := getattr(owner, oneof.slot)) == self.number:
            return getattr(owner, oneof.value_slot)
        return None if case is None else ABSENT

    def _store(self, owner: Owner, held: Any) -> None:
        setattr(owner, self.oneof.value_slot, held)
        setattr(owner, self.oneof.slot, self.number)

    def load(self, owner: Owner) -> Any:
        self.oneof.load(owner)
        return self.peek(owner)

    def clear(self, owner: Owner) -> None:
        if self.has(owner):
            setattr(owner, self.oneof.slot, 0)
            setattr(owner, self.oneof.value_slot, None)
