"""Turns the text format into wire bytes. Those of printed text are tidy."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64, u64

from ...errors import REDACTED
from .. import kinds, wire
from ..notation import spelling
from ..notation.claims import Claims, extension_named, place_of
from ..notation.numerals import put_bits, put_real
from ..notation.reading import FindType, type_of
from ..notation.scanning import END
from ..output import Output
from ..parse import tidy_span
from ..spans import Scope
from ..table import LIST, Field, Table
from ..utf8 import is_utf8
from .tokens import NUMBER, STRING, WORD, Misread, Tokens, is_type_url

_LONGEST_NAME: Final = 200


def _names(extension: Any) -> list[str]:
    return [extension.full_name, spelling.extension_name(extension)]


@final
class Translation:
    """One document. It raises Misread."""

    def __init__(
        self,
        data: bytes,
        allow_unknown_fields: bool,
        allow_unknown_extensions: bool,
        forbid_overwrites: bool,
        find_type: FindType | None,
        scope: Scope,
        limit: i64,
    ) -> None:
        self._tokens = Tokens(data)
        self._allow_unknown_fields = allow_unknown_fields
        self._allow_unknown_extensions = allow_unknown_extensions
        self._forbid_overwrites = forbid_overwrites
        self._find_type = find_type
        self._scope = scope
        self._limit = limit
        self._out = Output()
        self._depth: i64 = 0
        self._in_secret = False
        self._claims = Claims()
        # The packed list that was last added to stays open until something else comes.
        self._packing: Field | None = None
        self._mark: i64 = 0

    def wire_bytes(self, table: Table) -> bytes:
        self._message(table, END)
        return self._out.finish()

    def _message(self, table: Table, closing: i64) -> None:
        tokens, base = self._tokens, self._claims.top
        spelled, in_secret = spelling.of_type(table), tokens.hiding
        while tokens.kind != closing:
            self._in_secret = in_secret
            if tokens.kind == ord("[") and spelled.form == spelling.ANY:
                self._any(table, base)
            elif (field := self._next_field(table, spelled, closing, base)) is not None:
                tokens.hiding = in_secret or field.redacted
                self._field(field)
            self._separator()
        self._end_packed()
        self._claims.top = base
        tokens.hiding = in_secret
        self._leave()

    def _separator(self) -> None:
        if self._tokens.kind == ord(",") or self._tokens.kind == ord(";"):
            self._tokens.advance()

    def _enter(self) -> i64:
        """Return the token that will close the message which opens here."""
        tokens = self._tokens
        opening = tokens.kind
        if opening != ord("{") and opening != ord("<"):
            raise tokens.expected('"{"')
        if self._depth >= self._limit:
            raise tokens.error(f"Messages are nested more than {self._limit} deep.")
        self._depth += 1
        tokens.advance()
        return opening + 2

    def _leave(self) -> None:
        self._depth -= 1
        self._tokens.advance()

    def _next_field(
        self, table: Table, spelled: spelling.TypeSpelling, closing: i64, base: i64
    ) -> Field | None:
        """Read a name. If it is no field's, see to its value too."""
        tokens = self._tokens
        start = tokens.start
        found = spelled.in_text.find(tokens.data, start, tokens.stop)
        if isinstance(found, Field):
            field = found
            tokens.advance()
        else:
            extension = self._unlisted(table, closing)
            if extension is None:
                self._skip_value()
                return None
            field = extension
        self._claim(field, base, start)
        return field

    def _claim(self, field: Field, base: i64, start: i64) -> None:
        if self._forbid_overwrites and field.shape < LIST:
            if not self._claims.claim(base, place_of(field)):
                raise _overwritten(field, start)

    def _unlisted(self, table: Table, closing: i64) -> Field | None:
        """Return an extension, or None for a name that may be skipped."""
        start, allowed = self._tokens.start, self._allow_unknown_fields
        name = self._name(closing)
        if name.startswith("["):
            extension = extension_named(self._scope, table, name[1:-1], _names)
            if extension is not None:
                return extension
            allowed = allowed or self._allow_unknown_extensions
        if allowed or table.descriptor.isReservedName(name):
            return None
        # What follows a secret may be the rest of it, unless it looks like a field.
        tokens, field = self._tokens, f"{table.name}.{name}"
        is_stray = tokens.hiding and tokens.kind != ord(":") and tokens.kind != ord("{")
        shown = REDACTED if is_stray or self._in_secret else field[:_LONGEST_NAME]
        text = f"Input contains unknown fields and/or extensions: {shown}"
        raise Misread(start, text, field)

    def _name(self, closing: i64) -> str:
        tokens = self._tokens
        if tokens.kind == ord("["):
            return f"[{tokens.bracketed()}]"
        name = tokens.text()
        if tokens.kind != WORD and not (tokens.kind == NUMBER and name.isdigit()):
            wanted = "a field" if closing == END else f'a field or "{chr(closing)}"'
            raise tokens.expected(wanted)
        tokens.advance()
        return name

    def _field(self, field: Field) -> None:
        tokens = self._tokens
        if field is not self._packing:
            self._end_packed()
        if not tokens.take(ord(":")) and not field.holds_messages:
            raise tokens.expected('":"')
        listed = field.shape >= LIST and tokens.take(ord("["))
        more = not (listed and tokens.take(ord("]")))
        while more:
            if field.holds_messages:
                mark = self._out.begin_message(field)
                self._message(field.child, self._enter())
                self._out.end_message(field, mark)
            else:
                self._scalar(field)
            more = listed and self._list_goes_on()

    def _list_goes_on(self) -> bool:
        if self._tokens.take(ord(",")):
            return True
        if self._tokens.take(ord("]")):
            return False
        raise self._tokens.expected('"," or "]"')

    def _end_packed(self) -> None:
        if self._packing is not None:
            self._out.close(self._mark)
            self._packing = None

    def _scalar(self, field: Field) -> None:
        """A zero is written too, as it overwrites an earlier value."""
        tokens, out = self._tokens, self._out
        if self._packing is None:
            out.varint(u64(field.tag))
            if field.packed:
                self._packing, self._mark = field, out.open()
        if field.wire_type == wire.DELIMITED:
            place = tokens.start
            data, start, stop = tokens.string()
            is_checked = field.kind == kinds.STRING and not field.loose
            if (
                is_checked
                and data is not tokens.data
                and not is_utf8(data, start, stop)
            ):
                raise Misread(place, f"{field.where} is not valid UTF-8.")
            out.delimited(data, start, stop)
        elif field.kind <= kinds.FLOAT:
            put_real(out, field, tokens.real(field))
        elif field.kind == kinds.ENUM:
            out.varint(tokens.enum(field))
        elif field.kind == kinds.BOOL:
            out.varint(tokens.boolean())
        else:
            put_bits(out, field, tokens.integer(field))

    def _any(self, table: Table, base: i64) -> None:
        for field in table.fields:
            self._claim(field, base, self._tokens.start)
        content = self._begin_any(table)
        outer, self._out = self._out, Output()
        self._message(content, self._enter())
        data, self._out = self._out.finish(), outer
        data, start, stop = tidy_span(
            content, self._scope, data, 0, len(data), self._limit
        )
        outer.varint(u64(table.fields[1].tag))
        outer.delimited(data, start, stop)

    def _begin_any(self, table: Table) -> Table:
        """Write the type's url, and return its table."""
        tokens = self._tokens
        start = tokens.start
        url = tokens.bracketed()
        if not is_type_url(url):
            raise Misread(start, f"Invalid type url: {tokens.shown(url)}")
        content = type_of(url, self._find_type)
        if content is None:
            shown = tokens.shown(url)
            raise Misread(start, f"The TypeRegistry has no type for {shown}.")
        tokens.hiding = self._in_secret
        tokens.take(ord(":"))
        self._out.varint(u64(table.fields[0].tag))
        self._out.delimited(url.encode(), 0, len(url))
        return content

    def _skip_value(self) -> None:
        tokens = self._tokens
        tokens.take(ord(":"))
        listed = tokens.take(ord("["))
        more = not (listed and tokens.take(ord("]")))
        while more:
            if tokens.kind == ord("{") or tokens.kind == ord("<"):
                closing = self._enter()
                while tokens.kind != closing:
                    self._name(closing)
                    self._skip_value()
                    self._separator()
                self._leave()
            elif tokens.kind == STRING:
                tokens.string()
            else:
                tokens.take(ord("-"))
                if not (tokens.take(WORD) or tokens.take(NUMBER)):
                    raise tokens.expected("a value")
            more = listed and self._list_goes_on()


def _overwritten(field: Field, start: i64) -> Misread:
    place = field.descriptor.oneof or field.descriptor
    return Misread(start, f'"{place.full_name}" cannot be overwritten.')
