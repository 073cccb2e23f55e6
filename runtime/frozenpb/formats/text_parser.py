"""Turns the text format into wire bytes, which upb then parses."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final, NamedTuple

from ..errors import show
from ..reflection.type_registry import NO_TYPES, TypeRegistry
from ..schema.descriptors import Descriptor, FieldDescriptor
from ..schema.mirror import Extensions
from ..wire import encoding
from ..wire.encoding import VARINT
from . import text_tokens
from .reading import ANY
from .text_printer import extension_name
from .text_tokens import END, ParseException, UnknownFieldParseException, string_bytes

_CLOSING: Final = {"{": "}", "<": ">"}
_QUOTES: Final = ('"', "'")
_TYPE_URL: Final = re.compile(
    r"(?:[\w\-.~!$&()*+,;=/]|%[0-9a-fA-F]{2})+/[A-Za-z_][\w.]*", re.ASCII
)


class Options(NamedTuple):
    allow_unknown_fields: bool = False
    allow_unknown_extensions: bool = False
    forbid_overwrites: bool = False
    types: TypeRegistry = NO_TYPES
    depth_limit: int = encoding.MAX_DEPTH


# A field, and for a number the function that encodes its token.
_Step = tuple[FieldDescriptor, Callable[[str], bytes] | None]


def _step(field: FieldDescriptor) -> _Step:
    is_number = (
        not field.message and field.wire_type != encoding.WIRETYPE_LENGTH_DELIMITED
    )
    return field, text_tokens.number_encoder(field) if is_number else None


def _plan(descriptor: Descriptor) -> dict[str, _Step]:
    plan = {field.name: _step(field) for field in descriptor.fields}
    for field in descriptor.fields:
        plan.setdefault(field.spoken_name, plan[field.name])
    descriptor.derived[_plan] = plan
    return plan


class Translation:
    """One document. Methods take the index of a token, and return the next one's."""

    def __init__(self, text: str, options: Options, known: Extensions) -> None:
        self._text = text
        self._tokens = text_tokens.tokenize(text)
        self._options = options
        self._extensions = {
            (field.owner, name): field
            for field in known
            for name in (field.full_name, extension_name(field))
        }

    def wire_bytes(self, descriptor: Descriptor) -> bytes:
        out: list[bytes] = []
        self._message(descriptor, 0, END, 0, out)
        return b"".join(out)

    def _error(
        self, at: int, problem: object, kind: type[ParseException] = ParseException
    ) -> ParseException:
        offset = text_tokens.offset_of(self._text, at)
        return kind(*text_tokens.position(self._text, offset), str(problem))

    def _expected(self, at: int, wanted: str) -> ParseException:
        found = show(self._tokens[at]) if self._tokens[at] else "the end of the text"
        return self._error(at, f"Expected {wanted}, found {found}.")

    def _message(
        self,
        descriptor: Descriptor,
        at: int,
        closing: str,
        depth: int,
        out: list[bytes],
    ) -> int:
        tokens = self._tokens
        plan = descriptor.derived.get(_plan) or _plan(descriptor)
        seen: set[object] | None = set() if self._options.forbid_overwrites else None
        while (name := tokens[at]) != closing:
            if step := plan.get(name):
                if seen is not None:
                    self._check_first(step[0], seen, at)
                at = self._field(step, at + 1, depth, out)
            elif name == "[":
                at = self._bracketed(descriptor, at, seen, depth, out)
            elif name.isidentifier() or name.isdigit():
                if not descriptor.isReservedName(name):
                    allowed = self._options.allow_unknown_fields
                    self._check_unknown(allowed, at, f"{descriptor.full_name}.{name}")
                at = self._skip_value(at + 1, depth)
            else:
                raise self._expected(
                    at, f'a field or "{closing}"' if closing else "a field"
                )
            if tokens[at] == "," or tokens[at] == ";":
                at += 1
        return at + 1

    def _check_first(self, field: FieldDescriptor, seen: set[object], at: int) -> None:
        if not field.repeated:
            place = field.oneof or field
            if place in seen:
                raise self._error(at, f'"{place.full_name}" cannot be overwritten.')
            seen.add(place)

    def _check_unknown(self, allowed: bool, at: int, name: str) -> None:
        if not allowed:
            problem = f"Input contains unknown fields and/or extensions: {name[:200]}"
            error = self._error(at, problem, UnknownFieldParseException)
            vars(error)["unknown_field"] = name
            raise error

    def _field(self, step: _Step, at: int, depth: int, out: list[bytes]) -> int:
        tokens, field = self._tokens, step[0]
        if tokens[at] == ":":
            at += 1
        elif not field.message:
            raise self._expected(at, '":"')
        if tokens[at] != "[" or not field.repeated:
            return self._value(step, at, depth, out)
        if tokens[at + 1] == "]":
            return at + 2
        while tokens[at := self._value(step, at + 1, depth, out)] == ",":
            pass
        if tokens[at] != "]":
            raise self._expected(at, '"," or "]"')
        return at + 1

    def _value(self, step: _Step, at: int, depth: int, out: list[bytes]) -> int:
        tokens = self._tokens
        field, encode = step
        if field.message:
            inner: list[bytes] = []
            closing = self._open(at, depth)
            at = self._message(field.message, at + 1, closing, depth + 1, inner)
            out += field.framed(b"".join(inner))
            return at
        try:
            if encode:
                token = tokens[at]
                if token == "-":
                    token += tokens[at := at + 1]
                elif field.enum and token.endswith("_") and tokens[at + 1][:1] == "-":
                    token += tokens[at := at + 1]  # Java 3's UNKNOWN_ENUM_VALUE_K_-1
                out += field.tag, encode(token)
                return at + 1
            data = string_bytes(tokens[at])
            if tokens[at + 1].startswith(_QUOTES):
                pieces = [data]
                while tokens[at + 1].startswith(_QUOTES):
                    pieces.append(string_bytes(tokens[at := at + 1]))
                data = b"".join(pieces)
            if not data.isascii() and field.needsUtf8Check():
                data.decode()
        except UnicodeError:
            raise self._error(at, f"{field.full_name} is not valid UTF-8.") from None
        except ValueError as error:
            raise self._error(at, error) from None
        out += field.tag, VARINT[len(data)], data
        return at + 1

    def _open(self, at: int, depth: int) -> str:
        """Return the token that will close the message which opens here."""
        if (closing := _CLOSING.get(self._tokens[at])) is None:
            raise self._expected(at, '"{"')
        if depth >= self._options.depth_limit:
            raise self._error(at, f"Messages are nested more than {depth} deep.")
        return closing

    def _bracketed_name(self, at: int) -> tuple[str, int]:
        try:
            end = self._tokens.index("]", at)
        except ValueError:
            raise self._error(at, 'Expected a name and "]".') from None
        return "".join(self._tokens[at + 1 : end]), end + 1

    def _bracketed(
        self,
        descriptor: Descriptor,
        start: int,
        seen: set[object] | None,
        depth: int,
        out: list[bytes],
    ) -> int:
        name, at = self._bracketed_name(start)
        if descriptor.full_name == ANY:
            return self._any(name, start, at, depth, out)
        if field := self._extensions.get((descriptor, name)):
            if seen is not None:
                self._check_first(field, seen, start)
            return self._field(_step(field), at, depth, out)
        options = self._options
        allowed = options.allow_unknown_fields or options.allow_unknown_extensions
        self._check_unknown(allowed, start, f"{descriptor.full_name}.[{name}]")
        return self._skip_value(at, depth)

    def _any(self, url: str, start: int, at: int, depth: int, out: list[bytes]) -> int:
        if not _TYPE_URL.fullmatch(url):
            raise self._error(start, f"Invalid type url: {show(url)}")
        content = self._options.types.getDescriptorForTypeUrl(url)
        if content is None:
            raise self._error(start, f"The TypeRegistry has no type for {show(url)}.")
        at += self._tokens[at] == ":"
        inner: list[bytes] = []
        at = self._message(content, at + 1, self._open(at, depth), depth + 1, inner)
        out += b"\x0a", encoding.delimited(url.encode())
        out += b"\x12", encoding.delimited(b"".join(inner))
        return at

    def _skip_value(self, at: int, depth: int) -> int:
        tokens = self._tokens
        at += tokens[at] == ":"
        if tokens[at] != "[":
            return self._skip_element(at, depth)
        if tokens[at + 1] == "]":
            return at + 2
        while tokens[at := self._skip_element(at + 1, depth)] == ",":
            pass
        if tokens[at] != "]":
            raise self._expected(at, '"," or "]"')
        return at + 1

    def _skip_element(self, at: int, depth: int) -> int:
        tokens = self._tokens
        if tokens[at] in _CLOSING:
            closing = self._open(at, depth)
            at += 1
            while tokens[at] != closing:
                if tokens[at] == "[":
                    at = self._bracketed_name(at)[1]
                elif tokens[at].isidentifier() or tokens[at].isdigit():
                    at += 1
                else:
                    raise self._expected(at, f'a field or "{closing}"')
                at = self._skip_value(at, depth + 1)
                at += tokens[at] in (",", ";")
            return at + 1
        if tokens[at].startswith(_QUOTES):
            while tokens[at].startswith(_QUOTES):
                try:
                    string_bytes(tokens[at])
                except ValueError as error:
                    raise self._error(at, error) from None
                at += 1
            return at
        at += tokens[at] == "-"
        if not any(map(str.isalnum, tokens[at])):
            raise self._expected(at, "a value")
        return at + 1
