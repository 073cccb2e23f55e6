"""Futures, streams and asyncio calls: their state, and cancelling them."""

import asyncio
import threading
from queue import Queue

import grpc
import pytest
from loopback import (
    METHODS,
    PATIENCE,
    STREAMS_IN,
    STREAMS_OUT,
    answering,
    connected,
    on_loop,
    serving_google,
)
from sample.modern_fpb import Leaf

LEAF = Leaf(size=1)
every_method = pytest.mark.parametrize("method", METHODS)


def start(stub, method):
    return getattr(stub, method)([LEAF] if method in STREAMS_IN else LEAF, timeout=100)


def blocking_kind(method):
    return "blocking" if method in STREAMS_OUT else "future"


@pytest.fixture(scope="module")
def address():
    def respond(requests, context):
        context.send_initial_metadata([("first", "1")])
        context.set_trailing_metadata([("last", "2")])
        return requests

    with serving_google(answering(respond)) as address:
        yield address


@pytest.fixture
def stalled():
    """Give a server that never answers, and its events for a call's start and end."""
    started, ended = threading.Event(), threading.Event()

    def respond(requests, context):
        context.add_callback(ended.set)
        started.set()
        ended.wait(PATIENCE)
        return requests

    with serving_google(answering(respond)) as address:
        yield address, started, ended


@every_method
def test_the_state_of_a_future_or_stream(address, method):
    with connected(blocking_kind(method), address) as stub:
        call, finished = start(stub, method), Queue()
        call.add_done_callback(finished.put)
        assert isinstance(call, grpc.Call) and ("first", "1") in call.initial_metadata()
        if method in STREAMS_OUT:
            assert list(call) == [LEAF]
        else:
            assert isinstance(call, grpc.Future) and call.result() == LEAF
            assert call.exception() is call.traceback() is None and not call.running()
        assert ("last", "2") in call.trailing_metadata()
        assert (call.code(), call.details()) == (grpc.StatusCode.OK, "")
        assert call.done() and not (call.cancel() or call.cancelled())
        assert finished.get(timeout=PATIENCE) is call


@every_method
def test_the_state_of_an_asyncio_call(address, method):
    async def check(stub):
        call, finished = start(stub, method), asyncio.Queue()
        call.add_done_callback(finished.put_nowait)
        assert (await call.initial_metadata())["first"] == "1"
        if method in STREAMS_OUT:
            assert [each async for each in call] == [LEAF]
        else:
            assert await call == await call == LEAF
        assert (await call.trailing_metadata())["last"] == "2"
        assert (await call.code(), await call.details()) == (grpc.StatusCode.OK, "")
        assert call.done() and not (call.cancel() or call.cancelled())
        assert await finished.get() is call

    with connected("asyncio", address) as stub:
        on_loop(check(stub))


@every_method
def test_cancelling_a_future_or_stream(stalled, method):
    address, started, ended = stalled
    with connected(blocking_kind(method), address) as stub:
        call = start(stub, method)
        assert started.wait(PATIENCE) and call.is_active()
        assert 0 < call.time_remaining() <= 100
        if method not in STREAMS_OUT:
            with pytest.raises(grpc.FutureTimeoutError):
                call.exception(timeout=0)
        assert call.cancel() and call.cancelled() and ended.wait(PATIENCE)
        assert call.code() is grpc.StatusCode.CANCELLED
        if method in STREAMS_OUT:
            pytest.raises(grpc.RpcError, next, call)
        else:
            pytest.raises(grpc.FutureCancelledError, call.result)


@every_method
def test_cancelling_an_asyncio_call(stalled, method):
    address, started, ended = stalled

    async def check(stub):
        call = start(stub, method)
        assert await asyncio.to_thread(started.wait, PATIENCE)
        assert 0 < call.time_remaining() <= 100
        assert call.cancel() and await call.code() is grpc.StatusCode.CANCELLED
        with pytest.raises(asyncio.CancelledError):
            await (anext(call) if method in STREAMS_OUT else call)

    with connected("asyncio", address) as stub:
        on_loop(check(stub))
        assert ended.wait(PATIENCE)


def test_an_asyncio_call_is_a_coroutine(address):
    async def check(stub):
        assert await asyncio.create_task(stub.grow(LEAF)) == LEAF
        assert await asyncio.gather(stub.grow(LEAF), stub.gather([LEAF])) == [LEAF] * 2
        assert await asyncio.wait_for(stub.grow(LEAF), PATIENCE) == LEAF
        async with asyncio.TaskGroup() as group:
            task = group.create_task(stub.grow(LEAF))
        assert task.result() == LEAF
        with pytest.raises(TypeError, match="expected Leaf"):
            await asyncio.create_task(stub.gather([None]))

    with connected("asyncio", address) as stub:
        on_loop(check(stub))
        assert on_loop(stub.grow(LEAF)) == LEAF  # made in a thread without a loop


@pytest.mark.parametrize("method", ["grow", "gather"])
@pytest.mark.parametrize("at_once", [True, False])
def test_cancelling_its_task_cancels_a_call(stalled, at_once, method):
    address, started, _ = stalled

    async def check(stub):
        task = asyncio.create_task(call := start(stub, method))
        assert at_once or await asyncio.to_thread(started.wait, PATIENCE)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled() and call.cancelled()

    with connected("asyncio", address) as stub:
        on_loop(check(stub))


def test_dropping_a_blocking_stream_cancels_it():
    ended = threading.Event()

    def split(request, context):
        context.add_callback(ended.set)
        yield request
        ended.wait(PATIENCE)

    with serving_google({"split": split}) as address:
        with connected("blocking", address) as stub:
            next(stub.split(LEAF))
            assert ended.wait(PATIENCE / 2)
