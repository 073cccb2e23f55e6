"""Rich errors, against grpcio-status."""

import grpc
import pytest
from google.protobuf import any_pb2
from google.rpc import status_pb2
from grpc_status import rpc_status
from loopback import (
    CALLS,
    METHODS,
    answering,
    connected,
    exchange,
    google,
    google_exchange,
    serving,
    serving_google,
    serving_ours,
)
from sample.modern_fpb import Leaf
from sample.modern_fpb_grpc import GardenImplBase

from frozenpb import rpc, wkt

NOT_FOUND, TEXT = grpc.StatusCode.NOT_FOUND, "no leaf named 葉"


def google_status():
    details = [any_pb2.Any(), any_pb2.Any()]
    details[0].Pack(google().messages.Leaf(name="oak"))
    details[1].Pack(google().messages.Leaf(size=2))
    return status_pb2.Status(code=5, message=TEXT, details=details)


def fail(requests, context):
    context.set_trailing_metadata([("trace", "7")])
    details = Leaf(name="oak"), wkt.Any.pack(Leaf(size=2))
    return rpc.abort(context, NOT_FOUND, TEXT, *details)


@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize("method", METHODS)
def test_grpcio_status_reads_ours(asynchronous, method):
    with serving_ours(asynchronous, answering(fail, asynchronous)) as address:
        with pytest.raises(grpc.RpcError) as error:
            google_exchange(address, method, [google().messages.Leaf()])
    assert rpc_status.from_call(error.value) == google_status()
    assert ("trace", "7") in error.value.trailing_metadata()


@pytest.mark.parametrize("kind, method", CALLS)
def test_we_read_grpcio_statuss(kind, method):
    status = rpc_status.to_status(google_status())
    methods = answering(lambda requests, context: context.abort_with_status(status))
    with serving_google(methods) as address, connected(kind, address) as stub:
        with pytest.raises(grpc.RpcError) as error:
            exchange(stub, method, [Leaf()])
    assert (error.value.code(), error.value.details()) == (NOT_FOUND, TEXT)
    expected = wkt.Any.pack(Leaf(name="oak")), wkt.Any.pack(Leaf(size=2))
    assert rpc.error_details(error.value) == expected


def test_abort_stops_a_blocking_handler_on_an_asyncio_server():
    ran_on = []

    class Garden(GardenImplBase):
        def grow(self, request, context):
            ran_on.append(fail([request], context))

    with serving(Garden().bindService(), asynchronous=True) as address:
        with pytest.raises(grpc.RpcError) as error:
            google_exchange(address, "grow", [google().messages.Leaf()])
    assert rpc_status.from_call(error.value) == google_status() and ran_on == []


def test_a_plain_error_has_no_details():
    with serving() as address, connected("blocking", address) as stub:
        with pytest.raises(grpc.RpcError) as error:
            stub.grow(Leaf())
    assert rpc.error_details(error.value) == rpc.error_details(grpc.RpcError()) == ()


def test_misuse():
    with pytest.raises(ValueError, match="cannot be OK"):
        rpc.abort(None, grpc.StatusCode.OK, "")
    with pytest.raises(TypeError, match="expected a grpc.StatusCode"):
        rpc.abort(None, 5, "")
    with pytest.raises(TypeError, match="expected a message"):
        rpc.abort(None, NOT_FOUND, "", Leaf.newBuilder())
    with pytest.raises(TypeError, match="expected a grpc.RpcError"):
        rpc.error_details(KeyError())
