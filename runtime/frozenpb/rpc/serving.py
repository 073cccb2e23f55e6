"""Handlers for grpcio's servers, which only ever get and send valid messages."""

from __future__ import annotations

import inspect
import logging
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import aclosing
from functools import wraps
from typing import Any, NoReturn, TypeAlias

import grpc
import grpc.aio

from .. import ExtensionRegistry
from ..errors import wrong_type
from .descriptors import (
    Method,
    MethodDescriptor,
    MethodType,
    Response,
    ServiceDescriptor,
    parser_of,
)
from .status import AsyncContext, Context, end_call

Handler: TypeAlias = grpc.GenericRpcHandler
Behaviour: TypeAlias = Callable[[Any, Any], Any]

_LOG = logging.getLogger("frozenpb.rpc")


class InvalidMessage(Exception):
    """A bad request or response. Its text goes to the client, so it holds no values."""

    def end(self, context: Any) -> Any:
        return end_call(context, grpc.StatusCode.INTERNAL, str(self))


class _Served:
    """One method of a servicer, with its way of reading and writing messages."""

    def __init__(
        self, method: Method, behaviour: Behaviour, registry: ExtensionRegistry | None
    ) -> None:
        self.method = method
        self.behaviour = behaviour
        self.streams_out = not method.getType().serverSendsOneMessage()
        self._parse = parser_of(method.request, registry)

    def read(self, data: bytes) -> object:
        try:
            return self._parse(data)
        except Exception as cause:
            name = self.method.request.__qualname__
            raise self._invalid(f"the request is not a valid {name}", cause) from None

    def read_or_hand_over(self, data: bytes) -> object:
        """Return the error, where raising it would not end the call properly."""
        try:
            return self.read(data)
        except InvalidMessage as invalid:
            return invalid

    def write(self, response: Any) -> bytes:
        self.check(response)
        try:
            data: bytes = response.toByteArray()
        except Exception as cause:
            raise self._invalid("the response cannot be written", cause) from None
        return data

    def check(self, response: object) -> None:
        if not isinstance(response, self.method.response):
            self.refuse(response, self.method.response.__qualname__)

    def refuse(self, response: object, expected: str) -> NoReturn:
        cause = wrong_type(self.method.path, expected, response)
        raise self._invalid(f"the handler did not give {expected}", cause)

    def _invalid(self, problem: str, cause: Exception) -> InvalidMessage:
        invalid = InvalidMessage(f"{self.method.path}: {problem}")
        _LOG.error("%s: %s", invalid, cause, exc_info=cause)
        return invalid


class _Blocking(_Served):
    def parts(self) -> tuple[Behaviour, Callable[[bytes], object]]:
        if self.method.getType() is MethodType.UNARY:
            return self.behaviour, self.read
        # After an exception, grpcio would end a stream of requests as if it were whole.
        read = self.read_or_hand_over if self.method.streams_in else self.read

        def call(given: Any, context: Context) -> Any:
            if self.method.streams_in:
                given = self._requests(given, context)
            return self.behaviour(given, context)

        def stream(given: Any, context: Context) -> Iterator[object]:
            responses = call(given, context)
            if responses is None and _has_failed(context):
                return
            try:
                if not isinstance(responses, Iterable):
                    self.refuse(responses, "its responses by yield")
                for response in responses:
                    self.check(response)  # grpcio takes None for the end of the stream
                    yield response
            except InvalidMessage as invalid:
                invalid.end(context)

        return wraps(self.behaviour)(stream if self.streams_out else call), read

    def _requests(self, requests: Iterator[object], context: Context) -> Iterator[Any]:
        for request in requests:
            if isinstance(request, InvalidMessage):
                request.end(context)
            yield request
        # grpcio may report the end of a cancelled stream before the cancellation.
        # That arrives during one more read, which then raises.
        next(requests, None)


class _Async(_Served):
    def parts(self) -> tuple[Behaviour, Callable[[bytes], object]]:
        # grpcio would answer UNKNOWN to an exception from before the handler starts.
        read = self.read if self.method.streams_in else self.read_or_hand_over
        expected = self.method.response

        async def call(given: Any, context: AsyncContext) -> Any:
            try:
                response = await self._start(given, context)
                if self.streams_out:
                    if response is not None:
                        self.refuse(response, "its responses by yield")
                elif not (isinstance(response, expected) or _has_failed(context)):
                    self.refuse(response, expected.__qualname__)
                return response
            except InvalidMessage as invalid:
                await invalid.end(context)

        async def stream(given: Any, context: AsyncContext) -> AsyncIterator[object]:
            try:
                async with aclosing(self._start(given, context)) as responses:
                    async for response in responses:
                        self.check(response)
                        yield response
            except InvalidMessage as invalid:
                await invalid.end(context)

        yields = inspect.isasyncgenfunction(self.behaviour)
        return wraps(self.behaviour)(stream if yields else call), read

    def _start(self, given: Any, context: AsyncContext) -> Any:
        if isinstance(given, InvalidMessage):
            raise given
        if self.method.streams_in:
            given = self._requests(given, context)
        return self.behaviour(given, context)

    async def _requests(
        self, requests: AsyncIterator[object], context: AsyncContext
    ) -> AsyncIterator[object]:
        try:
            async for request in requests:
                yield request
        except InvalidMessage as invalid:
            await invalid.end(context)  # at once, whatever the handler catches
        await context.read()  # lets a cancellation arrive, as in `_Blocking`


def _has_failed(context: Context | AsyncContext) -> bool:
    """After `set_code`, grpcio drops the response. Until then its code is a plain 0.

    A blocking context on an asyncio server cannot tell its code.
    """
    return getattr(context, "code", int)() not in (None, 0, grpc.StatusCode.OK)


def bind(
    service: ServiceDescriptor,
    registry: ExtensionRegistry | None,
    *behaviours: Behaviour,
) -> Handler:
    """Make a handler from one behaviour for each method, in the schema's order."""
    handlers = {}
    for method, behaviour in zip(service.getMethods(), behaviours, strict=True):
        is_async = inspect.iscoroutinefunction, inspect.isasyncgenfunction
        kind = _Async if any(test(behaviour) for test in is_async) else _Blocking
        served = kind(method, behaviour, registry)
        guarded, read = served.parts()
        create = getattr(grpc, f"{method.getType().value}_rpc_method_handler")
        handlers[method.getBareMethodName()] = create(guarded, read, served.write)
    return grpc.method_handlers_generic_handler(service.getName(), handlers)


def unimplemented(method: Method, context: Context) -> NoReturn:
    end_call(context, grpc.StatusCode.UNIMPLEMENTED, f"{method.path} is unimplemented")


async def unimplemented_async(
    method: MethodDescriptor[Any, Response], context: AsyncContext
) -> Response:
    await context.abort(
        grpc.StatusCode.UNIMPLEMENTED, f"{method.path} is unimplemented"
    )
