"""Prints the text format, straight from upb's messages."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, NamedTuple

from ..core.map_field import read_entries, sorted_keys
from ..core.readable import MessageOrBuilder
from ..core.registry import ExtensionRegistry, extensions_in
from ..core.unknown import UnknownFieldSet, read_unknown
from ..errors import InvalidProtocolBufferException, too_deep
from ..reflection.type_registry import NO_TYPES, TypeRegistry, checked_registry
from ..schema.descriptors import Descriptor, FieldDescriptor
from ..wire import escapes, scalars, text, upb
from ..wire.encoding import MAX_DEPTH
from . import reading
from .documents import Appendable
from .floats import double_text, float_text

_DEEPEST_INDENT: Final = 2 * MAX_DEPTH


class _Options(NamedTuple):
    escape_non_ascii: bool = True
    single_line: bool = False
    unknown_fields: bool = True
    types: TypeRegistry = NO_TYPES
    extensions: ExtensionRegistry | None = None


class Printer:
    """Immutable: each option returns a new printer."""

    def __init__(self, options: _Options) -> None:
        self._options = options

    def escapingNonAscii(self, escape: bool) -> Printer:
        return Printer(self._options._replace(escape_non_ascii=escape))

    def emittingSingleLine(self, singleLine: bool) -> Printer:
        return Printer(self._options._replace(single_line=singleLine))

    def omittingUnknownFields(self) -> Printer:
        """Leave out unknown fields, which no text parser reads back."""
        return Printer(self._options._replace(unknown_fields=False))

    def usingTypeRegistry(self, registry: TypeRegistry) -> Printer:
        """Expand each Any whose type is in the registry."""
        return Printer(self._options._replace(types=checked_registry(registry)))

    def usingExtensionRegistry(self, registry: ExtensionRegistry) -> Printer:
        """Know these extensions inside an expanded Any."""
        extensions_in(registry)
        return Printer(self._options._replace(extensions=registry))

    def printToString(self, message: MessageOrBuilder | UnknownFieldSet) -> str:
        job = _Job(self._options)
        if isinstance(message, UnknownFieldSet):
            job.unknown(message, "")
        else:
            job.message(*reading.open_message(message), "")
        return job.result()

    def print(
        self, message: MessageOrBuilder | UnknownFieldSet, output: Appendable
    ) -> None:
        output.write(self.printToString(message))

    def shortDebugString(self, message: MessageOrBuilder | UnknownFieldSet) -> str:
        return self.emittingSingleLine(True).printToString(message).rstrip(" ")

    def printFieldToString(self, field: FieldDescriptor, value: Any) -> str:
        """Print one field, given a value of the form that `getField` returns."""
        job = _Job(self._options)
        for element in value if field.repeated else [value]:
            if field.message:
                job.child(_label(field), *reading.open_message(element), "")
            else:
                job.lines.append(f"{_label(field)}: {self._scalar(field, element)}")
        return job.result()

    def printField(
        self, field: FieldDescriptor, value: Any, output: Appendable
    ) -> None:
        output.write(self.printFieldToString(field, value))

    def printFieldValue(
        self, field: FieldDescriptor, value: Any, output: Appendable
    ) -> None:
        output.write(
            self.printToString(value) if field.message else self._scalar(field, value)
        )

    def _scalar(self, field: FieldDescriptor, value: Any) -> str:
        formatter = _formatter(field, self._options.escape_non_ascii)
        return formatter(value.getNumber() if field.enum else value)


DEFAULT_PRINTER: Final = Printer(_Options())


def extension_name(field: FieldDescriptor) -> str:
    """A MessageSet's item goes by the name of its type."""
    if field.owner.is_message_set and field.message and field.parent is field.message:
        return field.message.full_name
    return field.full_name


def _label(field: FieldDescriptor) -> str:
    return f"[{extension_name(field)}]" if field.is_extension else field.spoken_name


def _formatter(field: FieldDescriptor, escape_non_ascii: bool) -> Callable[[Any], str]:
    if field.enum:
        names = {number: value.name for number, value in field.enum.by_number.items()}
        return reading.EnumNames(names).__getitem__
    match field.scalar:
        case scalars.String():
            escape = (
                escapes.escape_text if escape_non_ascii else escapes.escape_only_ascii
            )
            if field.loose_text:
                return lambda value: f'"{escape(text.from_upb(value))}"'
            return lambda value: f'"{escape(value)}"'
        case scalars.Bytes():
            return lambda value: f'"{escapes.escape_bytes(value)}"'
        case scalars.Boolean():
            return ("false", "true").__getitem__
        case scalars.Real():
            return float_text if field.scalar is scalars.FLOAT else double_text
    return str


# A field, its label, how to print a scalar (of a map: the value), and a map's key.
_Step = tuple[FieldDescriptor, str, Any, Any]


def _step(field: FieldDescriptor, escape_non_ascii: bool) -> _Step:
    key, value = field.entry if field.is_map else (None, field)
    return (
        field,
        _label(field),
        None if value.message else _formatter(value, escape_non_ascii),
        key and _formatter(key, escape_non_ascii),
    )


class _Job:
    def __init__(self, options: _Options) -> None:
        self.lines: list[str] = []
        self._options = options
        self._plan_key = f"text {options.escape_non_ascii}"  # a string keeps its hash
        self._expands_any = options.types is not NO_TYPES
        self._unknown_in = upb.unknown_reader()

    def result(self) -> str:
        if self._options.single_line:
            return "".join([line.lstrip(" ") + " " for line in self.lines])
        return "\n".join([*self.lines, ""])

    def _plan(self, descriptor: Descriptor) -> dict[int, _Step]:
        escape = self._options.escape_non_ascii
        plan = {field.number: _step(field, escape) for field in descriptor.fields}
        descriptor.derived[self._plan_key] = plan
        return plan

    def message(self, descriptor: Descriptor, source: upb.Source, indent: str) -> None:
        if len(indent) > _DEEPEST_INDENT:
            raise too_deep("print")
        if self._expands_any and descriptor.full_name == reading.ANY:
            if self._expand(source, indent):
                return
        built = type(source) is reading.Built
        plan = descriptor.derived.get(self._plan_key) or self._plan(descriptor)
        add = self.lines.append
        for listed, value in source.fields() if built else upb.list_fields(source):
            field, label, scalar, key = plan.get(listed.number) or _step(
                reading.extension(source, descriptor, listed),
                self._options.escape_non_ascii,
            )
            if not field.repeated:
                if scalar:
                    add(f"{indent}{label}: {scalar(value)}")
                else:
                    self.child(label, field.message, value, indent)
            elif key:
                self._map(field, label, scalar, key, value, indent)
            elif scalar:
                head = f"{indent}{label}: "
                self.lines += [head + each for each in map(scalar, value[:])]
            else:
                for each in value[:]:
                    self.child(label, field.message, each, indent)
        if self._options.unknown_fields:
            if built:
                self.unknown(source.message.getUnknownFields(), indent)
            elif (
                descriptor.closed_maps
                or descriptor.is_message_set
                or len(self._unknown_in(source))
            ):
                self.unknown(read_unknown(descriptor, source), indent)

    def child(
        self, label: str, descriptor: Any, source: upb.Source, indent: str
    ) -> None:
        self.lines.append(f"{indent}{label} {{")
        self.message(descriptor, source, indent + "  ")
        self.lines.append(indent + "}")

    def _map(
        self,
        field: FieldDescriptor,
        label: str,
        scalar: Any,
        key: Any,
        entries: Any,
        indent: str,
    ) -> None:
        key_field, value_field = field.entry
        values = read_entries(field, entries)
        add, inner = self.lines.append, indent + "  "
        for each in sorted_keys(key_field, values):
            add(f"{indent}{label} {{")
            add(f"{inner}key: {key(each)}")
            if scalar:
                add(f"{inner}value: {scalar(values[each])}")
            else:
                self.child("value", value_field.message, values[each], inner)
            add(indent + "}")

    def _expand(self, source: upb.Source, indent: str) -> bool:
        known = extensions_in(self._options.extensions)
        try:
            descriptor, content = reading.unpack(source, self._options.types, known)
        except InvalidProtocolBufferException:
            return False
        self.child(f"[{source.f1}]", descriptor, content, indent)
        return True

    def unknown(self, fields: UnknownFieldSet, indent: str) -> None:
        add = self.lines.append
        for number, field in fields.asMap().items():
            head = f"{indent}{number}"
            self.lines += [f"{head}: {each}" for each in field.getVarintList()]
            self.lines += [f"{head}: 0x{each:08x}" for each in field.getFixed32List()]
            self.lines += [f"{head}: 0x{each:016x}" for each in field.getFixed64List()]
            for data in field.getLengthDelimitedList():
                if (inner := _as_message(data, indent)) is None:
                    add(f'{head}: "{escapes.escape_bytes(data)}"')
                else:
                    self._unknown_block(f"{head}:", inner, indent)
            for group in field.getGroupList():
                self._unknown_block(head, group, indent)

    def _unknown_block(self, head: str, fields: UnknownFieldSet, indent: str) -> None:
        self.lines.append(head + " {")
        self.unknown(fields, indent + "  ")
        self.lines.append(indent + "}")


def _as_message(data: bytes, indent: str) -> UnknownFieldSet | None:
    """Java shows unknown bytes as a message whenever they parse as one."""
    if len(indent) >= _DEEPEST_INDENT:
        return None
    try:
        return UnknownFieldSet.parseFrom(data)
    except InvalidProtocolBufferException:
        return None
