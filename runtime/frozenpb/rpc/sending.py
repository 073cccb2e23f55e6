"""Requests on their way to grpcio, which would hide what goes wrong with them."""

from __future__ import annotations

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator

from ..errors import wrong_type
from .descriptors import Method


class Sender:
    """Checks the requests of one call, and keeps an exception for the caller.

    grpcio reads a stream of requests in a thread or task of its own. If that raises,
    it cancels the call and drops the exception.
    """

    __slots__ = ("error", "finished", "method")

    def __init__(self, method: Method) -> None:
        self.method = method
        self.error: Exception | None = None
        self.finished = False  # whether a stream of requests has come to its end

    def checked(self, given: object) -> object:
        """Return what grpcio should send: a request, or an iterator of them."""
        if not self.method.streams_in:
            return self.method.checked_request(given)
        if not isinstance(given, Iterable):
            raise wrong_type(self.method.path, "a stream of requests", given)
        return self._each(given)

    def checked_for_asyncio(self, given: object) -> object:
        if self.method.streams_in and isinstance(given, AsyncIterable):
            return self._each_async(given)
        return self.checked(given)

    def _each(self, requests: Iterable[object]) -> Iterator[object]:
        try:
            for request in requests:
                yield self.method.checked_request(request)
        except Exception as error:
            self.error = error
            raise
        self.finished = True

    async def _each_async(
        self, requests: AsyncIterable[object]
    ) -> AsyncIterator[object]:
        try:
            async for request in requests:
                yield self.method.checked_request(request)
        except Exception as error:
            self.error = error
            raise
        self.finished = True

    def raise_if_failed(self) -> None:
        if self.error is not None:
            raise self.error
