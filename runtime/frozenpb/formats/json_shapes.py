"""The well-known types that JSON does not write as plain objects."""

from __future__ import annotations

import enum
from typing import Final

from ..schema.descriptors import Descriptor

NULL_VALUE: Final = "google.protobuf.NullValue"


class Shape(enum.Enum):
    ANY = "Any"
    TIMESTAMP = "Timestamp"
    DURATION = "Duration"
    FIELD_MASK = "FieldMask"
    VALUE = "Value"
    CONTAINER = "Struct ListValue"
    WRAPPER = (
        "DoubleValue FloatValue Int64Value UInt64Value Int32Value UInt32Value "
        "BoolValue StringValue BytesValue"
    )


_SHAPES: Final = {
    f"google.protobuf.{name}": shape for shape in Shape for name in shape.value.split()
}


def shape_of(descriptor: Descriptor) -> Shape | None:
    return _SHAPES.get(descriptor.full_name)
