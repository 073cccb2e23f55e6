"""Calls in progress on a blocking channel."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from types import TracebackType
from typing import Any, Generic, Self, TypeAlias, TypeVar

import grpc

from .sending import Sender
from .status import CallError

T_co = TypeVar("T_co", covariant=True)

Pairs: TypeAlias = tuple[tuple[str, str | bytes], ...]


def response_of(sender: Sender, wait: Callable[..., Any], /, *args: Any) -> Any:
    """Wait for a response, and raise the true reason if there is none."""
    response = None
    try:
        response = wait(*args)
    except (grpc.RpcError, StopIteration):
        if sender.error is None:
            raise
    sender.raise_if_failed()
    if response is None:  # the server said OK and sent nothing
        raise CallError.invalid_response(sender.method)
    return response


class _Call(grpc.Call):
    def __init__(self, call: Any, sender: Sender) -> None:
        self._call = call
        self._sender = sender

    def initial_metadata(self) -> Pairs:
        """Wait for the server's headers."""
        return tuple(self._call.initial_metadata() or ())

    def trailing_metadata(self) -> Pairs:
        """Wait for the end of the call, and return the server's trailers."""
        return tuple(self._call.trailing_metadata() or ())

    def code(self) -> grpc.StatusCode:
        """Wait for the end of the call, and return its status."""
        code: grpc.StatusCode = self._status().code()
        return code if self._sender.error is None else grpc.StatusCode.CANCELLED

    def details(self) -> str:
        """Wait for the end of the call, and return the text of its status."""
        return self._status().details() or ""

    def _status(self) -> Any:
        return self._call

    def cancel(self) -> bool:
        """Stop the call. Return False if it had already ended."""
        return bool(self._call.cancel())

    def cancelled(self) -> bool:
        return bool(self._call.cancelled())

    def done(self) -> bool:
        return bool(self._call.done())

    def is_active(self) -> bool:
        return not self.done()

    def time_remaining(self) -> Any:
        """Return the seconds until the deadline, or None if there is none."""
        return self._call.time_remaining()

    def add_callback(self, callback: Callable[[], None]) -> bool:
        return bool(self._call.add_callback(callback))

    def add_done_callback(self, fn: Callable[[Self], object]) -> None:
        self._call.add_done_callback(lambda _: fn(self))


class Responses(_Call, Iterator[T_co]):
    """A stream of responses, and the state of their call."""

    def __next__(self) -> T_co:
        response: T_co = response_of(self._sender, next, self._call)
        return response


@grpc.Future.register
class Future(_Call, Generic[T_co]):
    """A response to come, and the state of its call."""

    def result(self, timeout: float | None = None) -> T_co:
        """Wait for the response. After `timeout`, raise `grpc.FutureTimeoutError`."""
        response: T_co = response_of(self._sender, self._call.result, timeout)
        return response

    def exception(self, timeout: float | None = None) -> Exception | None:
        """Wait for the end of the call, and return what `result` would raise."""
        try:
            self.result(timeout)
        except (grpc.FutureTimeoutError, grpc.FutureCancelledError):
            raise
        except Exception as error:
            return error
        return None

    def traceback(self, timeout: float | None = None) -> TracebackType | None:
        error = self.exception(timeout)
        return None if error is None else error.__traceback__

    def running(self) -> bool:
        return not self.done()

    def _status(self) -> Any:
        if self._call.code() is grpc.StatusCode.OK and self._call.result() is None:
            return CallError.invalid_response(self._sender.method)
        return self._call
