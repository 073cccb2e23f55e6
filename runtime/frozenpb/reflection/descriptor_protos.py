"""Between descriptors and the messages of descriptor.proto."""

from __future__ import annotations

from typing import Any, Final
from weakref import WeakValueDictionary

from ..errors import DescriptorValidationException, wrong_type
from ..schema.descriptors import FileDescriptor, GenericDescriptor
from ..schema.mirror import Extensions, Purpose, mirror_of
from ..wkt import descriptor_fpb

# Equal input gives one descriptor, so that an unpickled message equals its original.
_BUILT: Final[WeakValueDictionary[Any, FileDescriptor]] = WeakValueDictionary()


def freeze_declaration(descriptor: GenericDescriptor) -> Any:
    """Return a declaration as our message, with the custom options that it can see."""
    message_class = getattr(descriptor_fpb, type(descriptor.proto).__name__)
    declaration_type = message_class.getDescriptor()
    known = _custom_options(descriptor.file)
    mirror = mirror_of(declaration_type, Purpose.OPTIONS, known)
    data = descriptor.proto.SerializePartialToString()
    return message_class._wrap(mirror.parse(data))


def _custom_options(file: FileDescriptor) -> Extensions:
    visible = [file, *file.getDependencies()]
    visible += file.find_imports(file.proto.option_dependency)
    for each in visible:
        visible += [f for f in each.getPublicDependencies() if f not in visible]
    options_file = descriptor_fpb.FileOptions.getDescriptor().file
    options = {
        (field.owner, field.number): field
        for each in visible
        for field in each.all_extensions()
        if field.owner.file is options_file
    }
    return frozenset(options.values())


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
                proto.name, "Invalid public dependency."
            )
        name = proto.getDependency(index)
        if name not in given and not allow_unknown:
            problem = f"Invalid public dependency: {name}"
            raise DescriptorValidationException(proto.name, problem)
    key = proto.toByteArray(), dependencies
    if (file := _BUILT.get(key)) is None:
        file = _BUILT.setdefault(key, FileDescriptor(*key))
    return file
