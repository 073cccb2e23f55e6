"""Turns JSON into wire bytes, which upb then parses."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, Final, NamedTuple, TypeVar

from ..core import parsing
from ..core.builder import Builder
from ..core.message import Message
from ..core.registry import ExtensionRegistry, extensions_in
from ..errors import InvalidProtocolBufferException, show, wrong_type
from ..reflection.type_registry import NO_TYPES, TypeRegistry, checked_registry
from ..schema.descriptors import Descriptor, FieldDescriptor
from ..wire import encoding, scalars
from ..wire.encoding import VARINT
from . import json_values, mask_paths, times
from .documents import Document, text_of
from .json_shapes import NULL_VALUE, Shape, shape_of
from .json_values import Number, UnknownEnumValue, is_text, mismatch

M = TypeVar("M", bound=Message)

_BOOLEAN_KEYS: Final = {"true": True, "false": False}


class _Options(NamedTuple):
    types: TypeRegistry = NO_TYPES
    extensions: ExtensionRegistry | None = None
    ignore_unknown: bool = False
    depth_limit: int = encoding.MAX_DEPTH


class Parser:
    """Immutable: each option returns a new parser."""

    def __init__(self, options: _Options) -> None:
        self._options = options

    def usingTypeRegistry(self, registry: TypeRegistry) -> Parser:
        return Parser(self._options._replace(types=checked_registry(registry)))

    def usingExtensionRegistry(self, registry: ExtensionRegistry) -> Parser:
        extensions_in(registry)
        return Parser(self._options._replace(extensions=registry))

    def ignoringUnknownFields(self) -> Parser:
        """Skip unknown fields, and the unknown values of enums."""
        return Parser(self._options._replace(ignore_unknown=True))

    def usingRecursionLimit(self, limit: int) -> Parser:
        return Parser(
            self._options._replace(depth_limit=encoding.checked_depth_limit(limit))
        )

    def merge(self, json: Document, builder: Builder) -> None:
        """Set fields that the builder lacks. An error leaves it as it was."""
        self.mergeDict(_load(json), builder)

    def mergeDict(self, value: object, builder: Builder) -> None:
        """Merge JSON that is already plain Python values."""
        if not isinstance(builder, Builder):
            raise wrong_type("merge", "a builder", builder)
        descriptor = builder.getDescriptorForType()
        taken = [] if shape_of(descriptor) else builder._layout.set_fields(builder)
        data = _Job(self._options).run(descriptor, value, [f.descriptor for f in taken])
        builder._merge_bytes(data, extensions_in(self._options.extensions))

    def parse(self, json: Document, messageClass: type[M]) -> M:
        return self.parseDict(_load(json), messageClass)

    def parseDict(self, value: object, messageClass: type[M]) -> M:
        if not (isinstance(messageClass, type) and issubclass(messageClass, Message)):
            raise wrong_type("parse", "a message class", messageClass)
        data = _Job(self._options).run(messageClass._layout.descriptor, value, [])
        return parsing.parse(
            messageClass, data, self._options.extensions, partial=False
        )


DEFAULT_PARSER: Final = Parser(_Options())


def _load(document: Document) -> object:
    try:
        return json_values.load(text_of(document))
    except ValueError as error:
        raise InvalidProtocolBufferException(f"Invalid JSON: {error}") from None


# A field; for a scalar, its encoder; what only one key of an object may set (the field
# or its oneof); and whether null is a value. A plain tuple unpacks fastest.
_Step = tuple[FieldDescriptor, Callable[[Any], bytes] | None, object, bool]


def _step(field: FieldDescriptor) -> _Step:
    named = field.message or field.enum
    nullable = bool(named and named.full_name in (NULL_VALUE, "google.protobuf.Value"))
    encode = None if field.message else json_values.encoder(field)
    return field, encode, field.oneof or field, nullable and not field.repeated


def _plan(descriptor: Descriptor) -> tuple[Shape | None, dict[Any, _Step]]:
    pairs = list(zip(descriptor.fields, _steps(descriptor), strict=True))
    steps = {field.name: step for field, step in pairs}
    steps |= {field.json_name: step for field, step in pairs}
    plan = descriptor.derived[_plan] = shape_of(descriptor), steps
    return plan


def _steps(descriptor: Descriptor) -> list[_Step]:
    steps: list[_Step] | None = descriptor.derived.get(_steps)
    if steps is None:
        steps = descriptor.derived[_steps] = list(map(_step, descriptor.fields))
    return steps


def _members(value: object) -> Mapping[Any, Any]:
    if type(value) is not dict and not isinstance(value, Mapping):
        raise mismatch("an object", value)
    return value


class _Job:
    def __init__(self, options: _Options) -> None:
        self._options = options
        self._depth_limit = options.depth_limit
        self._path: list[str] = []  # filled, inside out, while an error unwinds
        # Java prints an extension under its short name, so both are read.
        self._extensions = {
            (field.owner, name): field
            for field in extensions_in(options.extensions)
            for name in (field.json_name, f"[{field.full_name}]")
        }

    def run(
        self, descriptor: Descriptor, value: object, taken: list[FieldDescriptor]
    ) -> bytes:
        try:
            return self._message(descriptor, value, 0, {f.oneof or f for f in taken})
        except ValueError as error:
            path = (
                "".join(reversed(self._path)).removeprefix(".") or descriptor.full_name
            )
            problem = (
                "a string has a lone surrogate"
                if isinstance(error, UnicodeError)
                else error
            )
            raise InvalidProtocolBufferException(f"{path}: {problem}") from None

    def _message(
        self, descriptor: Any, value: object, depth: int, taken: set[object]
    ) -> bytes:
        if depth > self._depth_limit:
            raise self._too_deep()
        shape, steps = descriptor.derived.get(_plan) or _plan(descriptor)
        out: list[bytes] = []
        if shape:
            self._well_known(shape, descriptor, value, depth, out)
            return b"".join(out)
        for key, member in (value if type(value) is dict else _members(value)).items():
            try:
                step = steps.get(key) or self._unlisted(descriptor, key)
                if step is None:
                    continue
                field, encode, place, takes_null = step
                if member is None and not takes_null:
                    continue
                if place in taken:
                    what = (
                        f"The oneof {field.oneof.name}"
                        if field.oneof
                        else f"Field {field}"
                    )
                    raise ValueError(f"{what} has already been set.")
                taken.add(place)
                if field.repeated:
                    self._several(step, member, depth, out)
                elif encode and not field.enum:
                    out += field.tag, encode(member)
                else:
                    self._one(step, member, depth, out)
            except ValueError:
                self._path.append(f".{key}"[:200])
                raise
        return b"".join(out)

    def _too_deep(self) -> ValueError:
        return ValueError(f"messages are nested more than {self._depth_limit} deep")

    def _unlisted(self, descriptor: Descriptor, key: Any) -> _Step | None:
        if extension := self._extensions.get((descriptor, key)):
            return _step(extension)
        if self._options.ignore_unknown:
            return None
        raise ValueError(
            f"Cannot find field: {show(key)} in message {descriptor.full_name}"
        )

    def _one(self, step: _Step, value: object, depth: int, out: list[bytes]) -> bool:
        """Write one value, and tell whether there was one to write."""
        field, encode, _, _ = step
        if encode:
            try:
                out += field.tag, encode(value)
            except UnknownEnumValue:
                if not self._options.ignore_unknown:
                    raise
                return False
            return True
        out += field.framed(self._message(field.message, value, depth + 1, set()))
        return True

    def _several(
        self, step: _Step, values: object, depth: int, out: list[bytes]
    ) -> None:
        field, encode, _, _ = step
        if field.is_map:
            self._map(field, _members(values), depth + 1, out)
            return
        if not isinstance(values, (list, tuple)):
            raise mismatch("an array", values)
        for index, value in enumerate(values):
            try:
                if encode and not field.enum:
                    out += field.tag, encode(value)
                else:
                    self._one(step, value, depth, out)
            except ValueError:
                self._path.append(f"[{index}]")
                raise

    def _map(
        self,
        field: FieldDescriptor,
        entries: Mapping[Any, Any],
        depth: int,
        out: list[bytes],
    ) -> None:
        if entries and depth > self._depth_limit:
            raise self._too_deep()
        key_step, value_step = _steps(field.getMessageType())
        is_boolean = key_step[0].scalar is scalars.BOOL
        for key, value in entries.items():
            entry: list[bytes] = []
            try:
                self._one(
                    key_step,
                    _BOOLEAN_KEYS.get(key, key) if is_boolean else key,
                    depth,
                    entry,
                )
                if self._one(value_step, value, depth, entry):
                    data = b"".join(entry)
                    out += field.tag, VARINT[len(data)], data
            except ValueError:
                self._path.append(f"[{show(key)}]")
                raise

    def _well_known(
        self,
        shape: Shape,
        descriptor: Descriptor,
        value: Any,
        depth: int,
        out: list[bytes],
    ) -> None:
        steps = _steps(descriptor)
        if shape is Shape.VALUE:
            self._one(steps[_kind_of_value(value)], value, depth, out)
        elif shape is Shape.WRAPPER:
            self._one(steps[0], value, depth, out)
        elif shape is Shape.CONTAINER:
            self._several(steps[0], value, depth, out)
        elif shape is Shape.ANY:
            self._any(steps[0], _members(value), depth, out)
        elif not is_text(value):
            raise mismatch(f"a string for {descriptor.full_name}", value)
        elif shape is Shape.FIELD_MASK:
            self._several(steps[0], mask_paths.from_json(value), depth, out)
        else:
            parse = (
                times.parse_timestamp
                if shape is Shape.TIMESTAMP
                else times.parse_duration
            )
            for step, number in zip(steps, parse(value), strict=True):
                out += step[0].tag, VARINT[number]

    def _any(
        self, url_step: _Step, members: Mapping[Any, Any], depth: int, out: list[bytes]
    ) -> None:
        if not members:
            return
        if not is_text(url := members.get("@type")):
            raise mismatch('a type url as "@type"', url)
        content = self._options.types.getDescriptorForTypeUrl(str(url))
        if content is None:
            raise ValueError(f"Cannot resolve type: {show(url)}")
        rest = {key: value for key, value in members.items() if key != "@type"}
        if not shape_of(content):
            data = self._message(content, rest, depth + 1, set())
        else:
            data = (
                self._message(content, rest.pop("value"), depth + 1, set())
                if "value" in rest
                else b""
            )
            for key in rest:
                self._unlisted(content, key)
        self._one(url_step, url, depth, out)
        out += b"\x12", encoding.delimited(data)


def _kind_of_value(value: object) -> int:
    """Return the index of the field of google.protobuf.Value that takes this."""
    if value is None:
        return 0
    if isinstance(value, str):
        return 1 if type(value) is Number else 2
    if isinstance(value, bool):
        return 3
    if isinstance(value, Mapping):
        return 4
    if isinstance(value, float) and not math.isfinite(value):
        raise mismatch("a finite number", value)
    return 5 if isinstance(value, list | tuple) else 1
