"""What every field can do to the message or builder that owns it.

Generated accessors handle the common case themselves and come here for the rest.
Reflection, merging and dynamic messages use nothing else.

A slot is None until it is read from the owner's source. It *holds* whatever is
cheapest, which in a builder may be mutable; the field's *value* is always frozen.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection
from functools import cached_property
from operator import attrgetter
from typing import Any, Self, TypeAlias

from ..schema.descriptors import FieldDescriptor
from ..wire import upb
from .kinds import Dialect, Kind, kind_of
from .sentinels import ABSENT

Owner: TypeAlias = Any
Pairs: TypeAlias = list[tuple[Any, Any]]


class Original:
    """The bytes of a source, written by upb when some field first wants them."""

    __slots__ = ("_data", "_source")

    def __init__(self, source: upb.Source) -> None:
        self._source = source
        self._data: bytes | None = None

    def select(self, number: int) -> upb.Source:
        if self._data is None:
            self._data = upb.serialize(self._source)
        return upb.select(self._data, number)


class Field:
    blank: Any  # what a new builder holds
    slot: str  # the one that tells whether it may be set; an extension has none
    # Read and write what the slot holds. `place` supplies them, or a subclass.
    peek: Callable[[Owner], Any]
    store: Callable[[Owner, Any], None]

    def __init__(self, descriptor: FieldDescriptor, dynamic: bool) -> None:
        self.descriptor = descriptor
        self.number = descriptor.number
        self.source_name = descriptor.source_name
        self.where = descriptor.full_name
        self.dynamic = dynamic
        element = descriptor.entry[1] if descriptor.is_map else descriptor
        self.kind: Kind = kind_of(element, self.where, dynamic)
        self.holds_messages = element.message is not None
        self.is_child = self.holds_messages and not descriptor.repeated
        self.reflects_as_stored = not (descriptor.enum or descriptor.is_map)
        self.check, self.expose = self.kind.typed()
        self.check_all: Callable[[Collection[Any]], Any] = self.kind.check_all
        self.prepare()

    def place(self, holder: type, slot: str) -> None:
        """Give the field a slot of its own, with accessors that cost no Python call."""
        self.slot = slot
        self.value_slot = ""  # only a oneof has a second one
        self.peek, self.store = attrgetter(slot), vars(holder)[slot].__set__

    def prepare(self) -> None:
        """Work out what a subclass needs."""

    def _speaking(self, dialect: Dialect) -> Self:
        twin = copy.copy(self)
        twin.check, twin.expose = dialect
        if twin.check != self.check:
            twin.check_all = lambda values: [dialect.check(value) for value in values]
        return twin

    @cached_property
    def raw(self) -> Self:
        """This field, taking numbers for enums and bytes for strings."""
        return self._speaking(self.kind.raw())

    @cached_property
    def reflective(self) -> Self:
        """This field, with the values of getField and setField."""
        return self._speaking(self.kind.reflective())

    @cached_property
    def reflection(self) -> Any:
        """What serves getField and its kin."""
        return self.reflective

    def read(self, source: upb.Source) -> Any:
        """Return what the slot should hold for a source."""
        raise NotImplementedError

    def load(self, owner: Owner) -> Any:
        """Fill the slot, which is unread."""
        held = self.read(owner._source)
        self.store(owner, held)
        return held

    def held(self, owner: Owner) -> Any:
        held = self.peek(owner)
        return self.load(owner) if held is None else held

    def holds_builder(self, owner: Owner) -> bool:
        return self.is_child and getattr(self.peek(owner), "_is_builder", False)

    def clear(self, owner: Owner) -> None:
        self.store(owner, self.blank)

    def has(self, owner: Owner) -> bool:
        raise NotImplementedError

    def value(self, owner: Owner) -> Any:
        """Return the field's stored form, which is its default if it is not set."""
        raise NotImplementedError

    def value_if_set(self, owner: Owner) -> Any:
        """Return the field's stored form, or ABSENT."""
        return self.value(owner) or ABSENT

    def get(self, owner: Owner) -> Any:
        raise NotImplementedError

    def set(self, owner: Owner, value: Any) -> None:
        raise NotImplementedError

    def merge_from(self, owner: Owner, message: Owner) -> None:
        if (held := self.peek(message)) is None:
            held = self.load(message)
        if held is not self.blank:
            self.merge_held(owner, held)

    def merge_held(self, owner: Owner, held: Any) -> None:
        """Merge in what this field holds in a message, where it is not blank."""
        raise NotImplementedError

    def write(self, owner: Owner, out: list[bytes], original: Original) -> None:
        raise NotImplementedError

    def elements(self, held: Any, unread: bool = True) -> Collection[Any]:
        """List what a set field holds; without `unread`, may skip what upb holds."""
        raise NotImplementedError

    def transform(self, value: Any, convert: Callable[[Any], Any]) -> Any:
        """Return the value with each element converted."""
        raise NotImplementedError

    def same(self, ours: Owner, theirs: Owner, pending: Pairs) -> bool:
        """Compare the field in two messages, leaving their children in `pending`."""
        held, other = self.peek(ours), self.peek(theirs)
        if held is other and (held is not None or ours._source is theirs._source):
            return True
        held = self.load(ours) if held is None else held
        other = self.load(theirs) if other is None else other
        return self.same_held(held, other, pending)

    def same_held(self, ours: Any, theirs: Any, pending: Pairs) -> bool:
        return self._same_elements(self.elements(ours), self.elements(theirs), pending)

    def _same_elements(
        self, ours: Collection[Any], theirs: Collection[Any], pending: Pairs
    ) -> bool:
        if len(ours) != len(theirs):
            return False
        if self.holds_messages:
            pending += zip(ours, theirs, strict=True)
            return True
        return self.kind.same(ours, theirs)
