"""Reopens a pickled dynamic message. Stored pickles name this module and function."""

from __future__ import annotations

from ..core.dynamic import DynamicMessage, dynamic_class
from ..schema.descriptors import Descriptor, FieldDescriptor


def _unpickle(
    descriptor: Descriptor, all_dynamic: bool, data: bytes, *extensions: FieldDescriptor
) -> DynamicMessage:
    return dynamic_class(descriptor, all_dynamic)._unpickle(data, *extensions)
