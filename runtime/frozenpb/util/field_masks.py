"""Java's `FieldMaskUtil`."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable
from typing import Any, Self, TypeAlias, TypeVar, overload

from ..codec.notation import masks
from ..core.message import GeneratedMessage, Message
from ..schema.descriptors import Descriptor, FieldDescriptor
from ..schema.fields import default_json_name
from ..wkt.field_mask_fpb import FieldMask

M = TypeVar("M", bound=Message)
MessageType: TypeAlias = type[GeneratedMessage] | Descriptor
_Path: TypeAlias = list[str]


def _descriptor(message_type: MessageType) -> Descriptor:
    if isinstance(message_type, Descriptor):
        return message_type
    return message_type.getDescriptor()


def toString(mask: FieldMask) -> str:
    return ",".join(filter(None, mask.getPathsList()))


def toJsonString(mask: FieldMask) -> str:
    return default_json_name(toString(mask))


def fromJsonString(text: str) -> FieldMask:
    return fromString(masks.snake_case(text))


@overload
def fromString(text: str, /) -> FieldMask: ...


@overload
def fromString(messageType: MessageType, text: str, /) -> FieldMask: ...


def fromString(*arguments: Any) -> FieldMask:
    return _from_paths(arguments[-1].split(","), *arguments[:-1])


@overload
def fromStringList(paths: Iterable[str], /) -> FieldMask: ...


@overload
def fromStringList(messageType: MessageType, paths: Iterable[str], /) -> FieldMask: ...


def fromStringList(*arguments: Any) -> FieldMask:
    return _from_paths(arguments[-1], *arguments[:-1])


def _from_paths(paths: Any, message_type: MessageType | None = None) -> FieldMask:
    kept = [path for path in FieldMask(paths=paths).getPathsList() if path]
    for path in kept:
        if message_type and not isValid(message_type, path):
            raise ValueError(
                f"{path} is not a valid path for {_descriptor(message_type).full_name}"
            )
    return FieldMask(paths=kept)


def fromFieldNumbers(
    messageType: MessageType, *numbers: int | Iterable[int]
) -> FieldMask:
    descriptor = _descriptor(messageType)
    paths = []
    for given in numbers:
        for number in given if isinstance(given, Iterable) else [given]:
            if number not in descriptor.by_number:
                raise ValueError(
                    f"{number} is not a field number of {descriptor.full_name}"
                )
            paths.append(descriptor.by_number[number].name)
    return FieldMask(paths=paths)


def isValid(messageType: MessageType, maskOrPath: FieldMask | str) -> bool:
    if isinstance(maskOrPath, FieldMask):
        return all(isValid(messageType, path) for path in maskOrPath.getPathsList())
    inside: Descriptor | None = _descriptor(messageType)
    for name in maskOrPath.split("."):
        if inside is None or (field := inside.by_name.get(name)) is None:
            return False
        inside = None if field.repeated else field.message
    return True


def _outermost(*given: FieldMask) -> list[_Path]:
    """Sort the paths of some masks, and drop those that another one covers."""
    kept: list[_Path] = []
    for path in sorted(p.split(".") for mask in given for p in mask.paths if p):
        if not _covered(path, kept):
            kept.append(path)
    return kept


def _covered(path: _Path, outermost: list[_Path]) -> bool:
    """Only the path that sorts just before one can lead to it."""
    place = bisect(outermost, path)
    return place > 0 and path[: len(outermost[place - 1])] == outermost[place - 1]


def _mask(paths: Iterable[_Path]) -> FieldMask:
    return FieldMask(paths=[".".join(path) for path in paths])


def normalize(mask: FieldMask) -> FieldMask:
    """Sort the paths, and drop those that another one covers."""
    return _mask(_outermost(mask))


def union(first: FieldMask, second: FieldMask, *others: FieldMask) -> FieldMask:
    return _mask(_outermost(first, second, *others))


def subtract(first: FieldMask, second: FieldMask, *others: FieldMask) -> FieldMask:
    removed = _outermost(second, *others)
    return _mask(path for path in _outermost(first) if not _covered(path, removed))


def intersection(first: FieldMask, second: FieldMask) -> FieldMask:
    ours, theirs = _outermost(first), _outermost(second)
    both = [p for p in ours + theirs if _covered(p, ours) and _covered(p, theirs)]
    return normalize(_mask(both))


class MergeOptions:
    def __init__(self) -> None:
        self._messages = self._repeated = self._primitives = False

    def replaceMessageFields(self) -> bool:
        return self._messages

    def replaceRepeatedFields(self) -> bool:
        return self._repeated

    def replacePrimitiveFields(self) -> bool:
        return self._primitives

    def setReplaceMessageFields(self, replace: bool) -> Self:
        self._messages = replace
        return self

    def setReplaceRepeatedFields(self, replace: bool) -> Self:
        self._repeated = replace
        return self

    def setReplacePrimitiveFields(self, replace: bool) -> Self:
        """Clear a scalar that the source lacks, instead of setting its default."""
        self._primitives = replace
        return self


def merge(
    mask: FieldMask,
    source: Message,
    destination: Message.Builder,
    options: MergeOptions | None = None,
) -> None:
    """Copy the masked fields. As in Java, a path that the type lacks is skipped."""
    ours, theirs = destination.getDescriptorForType(), source.getDescriptorForType()
    if ours is not theirs:
        raise ValueError(f"Cannot merge {theirs.full_name} into {ours.full_name}")
    for path in normalize(mask).getPathsList():
        _merge_path(path, source, destination, options or MergeOptions())


def _merge_path(
    path: str, source: Message, destination: Message.Builder, options: MergeOptions
) -> None:
    name, _, rest = path.partition(".")
    field = source.getDescriptorForType().by_name.get(name)
    if field and not rest:
        _merge_field(field, source, destination, options)
    elif field and field.message and not field.repeated:
        if source.hasField(field) or destination.hasField(field):
            _merge_path(
                rest,
                source.getField(field),
                destination.getFieldBuilder(field),
                options,
            )


def _merge_field(
    field: FieldDescriptor,
    source: Message,
    destination: Message.Builder,
    options: MergeOptions,
) -> None:
    value = source.getField(field)
    if field.repeated:
        if options.replaceRepeatedFields():
            destination.clearField(field)
        added: Any = destination.getDefaultInstanceForType().toBuilder()
        destination.mergeFrom(added.setField(field, value).buildPartial())
        return
    if field.oneof and not (source.hasField(field) or destination.hasField(field)):
        return  # its default would choose a member that neither has, and erase another
    replace = (
        options.replaceMessageFields()
        if field.message
        else options.replacePrimitiveFields()
    )
    if replace and not source.hasField(field):
        destination.clearField(field)
    elif replace or not field.message:
        destination.setField(field, value)
    elif source.hasField(field):
        destination.getFieldBuilder(field).mergeFrom(value)


class TrimOptions:
    def __init__(self) -> None:
        self._retain = False

    def retainPrimitiveFieldUnsetState(self) -> bool:
        return self._retain

    def setRetainPrimitiveFieldUnsetState(self, retain: bool) -> Self:
        """Leave a masked scalar unset if the source lacks it."""
        self._retain = retain
        return self


def trim(mask: FieldMask, source: M, options: TrimOptions | None = None) -> M:
    """Return a message with only the masked fields."""
    retain = options is not None and options.retainPrimitiveFieldUnsetState()
    destination: Any = source.newBuilderForType()
    merge(mask, source, destination, MergeOptions().setReplacePrimitiveFields(retain))
    trimmed: M = destination.build()
    return trimmed
