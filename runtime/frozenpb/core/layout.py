"""Ties the slots of a message class to the fields of its descriptor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress
from operator import attrgetter, is_, is_not
from typing import Any, Final

from ..errors import wrong_type
from ..schema.descriptors import Descriptor, FieldDescriptor, OneofDescriptor
from ..wire import encoding, upb
from . import unknown
from .extension_field import extension_field
from .field import Field, Original, Owner
from .map_field import MapField
from .repeated_field import RepeatedField
from .sentinels import ABSENT
from .singular_field import ImplicitField, Oneof, OneofField, SingularField

# With more fields than this, asking upb which are set beats trying each.
_FEW_FIELDS: Final = 8


def _reader(slots: Sequence[str]) -> Callable[[Owner], tuple[Any, ...]]:
    """Return a function that reads many slots at once, and some more at the end."""
    return attrgetter(*slots, "_source", "_unknown")


class Layout:
    """The slots are the plain fields in declared order, then two for each oneof."""

    def __init__(self, descriptor: Descriptor, holder: Any, dynamic: bool) -> None:
        """`holder` has the slots: it is the base of the message and its builder."""
        self.descriptor = descriptor
        self.fields: dict[int, Any] = {}
        self.blank: dict[str, Any] = {}
        slots = iter(holder.__slots__)
        marker_of = {}  # for each field, the one slot that tells whether it may be set
        for field in descriptor.fields:
            if not field.oneof:
                slot = next(slots)
                plain = self.fields[field.number] = _field_class(field)(field, dynamic)
                plain.place(holder, slot)
                self.blank[slot] = plain.blank
                marker_of[field.number] = slot
        parts = sorted(self.fields.values(), key=lambda each: each.descriptor.repeated)
        for declared in descriptor.oneofs:
            oneof = Oneof(declared.source_name, next(slots), next(slots))
            parts.insert(0, oneof)
            self.blank |= {oneof.value_slot: None, oneof.case_slot: 0}
            for field in declared.fields:
                self.fields[field.number] = OneofField(field, dynamic, oneof)
                marker_of[field.number] = oneof.case_slot
        if descriptor.extendable:
            self.blank["_extensions"] = None
        self.in_order: list[Field] = [self.fields[n] for n in sorted(self.fields)]
        # The oneofs and other fields, lists last, if it is quickest to try them all.
        self.parts = [] if descriptor.extendable or len(parts) > _FEW_FIELDS else parts
        self.children = [field for field in self.in_order if field.is_child]
        self.required = [self.fields[f.number] for f in descriptor.fields if f.required]
        self.read_required = _reader([field.slot for field in self.required])
        self.may_be_incomplete = descriptor.may_be_incomplete
        # The fields whose messages may lack a required field.
        self.risky = [
            field
            for field in (self.in_order if self.may_be_incomplete else ())
            if (held := field.kind.descriptor.message) and held.may_be_incomplete
        ]
        markers = [marker_of[field.number] for field in self.in_order]
        self._read_markers = _reader(markers)
        self._blank_markers = [self.blank[slot] for slot in markers]
        self.read_slots = _reader(list(self.blank))
        self._blank_slots = [*self.blank.values(), None, None]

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

    def copy_slots(self, owner: Owner, target: Owner) -> None:
        for slot in self.blank:
            setattr(target, slot, getattr(owner, slot))
        target._source = owner._source
        target._unknown = owner._unknown

    def candidates(self, owner: Owner) -> list[Field]:
        """List, by number, every field that is set and perhaps some that are not."""
        source = owner._source
        fields = self.in_order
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

    def encode(self, message: Owner) -> bytes:
        out: list[bytes] = []
        original = Original(message._source)
        for field in self.candidates(message):
            field.write(message, out, original)
        unknown_fields = message.getUnknownFields()
        if self.descriptor.is_message_set:
            out.append(unknown_fields.message_set_bytes())
        elif unknown_fields is not unknown.NO_UNKNOWN_FIELDS:
            out.append(unknown_fields.bytes_as_arrived())
        return encoding.join(out)


def _field_class(field: FieldDescriptor) -> type[Field]:
    if field.repeated:
        return MapField if field.is_map else RepeatedField
    return (
        SingularField
        if field.has_presence or field.owner.is_map_entry
        else ImplicitField
    )
