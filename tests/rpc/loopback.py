"""Servers and clients of the service Garden on loopback: ours, and Google's."""

import asyncio
import importlib
import socket
import sys
import threading
from collections.abc import AsyncIterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import grpc
from sample.modern_fpb_grpc import GardenAsyncImplBase, GardenGrpc, GardenImplBase
from support import SCHEMAS, run

DEPOT_SCHEMAS = Path(__file__).parent / "schemas"
PATIENCE = 30  # seconds, after which a test fails instead of hanging

STREAMS_IN = "gather", "mirror"
STREAMS_OUT = "split", "mirror"
METHODS = "grow", "split", "gather", "mirror"

# Each kind of stub, with each method that it has.
CALLS = [
    (kind, method)
    for kind in ("blocking", "future", "asyncio")
    for method in METHODS
    if kind != "future" or method not in STREAMS_OUT
]


@cache
def google():
    """Return Google's generated modules, as `messages` and `services`."""
    with TemporaryDirectory() as out:
        flags = f"-I{SCHEMAS}", f"--python_out={out}", f"--grpc_python_out={out}"
        run(sys.executable, "-m", "grpc_tools.protoc", *flags, "modern.proto")
        sys.path.append(out)
        services = importlib.import_module("modern_pb2_grpc")
        sys.path.remove(out)
    return SimpleNamespace(messages=sys.modules["modern_pb2"], services=services)


@cache
def event_loop():
    """One loop serves all tests, so that blocking code can talk to asyncio code."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def on_loop(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, event_loop()).result(PATIENCE)


def made_on_loop(make, *arguments, **keywords):
    async def call():
        return make(*arguments, **keywords)

    return on_loop(call())


@contextmanager
def serving(*handlers, asynchronous=False, prepare=None, secure=False, **keywords):
    """Run a server, and give its address."""
    pool = ThreadPoolExecutor(4)
    make = grpc.aio.server if asynchronous else grpc.server
    server = made_on_loop(make, pool, handlers, **keywords)
    if prepare:
        prepare(server)
    if secure:
        port = server.add_secure_port("127.0.0.1:0", grpc.local_server_credentials())
    else:
        port = server.add_insecure_port("127.0.0.1:0")
    on_loop(server.start()) if asynchronous else server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        on_loop(server.stop(None)) if asynchronous else server.stop(None).wait()
        pool.shutdown()


@contextmanager
def refusing():
    """Give the address of a port of ours on which nothing listens."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{deaf.getsockname()[1]}"


def serving_ours(asynchronous, methods, **keywords):
    base = GardenAsyncImplBase if asynchronous else GardenImplBase
    members = {name: staticmethod(each) for name, each in methods.items()}
    handler = type("Garden", (base,), members)().bindService()
    return serving(handler, asynchronous=asynchronous, **keywords)


def serving_google(methods, **keywords):
    servicer = google().services.GardenServicer()
    vars(servicer).update({name.title(): each for name, each in methods.items()})
    add = google().services.add_GardenServicer_to_server
    return serving(prepare=lambda server: add(servicer, server), **keywords)


def answering(respond, asynchronous=False):
    """Make all four methods from `respond(requests, context)`, which gives a list.

    Every request has been read by the time it runs.
    """

    def stream(given, context):
        yield from respond(list(given) if _is_stream(given) else [given], context)

    async def responses(given, context):
        requests = [each async for each in given] if _is_stream(given) else [given]
        result = respond(requests, context)
        return await result if asyncio.iscoroutine(result) else result

    async def one_async(given, context):
        return (await responses(given, context))[-1]

    async def stream_async(given, context):
        for each in await responses(given, context):
            yield each

    def one(given, context):
        return list(stream(given, context))[-1]

    single, several = (one_async, stream_async) if asynchronous else (one, stream)
    return {name: several if name in STREAMS_OUT else single for name in METHODS}


def echo(requests, context):
    return requests


def _is_stream(given):
    return hasattr(given, "__next__") or isinstance(given, AsyncIterable)


@contextmanager
def connected(kind, address, holder=GardenGrpc, secure=False, interceptors=()):
    """Give a stub of ours."""
    module = grpc.aio if kind == "asyncio" else grpc
    make = module.secure_channel if secure else module.insecure_channel
    arguments = (address, grpc.local_channel_credentials()) if secure else (address,)
    if kind == "asyncio":
        channel = made_on_loop(make, *arguments, interceptors=interceptors)
        try:
            yield holder.newStub(channel)
        finally:
            on_loop(channel.close())
    else:
        new = holder.newFutureStub if kind == "future" else holder.newBlockingStub
        with grpc.intercept_channel(make(*arguments), *interceptors) as channel:
            yield new(channel)


def exchange(stub, method, requests, received=None, **options):
    """Make a call with any stub of ours, and list the responses in `received`."""
    received = [] if received is None else received
    given = requests if method in STREAMS_IN else requests[0]

    async def with_asyncio():
        call = getattr(stub, method)(given, **options)
        if method in STREAMS_OUT:
            async for each in call:
                received.append(each)
        else:
            received.append(await call)

    if isinstance(stub, GardenGrpc.GardenStub):
        on_loop(with_asyncio())
    elif isinstance(stub, GardenGrpc.GardenFutureStub):
        received.append(getattr(stub, method)(given, **options).result(PATIENCE))
    elif method in STREAMS_OUT:
        received.extend(getattr(stub, method)(given, **options))
    else:
        received.append(getattr(stub, method)(given, **options))
    return received


def google_exchange(address, method, requests, received=None, raw=False):
    """Make a call with Google's stub, or with bytes for messages if `raw`."""
    received = [] if received is None else received
    with grpc.insecure_channel(address) as channel:
        call = getattr(google().services.GardenStub(channel), method.title())
        if raw:
            call = getattr(channel, shape(method))(f"/sample.Garden/{method.title()}")
        given = iter(requests) if method in STREAMS_IN else requests[0]
        result = call(given, timeout=PATIENCE)
        received.extend(result if method in STREAMS_OUT else [result])
    return received


def shape(method):
    sides = STREAMS_IN, STREAMS_OUT
    return "_".join("stream" if method in side else "unary" for side in sides)
