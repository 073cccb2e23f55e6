"""The private schema that upb parses with: the user's wire format, and no more.

Fields are named by number, so that none hides a method. Maps are repeated entries,
which keeps their order. The extensions of one registry are ordinary fields. Every
mirror has a pool of its own, so nothing is registered globally.
"""

from __future__ import annotations

import enum
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, TypeAlias

from ..wire import scalars, upb

if TYPE_CHECKING:
    from .descriptors import Descriptor, EnumDescriptor, FieldDescriptor

Extensions: TypeAlias = "frozenset[FieldDescriptor]"

NO_EXTENSIONS: Final[Extensions] = frozenset()

_UPB_MOST_REQUIRED: Final = 63
_MOST_CACHED: Final = 64


class Purpose(enum.Enum):
    COMPLETE = "its messages are known to have their required fields"
    PARTIAL = "its messages may lack required fields"
    OPTIONS = "its messages come from descriptors, so any handle may read an option"
    MENTIONS = "all fields have presence and no oneofs, to show what bytes mention"
    CANONICAL = "real maps and checked strings, for a hash"
    SURVEY = "nothing repeats, so that a small message gathers every unknown field"
    FLOATS = "children merge and floats accumulate, so that a short walk sees them all"

    __hash__ = object.__hash__


class Mirror:
    """The upb classes for one type and all that it can contain.

    Each class has this object as `mirror`, so a source tells how it was parsed.
    """

    def __init__(self, root: Descriptor, purpose: Purpose, known: Extensions) -> None:
        self.purpose = purpose
        self.complete = purpose is Purpose.COMPLETE
        self.known = known
        self.extensions: dict[Descriptor, list[FieldDescriptor]] = defaultdict(list)
        for extension in sorted(known, key=lambda field: field.number):
            self.extensions[extension.owner].append(extension)
        self._by_number = {(field.owner, field.number): field for field in known}
        self.extensions = dict(self.extensions)
        messages = root.reachable(self.extensions)
        required = [sum(field.required for field in m.fields) for m in messages]
        self.has_required = any(required)
        self.upb_checks_required = max(required) <= _UPB_MOST_REQUIRED
        self._file = upb.new_file()
        self._features = type(self._file.options.features)
        self._names: dict[object, str] = {m: f"M{i}" for i, m in enumerate(messages)}
        for message in messages:
            self._add_message(message)
        self._classes = upb.load(self._file)
        for source_class in self._classes:
            source_class.mirror = self
        self.from_string: Callable[[bytes], upb.Source] = self._classes[0].FromString
        self._type_name = root.full_name
        # While these live, upb need not make them afresh for each list of fields.
        self._fields = [list(each.DESCRIPTOR.fields) for each in self._classes]
        del self._file, self._names

    def parse(self, data: bytes) -> upb.Source:
        return upb.parse(self.from_string, data, self._type_name)

    def extension(self, owner: Descriptor, number: int) -> FieldDescriptor:
        return self._by_number[owner, number]

    def _add_message(self, message: Descriptor) -> None:
        proto = self._file.message_type.add(name=self._names[message])
        extensions = self.extensions.get(message, ())
        if self.purpose is Purpose.FLOATS:
            self._add_floats(proto, message)
            return
        if self.purpose is Purpose.SURVEY:
            self._add_survey(proto, message)
            return
        for oneof in message.oneofs if self.purpose is not Purpose.MENTIONS else ():
            proto.oneof_decl.add(name=oneof.source_name)
        for field in message.fields:
            self._add_field(proto.field.add(), field)
        if message.is_map_entry and self.purpose is Purpose.CANONICAL:
            proto.options.map_entry = True
            for added in proto.field:
                added.name = "key" if added.number == 1 else "value"
        if message.is_message_set:
            proto.options.message_set_wire_format = True
            proto.extension_range.add(start=1, end=2**31 - 1)
        for field in extensions:
            if message.is_message_set:
                added = self._file.extension.add(extendee=f".{proto.name}")
                self._add_field(added, field)
                added.name = f"{proto.name}_{field.source_name}"
            else:
                self._add_field(proto.field.add(), field)

    def _add_floats(self, proto: Any, message: Descriptor) -> None:
        for field in message.fields:
            if field.message:
                self._add_type(proto.field.add(label="LABEL_OPTIONAL"), field)
            elif isinstance(field.scalar, scalars.Real):
                self._add_type(proto.field.add(label="LABEL_REPEATED"), field)

    def _add_survey(self, proto: Any, message: Descriptor) -> None:
        for field in message.fields:
            added = proto.field.add(label="LABEL_OPTIONAL")
            self._add_type(added, field)
            if field.packed:
                added.ClearField("type_name")
                added.type = added.TYPE_BYTES

    def _add_type(self, proto: Any, field: FieldDescriptor) -> None:
        proto.name = field.source_name
        proto.number = field.number
        if field.message:
            proto.type = proto.TYPE_MESSAGE
            proto.type_name = f".{self._names[field.message]}"
            if field.is_group:
                proto.options.features.message_encoding = self._features.DELIMITED
        elif field.enum and self._upb_closes(field):
            proto.type = proto.TYPE_ENUM
            proto.type_name = f".{self._closed_enum(field.enum)}"
        else:
            proto.type = proto.TYPE_INT32 if field.enum else field.type.value

    def _upb_closes(self, field: FieldDescriptor) -> bool:
        # A map must lose the whole entry, which MapField sees to.
        for_hash = self.purpose in (Purpose.CANONICAL, Purpose.SURVEY)
        return field.closed and (for_hash or not field.owner.is_map_entry)

    def _add_field(self, proto: Any, field: FieldDescriptor) -> None:
        self._add_type(proto, field)
        proto.label = proto.LABEL_REPEATED if field.repeated else proto.LABEL_OPTIONAL
        if field.oneof and self.purpose is not Purpose.MENTIONS:
            proto.oneof_index = field.owner.oneofs.index(field.oneof)
        if field.packable and not field.packed:
            proto.options.features.repeated_field_encoding = self._features.EXPANDED
        if field.loose_text and self.purpose is not Purpose.CANONICAL:
            proto.options.features.utf8_validation = self._features.NONE
        if field.owner.is_map_entry:
            # An absent value is an empty message, which lacks its required fields.
            if self.complete and field.message and _has_required(field.message):
                proto.options.features.field_presence = self._features.LEGACY_REQUIRED
        elif field.required and self.upb_checks_required:
            proto.options.features.field_presence = self._features.LEGACY_REQUIRED
        elif not (
            field.has_presence or field.repeated or self.purpose is Purpose.MENTIONS
        ):
            proto.options.features.field_presence = self._features.IMPLICIT

    def _closed_enum(self, enum_type: EnumDescriptor) -> str:
        if enum_type not in self._names:
            name = self._names[enum_type] = f"E{len(self._names)}"
            proto = self._file.enum_type.add(name=name)
            proto.options.features.enum_type = self._features.CLOSED
            for index, number in enumerate(enum_type.by_number):
                proto.value.add(name=f"{name}_{index}", number=number)
        return self._names[enum_type]


def _has_required(message: Descriptor) -> bool:
    return any(field.required for field in message.fields)


def mirror_of(
    root: Descriptor, purpose: Purpose, known: Extensions = NO_EXTENSIONS
) -> Mirror:
    # Those with extensions are kept apart, as there may be no end to them.
    cache = root.derived.setdefault(Mirror, {}) if known else root.derived
    key = (purpose, known) if known else purpose
    mirror: Mirror | None = cache.get(key)
    if mirror is not None:
        return mirror
    if known and not root.reaches_extensions:
        mirror = mirror_of(root, purpose)
    elif purpose is Purpose.PARTIAL and not root.may_be_incomplete:
        mirror = mirror_of(root, Purpose.COMPLETE)
    else:
        mirror = Mirror(root, purpose, known)
    if known and len(cache) >= _MOST_CACHED:
        cache.clear()
    cache[key] = mirror
    return mirror


def read_message_set_item(source: upb.Source, field: FieldDescriptor) -> Any:
    """Return the source of one item, or None. Only here does upb see extensions."""
    owner = source.DESCRIPTOR
    extension = owner.file.extensions_by_name[f"{owner.name}_{field.source_name}"]
    return source.Extensions[extension] if source.HasExtension(extension) else None
