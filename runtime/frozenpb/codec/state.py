"""What a message or a builder is made of. docs/architecture.md tabulates the states."""

from __future__ import annotations

from typing import ClassVar, Final, Self, final

from mypy_extensions import i32, i64, mypyc_attr, u8

from .spans import NO_EXTENSIONS, Scope
from .table import Field, Table

EXACT: Final = 1  # its span is all of it
BUILDER: Final = 2
SHARED: Final = 4  # a builder must copy its slots before it changes one
THAWED: Final = 8  # some slot of a builder may hold what can change
# A parent has these two if any child has.
PARTIAL: Final = 16  # a required field may be missing
EXTENDED: Final = 32  # an extension may be set
INHERITED: Final = PARTIAL | EXTENDED
BLANK: Final = 64  # a builder that nothing has been done to
WRITTEN: Final = 128  # its span is what its slots were written as, and has no scope
HAS_BYTES: Final = EXACT | WRITTEN

# The slots of a message that is still only its span.
UNREAD: Final[list[object]] = []


@mypyc_attr(allow_interpreted_subclasses=True)
class State:
    """The codec never calls a method of one.

    A generated class gets this one's table of methods, which lacks its subclasses'.
    """

    __slots__ = (
        "_data",
        "_end",
        "_flags",
        "_hash",
        "_peeks",
        "_scope",
        "_size",
        "_slots",
        "_start",
        "_table",
    )

    _TABLE: ClassVar[Table]

    _table: Table
    _slots: list[object]
    _data: bytes
    _scope: Scope
    # What a message works out once. The numbers are 0 until then.
    _hash: i64  # in a builder, the lease of its mutable maps, which a build ends
    _size: i32
    _start: i32
    _end: i32
    _flags: u8
    _peeks: u8

    def __new__(cls) -> Self:
        return object.__new__(cls)


# What a slot holds is hidden from the garbage collector, which spares it much work.
# So a descriptor must keep no message that leads back to it.
@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Run:
    """Part of a tidy span that is not yet decoded.

    It is the value of a single field or of a packed list, and otherwise whole records.
    """

    def __init__(
        self, data: bytes, start: i64, end: i64, scope: Scope, flags: u8
    ) -> None:
        self.data: Final = data
        self.start = start
        self.end = end
        self.scope: Final = scope
        self.flags = flags  # what its messages inherit
        self.count: i64 = 1  # of values; -1 in a packed list, until they are counted


def run_of(data: bytes, count: i64) -> Run:
    """Return all of some bytes that hold no extension, and lack no required field."""
    run = Run(data, 0, len(data), NO_EXTENSIONS, 0)
    run.count = count
    return run


@final
@mypyc_attr(acyclic=True)
class Items:
    """A list that is more than a tuple: it is being edited, or is partly encoded."""

    def __init__(self, parts: list[object], count: i64, editable: bool) -> None:
        self.parts = parts  # values, Runs, and in a builder perhaps builders
        self.count = count
        self.editable = editable
        self.has_runs = False
        self.searches: i64 = 0  # long ones, for an index
        self.patience: i64 = 3  # how often `settling` may yet fail
        self.live = False
        self.census: object = None  # of unknown fields, once an edit looks among them
        # Other forms of the same list, kept until it changes.
        self.values: tuple[object, ...] | None = None
        self.shown: object = None  # an enum's constants, a buffer, an UnknownFieldSet


@final
@mypyc_attr(acyclic=True)
class Entries:
    """A decoded map."""

    def __init__(self, mapping: dict[object, object], editable: bool) -> None:
        self.mapping = mapping
        self.editable = editable
        self.live = False
        self.shown: object = None  # the read-only view
        self.keys: tuple[object, ...] = ()  # in order, once they are asked for by index


@final
@mypyc_attr(acyclic=True)
class Bound:
    """An extension, with what a slot would hold for it."""

    def __init__(self, field: Field, held: object) -> None:
        self.field: Final = field
        self.held = held


def fill(
    state: State,
    table: Table,
    slots: list[object],
    data: bytes,
    start: i64,
    end: i64,
    scope: Scope,
    flags: u8,
) -> State:
    state._table = table
    state._slots = slots
    state._data = data
    state._scope = scope
    state._hash = 0
    state._size = 0
    state._start = i32(start)
    state._end = i32(end)
    state._flags = flags
    state._peeks = u8(table.peeks)
    return state


def view(
    table: Table, data: bytes, start: i64, end: i64, scope: Scope, flags: u8
) -> State:
    """Return the message that a tidy span is."""
    if not table.ready:
        table.prepared()
    message = State.__new__(table.message_class)
    return fill(message, table, UNREAD, data, start, end, scope, flags | EXACT)


def from_slots(cls: type[State], table: Table, slots: list[object], flags: u8) -> State:
    return fill(State.__new__(cls), table, slots, b"", 0, 0, NO_EXTENSIONS, flags)


def twin(cls: type[State], model: State, flags: u8) -> State:
    """Return a message or a builder that shares another's slots and span."""
    start, end = i64(model._start), i64(model._end)
    state = State.__new__(cls)
    return fill(
        state, model._table, model._slots, model._data, start, end, model._scope, flags
    )


def default_of(table: Table) -> object:
    # Another thread may get there first, during `prepared`.
    if table.default is None and table.prepared().default is None:
        flags: u8 = PARTIAL | EXACT if len(table.required) else EXACT
        table.default = from_slots(table.message_class, table, table.blank, flags)
    return table.default


def reset(builder: State, table: Table) -> State:
    """Make a builder blank."""
    flags: u8 = BUILDER | SHARED | BLANK
    return fill(builder, table, table.blank, b"", 0, 0, NO_EXTENSIONS, flags)


def new_builder(table: Table) -> State:
    if not table.ready:
        table.prepared()
    return reset(State.__new__(table.builder_class), table)
