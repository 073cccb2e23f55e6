"""No call loses a message, invents one, or tells the client a field's value."""

import asyncio
import threading
from contextlib import suppress

import grpc
import pytest
from loopback import (
    CALLS,
    METHODS,
    PATIENCE,
    STREAMS_IN,
    STREAMS_OUT,
    answering,
    connected,
    echo,
    exchange,
    google,
    google_exchange,
    on_loop,
    refusing,
    serving,
    serving_google,
    serving_ours,
    shape,
)
from sample.modern_fpb import Leaf, Tree
from sample.modern_fpb_grpc import GardenImplBase

GOOD, GARBAGE = Leaf(size=1), b"\x0a\x7fsecret"
UPLOADS = [(kind, method) for kind, method in CALLS if method in STREAMS_IN]

both_servers = pytest.mark.parametrize("asynchronous", [False, True])


def serving_bytes(*responses):
    """Answer each method with these bytes, whatever its shape."""
    handler = grpc.stream_stream_rpc_method_handler(
        answering(lambda requests, context: responses)["mirror"]
    )
    methods = {name.title(): handler for name in METHODS}
    return serving(grpc.method_handlers_generic_handler("sample.Garden", methods))


@pytest.mark.parametrize("wrong", [Leaf.newBuilder(), Tree(), None, b""], ids=type)
@pytest.mark.parametrize("kind, method", CALLS)
def test_a_wrong_request_is_never_sent(kind, method, wrong):
    seen = []
    methods = answering(lambda requests, context: seen.extend(requests) or requests)
    requests = [GOOD, wrong, GOOD] if method in STREAMS_IN else [wrong]
    with serving_google(methods) as address, connected(kind, address) as stub:
        with pytest.raises(TypeError, match=f"{method.title()}: expected Leaf, got"):
            exchange(stub, method, requests)
    assert [each.size for each in seen] in ([], [1])


@pytest.mark.parametrize("kind, method", UPLOADS)
def test_one_request_is_not_a_stream(kind, method):
    with serving() as address, connected(kind, address) as stub:
        with pytest.raises(TypeError, match="expected a stream of requests"):
            exchange(stub, method, GOOD)


@pytest.mark.parametrize("kind, method", UPLOADS)
def test_an_exception_from_the_requests_reaches_the_caller(kind, method):
    failure = OSError("the disk is gone")

    def requests():
        yield GOOD
        raise failure

    async def async_requests():
        for each in requests():
            yield each

    streams = [requests(), async_requests()] if kind == "asyncio" else [requests()]
    with serving_google(answering(echo)) as address, connected(kind, address) as stub:
        for stream in streams:
            with pytest.raises(OSError) as error:
                exchange(stub, method, stream)
            assert error.value is failure


@pytest.mark.parametrize("kind, method", UPLOADS)
def test_an_empty_upload_without_a_server_is_an_error(kind, method):
    with refusing() as address, connected(kind, address) as stub:
        for _ in range(5):
            with pytest.raises(grpc.RpcError) as error:
                exchange(stub, method, [])
            assert error.value.code() is grpc.StatusCode.UNAVAILABLE


@pytest.mark.parametrize("method", METHODS)
def test_an_asyncio_interceptors_wrong_request_is_never_sent(method):
    async def spoil(self, continuation, details, given):
        spoiled = [Tree()] if method in STREAMS_IN else Tree()
        return await continuation(details, spoiled)

    base = f"{shape(method).title().replace('_', '')}ClientInterceptor"
    spoiler = type(
        "Spoiler", (getattr(grpc.aio, base),), {f"intercept_{shape(method)}": spoil}
    )
    seen = []
    methods = answering(lambda requests, context: seen.extend(requests) or requests)
    with (
        serving_google(methods) as address,
        connected("asyncio", address, interceptors=[spoiler()]) as stub,
        pytest.raises(TypeError, match="expected Leaf"),
    ):
        exchange(stub, method, [GOOD])
    assert seen == []


@pytest.mark.parametrize("kind, method", CALLS)
def test_an_unparsable_response_is_an_error(kind, method):
    good = [GOOD] if method in STREAMS_OUT else []
    before = [each.toByteArray() for each in good]
    received = []
    with (
        serving_bytes(*before, GARBAGE, *before) as address,
        connected(kind, address) as stub,
        pytest.raises(grpc.RpcError) as error,
    ):
        exchange(stub, method, [GOOD], received)
    assert error.value.code() is grpc.StatusCode.INTERNAL and received == good


@pytest.mark.parametrize("kind, method", [c for c in CALLS if c[1] not in STREAMS_OUT])
def test_a_missing_response_is_an_error(kind, method):
    with serving_bytes() as address, connected(kind, address) as stub:
        with pytest.raises(grpc.RpcError, match="sent no valid Leaf") as error:
            exchange(stub, method, [GOOD])
    assert error.value.code() is grpc.StatusCode.INTERNAL


def test_the_state_of_a_call_agrees_with_its_error():
    async def check(stub):
        assert await stub.grow(GOOD).code() is grpc.StatusCode.INTERNAL
        stream = stub.split(GOOD)
        for _ in range(2):
            with pytest.raises(grpc.RpcError):
                await anext(stream)
        assert await stream.code() is grpc.StatusCode.INTERNAL
        assert "no valid Leaf" in await stream.details()
        assert await stub.gather([None]).code() is grpc.StatusCode.CANCELLED

    with serving_bytes(GARBAGE) as address, connected("asyncio", address) as stub:
        on_loop(check(stub))
    with serving_bytes() as address, connected("future", address) as stub:
        assert stub.grow(GOOD).code() is grpc.StatusCode.INTERNAL
        spoiled = stub.gather([None])
        assert isinstance(spoiled.exception(), TypeError) and spoiled.traceback()
        assert spoiled.code() is grpc.StatusCode.CANCELLED


@both_servers
@pytest.mark.parametrize("method", METHODS)
def test_an_unparsable_request_never_reaches_a_handler(asynchronous, method, caplog):
    seen = []
    methods = answering(lambda got, context: seen.append(got) or got, asynchronous)
    requests = [GOOD.toByteArray(), GARBAGE] if method in STREAMS_IN else [GARBAGE]
    with serving_ours(asynchronous, methods) as address:
        with pytest.raises(grpc.RpcError) as error:
            google_exchange(address, method, requests, raw=True)
    assert error.value.code() is grpc.StatusCode.INTERNAL and seen == []
    assert "secret" not in str(error.value)
    assert "the request is not a valid Leaf" in caplog.text


@both_servers
@pytest.mark.parametrize("wrong", [{"pin": "secret"}, None], ids=type)
@pytest.mark.parametrize("method", METHODS)
def test_a_wrong_response_is_logged_by_its_type(asynchronous, method, wrong, caplog):
    methods = answering(lambda requests, context: [GOOD, wrong], asynchronous)
    received = []
    with serving_ours(asynchronous, methods) as address:
        with pytest.raises(grpc.RpcError) as error:
            google_exchange(address, method, [google().messages.Leaf()], received)
    assert error.value.code() is grpc.StatusCode.INTERNAL
    assert "secret" not in str(error.value)
    assert [each.size for each in received] == [1] * (method in STREAMS_OUT)
    ours = [r.getMessage() for r in caplog.records if r.name == "frozenpb.rpc"]
    assert len(ours) == 1 and f"expected Leaf, got {type(wrong).__name__}" in ours[0]
    assert "secret" not in caplog.text


@both_servers
@pytest.mark.parametrize("returned", [GOOD, None], ids=type)
def test_a_blocking_handler_that_does_not_yield(asynchronous, returned, caplog):
    methods = dict.fromkeys(STREAMS_OUT, lambda given, context: returned)
    with serving_ours(asynchronous, methods) as address:
        for method in STREAMS_OUT:
            caplog.clear()
            with pytest.raises(grpc.RpcError) as error:
                google_exchange(address, method, [b""], raw=True)
            assert error.value.code() is grpc.StatusCode.INTERNAL
            assert "did not give its responses by yield" in caplog.text


def test_a_blocking_handler_that_sets_a_code_need_not_yield():
    def split(request, context):
        context.set_code(grpc.StatusCode.NOT_FOUND)

    with serving_ours(False, {"split": split}) as address:
        with pytest.raises(grpc.RpcError) as error:
            google_exchange(address, "split", [b""], raw=True)
    assert error.value.code() is grpc.StatusCode.NOT_FOUND
    assert not error.value.details()


@pytest.mark.parametrize("method", METHODS)
def test_a_blocking_base_on_an_asyncio_server_is_unimplemented(method, caplog):
    with serving(GardenImplBase().bindService(), asynchronous=True) as address:
        with pytest.raises(grpc.RpcError) as error:
            google_exchange(address, method, [b""], raw=True)
    assert error.value.code() is grpc.StatusCode.UNIMPLEMENTED
    assert not [each for each in caplog.records if each.name == "frozenpb.rpc"]


def test_an_asyncio_handler_that_does_not_yield(caplog):
    async def writes(request, context):
        await context.write("secret")

    async def returns(requests, context):
        return ["secret"]

    with serving_ours(True, {"split": writes, "mirror": returns}) as address:
        for method in STREAMS_OUT:
            caplog.clear()
            with pytest.raises(grpc.RpcError) as error:
                google_exchange(address, method, [b""], raw=True)
            assert error.value.code() is grpc.StatusCode.INTERNAL
            assert "secret" not in str(error.value) + caplog.text
            assert "the handler did not give" in caplog.text


@both_servers
def test_a_handler_that_sets_a_code_needs_no_response(asynchronous):
    def respond(requests, context):
        context.set_code(grpc.StatusCode.NOT_FOUND)
        context.set_details("no such leaf")
        return [None]

    with serving_ours(asynchronous, answering(respond, asynchronous)) as address:
        with pytest.raises(grpc.RpcError) as error:
            google_exchange(address, "grow", [b""], raw=True)
    assert error.value.code() is grpc.StatusCode.NOT_FOUND
    assert error.value.details() == "no such leaf"


@both_servers
def test_a_cancelled_upload_never_looks_whole(asynchronous):
    """With grpcio alone this is a race, so it is run many times."""
    reading, finished, whole = threading.Semaphore(0), threading.Semaphore(0), []

    def gather(requests, context):
        with suppress(grpc.RpcError):
            whole.append([reading.release() for _ in requests])
        finished.release()
        return GOOD

    async def gather_async(requests, context):
        with suppress(asyncio.CancelledError):
            whole.append([reading.release() async for _ in requests])
        finished.release()
        return GOOD

    def requests():
        yield GOOD
        assert reading.acquire(timeout=PATIENCE)
        yield GOOD.toBuilder()

    methods = {"gather": gather_async if asynchronous else gather}
    with serving_ours(asynchronous, methods) as address:
        with connected("blocking", address) as stub:
            for _ in range(100):
                with pytest.raises(TypeError):
                    stub.gather(requests())
                assert finished.acquire(timeout=PATIENCE)
    assert whole == []


def test_a_server_interceptor_sees_messages_and_exceptions():
    class Translator(grpc.aio.ServerInterceptor):
        async def intercept_service(self, continuation, details):
            handler = await continuation(details)

            async def translated(request, context):
                try:
                    return await handler.unary_unary(request, context)
                except KeyError:
                    await context.abort(grpc.StatusCode.NOT_FOUND, request.name)

            return handler._replace(unary_unary=translated)

    methods = answering(lambda requests, context: {}["leaf"], asynchronous=True)
    with (
        serving_ours(True, methods, interceptors=[Translator()]) as address,
        connected("blocking", address) as stub,
        pytest.raises(grpc.RpcError) as error,
    ):
        stub.grow(Leaf(name="oak"))
    assert error.value.code() is grpc.StatusCode.NOT_FOUND
    assert error.value.details() == "oak"
