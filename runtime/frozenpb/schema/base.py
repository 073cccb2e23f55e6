"""What all descriptors share.

Their camelCase methods are Java's API. Their snake_case attributes serve the runtime
and the generator, and may change.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar

from ..errors import DescriptorValidationException

if TYPE_CHECKING:
    from .declared import Declared
    from .features import Features
    from .files import FileDescriptor

D = TypeVar("D", bound="GenericDescriptor")


class GenericDescriptor:
    proto: Any  # the declaration, as `declared` reads it
    name: str
    full_name: str
    file: FileDescriptor
    features: Features
    _frozen: Any = None
    _options: Any = None

    def _declare(self, proto: Declared, scope: GenericDescriptor, index: int) -> None:
        self.proto = proto
        self.index = index
        self.name = proto.name
        self.file = scope.file
        self.features = scope.features.under(proto)
        prefix = self.file.package if scope is self.file else scope.full_name
        self.full_name = f"{prefix}.{self.name}" if prefix else self.name
        if not (self.name.isascii() and f"_{self.name}".isidentifier() and self.name):
            raise self._invalid(f'"{self.name}" is not a valid identifier.')
        if self.file.symbols.setdefault(self.full_name, self) is not self:
            raise self._invalid(f'"{self.full_name}" is already defined.')

    def _invalid(self, description: str) -> DescriptorValidationException:
        from ..reflection.descriptor_protos import as_message

        proto = as_message(self.proto)
        return DescriptorValidationException(self.full_name, description, proto)

    def _to_proto(self) -> Any:
        if self._frozen is not None:
            return self._frozen
        from ..reflection.descriptor_protos import freeze_declaration

        frozen = freeze_declaration(self)
        if self._may_keep_messages():
            self._frozen = frozen
        return frozen

    def _to_options(self) -> Any:
        """Java leaves out the features, which mean nothing until they are resolved."""
        if self._options is not None:
            return self._options
        options = self._to_proto().getOptions()
        if options.hasFeatures():
            options = options.toBuilder().clearFeatures().buildPartial()
        if self._may_keep_messages():
            self._options = options
        return options

    def _may_keep_messages(self) -> bool:
        """Options that the file itself declares lead back to it.

        The garbage collector could not see that cycle, so the file would never be freed.
        """
        file = self.file
        return bool(file.generated) or not file.extension_numbers

    def getName(self) -> str:
        return self.name

    def getFullName(self) -> str:
        return self.full_name

    def getFile(self) -> FileDescriptor:
        return self.file

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.full_name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self.file._symbol, (self.full_name,)

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Declaration(GenericDescriptor):
    """Anything that is declared inside a file."""

    def getIndex(self) -> int:
        return self.index


def named(descriptors: Iterable[D], name: str) -> D | None:
    return next((each for each in descriptors if each.name == name), None)


def at(descriptors: Sequence[D], index: int) -> D:
    if not 0 <= index < len(descriptors):
        raise IndexError(f"index {index} is out of range for size {len(descriptors)}")
    return descriptors[index]


def declare(
    kind: Callable[[Any, GenericDescriptor, int, Any], D],
    protos: Iterable[Any],
    scope: GenericDescriptor,
    parent: GenericDescriptor | None,
) -> tuple[D, ...]:
    return tuple(kind(proto, scope, i, parent) for i, proto in enumerate(protos))
