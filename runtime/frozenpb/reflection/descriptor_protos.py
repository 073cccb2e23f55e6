"""Between descriptors and the messages of descriptor.proto."""

from __future__ import annotations

from typing import Any, Final
from weakref import WeakValueDictionary

from ..codec.parse import parse_partial
from ..codec.spans import NO_EXTENSIONS, Scope
from ..codec.wire import MAX_DEPTH, MAX_FIELD_NUMBER
from ..core.in_use import note_built
from ..core.tables import scope_for
from ..errors import DescriptorValidationException, wrong_type
from ..schema import declared
from ..schema.descriptors import FileDescriptor, GenericDescriptor
from ..wkt import descriptor_fpb

_CLASSES: Final[dict[type, Any]] = {
    declared.FileProto: descriptor_fpb.FileDescriptorProto,
    declared.MessageProto: descriptor_fpb.DescriptorProto,
    declared.FieldProto: descriptor_fpb.FieldDescriptorProto,
    declared.OneofProto: descriptor_fpb.OneofDescriptorProto,
    declared.EnumProto: descriptor_fpb.EnumDescriptorProto,
    declared.EnumValueProto: descriptor_fpb.EnumValueDescriptorProto,
    declared.ServiceProto: descriptor_fpb.ServiceDescriptorProto,
    declared.MethodProto: descriptor_fpb.MethodDescriptorProto,
}

# Equal input gives one descriptor, so that an unpickled message equals its original.
_BUILT: Final[WeakValueDictionary[Any, FileDescriptor]] = WeakValueDictionary()


def as_message(proto: declared.Proto, scope: Scope = NO_EXTENSIONS) -> Any:
    return parse_partial(_CLASSES[type(proto)]._TABLE, proto.data, scope, MAX_DEPTH)


def freeze_declaration(descriptor: GenericDescriptor) -> Any:
    """Return a declaration as our message, with the custom options that it can see."""
    file = descriptor.file
    if file.options_scope is None:
        file.options_scope = _custom_options(file)
    return as_message(descriptor.proto, file.options_scope)


def _custom_options(file: FileDescriptor) -> Scope:
    options_file = descriptor_fpb.FileOptions.getDescriptor().file
    extensions = file.option_fields.values()
    scope = scope_for(f for f in extensions if f.owner.file is options_file)
    scope.lenient = True
    return scope


def build_file(
    proto: descriptor_fpb.FileDescriptorProto,
    dependencies: tuple[FileDescriptor, ...],
    allow_unknown: bool,
) -> FileDescriptor:
    if not isinstance(proto, descriptor_fpb.FileDescriptorProto):
        raise wrong_type("buildFrom", "frozenpb.wkt.FileDescriptorProto", proto)
    given = {dependency.name for dependency in dependencies}
    for index in proto.getPublicDependencyList():
        if not 0 <= index < proto.getDependencyCount():
            raise DescriptorValidationException(
                proto.name, "Invalid public dependency.", proto
            )
        name = proto.getDependency(index)
        if name not in given and not allow_unknown:
            problem = f"Invalid public dependency: {name}"
            raise DescriptorValidationException(proto.name, problem, proto)
    key = proto.toByteArray(), dependencies
    file = _BUILT.get(key)
    if file is None or (file.has_placeholders and not allow_unknown):
        linked = FileDescriptor(*key, placeholder_file if allow_unknown else None)
        file = _BUILT.setdefault(key, linked)
        note_built(file)
    return file


def placeholder_file(full_name: str, is_enum: bool) -> FileDescriptor:
    """Declare a missing type as Java does: a message of extensions, or an enum of 0."""
    # Stored pickles name this function and its module.
    package, _, name = full_name.rpartition(".")
    proto = descriptor_fpb.FileDescriptorProto.newBuilder()
    proto.setName(f"{full_name}.placeholder.proto").setPackage(package)
    if is_enum:
        enum = proto.addEnumTypeBuilder().setName(name)
        enum.addValueBuilder().setName("PLACEHOLDER_VALUE").setNumber(0)
    else:
        message = proto.addMessageTypeBuilder().setName(name)
        message.addExtensionRangeBuilder().setStart(1).setEnd(MAX_FIELD_NUMBER + 1)
    file = FileDescriptor(proto.build().toByteArray(), ())
    file.is_placeholder = True
    return _BUILT.setdefault((full_name, is_enum), file)
