"""Extensions, which behave as other fields do but live in a dict instead of slots.

That dict, `_extensions`, is replaced and never changed, so that it can be shared.
"""

from __future__ import annotations

from typing import Any, TypeAlias

from ..schema.descriptors import FieldDescriptor
from ..schema.mirror import read_message_set_item
from ..wire import upb
from .field import Field, Owner
from .lists import freeze_list
from .repeated_field import RepeatedField
from .sentinels import ABSENT
from .singular_field import SingularField

ExtensionValues: TypeAlias = dict[FieldDescriptor, Any] | None


class _InExtensions(Field):
    def __init__(self, descriptor: FieldDescriptor, dynamic: bool) -> None:
        super().__init__(descriptor, dynamic)
        self.peek, self.store = self._peek, self._store
        self.is_option = (
            descriptor.owner.file.name == "google/protobuf/descriptor.proto"
        )

    def _peek(self, owner: Owner) -> Any:
        extensions = owner._extensions
        if extensions and self.descriptor in extensions:
            return extensions[self.descriptor]
        source = owner._source
        if source is not None and self.descriptor in type(source).mirror.known:
            return None
        return self.blank

    def _store(self, owner: Owner, held: Any) -> None:
        extensions = owner._extensions.copy() if owner._extensions else {}
        extensions[self.descriptor] = held
        owner._extensions = extensions


class _SingularExtension(_InExtensions, SingularField):
    pass


class _RepeatedExtension(_InExtensions, RepeatedField):
    pass


class _MessageSetItem(_SingularExtension):
    def read(self, source: upb.Source) -> Any:
        item = read_message_set_item(source, self.descriptor)
        return ABSENT if item is None else self.kind.message_class._wrap(item)


def extension_field(descriptor: FieldDescriptor) -> Any:
    if descriptor.extension_field is None:
        field_class: type[Field] = _SingularExtension
        if descriptor.repeated:
            field_class = _RepeatedExtension
        elif descriptor.owner.is_message_set:
            field_class = _MessageSetItem
        dynamic = descriptor.handle is None
        descriptor.extension_field = field_class(descriptor, dynamic)
    return descriptor.extension_field


def freeze_extensions(held: ExtensionValues) -> ExtensionValues:
    return held and {field: freeze_list(value) for field, value in held.items()}
