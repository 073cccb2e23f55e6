"""All that generated gRPC modules may call. Only they import it, and so grpcio."""

from __future__ import annotations

from collections.abc import AsyncIterable, Iterable, Iterator
from typing import Any, Generic, NoReturn, Protocol, TypeAlias, TypeVar

import grpc
import grpc.aio

from .core.message import GeneratedMessage
from .errors import wrong_type
from .gencode import deprecated as deprecated
from .gencode import require_format as require_format

Request = TypeVar("Request", bound=GeneratedMessage)
Response = TypeVar("Response", bound=GeneratedMessage)
T_co = TypeVar("T_co", covariant=True)

Channel: TypeAlias = grpc.Channel
AsyncChannel: TypeAlias = grpc.aio.Channel
Context: TypeAlias = grpc.ServicerContext
AsyncContext: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"
Handler: TypeAlias = grpc.GenericRpcHandler
Metadata: TypeAlias = Iterable[tuple[str, str | bytes]]
AnyStream: TypeAlias = Iterable[T_co] | AsyncIterable[T_co]


class Responses(Iterator[T_co], Protocol[T_co]):
    def cancel(self) -> bool: ...


class AsyncResponses(AsyncIterable[T_co], Protocol[T_co]):
    def cancel(self) -> bool: ...


class Method(Generic[Request, Response]):
    def __init__(
        self, path: str, kind: str, request: type[Request], response: type[Response]
    ) -> None:
        self.path = path
        self.kind = kind  # as grpcio names it: "unary_stream" and so on
        self.request = request
        self.response = response

    def checked(self, message: object, expected: type[GeneratedMessage]) -> bytes:
        if not isinstance(message, expected):
            raise wrong_type(self.path, expected.__qualname__, message)
        return message.toByteArray()

    def write_request(self, request: object) -> bytes:
        return self.checked(request, self.request)

    def write_response(self, response: object) -> bytes:
        return self.checked(response, self.response)


class _Stub:
    def __init__(self, channel: Channel | AsyncChannel) -> None:
        self._channel = channel
        self._callables: dict[object, Any] = {}

    def _start(
        self,
        method: Method[Any, Any],
        request: object,
        timeout: float | None,
        metadata: Metadata | None,
    ) -> Any:
        if (call := self._callables.get(method)) is None:
            call = self._callables[method] = getattr(self._channel, method.kind)(
                method.path, method.write_request, method.response.parseFrom
            )
        if method.kind.startswith("unary"):
            method.write_request(request)  # grpcio would report a mistake as INTERNAL
        elif isinstance(request, Iterable):
            request = iter(request)
        elif not isinstance(request, AsyncIterable):
            raise wrong_type(method.path, "a stream of requests", request)
        return call(request, timeout=timeout, metadata=metadata and tuple(metadata))


class BlockingStub(_Stub):
    def __init__(self, channel: Channel) -> None:
        if isinstance(channel, grpc.aio.Channel):
            raise wrong_type("newBlockingStub", "a grpc.Channel (see newStub)", channel)
        super().__init__(channel)

    def _unary(self, method: Method[Any, Response], *arguments: Any) -> Response:
        response: Response = self._start(method, *arguments)
        return response

    def _stream(
        self, method: Method[Any, Response], *arguments: Any
    ) -> Responses[Response]:
        responses: Responses[Response] = self._start(method, *arguments)
        return responses


class AsyncStub(_Stub):
    def __init__(self, channel: AsyncChannel) -> None:
        if isinstance(channel, grpc.Channel):
            raise wrong_type(
                "newStub", "a grpc.aio.Channel (see newBlockingStub)", channel
            )
        super().__init__(channel)

    async def _unary(self, method: Method[Any, Response], *arguments: Any) -> Response:
        response: Response = await self._start(method, *arguments)
        return response

    def _stream(
        self, method: Method[Any, Response], *arguments: Any
    ) -> AsyncResponses[Response]:
        responses: AsyncResponses[Response] = self._start(method, *arguments)
        return responses


def bind(service: str, *behaviours: tuple[Method[Any, Any], Any]) -> Handler:
    handlers = {}
    for method, behaviour in behaviours:
        create = getattr(grpc, f"{method.kind}_rpc_method_handler")
        name = method.path.rpartition("/")[2]
        handlers[name] = create(
            behaviour, method.request.parseFrom, method.write_response
        )
    return grpc.method_handlers_generic_handler(service, handlers)


def unimplemented(method: Method[Any, Any], context: Context) -> NoReturn:
    context.abort(grpc.StatusCode.UNIMPLEMENTED, f"{method.path} is unimplemented")


async def unimplemented_async(
    method: Method[Any, Response], context: AsyncContext
) -> Response:
    await context.abort(
        grpc.StatusCode.UNIMPLEMENTED, f"{method.path} is unimplemented"
    )
