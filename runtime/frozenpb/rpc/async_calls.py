"""Calls in progress on an asyncio channel.

There, grpcio turns an exception from a serializer into an empty request, and one from a
parser into a response of None. Neither may get past this module.
"""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Generator
from contextvars import ContextVar
from typing import Any, Self, TypeVar
from weakref import ref

import grpc
import grpc.aio

from .descriptors import Method
from .sending import Sender
from .status import CallError

T_co = TypeVar("T_co", covariant=True)

# The tasks that grpcio makes for a call inherit this. The reference is weak because
# grpcio may cancel a call that the program has dropped.
_STARTING: ContextVar[ref[_Call]] = ContextVar("frozenpb.rpc.call")


def write_or_cancel(method: Method, request: object) -> bytes:
    """Serialize a request, which an interceptor may have replaced since its check."""
    try:
        return method.write_request(request)
    except Exception as error:
        if (starting := _STARTING.get(None)) and (call := starting()):
            call._sender.error = error
            call.cancel()
        raise asyncio.CancelledError from error  # grpcio swallows any `Exception`


class _Call:
    _started: Any = None
    _failure: CallError | None = None
    _cancelling = False

    def __init__(self, start: Callable[[], Any], sender: Sender) -> None:
        self._start = start
        self._sender = sender
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            return  # made for `run_coroutine_threadsafe`, so it starts when awaited
        self._call()

    def _call(self) -> Any:
        if self._started is None:
            token = _STARTING.set(ref(self))
            try:
                self._started = self._start()
            finally:
                _STARTING.reset(token)
        return self._started

    async def initial_metadata(self) -> grpc.aio.Metadata:
        """Wait for the server's headers."""
        return await self._call().initial_metadata() or grpc.aio.Metadata()

    async def trailing_metadata(self) -> grpc.aio.Metadata:
        """Wait for the end of the call, and return the server's trailers."""
        return await self._call().trailing_metadata() or grpc.aio.Metadata()

    async def code(self) -> grpc.StatusCode:
        """Wait for the end of the call, and return its status."""
        code = await self._ended()
        return code if self._failure is None else self._failure.code()

    async def details(self) -> str:
        """Wait for the end of the call, and return the text of its status."""
        await self._ended()
        if self._failure is not None:
            return self._failure.details() or ""
        return await self._call().details() or ""

    async def _ended(self) -> grpc.StatusCode:
        code: grpc.StatusCode = await self._call().code()
        return code

    async def wait_for_connection(self) -> None:
        await self._call().wait_for_connection()

    def cancel(self) -> bool:
        """Stop the call. Return False if it had already ended."""
        self._cancelling = True
        return bool(self._call().cancel())

    def cancelled(self) -> bool:
        return bool(self._call().cancelled())

    def done(self) -> bool:
        return bool(self._call().done())

    def time_remaining(self) -> float | None:
        seconds: float | None = self._call().time_remaining()
        return seconds

    def add_done_callback(self, callback: Callable[[Self], object]) -> None:
        self._call().add_done_callback(lambda _: callback(self))

    async def _response(self, wait: Callable[[], Any]) -> Any:
        """Wait for a response, and raise the true reason if there is none."""
        if self._failure is not None:
            raise self._failure
        response = None
        try:
            response = await wait()
        except (asyncio.CancelledError, grpc.RpcError, StopAsyncIteration) as error:
            if isinstance(error, asyncio.CancelledError) and self._was_cut_off():
                code, problem = grpc.StatusCode.UNAVAILABLE, "the connection is gone"
                self._failure = CallError.of(self._sender.method, code, problem)
                raise self._failure from None
            if self._sender.error is None:
                raise
        self._sender.raise_if_failed()
        if response is None:
            self._failure = CallError.invalid_response(self._sender.method)
            self.cancel()
            raise self._failure
        return response

    def _was_cut_off(self) -> bool:
        """grpcio cancels a call, unasked, if it cannot send the end of the requests."""
        task = asyncio.current_task()
        asked = self._cancelling or task is None or task.cancelling()
        return self._sender.finished and self._sender.error is None and not asked


class AsyncResponses(_Call, AsyncIterator[T_co]):
    """A stream of responses for `async for`, and the state of their call."""

    async def __anext__(self) -> T_co:
        response: T_co = await self._response(aiter(self._call()).__anext__)
        return response


class AsyncCall(_Call, Coroutine[Any, Any, T_co]):
    """A response to await, and the state of its call.

    It is a coroutine so that `asyncio.create_task` takes it.
    """

    _steps: Generator[Any, Any, T_co] | None = None

    def __await__(self) -> Generator[Any, Any, T_co]:
        return self._response(self._call).__await__()

    def send(self, value: Any, /) -> Any:
        if self._steps is None:
            self._steps = self.__await__()
        return self._steps.send(value)

    def throw(self, *exception: Any) -> Any:
        if self._steps is None:  # a task that was cancelled before its first step
            self.close()
            self._steps = self.__await__()
        return self._steps.throw(*exception)

    def close(self) -> None:
        if self._started is not None:
            self.cancel()
        if self._steps is not None:
            self._steps.close()

    async def _ended(self) -> grpc.StatusCode:
        code = await super()._ended()
        if code is grpc.StatusCode.OK and await self._call() is None:
            self._failure = CallError.invalid_response(self._sender.method)
        return code
