"""Which columns a type has, and the form of each."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ...errors import too_deep
from .. import kinds, wire
from ..notation import spelling
from ..table import LIST, Field, Table

# The forms of a column. Those from TEXT on have offsets.
STRUCT: Final = 0
FIXED: Final = 1  # the wire has it as Arrow does
INTEGER: Final = 2
BOOL: Final = 3
TIME: Final = 4
TEXT: Final = 5  # or bytes
NAME: Final = 6
SEVERAL: Final = 7  # a list, or a map, which is a list of entries

# After a name, so that it is copied in whole words.
PADDING: Final = bytes(8)
_NAMES_AT_HAND: Final = 64


@final
class Layout:
    """A column, without its values."""

    def __init__(self, path: str, field: Field, form: i64) -> None:
        self.path = path
        self.field = field  # that of its values; in a wrapper, the inner one
        self.form = form
        self.width: i64 = 8 if field.code in ("d", "q", "Q") or form == TIME else 4
        self.nullable = False
        self.wrapped = False
        self.tag: i64 = field.tag  # in the struct around it
        self.children: vec[Layout] = vec[Layout]()  # in the order of their tags
        self.named: dict[str, Layout] = {}  # the same, in the order of the columns
        self.names: vec[bytes] = _padded_names(field) if form == NAME else vec[bytes]()
        self.arrow_type: object = None  # left to the caller

    def adopt(self, named: dict[str, Layout]) -> Layout:
        self.named = named
        self.children = vec[Layout](sorted(named.values(), key=lambda each: each.tag))
        return self


def name_of(field: Field, number: i64) -> bytes:
    """A number that has no name is written out, as in the text format."""
    name = spelling.of_enum(field.enum).text.names.get(number)
    return (str(number).encode() if name is None else name) + PADDING


def _padded_names(field: Field) -> vec[bytes]:
    count = min(max(field.enum.descriptor.by_number) + 1, _NAMES_AT_HAND)
    return vec[bytes]([name_of(field, number) for number in range(count)])


def layout_of(table: Table, paths: list[str] | None) -> Layout:
    """Return the struct of a type's fields, or of those that dotted paths choose."""
    root = Field(table.name, kinds.MESSAGE, child=table.prepared())
    return _struct("", root, paths, [], 0)


def _struct(
    path: str, field: Field, paths: list[str] | None, within: list[Table], depth: i64
) -> Layout:
    """`within` has the types around this one that are taken whole."""
    table = field.child.prepared()
    if depth > wire.DEFAULT_DEPTH:
        raise too_deep("make columns of")
    if paths is None:
        if table in within:
            raise ValueError(
                f"{path}: {table.name} contains itself, so its columns would never "
                "end. Choose some with fields=, such as fields=['a', 'b.c']"
            )
        within = [*within, table]
    children: dict[str, Layout] = {}
    for name, below in _chosen(table, paths).items():
        declared = table.descriptor.by_name.get(name)
        inner = f"{path}.{name}" if path else name
        if declared is None:
            raise ValueError(f"{inner}: {table.name} has no field {name!r}")
        child = _column(inner, table.by_descriptor[declared], below, within, depth + 1)
        child.nullable = declared.has_presence
        children[name] = child
    return Layout(path, field, STRUCT).adopt(children)


def _chosen(table: Table, paths: list[str] | None) -> dict[str, list[str] | None]:
    """Return the paths below each chosen field; None takes all of it."""
    if paths is None:
        return {declared.name: None for declared in table.descriptor.fields}
    chosen: dict[str, list[str] | None] = {}
    for path in paths:
        name, dot, rest = path.partition(".")
        below = chosen.setdefault(name, [])
        if not dot:
            chosen[name] = None
        elif below is not None:
            below.append(rest)
    return chosen


def _column(
    path: str, field: Field, paths: list[str] | None, within: list[Table], depth: i64
) -> Layout:
    if field.shape < LIST:
        return _value(path, field, paths, within, depth)
    if field.shape == LIST:
        element = _value(path, field, paths, within, depth)
    else:
        entry = field.child.prepared()
        key = _value(path, entry.fields[0], None, within, depth)
        value = _value(path, entry.fields[1], paths, within, depth)
        element = Layout(path, field, STRUCT).adopt({"key": key, "value": value})
    return Layout(path, field, SEVERAL).adopt({"item": element})


def _value(
    path: str, field: Field, paths: list[str] | None, within: list[Table], depth: i64
) -> Layout:
    if not field.holds_messages:
        if paths is not None:
            raise ValueError(f"{path}.{paths[0]}: {field.where} is not a message")
        return Layout(path, field, _scalar_form(field))
    form = spelling.of_type(field.child).form
    if paths is None and form in (spelling.TIMESTAMP, spelling.DURATION):
        return Layout(path, field, TIME)
    if paths is None and form == spelling.WRAPPER:
        inner = field.child.fields[0]
        layout = Layout(path, inner, _scalar_form(inner))
        layout.wrapped, layout.tag = True, field.tag
        return layout
    return _struct(path, field, paths, within, depth)


def _scalar_form(field: Field) -> i64:
    if field.kind == kinds.ENUM:
        return NAME
    if field.kind == kinds.BOOL:
        return BOOL
    if field.wire_type == wire.VARINT:
        return INTEGER
    return TEXT if field.wire_type == wire.DELIMITED else FIXED
