"""gRPC on grpcio, for programs and for generated modules. Only this imports grpcio."""

from typing import Unpack

from .. import ExtensionRegistry
from ..gencode import deprecated, require_format
from .async_calls import AsyncCall, AsyncResponses
from .calls import Future, Responses
from .descriptors import MethodDescriptor, MethodType, ServiceDescriptor
from .reflection import enable_reflection
from .serving import Handler, bind, unimplemented, unimplemented_async
from .status import AsyncContext, Context, abort, error_details
from .stubs import (
    AnyStream,
    AsyncChannel,
    AsyncStub,
    BlockingStub,
    CallOptions,
    Channel,
    FutureStub,
    Metadata,
)

__all__ = [
    "AnyStream",
    "AsyncCall",
    "AsyncChannel",
    "AsyncContext",
    "AsyncResponses",
    "AsyncStub",
    "BlockingStub",
    "CallOptions",
    "Channel",
    "Context",
    "ExtensionRegistry",
    "Future",
    "FutureStub",
    "Handler",
    "Metadata",
    "MethodDescriptor",
    "MethodType",
    "Responses",
    "ServiceDescriptor",
    "Unpack",
    "abort",
    "bind",
    "deprecated",
    "enable_reflection",
    "error_details",
    "require_format",
    "unimplemented",
    "unimplemented_async",
]
