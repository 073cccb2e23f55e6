"""What JSON puts around each field's values, worked out once for each style."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from .. import kinds, wire
from ..notation import spelling
from ..notation.phrases import Phrase
from ..notation.quoting import quoted
from ..scalars import encoded
from ..table import CHILD, LIST, MAP, SCALAR, Field, Table

# A style is any sum of these.
SPACED: Final = 1
WITH_DEFAULTS: Final = 2
PROTO_NAMES: Final = 4
ENUM_NUMBERS: Final = 8
IN_ANY: Final = 16  # which writes the braces, and a first key of its own
# In these, more may come between two fields than a comma.
ROOMY: Final = SPACED | WITH_DEFAULTS

# The ways to print a record. The first few print one scalar.
TEXT: Final = 0
INTEGER: Final = 1
NAME: Final = 2
REAL: Final = 3
BASE64: Final = 4
NULL: Final = 5
MESSAGE: Final = 6
PACKED: Final = 7
GROUP: Final = 8  # or an item of a MessageSet
ENTRIES: Final = 9

# Where a field stands.
_KEYED: Final = 0
_ALONE: Final = 1  # it is all of a well-known type
_MAP_KEY: Final = 2
_MAP_VALUE: Final = 3

_NO_NAMES: Final = spelling.NameByNumber({})


def _scalar_way(field: Field, style: i64) -> i64:
    kind = field.kind
    if kind == kinds.STRING:
        return TEXT
    if kind == kinds.ENUM:
        if spelling.of_enum(field.enum).is_null:
            return NULL
        return INTEGER if style & ENUM_NUMBERS else NAME
    if kind == kinds.BYTES:
        return BASE64
    return REAL if kind <= kinds.FLOAT else INTEGER


@final
class Member:
    """A field, in one style."""

    def __init__(self, field: Field, style: i64, place: i64) -> None:
        self.field: Final = field
        self.tag = field.tag
        self.kind = field.kind
        self.wire_type = field.wire_type
        self.style = style & ~IN_ANY
        self.scalar_way = way = _scalar_way(field, style)
        self.way: i64 = way
        if field.kind == kinds.GROUP or field.item:
            self.way = GROUP
        elif field.holds_messages:
            self.way = ENTRIES if field.shape == MAP else MESSAGE
        elif field.packed:
            self.way = PACKED
        self.names: Final = (
            spelling.of_enum(field.enum).json if way == NAME else _NO_NAMES
        )
        self.child: Layout | None = None
        declared = field.descriptor
        name = declared.name if style & PROTO_NAMES else declared.json_name
        self.name: str = f"[{declared.full_name}]" if field.extension else name
        self.has_presence: bool = declared.has_presence
        self.is_optional = field.shape == CHILD or bool(declared.getContainingOneof())
        self.default = encoded(field, field.default) if field.shape == SCALAR else b""

        space = b" " if style & SPACED else b""
        is_text = field.wire_type == wire.DELIMITED and not field.holds_messages
        self.quoted = is_text or field.wide or place == _MAP_KEY
        quote = b'"' if self.quoted else b""
        opening = quoted(self.name) + b":" + space if place == _KEYED else b""
        self.closing: i64 = 0
        if place == _MAP_VALUE:
            opening = b":" + space
        elif field.shape >= LIST:
            opening += b"{" if field.shape == MAP else b"["
            self.closing = ord("}") if field.shape == MAP else ord("]")
        self.opening = opening
        # What precedes its first value, if it is the first field and if it is not.
        comma = b"," if place == _KEYED and not style & ROOMY else b""
        self.later: Final = Phrase(comma + opening + quote)
        self.first: Final = self.later if style & IN_ANY else Phrase(opening + quote)
        # And what precedes its other values, as a little-endian number.
        self.between: i64 = int.from_bytes(b"," + space + quote, "little")


@final
class Layout:
    """The members of a type, or of a map's entry."""

    def __init__(
        self, table: Table, style: i64, form: i64, members: list[Member]
    ) -> None:
        self.table: Final = table
        self.style = style
        self.form = form
        self.braced = form == spelling.PLAIN and not style & IN_ANY
        self.roomy = form == spelling.PLAIN and style & ROOMY != 0
        self.members: Final = vec[Member](members)
        by_tag: list[Member | None] = [None] * len(table.steps)
        for member in members:
            # The tag of a closed enum may also be that of an unknown field.
            if member.tag < len(by_tag) and not member.field.closed:
                by_tag[member.tag] = member
        self.by_tag: Final = vec[Member | None](by_tag)

    def first_above(self, number: i64) -> i64:
        """Return the index of the first member that has a higher number."""
        field = self.table.find(number)
        if field is not None:
            return field.index + 1
        return sum(each.number < number for each in self.table.fields) if number else 0


def of_type(table: Table, style: i64) -> Layout:
    spelled = spelling.of_type(table)
    known = spelled.layouts.get(style)
    if isinstance(known, Layout):
        return known
    form = spelled.form
    place: i64 = _KEYED if form == spelling.PLAIN else _ALONE
    members = [Member(field, style, place) for field in table.fields]
    made = spelled.layouts[style] = Layout(table, style, form, members)
    return made


def of_child(member: Member) -> Layout:
    known = member.child
    return _link(member) if known is None else known


def _link(member: Member) -> Layout:
    field, style = member.field, member.style
    if field.shape == MAP:
        key = Member(field.key, style, _MAP_KEY)
        value = Member(field.element, style, _MAP_VALUE)
        made = Layout(field.child.prepared(), style, spelling.CONTAINER, [key, value])
    else:
        made = of_type(field.child, style)
    member.child = made
    return made


def of_extension(field: Field, style: i64) -> Member:
    members = spelling.of_field(field).members
    known = members.get(style)
    if isinstance(known, Member):
        return known
    made = members[style] = Member(field, style, _KEYED)
    return made
