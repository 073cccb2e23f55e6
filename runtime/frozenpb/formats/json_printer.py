"""Prints JSON in Java's layout, straight from upb's messages."""

from __future__ import annotations

import binascii
import json
import math
from collections.abc import Callable, Iterable
from typing import Any, Final, NamedTuple

from ..core.map_field import read_entries, sorted_keys
from ..core.readable import MessageOrBuilder
from ..core.registry import ExtensionRegistry, extensions_in
from ..errors import InvalidProtocolBufferException, too_deep
from ..reflection.type_registry import NO_TYPES, TypeRegistry, checked_registry
from ..schema.descriptors import Descriptor, FieldDescriptor
from ..wire import scalars, text, upb
from ..wire.encoding import MAX_DEPTH
from . import mask_paths, reading, times
from .documents import Appendable
from .floats import double_text, float_text
from .json_shapes import NULL_VALUE, Shape, shape_of
from .reading import Built, EnumNames

# Java escapes these for HTML's sake. JSON has them only inside strings.
_UNSAFE_IN_HTML: Final = {char: f"\\u{ord(char):04x}" for char in "<>&='\u2028\u2029"}
# Stands for base64's padding, which Java does not escape, until the others are.
_PADDING: Final = "\0"
_RESPELLED: Final = *_UNSAFE_IN_HTML.items(), (_PADDING, "=")

_quote: Final[Callable[[str], str]] = json.encoder.encode_basestring


class _Options(NamedTuple):
    types: TypeRegistry = NO_TYPES
    extensions: ExtensionRegistry | None = None
    always: Callable[[FieldDescriptor], bool] | None = None
    proto_names: bool = False
    enums_as_ints: bool = False
    compact: bool = False
    sort_keys: bool = False


class Printer:
    """Immutable: each option returns a new printer."""

    def __init__(self, options: _Options) -> None:
        self._options = options

    def usingTypeRegistry(self, registry: TypeRegistry) -> Printer:
        return Printer(self._options._replace(types=checked_registry(registry)))

    def usingExtensionRegistry(self, registry: ExtensionRegistry) -> Printer:
        """Know these extensions inside an Any."""
        extensions_in(registry)
        return Printer(self._options._replace(extensions=registry))

    def includingDefaultValueFields(
        self, fields: Iterable[FieldDescriptor] | None = None
    ) -> Printer:
        """Print unset fields (or only these), but no message or oneof member."""
        chosen = None if fields is None else frozenset(fields)

        def always(field: FieldDescriptor) -> bool:
            optional = field.getContainingOneof() or (
                field.message and not field.repeated
            )
            return not optional and (chosen is None or field in chosen)

        return Printer(self._options._replace(always=always))

    def alwaysPrintFieldsWithNoPresence(self) -> Printer:
        return Printer(
            self._options._replace(always=lambda field: not field.has_presence)
        )

    def preservingProtoFieldNames(self) -> Printer:
        return Printer(self._options._replace(proto_names=True))

    def printingEnumsAsInts(self) -> Printer:
        return Printer(self._options._replace(enums_as_ints=True))

    def omittingInsignificantWhitespace(self) -> Printer:
        return Printer(self._options._replace(compact=True))

    def sortingMapKeys(self) -> Printer:
        return Printer(self._options._replace(sort_keys=True))

    def print(self, message: MessageOrBuilder) -> str:
        descriptor, source = reading.open_message(message)
        job = _Job(self._options)
        try:
            printed = job.message(
                descriptor, source, "" if self._options.compact else "\n", 0
            )
        except ValueError as error:
            raise InvalidProtocolBufferException(str(error)) from None
        for char, escape in _RESPELLED:
            if char in printed:
                printed = printed.replace(char, escape)
        return printed

    def appendTo(self, message: MessageOrBuilder, output: Appendable) -> None:
        output.write(self.print(message))

    def toDict(self, message: MessageOrBuilder) -> Any:
        """Return the JSON as plain values: a dict, unless the type is well known."""
        return json.loads(self.omittingInsignificantWhitespace().print(message))


DEFAULT_PRINTER: Final = Printer(_Options())


def _double(value: float) -> str:
    return double_text(value) if value - value == 0 else f'"{double_text(value)}"'


def _float(value: float) -> str:
    return float_text(value) if value - value == 0 else _double(value)


def _base64(value: bytes) -> str:
    padding = -len(value) % 3
    digits = binascii.b2a_base64(value, newline=False).decode()
    return f'"{digits[: len(digits) - padding]}{_PADDING * padding}"'


def _formatter(field: FieldDescriptor, enums_as_ints: bool) -> Callable[[Any], str]:
    if field.enum and field.enum.full_name == NULL_VALUE:
        return lambda value: "null"
    if field.enum and not enums_as_ints:
        names = {
            n: _quote(value.json_name) for n, value in field.enum.by_number.items()
        }
        return EnumNames(names).__getitem__
    match field.scalar:
        case scalars.String():
            return (
                (lambda value: _quote(text.from_upb(value)))
                if field.loose_text
                else _quote
            )
        case scalars.Bytes():
            return _base64
        case scalars.Boolean():
            return ("false", "true").__getitem__
        case scalars.Real():
            return _float if field.scalar is scalars.FLOAT else _double
        case scalars.Integer(bits=64):
            return '"%d"'.__mod__
    return str


def _has_only_rejects(descriptor: Descriptor, listed: Any, value: Any) -> bool:
    field = descriptor.by_number.get(listed.number)
    return bool(
        field and field in descriptor.closed_maps and not read_entries(field, value)
    )


# A field, its key with the colon, and how to print a scalar (of a map: the value).
_Step = tuple[FieldDescriptor, str, Any]


class _Job:
    """`newline` is a line break with the current indentation, or empty if compact."""

    def __init__(self, options: _Options) -> None:
        self._options = options
        self._always = options.always
        # A string, as it keeps its hash.
        self._plan_key = (
            f"JSON {options.proto_names} {options.enums_as_ints} {options.compact}"
        )
        self._extension_steps: dict[FieldDescriptor, _Step] = {}
        self._colon = ":" if options.compact else ": "
        self._comma = "," if options.compact else ", "
        self._indent = "" if options.compact else "  "

    def _step(self, field: FieldDescriptor) -> _Step:
        options = self._options
        name = field.name if options.proto_names else field.json_name
        value = field.entry[1] if field.is_map else field
        return (
            field,
            _quote(f"[{field.full_name}]" if field.is_extension else name)
            + self._colon,
            None if value.message else _formatter(value, options.enums_as_ints),
        )

    def _plan(self, descriptor: Descriptor) -> tuple[Shape | None, dict[int, _Step]]:
        steps = {field.number: self._step(field) for field in descriptor.fields}
        plan = descriptor.derived[self._plan_key] = shape_of(descriptor), steps
        return plan

    def _extension(self, field: FieldDescriptor) -> _Step:
        if field not in self._extension_steps:
            self._extension_steps[field] = self._step(field)
        return self._extension_steps[field]

    def _object(self, members: list[str], newline: str) -> str:
        if not newline:
            return f"{{{','.join(members)}}}"
        lines = f",{newline}  ".join(members)
        return f"{{{newline}  {lines}{newline}}}" if members else f"{{{newline}}}"

    def message(
        self,
        descriptor: Any,
        source: upb.Source,
        newline: str,
        depth: int,
        first: str = "",
    ) -> str:
        if depth > MAX_DEPTH:
            raise too_deep("print")
        shape, steps = descriptor.derived.get(self._plan_key) or self._plan(descriptor)
        if shape:
            return self._well_known(shape, steps, source, newline, depth)
        listed = source.fields() if type(source) is Built else upb.list_fields(source)
        if descriptor.closed_maps:
            listed = [
                pair for pair in listed if not _has_only_rejects(descriptor, *pair)
            ]
        if self._always:
            listed = self._with_defaults(descriptor, source, listed)
        inner = newline + self._indent
        members = [first] if first else []
        for declared, value in listed:
            field, key, scalar = steps.get(declared.number) or self._extension(
                reading.extension(source, descriptor, declared)
            )
            if field.repeated:
                members.append(key + self._several(field, scalar, value, inner, depth))
            elif scalar:
                members.append(key + scalar(value))
            else:
                members.append(
                    key + self.message(field.message, value, inner, depth + 1)
                )
        return self._object(members, newline) if newline else f"{{{','.join(members)}}}"

    def _with_defaults(
        self, descriptor: Descriptor, source: upb.Source, listed: list[tuple[Any, Any]]
    ) -> list[tuple[Any, Any]]:
        found = {declared.number: (declared, value) for declared, value in listed}
        for field in filter(self._options.always, descriptor.fields):
            found.setdefault(
                field.number, (field, [] if field.repeated else field.default)
            )
        return [found[number] for number in sorted(found)]

    def _several(
        self, field: FieldDescriptor, scalar: Any, values: Any, newline: str, depth: int
    ) -> str:
        if field.is_map:
            return self._map(
                field, scalar, read_entries(field, values), newline, depth + 2
            )
        if scalar:
            return f"[{self._comma.join(map(scalar, values[:]))}]"
        printed = []
        for each in values[:]:
            printed.append(self.message(field.message, each, newline, depth + 1))
        return f"[{self._comma.join(printed)}]"

    def _map(
        self,
        field: FieldDescriptor,
        scalar: Any,
        entries: dict[Any, Any],
        newline: str,
        depth: int,
    ) -> str:
        key_field, value_field = field.entry
        is_text = key_field.scalar is scalars.STRING
        keys: Iterable[Any] = entries
        if self._options.sort_keys:
            keys = sorted(entries) if is_text else sorted_keys(key_field, entries)
        inner, colon = newline + self._indent, self._colon
        members = []
        for key in keys:
            name = _quote(key) if is_text else f'"{key}"'.lower()
            if scalar:
                members.append(name + colon + scalar(entries[key]))
            else:
                child = self.message(value_field.message, entries[key], inner, depth)
                members.append(name + colon + child)
        return self._object(members, newline)

    def _well_known(
        self,
        shape: Shape,
        steps: dict[int, _Step],
        source: upb.Source,
        newline: str,
        depth: int,
    ) -> str:
        match shape:
            case Shape.WRAPPER:
                return str(steps[1][2](source.f1))
            case Shape.CONTAINER:
                field, _, scalar = steps[1]
                return self._several(field, scalar, source.f1, newline, depth)
            case Shape.TIMESTAMP:
                return f'"{times.timestamp_text(source.f1, source.f2)}"'
            case Shape.DURATION:
                return f'"{times.duration_text(source.f1, source.f2)}"'
            case Shape.FIELD_MASK:
                return _quote(mask_paths.to_json(source.f1))
            case Shape.ANY:
                return self._any(source, newline, depth)
        for declared, value in (
            source.fields() if type(source) is Built else upb.list_fields(source)
        ):
            field, _, scalar = steps[declared.number]
            if isinstance(value, float) and not math.isfinite(value):
                raise ValueError(f"a google.protobuf.Value cannot be {value} in JSON")
            if scalar:
                return str(scalar(value))
            return self.message(field.message, value, newline, depth + 1)
        return "null"

    def _any(self, source: upb.Source, newline: str, depth: int) -> str:
        if not (source.f1 or source.f2):
            return "{}"
        known = extensions_in(self._options.extensions)
        descriptor, content = reading.unpack(source, self._options.types, known)
        first = f'"@type"{self._colon}{_quote(source.f1)}'
        if not shape_of(descriptor):
            return self.message(descriptor, content, newline, depth + 1, first)
        value = self.message(descriptor, content, newline + self._indent, depth + 1)
        return self._object([first, f'"value"{self._colon}{value}'], newline)
