"""All that the codec knows of a schema: one table for each type."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from . import kinds, steps, wire

# What a field holds.
SCALAR: Final = 0
CHILD: Final = 1
LIST: Final = 2
MAP: Final = 3

# Numbers below this are looked up by position, and the others in a dict.
_DENSE: Final = 1024
_FEW_FIELDS: Final = 6


@final
class Marker:
    def __repr__(self) -> str:
        return "..."


# In the slot of a field that is not set, or of a list or map that is empty.
ABSENT: Final = Marker()


@final
class EnumTable:
    """The constants of an enum by number; for a dynamic one, its descriptors."""

    def __init__(
        self,
        descriptor: Any,
        enum_class: object,
        constants: dict[int, object],
        unrecognized: object,
    ) -> None:
        self.descriptor = descriptor
        self.enum_class: Final = enum_class
        self.unrecognized = unrecognized
        self._constants: Final = constants
        self.numbers: Final[dict[object, object]] = {c: n for n, c in constants.items()}
        count = min(max(constants, default=-1) + 1, 4 * len(constants))
        self._dense: Final[list[object]] = [constants.get(n) for n in range(count)]
        self.spelling: object = None  # in JSON and text, once either asks

    def find(self, number: i64) -> object:
        if 0 <= number < len(self._dense):
            return self._dense[number]
        return self._constants.get(number)

    def constant(self, number: i64) -> object:
        found = self.find(number)
        return self.unrecognized if found is None else found


@final
class Table:
    """A message type. It stays empty until its first use, which calls `describe`."""

    def __init__(self, name: str, describe: Callable[[Table], None]) -> None:
        self.name = name
        self.ready = False
        self._describe = describe
        self.descriptor: Any = None
        self.message_class: Any = None
        self.builder_class: Any = None
        self.extendable = False
        self.message_set = False
        self.map_entry = False
        self.fields: vec[Field] = vec[Field]()  # by number, which is the order of slots
        self.required: vec[Field] = vec[Field]()
        self.containers: vec[Field] = vec[Field]()  # all but the scalars
        self.steps: vec[i64] = vec[i64]()  # by tag
        self.needed: i64 = 0  # the marks of a complete message
        self.children: vec[Table] = vec[Table]()  # by number
        self._dense: vec[Field | None] = vec[Field | None]()
        self._sparse: dict[int, Field] = {}
        self.by_descriptor: dict[object, Field] = {}
        # After the fields' slots come one for unknown fields and one for extensions.
        self.unknown_slot: i64 = 0
        self.blank: list[object] = []
        # How many scalars are read from the bytes, before a message gets its slots.
        self.peeks: i64 = 1
        self.default: object = None
        self.spelling: object = None  # in JSON and text, once either asks

    def prepared(self) -> Table:
        if not self.ready:
            self._describe(self)
        return self

    def define(self, declared: list[Field]) -> None:
        """Take the fields, in the order of their declaration."""
        fields = sorted(declared, key=lambda field: field.number)
        self.required = vec[Field]([field for field in declared if field.required])
        self._give_marks(fields)
        numbers = [int(field.number) for field in fields if field.number < _DENSE]
        dense: list[Field | None] = [None] * (max(numbers, default=0) + 1)
        by_tag = [0] * (8 * len(dense))
        oneofs: dict[int, list[Field]] = {}
        for index, field in enumerate(fields):
            field.index = index
            self.by_descriptor[field.descriptor] = field
            if field.number < _DENSE:
                dense[field.number] = field
                by_tag[field.tag] = field.step
            else:
                self._sparse[field.number] = field
            if field.oneof >= 0:
                oneofs.setdefault(field.oneof, []).append(field)
        for members in oneofs.values():
            together = vec[Field](members)
            contested = any(member.closed for member in members)
            for member in members:
                member.members = together
                member.contested = contested
        self.fields = vec[Field](fields)
        self.containers = vec[Field]([f for f in fields if f.shape != SCALAR])
        self.children = vec[Table]([each.child if each else self for each in dense])
        self.steps = vec[i64](by_tag)
        self._dense = vec[Field | None](dense)
        self.unknown_slot = len(fields)
        self.blank = [ABSENT] * (len(fields) + 1 + self.extendable)
        if len(fields) <= _FEW_FIELDS and all(f.shape == SCALAR for f in fields):
            self.peeks = len(fields)
        self.ready = True

    def _give_marks(self, fields: list[Field]) -> None:
        """Oneofs that share a mark only cost a needless rewrite."""
        needed = fields if self.map_entry else list(self.required)
        if len(needed) > steps.MOST_REQUIRED:
            # So each message is searched for its missing fields.
            needed, self.needed = [], steps.NEVER_MARKED
        for index, field in enumerate(needed):
            field.step |= steps.mark(index)
            self.needed |= steps.mark(index)
        spare = steps.MARK_COUNT - len(needed)
        for field in fields:
            if field.oneof >= 0:
                field.step |= steps.mark(len(needed) + field.oneof % spare)

    def find(self, number: i64) -> Field | None:
        if number < len(self._dense):
            return self._dense[number]
        return self._find_sparse(number) if number >= _DENSE else None

    def _find_sparse(self, number: i64) -> Field | None:
        return self._sparse.get(number)


NO_ENUM: Final = EnumTable(None, None, {}, None)


@final
class Field:
    """A field, an extension, or the key or value of a map."""

    def __init__(
        self,
        where: str,
        kind: i64,
        *,
        descriptor: Any = None,
        owner: object = None,
        name: str = "",
        number: i64 = 1,
        repeated: bool = False,
        packed: bool = False,
        presence: bool = True,
        required: bool = False,
        closed: bool = False,
        loose: bool = False,
        redacted: bool = False,
        extension: bool = False,
        item: bool = False,
        oneof: i64 = -1,
        default: object = None,
        child: Table | None = None,
        enum: EnumTable = NO_ENUM,
        entry: tuple[Field, Field] | None = None,
    ) -> None:
        self.where = where  # names it in errors
        self.kind = kind
        self.descriptor = descriptor
        self.owner = owner  # the descriptor of the type that has it
        self.name = name  # as a step of a path
        self.number = number
        self.packed = packed
        self.drops_zero = not (presence or repeated)
        self.required = required
        self.closed = closed  # an undeclared enum number goes to the unknown fields
        self.loose = loose  # its strings need not be valid UTF-8
        self.redacted = redacted
        self.extension = extension
        self.item = item  # of a MessageSet
        self.oneof = oneof
        # For a map, the type of its entries.
        self.child: Final[Table] = FIELDLESS if child is None else child
        self.enum: Final = enum
        self.default: Final = kinds.zero_of(kind) if default is None else default
        self.holds_messages = kind == kinds.MESSAGE or kind == kinds.GROUP
        self.shape: i64 = (
            MAP
            if entry is not None
            else LIST if repeated else CHILD if self.holds_messages else SCALAR
        )
        self.index: i64 = -1  # of its slot; an extension has none
        self.members: vec[Field] = vec[Field]()  # of its oneof
        # The generated constants for when it is the member set, and when none is.
        self.case: object = None
        self.no_case: object = None
        # Whether unknown fields may hold older data that would undo an edit of it.
        self.contested = closed or extension
        type_name, wire_type, code = kinds.FACTS[kind]
        self.type_name = type_name
        self.wire_type: i64 = wire_type  # of one value, not packed
        self.code = code
        low, high = kinds.RANGES.get(code, (0, 0))
        self.low = low
        self.high = high
        self.wide = high >= 2**32
        self.integral = high > 0
        # The type of the values that it stores as they are given.
        is_converted = kind == kinds.FLOAT or kind == kinds.ENUM or self.holds_messages
        self.plain_type: Final[object] = (
            None if is_converted else type(kinds.zero_of(kind))
        )
        self.tag: i64 = number << 3 | (wire.DELIMITED if packed else wire_type)
        # A list of numbers is also read with the packing that it is not written with.
        self.other_tag: i64 = -1
        if repeated and code:
            self.other_tag = number << 3 | (wire_type if packed else wire.DELIMITED)
        self.spelling: object = None  # in JSON and text, once either asks
        self.step: i64 = 0
        self._key: Final = None if entry is None else entry[0]
        self._value: Final = None if entry is None else entry[1]
        self.step = _step(self, packed)

    @property
    def key(self) -> Field:
        key = self._key
        return self if key is None else key

    @property
    def element(self) -> Field:
        """The value of a map, and otherwise the field itself."""
        value = self._value
        return self if value is None else value

    def other_step(self) -> i64:
        return _step(self, not self.packed) | steps.UNTIDY


# Stands in wherever there is no type: to it, every field is unknown.
FIELDLESS: Final[Table] = Table("UnknownFieldSet", lambda table: table.define([]))


def _step(field: Field, packed: bool) -> i64:
    step = steps.rank(field.number, packed or field.shape <= CHILD)
    if packed or field.drops_zero:
        step |= steps.NONZERO
    if field.shape == MAP:
        step |= steps.UNSORTED
    if packed or field.shape == MAP:
        return step | steps.for_wire_type(wire.DELIMITED) | steps.OTHER
    step |= steps.for_wire_type(field.wire_type)
    if field.kind == kinds.MESSAGE:
        return step | steps.MESSAGE
    if field.kind == kinds.STRING and not field.loose:
        return step | steps.TEXT
    if field.closed:
        step |= steps.CHOICE | steps.CLOSED
    elif field.kind == kinds.BOOL:
        step |= steps.CHOICE
    is_narrow = field.wire_type == wire.VARINT and not field.wide
    return step | steps.NARROW if is_narrow else step
