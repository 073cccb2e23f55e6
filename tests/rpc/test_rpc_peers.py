"""Our stubs and servers against Google's generated ones, on loopback."""

import asyncio
import importlib
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import grpc
import pytest
from sample.modern_fpb import Leaf, Tree
from sample.modern_fpb_grpc import GardenAsyncImplBase, GardenGrpc, GardenImplBase
from support import SCHEMAS, run

WHO = [("who", "me")]


@pytest.fixture(scope="module")
def google(tmp_path_factory):
    out = tmp_path_factory.mktemp("pb2")
    flags = f"-I{SCHEMAS}", f"--python_out={out}", f"--grpc_python_out={out}"
    run(sys.executable, "-m", "grpc_tools.protoc", *flags, "modern.proto")
    sys.path.append(str(out))
    return importlib.import_module("modern_pb2"), importlib.import_module(
        "modern_pb2_grpc"
    )


def behaviours(leaf):
    def grow(request, context):
        assert context.time_remaining() < 100
        return leaf(
            name=dict(context.invocation_metadata())["who"], size=request.size + 1
        )

    return {
        "grow": grow,
        "split": lambda request, context: (leaf(size=n) for n in range(request.size)),
        "gather": lambda requests, context: leaf(size=sum(r.size for r in requests)),
        "mirror": lambda requests, context: (leaf(size=-r.size) for r in requests),
    }


class AsyncGarden(GardenAsyncImplBase):
    async def grow(self, request, context):
        return behaviours(Leaf)["grow"](request, context)

    async def split(self, request, context):
        for size in range(request.size):
            yield Leaf(size=size)

    async def gather(self, requests, context):
        return Leaf(size=sum([each.size async for each in requests]))

    async def mirror(self, requests, context):
        async for each in requests:
            yield Leaf(size=-each.size)


@contextmanager
def serving(register):
    server = grpc.server(ThreadPoolExecutor(2))
    register(server)
    address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    try:
        yield address
    finally:
        server.stop(None).wait()


def serving_google(google):
    servicer = SimpleNamespace(
        **{k.title(): v for k, v in behaviours(google[0].Leaf).items()}
    )
    return serving(
        lambda server: google[1].add_GardenServicer_to_server(servicer, server)
    )


async def with_async_server(service, client):
    server = grpc.aio.server(handlers=[service.bindService()])
    address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    await server.start()
    try:
        await asyncio.to_thread(client, address)
    finally:
        await server.stop(None)


def check_calls(grow, split, gather, mirror, leaf):
    assert grow(leaf(size=1), timeout=60, metadata=WHO) == leaf(name="me", size=2)
    assert [each.size for each in split(leaf(size=3))] == [0, 1, 2]
    assert gather(iter([leaf(size=2), leaf(size=3)])).size == 5
    assert [each.size for each in mirror(iter([leaf(size=4)]))] == [-4]


def call_with_google(google, address):
    with grpc.insecure_channel(address) as channel:
        stub = google[1].GardenStub(channel)
        check_calls(stub.Grow, stub.Split, stub.Gather, stub.Mirror, google[0].Leaf)


def test_our_blocking_stub(google):
    with serving_google(google) as address, grpc.insecure_channel(address) as channel:
        stub = GardenGrpc.newBlockingStub(channel)
        check_calls(stub.grow, stub.split, stub.gather, stub.mirror, Leaf)
        assert stub.gather([Leaf(size=1)]).size == 1
        with pytest.raises(TypeError, match="/sample.Garden/Grow: expected Leaf"):
            stub.grow(Tree())


def test_our_async_stub(google):
    async def leaves():
        yield Leaf(size=4)

    async def call(address):
        async with grpc.aio.insecure_channel(address) as channel:
            stub = GardenGrpc.newStub(channel)
            assert await stub.grow(Leaf(), timeout=60, metadata=WHO) == Leaf(
                name="me", size=1
            )
            assert [each.size async for each in stub.split(Leaf(size=2))] == [0, 1]
            assert (await stub.gather([Leaf(size=2)] * 2)).size == 4
            assert [each.size async for each in stub.mirror(leaves())] == [-4]

    with serving_google(google) as address:
        asyncio.run(call(address))


def test_our_servers(google):
    methods = {name: staticmethod(each) for name, each in behaviours(Leaf).items()}
    handler = type("Garden", (GardenGrpc.GardenImplBase,), methods)().bindService()
    assert isinstance(handler, grpc.GenericRpcHandler)
    with serving(lambda server: server.add_generic_rpc_handlers([handler])) as address:
        call_with_google(google, address)
    asyncio.run(
        with_async_server(AsyncGarden(), lambda at: call_with_google(google, at))
    )


def test_what_is_not_overridden_is_unimplemented():
    def call(address):
        with grpc.insecure_channel(address) as channel:
            stub = GardenGrpc.newBlockingStub(channel)
            for attempt in [
                lambda: stub.grow(Leaf()),
                lambda: list(stub.split(Leaf())),
                lambda: stub.gather([]),
                lambda: list(stub.mirror([])),
            ]:
                with pytest.raises(grpc.RpcError) as error:
                    attempt()
                assert error.value.code() is grpc.StatusCode.UNIMPLEMENTED

    with serving(
        lambda s: s.add_generic_rpc_handlers([GardenImplBase().bindService()])
    ) as address:
        call(address)
    asyncio.run(with_async_server(GardenAsyncImplBase(), call))
