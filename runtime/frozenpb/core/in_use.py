"""The schemas that a program has imported or built, whatever registries it passes.

Debug output finds secrets through them, in an Any and among unknown fields.
"""

from __future__ import annotations

import threading
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Final, TypeVar
from weakref import WeakSet, ref

from ..codec.table import Field, Table
from ..schema.descriptors import Descriptor, FieldDescriptor, FileDescriptor
from .tables import extension_field, table_of

if TYPE_CHECKING:
    from .generated_file import GeneratedFile

T = TypeVar("T")

_REMEMBERED: Final = 1024
_NOTING: Final = threading.RLock()
_IMPORTED: Final[dict[str, list[ref[Any]]]] = {}
_EXTENDING: Final[WeakSet[GeneratedFile]] = WeakSet()
_BUILT: Final[WeakSet[FileDescriptor]] = WeakSet()
_changes = 0  # to those two; a search is remembered only until the next


def note_imported(table: Table) -> None:
    _IMPORTED.setdefault(table.name, []).append(ref(table.message_class))


def note_extending(file: GeneratedFile) -> None:
    _note(_EXTENDING, file)


def note_built(file: FileDescriptor) -> None:
    _note(_BUILT, file)


def _note(files: WeakSet[T], file: T) -> None:
    global _changes
    with _NOTING:
        files.add(file)
        _changes += 1


def imported_tables(name: str) -> list[Table]:
    return [cls._TABLE.prepared() for cls in _alive(_IMPORTED.get(name, []))]


def find_type(name: str) -> Table | None:
    """Of types that share a name, return the one that hides most; generated ones first."""
    found = [table.descriptor for table in imported_tables(name)]
    # A map's entry has no class of its own.
    for parent in () if found else imported_tables(name.rpartition(".")[0]):
        found += [each for each in parent.descriptor.messages if each.full_name == name]
    found += _alive(_built_types(name, _changes))
    if len(found) > 1:  # counting walks all that a type can reach
        found = [max(found, key=lambda descriptor: descriptor.secret_count)]
    return table_of(found[0], False).prepared() if found else None


def find_extension(owner: str, number: int) -> Field | None:
    """Of extensions that share a number, return the one that hides most."""
    found = _alive(_extensions(owner, number, _changes))
    return extension_field(max(found, key=_secrecy)) if found else None


def _secrecy(extension: FieldDescriptor) -> tuple[bool, int]:
    held = extension.message
    return extension.redacted, held.secret_count if held else -1


def _alive(references: list[ref[T]]) -> list[T]:
    return [found for each in references if (found := each()) is not None]


@lru_cache(_REMEMBERED)
def _built_types(name: str, _changes: int) -> list[ref[Descriptor]]:
    with _NOTING:
        built = [file.symbols.get(name) for file in _BUILT]
    return [ref(each) for each in built if isinstance(each, Descriptor)]


@lru_cache(_REMEMBERED)
def _extensions(owner: str, number: int, _changes: int) -> list[ref[FieldDescriptor]]:
    with _NOTING:
        imported, built = list(_EXTENDING), list(_BUILT)
    files = [each.descriptor() for each in imported] + built
    found = [file.extension_numbers.get((owner, number)) for file in files]
    return [ref(each) for each in found if each is not None]
