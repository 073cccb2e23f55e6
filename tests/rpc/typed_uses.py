"""What type checkers must accept, and must refuse on the lines marked as wrong."""

import asyncio
from collections.abc import AsyncIterator
from datetime import timedelta
from typing import assert_type

import grpc
import grpc.aio
from sample.modern_fpb import Leaf, Tree
from sample.modern_fpb_grpc import (
    GardenAsyncImplBase,
    GardenBlockingStub,
    GardenGrpc,
    GardenImplBase,
)

from frozenpb import ExtensionRegistry, rpc, wkt


def call(channel: grpc.Channel, error: grpc.RpcError) -> None:
    stub = GardenGrpc.newBlockingStub(channel).withDeadlineAfter(timedelta(seconds=1))
    assert_type(stub.withWaitForReady().withCompression("gzip"), GardenBlockingStub)
    assert_type(stub.grow(Leaf(), timeout=1, metadata=[("a", "b")]), Leaf)
    assert_type(next(stub.split(Leaf(), compression=grpc.Compression.Gzip)), Leaf)
    assert_type(stub.mirror([Leaf()]).code(), grpc.StatusCode)
    future = GardenGrpc.newFutureStub(channel).grow(Leaf(), wait_for_ready=True)
    assert_type(future.result(), Leaf)
    assert_type(dict(future.trailing_metadata()), dict[str, str | bytes])
    assert_type(rpc.error_details(error), tuple[wkt.Any, ...])
    assert_type(GardenGrpc.getGrowMethod(), rpc.MethodDescriptor[Leaf, Leaf])
    stub.grow(Tree())  # wrong
    stub.grow(Leaf(), timeout="1")  # wrong
    stub.gather([Leaf.newBuilder()])  # wrong
    stub.withDeadlineAfter("1s")  # wrong


async def call_with_asyncio(channel: grpc.aio.Channel) -> None:
    stub = GardenGrpc.newStub(channel)
    assert_type(await stub.grow(Leaf()), Leaf)
    assert_type(await asyncio.create_task(stub.gather(stub.split(Leaf()))), Leaf)
    assert_type(await stub.grow(Leaf()).initial_metadata(), grpc.aio.Metadata)
    assert_type([each async for each in stub.mirror([Leaf()])], list[Leaf])
    await stub.split(Leaf())  # wrong


class Garden(GardenImplBase):
    def grow(self, request: Leaf, context: grpc.ServicerContext) -> Leaf:
        rpc.abort(context, grpc.StatusCode.NOT_FOUND, "gone", request)


class AsyncGarden(GardenAsyncImplBase):
    async def grow(self, request: Leaf, context: rpc.AsyncContext) -> Leaf:
        return await rpc.abort(context, grpc.StatusCode.NOT_FOUND, "gone", request)

    async def split(
        self, request: Leaf, context: rpc.AsyncContext
    ) -> AsyncIterator[Leaf]:
        yield request


def serve(server: grpc.Server) -> None:
    handler = Garden().bindService(ExtensionRegistry.newInstance())
    server.add_generic_rpc_handlers([handler])
    rpc.enable_reflection(server, GardenGrpc, "grpc.health.v1.Health")
    rpc.enable_reflection(server, Garden())  # wrong
