"""Finding the required fields that a message lacks."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from ..errors import UninitializedMessageException, too_deep
from .sentinels import ABSENT

if TYPE_CHECKING:
    from .field import Field
    from .message import Message

M = TypeVar("M", bound="Message")


def complete(message: M) -> M:
    if not is_complete(message):
        raise UninitializedMessageException(missing(message))
    return message


def is_complete(message: Message) -> bool:
    layout = message._layout
    descriptor = layout.descriptor
    if not descriptor.may_be_incomplete:
        return True
    source = message._source
    unread_is_complete = source is None or type(source).mirror.complete
    if unread_is_complete if message._pristine else message._complete:
        return True
    for field in layout.required:
        if (
            field.peek(message) if unread_is_complete else field.held(message)
        ) is ABSENT:
            return False
    try:
        for field in (
            _risky_fields(message) if descriptor.extendable else layout.risky
        ):
            held = field.peek(message) if unread_is_complete else field.held(message)
            if held is None or held is field.blank:
                continue
            for child in field.elements(held, unread=not unread_is_complete):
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
