"""Failed calls, and their details in the standard `google.rpc.Status` trailer."""

from __future__ import annotations

import io
from collections.abc import Coroutine, Iterable, Iterator
from typing import Any, Final, NoReturn, Self, TypeAlias, overload

import grpc
import grpc.aio

from .. import CodedInputStream, CodedOutputStream, Message, wkt
from ..errors import wrong_type
from .descriptors import Method

Context: TypeAlias = grpc.ServicerContext
AsyncContext: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"

_TRAILER: Final = "grpc-status-details-bin"

# The fields of google.rpc.Status.
_CODE: Final = 1
_MESSAGE: Final = 2
_DETAILS: Final = 3
_DETAILS_TAG: Final = _DETAILS << 3 | 2


class CallError(grpc.aio.AioRpcError):
    """A failure that the client found, and that grpcio does not report.

    Its base is the only `grpc.RpcError` that grpcio lets others make.
    """

    @classmethod
    def of(cls, method: Method, code: grpc.StatusCode, problem: str) -> Self:
        empty = grpc.aio.Metadata
        return cls(code, empty(), empty(), f"{method.path}: {problem}")

    @classmethod
    def invalid_response(cls, method: Method) -> Self:
        problem = f"the server sent no valid {method.response.__qualname__}"
        return cls.of(method, grpc.StatusCode.INTERNAL, problem)


@overload
def abort(
    context: Context, code: grpc.StatusCode, message: str, *details: Message
) -> NoReturn: ...


@overload
def abort(
    context: AsyncContext, code: grpc.StatusCode, message: str, *details: Message
) -> Coroutine[Any, Any, NoReturn]: ...


def abort(context: Any, code: grpc.StatusCode, message: str, *details: Message) -> Any:
    """End a call with an error that carries `details`. An asyncio handler awaits this.

    Each detail is packed in an `Any`, unless it is one.
    """
    if not isinstance(code, grpc.StatusCode):
        raise wrong_type("abort", "a grpc.StatusCode", code)
    if code is grpc.StatusCode.OK:
        raise ValueError("abort: the code of an error cannot be OK")
    others = [(key, value) for key, value in _trailers(context) if key != _TRAILER]
    status = _status(code, message, details)
    context.set_trailing_metadata((*others, (_TRAILER, status)))
    return end_call(context, code, message)


@overload
def end_call(context: Context, code: grpc.StatusCode, message: str) -> NoReturn: ...


@overload
def end_call(
    context: AsyncContext, code: grpc.StatusCode, message: str
) -> Coroutine[Any, Any, NoReturn]: ...


def end_call(context: Any, code: grpc.StatusCode, message: str) -> Any:
    """Abort and raise, or return the coroutine that will."""
    ending = context.abort(code, message)
    if ending is None:  # an asyncio server lets a blocking handler run on
        raise grpc.RpcError(message)
    return ending


def _status(code: grpc.StatusCode, message: str, details: tuple[Message, ...]) -> bytes:
    written = io.BytesIO()
    out = CodedOutputStream.newInstance(written)
    out.writeInt32(_CODE, code.value[0])
    out.writeString(_MESSAGE, message)
    for detail in details:
        packed = detail if isinstance(detail, wkt.Any) else wkt.Any.pack(detail)
        out.writeMessage(_DETAILS, packed)
    out.flush()
    return written.getvalue()


def error_details(error: grpc.RpcError) -> tuple[wkt.Any, ...]:
    """Return the details that the server attached to an error, if any."""
    if not isinstance(error, grpc.RpcError):
        raise wrong_type("error_details", "a grpc.RpcError", error)
    for key, value in _trailers(error):
        if key == _TRAILER:
            return tuple(_details_in(value))
    return ()


def _trailers(holder: object) -> Iterable[tuple[str, Any]]:
    """A bare `RpcError` has none, nor has a blocking context on an asyncio server."""
    return getattr(holder, "trailing_metadata", tuple)() or ()


def _details_in(status: bytes) -> Iterator[wkt.Any]:
    source = CodedInputStream.newInstance(status)
    while tag := source.readTag():
        if tag == _DETAILS_TAG:
            yield wkt.Any.parseFrom(source.readByteArray())
        else:
            source.skipField(tag)
