"""Immutable, hashable, fully typed protobuf messages with protobuf-java's API.

`com.google.protobuf.X` and `com.google.protobuf.util.X` are `frozenpb.X`.

PYTEST_DONT_REWRITE keeps pytest from warning if this was imported before its plugin.
"""

from typing import TYPE_CHECKING

from .lazy import lazy_names

# Every name loads on first use: pytest imports this package in each run, for its plugin.
if TYPE_CHECKING:
    from . import arrow as arrow
    from . import rpc as rpc
    from . import wkt
    from .bridges.differences import Difference, Differences, diff
    from .compiled import COMPILED
    from .core.copying import detach
    from .core.discarding import DiscardUnknownFieldsParser
    from .core.dynamic import DynamicMessage, MapEntry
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
    from .formats import json_format as JsonFormat
    from .formats import text_format as TextFormat
    from .formats.debug_format import DebugFormat
    from .reflection.pb2 import from_pb2, to_pb2
    from .reflection.type_registry import TypeRegistry
    from .schema import descriptors as Descriptors
    from .streams import wire_format as WireFormat
    from .streams.coded_input import CodedInputStream
    from .streams.coded_output import CodedOutputStream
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
            "arrow": ".arrow",
            "COMPILED": ".compiled",
            "Descriptors": ".schema.descriptors",
            "WireFormat": ".streams.wire_format",
            "Difference": ".bridges.differences",
            "Differences": ".bridges.differences",
            "diff": ".bridges.differences",
            "detach": ".core.copying",
            "ProtocolMessageEnum": ".core.enums",
            "Extension": ".core.extensions",
            "RepeatedExtension": ".core.extensions",
            "GeneratedMessage": ".core.message",
            "Message": ".core.message",
            "Parser": ".core.parsing",
            "MessageOrBuilder": ".core.readable",
            "ExtensionRegistry": ".core.registry",
            "UnknownFieldSet": ".core.unknown",
            "InvalidProtocolBufferException": ".errors",
            "UninitializedMessageException": ".errors",
            "UnsupportedOperationException": ".errors",
            "CodedInputStream": ".streams.coded_input",
            "CodedOutputStream": ".streams.coded_output",
        },
    )

__all__ = [
    "COMPILED",
    "CodedInputStream",
    "CodedOutputStream",
    "DebugFormat",
    "Descriptors",
    "Difference",
    "Differences",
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
    "diff",
    "from_pb2",
    "to_pb2",
    "wkt",
]
