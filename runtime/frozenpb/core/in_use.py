"""The schemas that a program has imported or built, whatever registries it passes.

Debug output finds secrets through them, in an Any and among unknown fields.
"""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any, Final
from weakref import WeakSet, ref

from ..codec.table import Field, Table
from ..schema.descriptors import Descriptor, FieldDescriptor, FileDescriptor
from .tables import extension_field, table_of

if TYPE_CHECKING:
    from .generated_file import GeneratedFile

_NOTING: Final = threading.RLock()
_IMPORTED: Final[dict[str, list[ref[Any]]]] = {}
_EXTENDING: Final[WeakSet[GeneratedFile]] = WeakSet()
_BUILT: Final[WeakSet[FileDescriptor]] = WeakSet()


def note_imported(table: Table) -> None:
    _IMPORTED.setdefault(table.name, []).append(ref(table.message_class))


def note_extending(file: GeneratedFile) -> None:
    with _NOTING:
        _EXTENDING.add(file)


def note_built(file: FileDescriptor) -> None:
    with _NOTING:
        _BUILT.add(file)


def imported_tables(name: str) -> list[Table]:
    classes = [each() for each in _IMPORTED.get(name, ())]
    return [cls._TABLE.prepared() for cls in classes if cls is not None]


def find_type(name: str) -> Table | None:
    """Of types that share a name, return the one that hides most; generated ones first."""
    with _NOTING:
        built = [file.symbols.get(name) for file in _BUILT]
    found = imported_tables(name)
    found += [table_of(d, False).prepared() for d in built if isinstance(d, Descriptor)]
    return max(found, key=lambda table: table.descriptor.secret_count, default=None)


def find_extension(owner: str, number: int) -> Field | None:
    """Of extensions that share a number, return the one that hides most."""
    with _NOTING:
        imported, built = list(_EXTENDING), list(_BUILT)
    files = [each.descriptor() for each in imported] + built
    found = [file.extension_numbers.get((owner, number)) for file in files]
    chosen = max(filter(None, found), key=_secrecy, default=None)
    return None if chosen is None else extension_field(chosen)


def _secrecy(extension: FieldDescriptor) -> tuple[bool, int]:
    held = extension.message
    return extension.redacted, held.secret_count if held else -1
