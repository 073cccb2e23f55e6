"""How types, fields and enums are written: worked out on first use, from descriptors."""

from __future__ import annotations

from typing import Any, Final, final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64

from .. import kinds
from ..table import CHILD, LIST, MAP, SCALAR, EnumTable, Field, Table
from .names import Names
from .numbers import put_signed
from .phrases import Phrase
from .quoting import quoted

# The forms of a type. JSON writes all but the first in ways of their own.
PLAIN: Final = 0
ANY: Final = 1
TIMESTAMP: Final = 2
DURATION: Final = 3
FIELD_MASK: Final = 4
VALUE: Final = 5
CONTAINER: Final = 6
WRAPPER: Final = 7

_PACKAGE: Final = "google.protobuf."
_TIME: Final = [(SCALAR, kinds.INT64), (SCALAR, kinds.INT32)]
_SCALARS_OF_VALUE: Final = [kinds.ENUM, kinds.DOUBLE, kinds.STRING, kinds.BOOL]
# Each type's form, and the shape and kind of its fields, which count from 1.
_WELL_KNOWN: Final[dict[str, tuple[int, list[tuple[int, int]]]]] = {
    "Any": (ANY, [(SCALAR, kinds.STRING), (SCALAR, kinds.BYTES)]),
    "Timestamp": (TIMESTAMP, _TIME),
    "Duration": (DURATION, _TIME),
    "FieldMask": (FIELD_MASK, [(LIST, kinds.STRING)]),
    "Value": (
        VALUE,
        [(SCALAR, kind) for kind in _SCALARS_OF_VALUE] + [(CHILD, kinds.MESSAGE)] * 2,
    ),
    "Struct": (CONTAINER, [(MAP, kinds.MESSAGE)]),
    "ListValue": (CONTAINER, [(LIST, kinds.MESSAGE)]),
    "DoubleValue": (WRAPPER, [(SCALAR, kinds.DOUBLE)]),
    "FloatValue": (WRAPPER, [(SCALAR, kinds.FLOAT)]),
    "Int64Value": (WRAPPER, [(SCALAR, kinds.INT64)]),
    "UInt64Value": (WRAPPER, [(SCALAR, kinds.UINT64)]),
    "Int32Value": (WRAPPER, [(SCALAR, kinds.INT32)]),
    "UInt32Value": (WRAPPER, [(SCALAR, kinds.UINT32)]),
    "BoolValue": (WRAPPER, [(SCALAR, kinds.BOOL)]),
    "StringValue": (WRAPPER, [(SCALAR, kinds.STRING)]),
    "BytesValue": (WRAPPER, [(SCALAR, kinds.BYTES)]),
}


def _form(table: Table) -> i64:
    """A type that has a well-known name and other fields is a plain message."""
    if not table.name.startswith(_PACKAGE):
        return PLAIN
    form, wanted = _WELL_KNOWN.get(table.name[len(_PACKAGE) :], (PLAIN, []))
    found = [(int(field.shape), int(field.kind)) for field in table.fields]
    numbered = all(field.number == field.index + 1 for field in table.fields)
    if form == VALUE and any(len(each.members) != len(found) for each in table.fields):
        return PLAIN
    return form if numbered and found == wanted and not table.extendable else PLAIN


@final
class TypeSpelling:
    def __init__(self, table: Table) -> None:
        self.form = _form(table)
        fields = list(table.fields)
        own: dict[str, object] = {f.descriptor.name: f for f in fields}
        json: dict[str, object] = {f.descriptor.json_name: f for f in fields}
        spoken: dict[str, object] = {f.descriptor.spoken_name: f for f in fields}
        self.in_json: Final = Names(own | json)
        self.in_text: Final = Names(spoken | own)
        self.layouts: dict[int, object] = {}  # in JSON, by style


def of_type(table: Table) -> TypeSpelling:
    spelling = table.spelling
    if isinstance(spelling, TypeSpelling):
        return spelling
    made = table.spelling = TypeSpelling(table.prepared())
    return made


def extension_name(extension: Any) -> str:
    """In text, a MessageSet's item goes by the name of its type."""
    held = extension.message
    is_own = extension.owner.is_message_set and held and extension.parent is held
    return str(held.full_name if is_own else extension.full_name)


@final
class FieldSpelling:
    def __init__(self, field: Field) -> None:
        declared = field.descriptor
        label = declared.spoken_name
        if field.extension:
            label = f"[{extension_name(declared)}]"
        self.label: Final[bytes] = label.encode() + (
            b" {" if field.holds_messages else b": "
        )
        self.closed: bool = declared.closed  # also as the value of a map
        self.members: dict[int, object] = {}  # of an extension in JSON, by style


def of_field(field: Field) -> FieldSpelling:
    spelling = field.spelling
    if isinstance(spelling, FieldSpelling):
        return spelling
    made = field.spelling = FieldSpelling(field)
    return made


@final
class NameByNumber:
    def __init__(self, names: dict[int, bytes]) -> None:
        self.names = names
        self._phrases = phrases = {n: Phrase(name) for n, name in names.items()}
        self._dense: Final = vec[Phrase | None](
            [phrases.get(n) for n in range(2 * len(names))]
        )

    def put(self, buffer: BytesWriter, number: i64) -> None:
        """Print a number's name, or the number if it has none."""
        is_dense = 0 <= number < len(self._dense)
        name = self._dense[number] if is_dense else self._sparse(number)
        if name is None:
            put_signed(buffer, number)
        else:
            name.put(buffer)

    def _sparse(self, number: i64) -> Phrase | None:
        return self._phrases.get(number)


@final
class EnumSpelling:
    def __init__(self, enum: Any) -> None:
        self.is_null: bool = enum.full_name == _PACKAGE + "NullValue"
        own: dict[str, object] = {value.name: value.number for value in enum.values}
        json: dict[str, object] = {v.json_name: v.number for v in enum.values}
        self.in_text: Final = Names(own)
        self.in_json: Final = Names(own | json)
        first = enum.by_number.items()
        self.text: Final = NameByNumber({n: value.name.encode() for n, value in first})
        self.json: Final = NameByNumber(
            {n: quoted(value.json_name) for n, value in first}
        )


def of_enum(enum: EnumTable) -> EnumSpelling:
    spelling = enum.spelling
    if isinstance(spelling, EnumSpelling):
        return spelling
    made = enum.spelling = EnumSpelling(enum.descriptor)
    return made


def holds(field: Field, number: i64) -> bool:
    """Tell whether a field of an enum can have a number."""
    return not of_field(field).closed or field.enum.find(number) is not None
