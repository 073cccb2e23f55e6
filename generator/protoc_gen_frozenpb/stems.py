"""The stem of each field's accessors: the `FooBar` of `getFooBar`.

docs/java.md states the rule. It never looks at the order of the fields.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache

from frozenpb import gencode
from frozenpb.schema.descriptors import Descriptor, FieldDescriptor, OneofDescriptor

from .accessors import ONEOF, Accessor, accessors_of
from .inherited import INHERITED
from .naming import Namespace, camel_case

Member = FieldDescriptor | OneofDescriptor

_FORBIDDEN_IN_JAVA = frozenset(
    """AllFields CachedSize Class DefaultInstanceForType DescriptorForType
    InitializationErrorString ParserForType SerializedSize UnknownFields""".split()
)


def message_base(message: Descriptor) -> type:
    if message.full_name == "google.protobuf.Any":
        return gencode.AnyMessage
    if message.file.name == "google/protobuf/wrappers.proto":
        return gencode.WrapperMessage
    return gencode.ExtendableMessage if message.extendable else gencode.GeneratedMessage


def builder_base(message: Descriptor) -> type:
    return gencode.ExtendableBuilder if message.extendable else gencode.GeneratedBuilder


def or_builder_base(message: Descriptor) -> type:
    if message.extendable:
        return gencode.ExtendableMessageOrBuilder
    return gencode.MessageOrBuilder


@cache
def members_of(*bases: type) -> frozenset[str]:
    """List what a subclass inherits, including what is only annotated."""
    classes = [each for base in bases for each in base.__mro__]
    annotated = [name for c in classes for name in getattr(c, "__annotations__", ())]
    return frozenset([*annotated, *(name for each in classes for name in vars(each))])


def accessors(member: Member) -> tuple[Accessor, ...]:
    return accessors_of(member) if isinstance(member, FieldDescriptor) else ONEOF


def choose_stems(message: Descriptor) -> dict[Member, str]:
    fixed = members_of(message_base(message), builder_base(message)) - INHERITED.keys()
    oneof_stems = {oneof: camel_case(oneof.name) or "X" for oneof in message.oneofs}
    stems: dict[Member, str] = {}
    spare = Namespace()
    for oneof in sorted(oneof_stems, key=OneofDescriptor.getName):
        stems[oneof] = spare.claim("get" + oneof_stems[oneof]).removeprefix("get")
    for field in message.fields:
        stem = camel_case(field.spoken_name) or str(field.number)
        replaces = any(each.pattern.format(stem) in fixed for each in accessors(field))
        merges_itself = (
            field.message is message and not field.repeated and stem == "From"
        )
        forbidden = stem in _FORBIDDEN_IN_JAVA or replaces or merges_itself
        stems[field] = f"{stem}_" if forbidden else stem
    contested = _contested(stems) | _contested_by_protoc(message, stems)
    for field in contested:
        stems[field] += str(field.number)
    # A number can make a new clash. Each round parts them, as no two share a number.
    while contested and (contested := _contested(stems)):
        for field in contested:
            stems[field] += f"_{field.number}"
    return stems


def _contested(stems: dict[Member, str]) -> set[FieldDescriptor]:
    """Find the fields with an accessor that no overloading can tell from another's."""
    claims = defaultdict(set)
    for member, stem in stems.items():
        for accessor in accessors(member):
            name = accessor.pattern.format(stem)
            for arity in accessor.arities:
                claims[name, arity, accessor.takes_several].add(member)
    clashing = {member for each in claims.values() if len(each) > 1 for member in each}
    return {member for member in clashing if isinstance(member, FieldDescriptor)}


def _contested_by_protoc(
    message: Descriptor, stems: dict[Member, str]
) -> set[FieldDescriptor]:
    """protoc also parts a map `foo` from `foo_list`, though a map has no getFooList."""
    singular = {stems[field]: field for field in message.fields if not field.repeated}
    found = set()
    for field in message.fields:
        if field.is_map and (twin := singular.get(stems[field] + "List")):
            found |= {field, twin}
    return found
