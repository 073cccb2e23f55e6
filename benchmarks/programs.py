"""Writes, for any schema, the straight-line code that a user of each library would."""

import protobuf
from google.protobuf.descriptor import FieldDescriptor
from protobuf._sanitization import escape_message_attr

from protoc_gen_frozenpb.naming import camel_case

from .libraries import OURS, PY, UPB


def is_map(field):
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def real_oneof(field):
    oneof = field.containing_oneof
    return oneof if oneof and not oneof.name.startswith("_") else None


def _is_wide_text(value):
    return isinstance(value, str) and not value.isascii()


def attribute(library, declared):
    return escape_message_attr(declared.name) if library == PY else declared.name


def read_expression(library, owner, field, getters=False):
    if library != OURS or not getters:
        # A slice is upb's fastest way through a list.
        sliced = library == UPB and field.is_repeated and not is_map(field)
        return f"{owner}.{attribute(library, field)}{'[:]' * sliced}"
    suffix = "Map" if is_map(field) else "List" if field.is_repeated else ""
    return f"{owner}.get{camel_case(field.name)}{suffix}()"


class Program:
    def __init__(self, library, schemas):
        self.library, self.schemas = library, schemas
        self.names = {"Oneof": protobuf.Oneof}

    def constant(self, value):
        name = f"K{len(self.names)}"
        self.names[name] = value
        return name

    def compile(self, source, name="job"):
        exec(source, self.names)
        return self.names[name]


def program(library, shape, body, **names):
    """Compile the lines of a job, which may use `parse`, `data` and the names given."""
    made = Program(library, shape.schemas)
    made.names |= {"parse": shape.parser(library), "data": shape.data, **names}
    return made.compile("def job():\n" + "\n".join(f"    {line}" for line in body))


def on_a_record(shape, bodies, **names):
    """Compile each library's job, in which `parse` and `data` are those of a record."""
    return {
        library: program(
            library,
            shape,
            body,
            **{
                "parse": shape.parser(library, shape.record_type),
                "data": shape.record_data,
                "cls": shape.schemas.find(library, shape.record_type),
                "m": shape.parser(library, shape.record_type)(shape.record_data),
                **names,
            },
        )
        for library, body in bodies.items()
    }


class Reader(Program):
    """Reads every field. With a list to fill, the same code shows what it read."""

    def __init__(self, library, schemas, descriptor, seen=None, getters=False):
        super().__init__(library, schemas)
        self._getters = getters
        self._use = (
            "value = {}" if seen is None else self.constant(seen.append) + "({})"
        )
        self._functions = {}
        self._pending = []
        entry = self._function(descriptor)
        sources = [self._define(each) for each in self._pending]
        self.read = self.compile("\n".join(sources), entry)

    def _function(self, descriptor):
        if descriptor not in self._functions:
            self._functions[descriptor] = f"read{len(self._functions)}"
            self._pending.append(descriptor)
        return self._functions[descriptor]

    def _visit(self, field, expression):
        if field.message_type:
            return f"{self._function(field.message_type)}({expression})"
        return self._use.format(expression)

    def _define(self, descriptor):
        lines = [
            line
            for f in descriptor.fields
            if not real_oneof(f)
            for line in self._field(f)
        ]
        for oneof in descriptor.oneofs:
            if real_oneof(oneof.fields[0]):
                lines += self._oneof(oneof)
        for extension in self.schemas.pool.FindAllExtensions(descriptor):
            form = {OURS: "m.getExtension({})", UPB: "m.Extensions[{}]", PY: "m[{}]"}
            handle = self.constant(self.schemas.handle(self.library, extension))
            lines.append(self._visit(extension, form[self.library].format(handle)))
        body = "\n".join(f"    {line}" for line in lines or ["pass"])
        return f"def {self._functions[descriptor]}(m):\n{body}"

    def _field(self, field):
        value = read_expression(self.library, "m", field, self._getters)
        if is_map(field):
            element = field.message_type.fields_by_name["value"]
            if self.library == UPB:
                return [
                    f"for k in (entries := {value}):",
                    "    " + self._visit(element, "entries[k]"),
                ]
            return [f"for k, v in {value}.items():", "    " + self._visit(element, "v")]
        if field.is_repeated:
            return [f"for v in {value}:", "    " + self._visit(field, "v")]
        if not field.message_type:
            return [self._visit(field, value)]
        present = {
            OURS: f"m.has{camel_case(field.name)}()",
            UPB: f"m.HasField({field.name!r})",
            PY: f"{value} is not None",
        }
        return [f"if {present[self.library]}:", "    " + self._visit(field, value)]

    def _oneof(self, oneof):
        library, camel = self.library, camel_case(oneof.name)
        lines = [
            {
                OURS: (
                    f"case = m.get{camel}Case()"
                    if self._getters
                    else f"case = m.{oneof.name}_case"
                ),
                UPB: f"case = m.WhichOneof({oneof.name!r})",
                PY: f"case = (o := m.{attribute(PY, oneof)}) and o.field",
            }[library]
        ]
        for index, field in enumerate(oneof.fields):
            test = f"== {field.name!r}"
            if library == OURS:
                cases = getattr(
                    self.schemas.find(OURS, oneof.containing_type), f"{camel}Case"
                )
                test = f"is {self.constant(cases.forNumber(field.number))}"
            value = (
                "o.value"
                if library == PY
                else read_expression(library, "m", field, self._getters)
            )
            lines += f"{'elif' if index else 'if'} case {test}:", "    " + self._visit(
                field, value
            )
        return lines


class Maker(Program):
    """Spells the building of a message that equals one of Google's."""

    def __init__(self, library, schemas, builders=False):
        super().__init__(library, schemas)
        self._builders = builders and library == OURS

    def cls(self, descriptor):
        return self.constant(self.schemas.find(self.library, descriptor))

    def value(self, field, value):
        if field.message_type:
            return self.message(value)
        if field.enum_type and self.library != UPB:
            return self.constant(
                self.schemas.find(self.library, field.enum_type)(value)
            )
        if _is_wide_text(value):
            # upb leaves a string's UTF-8 on it, so it would encode a constant only once.
            return f"{self.constant(value + ' ')}[:-1]"
        return self.constant(value)

    def whole(self, field, value):
        if is_map(field):
            element = field.message_type.fields_by_name["value"]
            return (
                "{"
                + ", ".join(f"{k!r}: {self.value(element, value[k])}" for k in value)
                + "}"
            )
        if field.is_repeated and (
            field.message_type or field.enum_type or any(map(_is_wide_text, value))
        ):
            return "[" + ", ".join(self.value(field, each) for each in value) + "]"
        return (
            self.constant(list(value))
            if field.is_repeated
            else self.value(field, value)
        )

    def keywords(self, message):
        for field, value in message.ListFields():
            spelled = self.whole(field, value)
            if self.library == PY and (oneof := real_oneof(field)):
                yield f"{attribute(PY, oneof)}=Oneof({field.name!r}, {spelled})"
            else:
                yield f"{attribute(self.library, field)}={spelled}"

    def message(self, message):
        if not self._builders:
            return (
                f"{self.cls(message.DESCRIPTOR)}({', '.join(self.keywords(message))})"
            )
        calls = "".join(self.call(*pair) for pair in message.ListFields())
        return f"{self.cls(message.DESCRIPTOR)}.newBuilder(){calls}.build()"

    def call(self, field, value):
        verb = "putAll" if is_map(field) else "addAll" if field.is_repeated else "set"
        return f".{verb}{camel_case(field.name)}({self.whole(field, value)})"

    def in_place(self, target, message):
        """upb's other way, often its fastest: assign into a message that exists."""
        for field, value in message.ListFields():
            place = f"{target}.{field.name}"
            if is_map(field):
                element = field.message_type.fields_by_name["value"]
                for key in value:
                    if hasattr(value[key], "ListFields"):
                        yield from self._child(f"{place}[{key!r}]", value[key], target)
                    else:
                        yield f"{place}[{key!r}] = {self.value(element, value[key])}"
            elif field.is_repeated and field.message_type:
                for each in value:
                    yield from self._child(f"{place}.add()", each, target)
            elif field.is_repeated:
                yield f"{place}.extend({self.whole(field, value)})"
            elif field.type == FieldDescriptor.TYPE_MESSAGE:
                yield from self._child(place, value, target)
            else:
                yield f"{place} = {self.value(field, value)}"

    def through_builders(self, target, message):
        """Our other way: fill a builder, and the live builders of its children."""
        for field, value in message.ListFields():
            stem = camel_case(field.name)
            if not field.message_type or is_map(field):
                yield f"{target}{self.call(field, value)}"
                continue
            for each in value if field.is_repeated else [value]:
                verb = "add" if field.is_repeated else "get"
                yield f"{target}_ = {target}.{verb}{stem}Builder()"
                yield from self.through_builders(f"{target}_", each)

    def _child(self, place, message, parent):
        yield f"{parent}_ = {place}"
        yield from self.in_place(f"{parent}_", message)
        if not message.ListFields():
            yield f"{parent}_.SetInParent()"
