"""Java's ExtensionRegistry: the extensions that one parse call knows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, NamedTuple

from ..codec.spans import NO_EXTENSIONS, Scope
from ..codec.state import default_of
from ..errors import UnsupportedOperationException, wrong_type
from ..schema.descriptors import Descriptor, FieldDescriptor
from .tables import extension_field, scope_for

if TYPE_CHECKING:
    from .extensions import ExtensionBase
    from .message import Message


class ExtensionRegistry:
    class ExtensionInfo(NamedTuple):
        descriptor: FieldDescriptor
        defaultInstance: Message | None

    def __init__(self, *, modifiable: bool = True) -> None:
        self._modifiable = modifiable
        self._by_number: dict[tuple[Descriptor, int], FieldDescriptor] = {}
        self._by_name: dict[str, FieldDescriptor] = {}
        self._snapshot: list[Scope] = []  # shared with unmodifiable views

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_snapshot": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Stored pickles hold these attributes.
        vars(self).update(state, _snapshot=[])

    def __copy__(self) -> ExtensionRegistry:
        return (
            ExtensionRegistry.of(*self._by_number.values())
            if self._modifiable
            else self
        )

    @staticmethod
    def newInstance() -> ExtensionRegistry:
        return ExtensionRegistry()

    @staticmethod
    def of(*extensions: ExtensionBase[Any] | FieldDescriptor) -> ExtensionRegistry:
        registry = ExtensionRegistry()
        for extension in extensions:
            registry.add(extension)
        return registry

    @staticmethod
    def getEmptyRegistry() -> ExtensionRegistry:
        return _EMPTY

    def getUnmodifiable(self) -> ExtensionRegistry:
        view = ExtensionRegistry(modifiable=False)
        view._by_number, view._by_name = self._by_number, self._by_name
        view._snapshot = self._snapshot
        return view

    def add(
        self,
        extension: ExtensionBase[Any] | FieldDescriptor,
        defaultInstance: Message | None = None,
    ) -> None:
        """Add an extension. Its descriptor decides the class of a message value."""
        if not self._modifiable:
            raise UnsupportedOperationException("this registry cannot be modified")
        field = getattr(extension, "getDescriptor", lambda: extension)()
        if not isinstance(field, FieldDescriptor):
            raise wrong_type("ExtensionRegistry.add", "an extension", extension)
        if not field.is_extension:
            raise ValueError(f"{field.full_name} is not an extension")
        if (
            defaultInstance
            and defaultInstance.getDescriptorForType() is not field.message
        ):
            raise ValueError(f"the default instance does not suit {field.full_name}")
        self._by_number[field.owner, field.number] = field
        self._by_name[field.full_name] = field
        self._snapshot.clear()

    def findImmutableExtensionByName(self, fullName: str) -> ExtensionInfo | None:
        return _info(self._by_name.get(fullName))

    def findImmutableExtensionByNumber(
        self, containingType: Descriptor, number: int
    ) -> ExtensionInfo | None:
        return _info(self._by_number.get((containingType, number)))

    findExtensionByName = findImmutableExtensionByName
    findExtensionByNumber = findImmutableExtensionByNumber

    def getAllImmutableExtensionsByExtendedType(
        self, fullName: str
    ) -> frozenset[ExtensionInfo]:
        fields = [f for f in self._by_number.values() if f.owner.full_name == fullName]
        return frozenset(filter(None, map(_info, fields)))


_EMPTY: Final = ExtensionRegistry(modifiable=False)


def _info(field: FieldDescriptor | None) -> ExtensionRegistry.ExtensionInfo | None:
    if field is None:
        return None
    default: Any = default_of(extension_field(field).child) if field.message else None
    return ExtensionRegistry.ExtensionInfo(field, default)


def scope_of(registry: object) -> Scope:
    if registry is None:
        return NO_EXTENSIONS
    if not isinstance(registry, ExtensionRegistry):
        raise wrong_type("registry", "an ExtensionRegistry", registry)
    if not registry._by_number:
        return NO_EXTENSIONS
    if not registry._snapshot:
        registry._snapshot.append(scope_for(registry._by_number.values()))
    return registry._snapshot[0]
