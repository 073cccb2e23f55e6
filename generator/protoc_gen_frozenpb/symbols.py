"""The Python name of everything that a schema declares, scope by scope."""

from __future__ import annotations

import re
from functools import cached_property

from frozenpb import gencode
from frozenpb.schema.descriptors import (
    Descriptor,
    EnumDescriptor,
    EnumValueDescriptor,
    FieldDescriptor,
    FileDescriptor,
    OneofDescriptor,
    ServiceDescriptor,
)

from . import naming
from .accessors import BUFFER, has_buffer
from .naming import Namespace, camel_case
from .stems import (
    accessors,
    builder_base,
    choose_stems,
    members_of,
    message_base,
)

Type = Descriptor | EnumDescriptor

# What generated code binds in a module, and relies on in every scope.
OWN_NAMES = frozenset({"_FILE", "_rt", "_rpc", "_abc", "_builtins", "_enum", "_typing"})
_ENUM_MEMBERS = members_of(gencode.ProtocolMessageEnum) | OWN_NAMES | {"mro"}


def classes_in(scope: FileDescriptor | Descriptor) -> list[Descriptor]:
    return [message for message in scope.messages if not message.is_map_entry]


class ScopeNames:
    """The types and extensions of a file or a message."""

    def __init__(self, scope: FileDescriptor | Descriptor, space: Namespace) -> None:
        self.space = space
        messages = classes_in(scope)
        declared: list[Type] = [*messages, *scope.enums]
        self.types = space.claim_all({each: each.name for each in declared})
        self.or_builders = space.claim_all({m: f"{m.name}OrBuilder" for m in messages})

    def name_fields(
        self,
        space: Namespace,
        fields: tuple[FieldDescriptor, ...],
        extensions: tuple[FieldDescriptor, ...],
    ) -> None:
        numbered = {f: (f.name.upper(), f.number) for f in (*fields, *extensions)}
        stems = naming.numbered_if_shared(numbered)
        self.constants = space.claim_all({f: f"{stems[f]}_FIELD_NUMBER" for f in stems})
        handles = {field: (_handle_name(field), field.number) for field in extensions}
        self.handles = space.claim_all(naming.numbered_if_shared(handles))


def _handle_name(extension: FieldDescriptor) -> str:
    name = naming.lower_camel_case(extension.spoken_name)
    return f"{name}_" if name in naming.JAVA_KEYWORDS else name


class FileNames(ScopeNames):
    def __init__(self, file: FileDescriptor) -> None:
        super().__init__(file, Namespace(OWN_NAMES))
        # Outside a class, two leading underscores are harmless.
        for declared in self.types:
            if re.fullmatch("__.*[^_]_?", declared.name):
                self.types[declared] = declared.name
                self.space.taken.add(declared.name)
        self.outer_class = self.space.claim(_outer_class_name(file))
        self.public = [
            *self.types.values(),
            *self.or_builders.values(),
            self.outer_class,
        ]
        self.nests_types = not file.proto.options.java_multiple_files
        self.outer_space = Namespace(members_of(gencode.OuterClass) | OWN_NAMES)
        nested = [*self.types.values(), *self.or_builders.values()] * self.nests_types
        self.outer_types = self.outer_space.claim_all({name: name for name in nested})
        self.name_fields(self.outer_space, (), file.extensions)


def _outer_class_name(file: FileDescriptor) -> str:
    if file.proto.options.java_outer_classname:
        return naming.path_part(file.proto.options.java_outer_classname)
    name = camel_case(file.name.rpartition("/")[2].removesuffix(".proto"))
    if not file.features.java_old_outer_name:
        return f"{name}Proto"
    kinds = Descriptor, EnumDescriptor, ServiceDescriptor
    used = {each.name for each in file.symbols.values() if isinstance(each, kinds)}
    return f"{name}OuterClass" if not name or name in used else name


class MessageNames(ScopeNames):
    def __init__(self, message: Descriptor) -> None:
        self.message = message
        self.stems = choose_stems(message)
        pairs = [(m, each) for m in self.stems for each in accessors(m)]
        self.methods = {each.pattern.format(self.stems[m]) for m, each in pairs}
        buffers = {f: BUFFER.pattern.format(self.stems[f]) for f in message.fields}
        self.buffers = Namespace(self.methods).claim_all(
            {field: name for field, name in buffers.items() if has_buffer(field)}
        )
        self.methods.update(self.buffers.values())
        readers = {
            each.pattern.format(self.stems[m])
            for m, each in pairs
            if not each.on_builder
        }
        inherited = members_of(message_base(message)) | OWN_NAMES
        space = Namespace(inherited | readers | set(self.buffers.values()))
        super().__init__(message, space)
        self.cases = space.claim_all(
            {o: f"{self.stems[o]}Case" for o in message.oneofs}
        )
        self.name_fields(space, message.fields, message.extensions)
        self.properties = space.claim_all({f: f.name for f in message.fields})
        self.case_properties = space.claim_all(
            {o: f"{o.name}_case" for o in message.oneofs}
        )

    @cached_property
    def private_space(self) -> Namespace:
        return Namespace(self.space.taken | members_of(builder_base(self.message)))

    @cached_property
    def builder_members(self) -> frozenset[str]:
        return members_of(builder_base(self.message)) | self.methods

    def case_members(self, oneof: OneofDescriptor) -> dict[str, int]:
        space = _EnumNamespace(self.cases[oneof], _ENUM_MEMBERS)
        not_set = space.claim(f"{self.stems[oneof].upper()}_NOT_SET")
        wanted = {f: (f.name.upper(), f.number) for f in oneof.fields}
        names = space.claim_all(naming.numbered_if_shared(wanted))
        return {names[field]: field.number for field in oneof.fields} | {not_set: 0}


class _EnumNamespace(Namespace):
    def __init__(self, class_name: str, reserved: frozenset[str]) -> None:
        super().__init__(reserved)
        self._private = f"_{class_name}__"

    def legal(self, name: str) -> str:
        """Python's enums keep `_x_` for themselves, and skip what looks private."""
        kept = name[0] == name[-1] == "_" or name.startswith(self._private)
        return f"x{name}" if kept else naming.legal(name)


class EnumNames:
    def __init__(self, enum: EnumDescriptor, class_name: str) -> None:
        reserved = _ENUM_MEMBERS if enum.closed else _ENUM_MEMBERS | {"UNRECOGNIZED"}
        self.space = _EnumNamespace(class_name, reserved)
        values: tuple[EnumValueDescriptor, ...] = enum.values
        self.members = self.space.claim_all({v: v.name for v in values})
        self.constants = self.space.claim_all({v: f"{v.name}_VALUE" for v in values})


class Symbols:
    """The names of all files, worked out as they are asked for."""

    def __init__(self) -> None:
        self._files: dict[FileDescriptor, FileNames] = {}
        self._messages: dict[Descriptor, MessageNames] = {}

    def file(self, file: FileDescriptor) -> FileNames:
        if file not in self._files:
            self._files[file] = FileNames(file)
        return self._files[file]

    def message(self, message: Descriptor) -> MessageNames:
        if message not in self._messages:
            self._messages[message] = MessageNames(message)
        return self._messages[message]

    def around(self, declared: Type | FieldDescriptor) -> ScopeNames:
        parent = declared.parent
        return self.message(parent) if parent else self.file(declared.file)

    def _prefix(self, declared: Type) -> tuple[str, ...]:
        return self.path(declared.parent) if declared.parent else ()

    def path(self, declared: Type) -> tuple[str, ...]:
        """Return the names that lead from its module to a type."""
        return (*self._prefix(declared), self.around(declared).types[declared])

    def or_builder_path(self, message: Descriptor) -> tuple[str, ...]:
        return (*self._prefix(message), self.around(message).or_builders[message])
