"""Immutable, hashable, fully typed protobuf messages with protobuf-java's API.

`com.google.protobuf.X` and `com.google.protobuf.util.X` are `frozenpb.X`.
"""

from typing import TYPE_CHECKING, Final

from .codec import wire as _wire
from .core.copying import detach
from .core.enums import ProtocolMessageEnum
from .core.extensions import Extension, RepeatedExtension
from .core.message import GeneratedMessage, Message
from .core.parsing import Parser
from .core.readable import MessageOrBuilder
from .core.registry import ExtensionRegistry
from .core.unknown import UnknownFieldSet
from .errors import (
    InvalidProtocolBufferException,
    UninitializedMessageException,
    UnsupportedOperationException,
)
from .lazy import lazy_names
from .schema import descriptors as Descriptors
from .streams import wire_format as WireFormat
from .streams.coded_input import CodedInputStream
from .streams.coded_output import CodedOutputStream

if TYPE_CHECKING:
    from . import rpc as rpc
    from . import wkt
    from .core.discarding import DiscardUnknownFieldsParser
    from .core.dynamic import DynamicMessage, MapEntry
    from .formats import json_format as JsonFormat
    from .formats import text_format as TextFormat
    from .formats.debug_format import DebugFormat
    from .reflection.pb2 import from_pb2, to_pb2
    from .reflection.type_registry import TypeRegistry
    from .util import durations as Durations
    from .util import field_masks as FieldMaskUtil
    from .util import structs as Structs
    from .util import timestamps as Timestamps
    from .util import values as Values
else:
    __getattr__, __dir__ = lazy_names(
        globals(),
        {
            "rpc": ".rpc",
            "wkt": ".wkt",
            "JsonFormat": ".formats.json_format",
            "TextFormat": ".formats.text_format",
            "DebugFormat": ".formats.debug_format",
            "DiscardUnknownFieldsParser": ".core.discarding",
            "DynamicMessage": ".core.dynamic",
            "MapEntry": ".core.dynamic",
            "from_pb2": ".reflection.pb2",
            "to_pb2": ".reflection.pb2",
            "TypeRegistry": ".reflection.type_registry",
            "Durations": ".util.durations",
            "FieldMaskUtil": ".util.field_masks",
            "Structs": ".util.structs",
            "Timestamps": ".util.timestamps",
            "Values": ".util.values",
        },
    )

COMPILED: Final[bool] = not str(_wire.__file__).endswith(".py")
"""Whether the codec runs as compiled code. Interpreted, it is many times slower."""

__all__ = [
    "COMPILED",
    "CodedInputStream",
    "CodedOutputStream",
    "DebugFormat",
    "Descriptors",
    "DiscardUnknownFieldsParser",
    "Durations",
    "DynamicMessage",
    "Extension",
    "ExtensionRegistry",
    "FieldMaskUtil",
    "GeneratedMessage",
    "InvalidProtocolBufferException",
    "JsonFormat",
    "MapEntry",
    "Message",
    "MessageOrBuilder",
    "Parser",
    "ProtocolMessageEnum",
    "RepeatedExtension",
    "Structs",
    "TextFormat",
    "Timestamps",
    "TypeRegistry",
    "UninitializedMessageException",
    "UnknownFieldSet",
    "UnsupportedOperationException",
    "Values",
    "WireFormat",
    "detach",
    "from_pb2",
    "to_pb2",
    "wkt",
]
