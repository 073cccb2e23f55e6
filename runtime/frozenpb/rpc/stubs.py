"""What generated stubs inherit: call options, and the start of each kind of call."""

from __future__ import annotations

import copy
import time
from collections.abc import AsyncIterable, Callable, Iterable
from datetime import timedelta
from functools import partial
from typing import Any, ClassVar, Self, TypeAlias, TypedDict, TypeVar

import grpc
import grpc.aio

from .. import ExtensionRegistry
from ..errors import wrong_type
from .async_calls import AsyncCall, AsyncResponses, write_or_cancel
from .calls import Future, Responses, response_of
from .descriptors import (
    Method,
    MethodDescriptor,
    Response,
    ServiceDescriptor,
    parser_of,
)
from .sending import Sender
from .status import CallError

T = TypeVar("T")

Channel: TypeAlias = grpc.Channel
AsyncChannel: TypeAlias = grpc.aio.Channel
Metadata: TypeAlias = Iterable[tuple[str, str | bytes]]
AnyStream: TypeAlias = Iterable[T] | AsyncIterable[T]

_COMPRESSORS = {
    "identity": grpc.Compression.NoCompression,
    "deflate": grpc.Compression.Deflate,
    "gzip": grpc.Compression.Gzip,
}
_COMPRESSOR_NAMES = {compressor: name for name, compressor in _COMPRESSORS.items()}
_COMPRESSION_HEADER = "grpc-internal-encoding-request"
# A century, as in grpc-java. grpcio takes a much later deadline for one that has passed.
_LONGEST_WAIT = timedelta(days=36_500).total_seconds()


class CallOptions(TypedDict, total=False):
    """The keywords of every stub method. None leaves the stub's own setting."""

    timeout: float | timedelta | None
    metadata: Metadata | None
    wait_for_ready: bool | None
    credentials: grpc.CallCredentials | None
    compression: grpc.Compression | str | None


def _seconds(duration: float | timedelta) -> float:
    return duration.total_seconds() if isinstance(duration, timedelta) else duration


def _compressor(compression: grpc.Compression | str) -> grpc.Compression:
    if isinstance(compression, str) and compression in _COMPRESSORS:
        return _COMPRESSORS[compression]
    if not isinstance(compression, grpc.Compression):
        raise ValueError(
            "compression: expected a grpc.Compression or one of "
            f"{', '.join(_COMPRESSORS)}, got {compression!r}"
        )
    return compression


class _Stub:
    _service: ClassVar[ServiceDescriptor]

    def __init__(self, channel: Channel | AsyncChannel) -> None:
        self._channel = channel
        self._callables = self._register(None)
        self._defaults: dict[str, Any] = {}
        self._deadline: float | None = None

    def withDeadlineAfter(self, duration: float | timedelta) -> Self:
        """Return a stub whose calls must all end within so many seconds from now."""
        stub = copy.copy(self)
        stub._deadline = time.monotonic() + _seconds(duration)
        return stub

    def withWaitForReady(self) -> Self:
        """Return a stub whose calls wait for a connection instead of failing."""
        return self._with(wait_for_ready=True)

    def withCompression(self, compression: grpc.Compression | str) -> Self:
        """Return a stub that compresses requests, with "gzip" for example."""
        return self._with(compression=_compressor(compression))

    def withCallCredentials(self, credentials: grpc.CallCredentials | None) -> Self:
        """Return a stub that sends these credentials with each call."""
        if not isinstance(credentials, grpc.CallCredentials | None):
            raise wrong_type("withCallCredentials", "grpc.CallCredentials", credentials)
        return self._with(credentials=credentials)

    def withExtensionRegistry(self, registry: ExtensionRegistry) -> Self:
        """Return a stub that parses these extensions in responses."""
        stub = copy.copy(self)
        stub._callables = self._register(registry)
        return stub

    def _with(self, **defaults: object) -> Self:
        stub = copy.copy(self)
        stub._defaults = self._defaults | defaults
        return stub

    def _register(self, registry: ExtensionRegistry | None) -> dict[Method, Any]:
        return {
            method: getattr(self._channel, method.getType().value)(
                method.path,
                request_serializer=self._serializer(method),
                response_deserializer=parser_of(method.response, registry),
                _registered_method=True,
            )
            for method in self._service.getMethods()
        }

    def _serializer(self, method: Method) -> Callable[[object], bytes]:
        return method.write_request

    def _keywords(self, options: CallOptions) -> dict[str, Any]:
        """Add the stub's settings to a call's own options, as grpcio takes them."""
        keywords: dict[str, Any] = {**options}
        for name in self._defaults:
            if keywords.get(name) is None:
                keywords[name] = self._defaults[name]
        if "metadata" in keywords:
            pairs = keywords["metadata"] = tuple(keywords["metadata"] or ())
            if any(isinstance(pair, str) for pair in pairs):
                # grpcio would take the key "id" for the header "i" with the value "d".
                raise TypeError("metadata: expected pairs, such as a dict's items()")
        if keywords.get("compression") is not None:
            keywords["compression"] = _compressor(keywords["compression"])
        if (timeout := keywords.get("timeout")) is not None:
            timeout = _seconds(timeout)
        if self._deadline is not None:
            left = self._deadline - time.monotonic()
            timeout = left if timeout is None else min(left, timeout)
        if timeout is not None:
            # grpcio rounds up, and would let a quick call through at 0.
            keywords["timeout"] = min(timeout, _LONGEST_WAIT) if timeout > 0 else -1.0
        return keywords


class BlockingStub(_Stub):
    def __init__(self, channel: Channel) -> None:
        _refuse_asyncio("newBlockingStub", channel)
        super().__init__(channel)

    def _unary(
        self,
        method: MethodDescriptor[Any, Response],
        given: object,
        options: CallOptions,
    ) -> Response:
        call, keywords = self._callables[method], self._keywords(options)
        if method.streams_in:
            sender = Sender(method)
            response = response_of(
                sender, partial(call, **keywords), sender.checked(given)
            )
        else:
            response = call(method.checked_request(given), **keywords)
        if response is None:
            raise CallError.invalid_response(method)
        received: Response = response
        return received

    def _stream(
        self,
        method: MethodDescriptor[Any, Response],
        given: object,
        options: CallOptions,
    ) -> Responses[Response]:
        sender, start = Sender(method), self._callables[method]
        return Responses(
            start(sender.checked(given), **self._keywords(options)), sender
        )


class FutureStub(_Stub):
    def __init__(self, channel: Channel) -> None:
        _refuse_asyncio("newFutureStub", channel)
        super().__init__(channel)

    def _unary(
        self,
        method: MethodDescriptor[Any, Response],
        given: object,
        options: CallOptions,
    ) -> Future[Response]:
        sender, start = Sender(method), self._callables[method].future
        keywords = self._keywords(options)
        if method.streams_in and keywords.get("compression") is not None:
            # For this kind of call, grpcio forgets to turn the option into its header.
            header = _COMPRESSION_HEADER, _COMPRESSOR_NAMES[keywords.pop("compression")]
            keywords["metadata"] = (header, *keywords.get("metadata", ()))
        return Future(start(sender.checked(given), **keywords), sender)


class AsyncStub(_Stub):
    def __init__(self, channel: AsyncChannel) -> None:
        if isinstance(channel, grpc.Channel):
            expected = "a grpc.aio.Channel (see newBlockingStub)"
            raise wrong_type("newStub", expected, channel)
        super().__init__(channel)

    def _serializer(self, method: Method) -> Callable[[object], bytes]:
        return partial(write_or_cancel, method)

    def _prepare(
        self, method: Method, given: object, options: CallOptions
    ) -> tuple[Callable[[], Any], Sender]:
        sender = Sender(method)
        given = sender.checked_for_asyncio(given)
        return (
            partial(self._callables[method], given, **self._keywords(options)),
            sender,
        )

    def _unary(
        self,
        method: MethodDescriptor[Any, Response],
        given: object,
        options: CallOptions,
    ) -> AsyncCall[Response]:
        return AsyncCall(*self._prepare(method, given, options))

    def _stream(
        self,
        method: MethodDescriptor[Any, Response],
        given: object,
        options: CallOptions,
    ) -> AsyncResponses[Response]:
        return AsyncResponses(*self._prepare(method, given, options))


def _refuse_asyncio(where: str, channel: object) -> None:
    if isinstance(channel, grpc.aio.Channel):
        raise wrong_type(where, "a grpc.Channel (see newStub)", channel)
