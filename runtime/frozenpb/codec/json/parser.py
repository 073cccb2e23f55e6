"""Turns JSON into wire bytes. They are tidy if its keys come in the fields' order."""

from __future__ import annotations

from math import copysign
from typing import Any, Final, cast, final

from mypy_extensions import i64, u64

from ...errors import show
from .. import kinds, wire
from ..notation import masks, spelling, times
from ..notation.claims import Claims, extension_named, place_of
from ..notation.numerals import put_bits, put_real
from ..notation.reading import FindType, type_of
from ..output import Output
from ..parse import tidy_span
from ..slots import set_fields
from ..spans import Scope
from ..state import State
from ..table import CHILD, LIST, MAP, Field, Table
from . import values
from .problems import Problem, about, invalid, nested_too_deep, unknown_type
from .reader import Reader

# Places that no field has, for the two keys of an Any.
_TYPE_KEY: Final = 1 << 32
_VALUE_KEY: Final = 2 << 32


def _names(extension: Any) -> list[str]:
    """Java prints an extension under its short name, so both are read."""
    return [extension.json_name, f"[{extension.full_name}]"]


def _takes_null(field: Field) -> bool:
    if field.kind == kinds.ENUM:
        return field.shape < LIST and spelling.of_enum(field.enum).is_null
    return field.shape == CHILD and spelling.of_type(field.child).form == spelling.VALUE


def _already_set(field: Field) -> Problem:
    oneof = field.descriptor.oneof
    what = f"The oneof {oneof.name}" if oneof else f"Field {field.where}"
    return Problem(f"{what} has already been set.")


def _twice(shown: str) -> Problem:
    return about("a key occurs twice: ", shown)


@final
class Translation:
    def __init__(
        self,
        reader: Reader,
        find_type: FindType | None,
        scope: Scope,
        lenient: bool,
        limit: i64,
    ) -> None:
        self._out = Output()
        self._reader: Final = reader
        self._find_type = find_type
        self._scope: Final = scope
        self._lenient = lenient  # skips unknown fields, and the unknown values of enums
        self._limit = limit
        self._depth: i64 = -1
        self._claims: Final = Claims()
        self._taken: set[int] | None = None
        self._writes_zeros = False

    def note_target(self, builder: State) -> None:
        """A well-known type is overwritten. Any other must lack what is merged in."""
        if spelling.of_type(builder._table).form == spelling.PLAIN:
            self._taken = {int(place_of(field)) for field in set_fields(builder)}
        else:
            self._writes_zeros = True

    def wire_bytes(self, table: Table) -> bytes:
        try:
            self._message(table, False)
        except Problem as problem:
            raise problem.restated(table) from None
        self._reader.finish()
        return self._out.finish()

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > self._limit:
            raise nested_too_deep(self._limit)

    def _message(self, table: Table, in_any: bool) -> None:
        self._descend()
        spelled = spelling.of_type(table)
        form = spelled.form
        if form == spelling.PLAIN:
            reader, base = self._reader, self._claims.top
            highest: i64 = 0
            more = reader.open(ord("{"))
            while more:
                key = reader.at
                field = self._next_field(table, spelled, base, in_any)
                if field is not None:
                    try:
                        if self._begin(field, base, highest):
                            if field.shape >= LIST:
                                self._several(field)
                            else:
                                self._one(field, True)
                    except Problem as problem:
                        self._passed(problem, key, field)
                        raise
                    highest = max(highest, field.number)
                more = reader.more(ord("}"))
            self._claims.top = base
        elif form == spelling.VALUE:
            self._one(table.fields[self._kind_of_value()], True)
        elif form == spelling.CONTAINER:
            self._several(table.fields[0])
        elif form == spelling.WRAPPER:
            self._one(table.fields[0], True)
        elif form == spelling.ANY:
            self._any(table)
        else:
            self._from_string(table, form)
        self._depth -= 1

    def _passed(self, problem: Problem, key: i64, field: Field | None) -> None:
        self._reader.at = key
        self._reader.key()
        problem.passed_field(self._reader.found().decode(), field)

    def _next_field(
        self, table: Table, spelled: spelling.TypeSpelling, base: i64, in_any: bool
    ) -> Field | None:
        """Read a key. If it is no field's, pass over its value too."""
        self._reader.key()
        if in_any and self._reader.found_is(b"@type"):
            self._skip_type(base)
            return None
        found = self._reader.found_in(spelled.in_json)
        if isinstance(found, Field):
            return found
        return self._unlisted(table, self._reader.found().decode())

    def _skip_type(self, base: i64) -> None:
        if not self._claims.claim(base, _TYPE_KEY):
            raise _twice("'@type'")
        self._reader.skip()

    def _unlisted(self, table: Table, key: str) -> Field | None:
        if (extension := extension_named(self._scope, table, key, _names)) is not None:
            return extension
        if self._lenient:
            self._reader.skip()
            return None
        where = f" in message {table.name}"
        problem = Problem(
            f"Cannot find field: {show(key)}{where}", f"Cannot find a field{where}"
        )
        problem.passed_field(key, None)
        raise problem

    def _begin(self, field: Field, base: i64, highest: i64) -> bool:
        """Tell whether a field's value is to be written. If not, pass over it."""
        reader, claims, taken = self._reader, self._claims, self._taken
        if field.number > highest:
            claims.add(field.number)
        elif not claims.claim(base, field.number):
            raise Problem(f"Field {field.where} has already been set.")
        if (
            reader.peek() == ord("n")
            and not _takes_null(field)
            and reader.take(b"null")
        ):
            claims.top -= 1  # a null is as if the key were not there
            return False
        if field.shape < LIST and self._skips(field):
            return False
        if field.oneof >= 0 and not claims.claim(base, place_of(field)):
            raise _already_set(field)
        if taken is not None and not self._depth and place_of(field) in taken:
            raise _already_set(field)
        return True

    def _skips(self, field: Field) -> bool:
        if not self._lenient or field.kind != kinds.ENUM:
            return False
        return values.skip_unknown_enum(self._reader, field)

    def _one(self, field: Field, tagged: bool) -> None:
        if field.holds_messages:
            mark = self._out.begin_message(field)
            self._message(field.child, False)
            self._out.end_message(field, mark)
        else:
            self._scalar(field, tagged)

    def _scalar(self, field: Field, tagged: bool) -> None:
        reader = self._reader
        if field.kind == kinds.STRING:
            reader.string("a string")
            self._delimited(field, reader.text, reader.start, reader.stop)
        elif field.kind == kinds.BYTES:
            data = values.read_base64(reader)
            self._delimited(field, data, 0, len(data))
        elif field.kind <= kinds.FLOAT:
            real = values.read_real(reader, field)
            if not tagged or self._tag(field, real == 0 and copysign(1.0, real) > 0):
                put_real(self._out, field, real)
        else:
            bits = values.read_bits(reader, field)
            if not tagged or self._tag(field, bits == 0):
                put_bits(self._out, field, bits)

    def _tag(self, field: Field, is_zero: bool) -> bool:
        """Write a field's tag, unless its value is to be left out."""
        if is_zero and field.drops_zero and not self._writes_zeros:
            return False
        self._out.varint(u64(field.tag))
        return True

    def _delimited(self, field: Field, data: bytes, start: i64, stop: i64) -> None:
        if self._tag(field, start == stop):
            self._out.delimited(data, start, stop)

    def _several(self, field: Field) -> None:
        if field.shape == MAP:
            self._map(field)
            return
        index: i64 = 0
        mark: i64 = -1
        more = self._reader.open(ord("["))
        try:
            while more:
                if not self._skips(field):
                    if field.packed and mark < 0:
                        self._tag(field, False)
                        mark = self._out.open()
                    self._one(field, not field.packed)
                more = self._reader.more(ord("]"))
                index += 1
        except Problem as problem:
            problem.passed_element(str(index), index)
            raise
        if mark >= 0:
            self._out.close(mark)

    def _map(self, field: Field) -> None:
        reader = self._reader
        if not reader.open(ord("{")):
            return
        self._descend()
        keys: set[object] = set()
        more = True
        while more:
            key = reader.at
            try:
                mark = self._begin_entry(field, keys)
                if mark >= 0:
                    self._one(field.element, True)
                    self._out.close(mark)
            except Problem as problem:
                problem.passed_element(reader.shown(key), reader.key_at(key))
                raise
            more = reader.more(ord("}"))
        self._depth -= 1

    def _begin_entry(self, field: Field, keys: set[object]) -> i64:
        """Write an entry up to its value, and return its mark; -1 if it is skipped."""
        reader, count = self._reader, len(keys)
        key = values.read_key(reader, field.key)
        keys.add(key)
        if len(keys) == count:
            raise _twice(reader.shown(reader.token))
        reader.colon()
        if self._skips(field.element):
            return -1
        mark = self._out.begin_message(field)
        self._tag(field.key, False)
        if isinstance(key, bytes):
            self._out.delimited(key, 0, len(key))
        else:
            put_bits(self._out, field.key, cast(u64, key))
        return mark

    def _kind_of_value(self) -> i64:
        """Return the index of the field of google.protobuf.Value that takes this."""
        byte = self._reader.peek()
        if byte == ord('"'):
            return 2
        if byte == ord("{") or byte == ord("["):
            return 4 if byte == ord("{") else 5
        if byte == ord("t") or byte == ord("f"):
            return 3
        if isinstance(self._reader.foreign(), float):
            raise self._reader.mismatch("a finite number")
        self._reader.at = self._reader.token
        return 0 if byte == ord("n") else 1

    def _from_string(self, table: Table, form: i64) -> None:
        if self._reader.peek() != ord('"'):
            raise self._reader.mismatch(f"a string for {table.name}")
        self._reader.string("a string")
        text = self._reader.found().decode()
        try:
            if form == spelling.FIELD_MASK:
                for path in masks.from_json(text):
                    data = path.encode()
                    self._delimited(table.fields[0], data, 0, len(data))
                return
            if form == spelling.TIMESTAMP:
                seconds, nanos = times.parse_timestamp(text)
            else:
                seconds, nanos = times.parse_duration(text)
        except ValueError as error:
            raise invalid(table, error) from None
        if self._tag(table.fields[0], seconds == 0):
            self._out.varint(wire.unsigned(seconds))
        if self._tag(table.fields[1], nanos == 0):
            self._out.varint(wire.unsigned(nanos))

    def _any(self, table: Table) -> None:
        content = self._begin_any(table)
        if content is None:
            return
        outer, self._out = self._out, Output()
        if spelling.of_type(content).form == spelling.PLAIN:
            self._message(content, True)
        else:
            reader, base = self._reader, self._claims.top
            more = reader.open(ord("{"))
            while more:
                if self._at_value(content, base):
                    self._message(content, False)
                more = reader.more(ord("}"))
            self._claims.top = base
        data, self._out = self._out.finish(), outer
        data, start, stop = tidy_span(
            content, self._scope, data, 0, len(data), self._limit
        )
        self._delimited(table.fields[1], data, start, stop)

    def _begin_any(self, table: Table) -> Table | None:
        """Write the type's url, and return its table; None for an empty object."""
        reader = self._reader
        reader.peek()
        opening = reader.at
        if not reader.open(ord("{")):
            return None
        if not reader.seek_type(opening):
            raise Problem('expected a type url as "@type", got null')
        reader.string('a type url as "@type"')
        url = self._reader.found().decode()
        content = type_of(url, self._find_type)
        if content is None:
            raise unknown_type(url, "Cannot resolve type: ", show(url))
        self._delimited(table.fields[0], reader.text, reader.start, reader.stop)
        reader.at = opening
        return content

    def _at_value(self, content: Table, base: i64) -> bool:
        """Read a key beside a well-known type. Pass over the value of any other."""
        self._reader.key()
        if self._reader.found_is(b"@type"):
            self._skip_type(base)
        elif not self._reader.found_is(b"value"):
            self._unlisted(content, self._reader.found().decode())
        elif self._claims.claim(base, _VALUE_KEY):
            return True
        else:
            raise _twice("'value'")
        return False
