"""Finding the required fields that a message lacks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from ..errors import UninitializedMessageException, too_deep
from .sentinels import ABSENT

if TYPE_CHECKING:
    from .field import Field, Owner
    from .message import Message

M = TypeVar("M", bound="Message")


def complete(message: M) -> M:
    if not is_complete(message):
        raise UninitializedMessageException(missing(message))
    return message


def holds_complete(held: Any) -> bool:
    """Tell whether a slot has no message, or just one that is complete."""
    if hasattr(held, "_layout"):
        return is_complete(held)
    return held is ABSENT or not held


def is_complete(message: Owner) -> bool:
    layout = message._layout
    if not layout.descriptor.may_be_incomplete:
        return True
    if not message._pristine and message._complete:
        return True
    source = message._source
    # What upb found complete, and nobody has read since, needs no second look.
    trusted = source is None or type(source).mirror.complete
    if trusted and message._pristine:
        return True
    for field in () if trusted else layout.required:
        field.held(message)
    for held in layout.read_required(message):
        if held is ABSENT:
            return False
    risky = layout.risky
    if layout.descriptor.extendable and (message._extensions or not trusted):
        risky = _risky_fields(message)
    try:
        for field in risky:
            held = field.peek(message) if trusted else field.held(message)
            if held is None or held is field.blank:
                continue
            for child in (
                (held,) if field.is_child else field.elements(held, not trusted)
            ):
                if not is_complete(child):
                    return False
    except RecursionError:
        raise too_deep("check") from None
    message._complete = True
    return True


def _risky_fields(message: Message) -> list[Field]:
    layout = message._layout
    if not layout.descriptor.extendable:
        return layout.risky
    extensions = [field for field in layout.extensions(message) if field.holds_messages]
    return layout.risky + extensions


def missing(message: Message, prefix: str = "") -> list[str]:
    """List the paths of the missing fields, as Java does."""
    if is_complete(message):
        return []
    own = [field for field in message._layout.required if not field.has(message)]
    paths = [prefix + field.descriptor.name for field in own]
    for field in sorted(_risky_fields(message), key=lambda field: field.number):
        if not field.has(message):
            continue
        declared = field.descriptor
        name = f"({declared.full_name})" if declared.is_extension else declared.name
        for index, child in enumerate(field.elements(field.value(message))):
            step = f"{name}[{index}]" if declared.repeated else name
            inner = f"{prefix}{step}.value." if declared.is_map else f"{prefix}{step}."
            try:
                paths += missing(child, inner)
            except RecursionError:
                raise too_deep("check") from None
    return paths
