"""Ties the slots of a message class to the fields of its descriptor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import compress
from operator import attrgetter, is_, is_not
from typing import Any, Final

from ..errors import wrong_type
from ..schema.descriptors import Descriptor, FieldDescriptor, OneofDescriptor
from ..wire import scalars, upb
from .extension_field import extension_field
from .field import Field, Original, Owner
from .lists import LONG
from .map_field import MapField
from .repeated_field import RepeatedField
from .sentinels import ABSENT
from .singular_field import ImplicitField, Oneof, OneofField, SingularField
from .unknown import NO_UNKNOWN_FIELDS

# With more fields than this, asking upb which are set beats trying each.
_FEW_FIELDS: Final = 8


def _reader(slots: Sequence[str]) -> Callable[[Owner], tuple[Any, ...]]:
    """Return a function that reads many slots at once, and perhaps the source."""
    return attrgetter(*slots, *["_source"] * (2 - len(slots)))


def _is_simple(part: Field | Oneof) -> bool:
    """Tell whether `==` on its slot compares it as Java does."""
    if isinstance(part, Oneof) or part.holds_messages:
        return False
    if isinstance(part, RepeatedField):
        return not part.code  # numbers may be packed
    return not isinstance(part.kind.descriptor.scalar, scalars.Real)


class Layout:
    """The slots are the plain fields in declared order, then two for each oneof."""

    def __init__(self, descriptor: Descriptor, holder: Any, dynamic: bool) -> None:
        """`holder` has the slots: it is the base of the message and its builder."""
        self.descriptor = descriptor
        self.fields: dict[int, Any] = {}
        self.blank: dict[str, Any] = {}
        # The oneofs, then the other single fields, then the lists and maps.
        self.parts: list[Any] = []
        self._place_fields(holder, dynamic)
        fields = self.in_order = [self.fields[n] for n in sorted(self.fields)]
        self.children = [field for field in fields if field.is_child]
        self.required = [self.fields[f.number] for f in descriptor.fields if f.required]
        self.not_simple = [part for part in self.parts if not _is_simple(part)]
        self.is_sparse = descriptor.extendable or len(self.parts) > _FEW_FIELDS
        self._slots = [*self.blank, "_source", "_unknown"]
        self._blank_slots = [*self.blank.values(), None, None]
        self._blank_markers = [self.blank[field.slot] for field in fields]
        self._read_markers = _reader([field.slot for field in fields])
        self.read_slots = _reader(self._slots)
        self.read_required = _reader([field.slot for field in self.required])
        self.read_simple = _reader([p.slot for p in self.parts if _is_simple(p)])

    def _place_fields(self, holder: Any, dynamic: bool) -> None:
        slots = iter(holder.__slots__)
        for field in self.descriptor.fields:
            if not field.oneof:
                plain = self.fields[field.number] = _field_class(field)(field, dynamic)
                plain.place(holder, next(slots))
                self.blank[plain.slot] = plain.blank
        self.parts += sorted(
            self.fields.values(), key=attrgetter("descriptor.repeated")
        )
        for declared in self.descriptor.oneofs:
            oneof = Oneof(declared.source_name, next(slots), next(slots))
            self.parts.insert(0, oneof)
            self.blank |= {oneof.value_slot: None, oneof.slot: oneof.blank}
            for field in declared.fields:
                self.fields[field.number] = OneofField(field, dynamic, oneof)
        if self.descriptor.extendable:
            self.blank["_extensions"] = None

    @cached_property
    def risky(self) -> list[Field]:
        """The fields whose messages may lack a required field."""
        messages = [(field, field.kind.descriptor.message) for field in self.in_order]
        return [field for field, held in messages if held and held.may_be_incomplete]

    @cached_property
    def growing(self) -> list[tuple[str, bool, int]]:
        """The fields that may hold any number of values, and how many are still few."""
        found = []
        for field in self.descriptor.fields:
            # A map is rewritten whenever it is short, which drops overwritten entries.
            if field.is_map or (field.message and not field.message.is_bounded):
                found.append((field.source_name, field.repeated, 0))
            elif field.repeated:
                found.append((field.source_name, True, LONG))
        return found

    def field(self, descriptor: FieldDescriptor) -> Any:
        if not isinstance(descriptor, FieldDescriptor):
            raise wrong_type(self.descriptor.full_name, "a FieldDescriptor", descriptor)
        if descriptor.owner is not self.descriptor:
            self.check_owner(descriptor)
        if descriptor.is_extension:
            return extension_field(descriptor)
        return self.fields[descriptor.number]

    def members(self, oneof: OneofDescriptor) -> list[Field]:
        if not isinstance(oneof, OneofDescriptor):
            raise wrong_type(self.descriptor.full_name, "a OneofDescriptor", oneof)
        self.check_owner(oneof)
        return [self.fields[field.number] for field in oneof.fields]

    def check_owner(self, declared: FieldDescriptor | OneofDescriptor) -> None:
        if declared.owner is not self.descriptor:
            name = self.descriptor.full_name
            raise ValueError(f"{declared.full_name} does not belong to this {name}")

    def is_blank(self, builder: Owner) -> bool:
        """Tell quickly whether a builder is new. It may miss one that was emptied."""
        if builder._source is not None:
            return False
        return all(map(is_, self.read_slots(builder), self._blank_slots))

    def write_slots(self, owner: Owner, values: tuple[Any, ...]) -> None:
        """Store what `read_slots` returned."""
        for index, slot in enumerate(self._slots):  # a checked zip takes twice as long
            setattr(owner, slot, values[index])

    def copy_slots(self, owner: Owner, target: Owner) -> None:
        self.write_slots(target, self.read_slots(owner))

    def candidates(self, owner: Owner) -> list[Field]:
        """List, by number, every field that is set and perhaps some that are not."""
        source = owner._source
        fields: list[Field] = self.in_order
        if source is None:
            touched = map(is_not, self._read_markers(owner), self._blank_markers)
            fields = list(compress(fields, touched))
        elif len(fields) > _FEW_FIELDS:
            parsed = {field.number for field, _ in upb.list_fields(source)}
            markers = zip(fields, self._read_markers(owner), strict=False)
            fields = [
                f for f, held in markers if held is not None or f.number in parsed
            ]
        if self.descriptor.extendable and (extensions := self.extensions(owner)):
            fields = sorted(fields + extensions, key=attrgetter("number"))
        return fields

    def extensions(self, owner: Owner) -> list[Field]:
        """List every extension that is set and perhaps some that are not."""
        found = set(owner._extensions or ())
        if owner._source is not None:
            found.update(type(owner._source).mirror.extensions.get(self.descriptor, ()))
        return [extension_field(descriptor) for descriptor in found]

    def entries(self, owner: Owner) -> list[tuple[Field, Any]]:
        """List the fields that are set, by number, each with its stored form."""
        found = []
        for field in self.candidates(owner):
            if (value := field.value_if_set(owner)) is not ABSENT:
                found.append((field, value))
        return found

    def set_fields(self, owner: Owner) -> list[Field]:
        """The same fields, without reading any list."""
        return [field for field in self.candidates(owner) if field.has(owner)]

    def write(self, message: Owner, out: list[bytes]) -> None:
        original = Original(message._source)
        for field in self.candidates(message):
            field.write(message, out, original)
        unknown = message.getUnknownFields()
        if self.descriptor.is_message_set:
            out.append(unknown.message_set_bytes())
        elif unknown is not NO_UNKNOWN_FIELDS:
            out.append(unknown.bytes_as_arrived())


def _field_class(field: FieldDescriptor) -> type[Field]:
    if field.repeated:
        return MapField if field.is_map else RepeatedField
    return (
        SingularField
        if field.has_presence or field.owner.is_map_entry
        else ImplicitField
    )
