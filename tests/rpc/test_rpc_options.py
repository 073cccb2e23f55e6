"""Options, as keywords of a call and as settings of a stub."""

import math
from datetime import timedelta
from types import MappingProxyType

import grpc
import pytest
from loopback import (
    CALLS,
    STREAMS_IN,
    answering,
    connected,
    echo,
    exchange,
    google,
    refusing,
    serving_google,
)
from sample.modern_fpb import Leaf

every_call = pytest.mark.parametrize("kind, method", CALLS)


def code_of(stub, method, **options):
    try:
        exchange(stub, method, [Leaf(name="a" * 1000)], **options)
    except grpc.RpcError as error:
        return error.code()
    return grpc.StatusCode.OK


def reporting(report):
    """Answer every call with a leaf named by `report(context)`."""
    leaf = google().messages.Leaf
    return answering(lambda requests, context: [leaf(name=str(report(context)))])


def reported(stub, method, **options):
    return exchange(stub, method, [Leaf()], **options)[0].name


@every_call
def test_deadlines(kind, method):
    def seconds(stub, **options):
        return pytest.approx(float(reported(stub, method, **options)), rel=0.2)

    methods = reporting(lambda context: min(context.time_remaining(), 9000))
    with serving_google(methods) as address, connected(kind, address) as stub:
        hurried = stub.withDeadlineAfter(200)
        assert type(hurried) is type(stub)
        assert seconds(hurried) == seconds(hurried, timeout=None) == 200
        assert seconds(hurried, timeout=100) == seconds(stub, timeout=100) == 100
        assert seconds(hurried, timeout=400) == 200
        assert seconds(hurried.withDeadlineAfter(timedelta(minutes=10))) == 600
        assert seconds(stub) == 9000
        late = stub.withDeadlineAfter(0).withWaitForReady()
        assert code_of(late, method) is grpc.StatusCode.DEADLINE_EXCEEDED


@every_call
def test_metadata_may_be_any_iterable(kind, method):
    methods = reporting(lambda context: dict(context.invocation_metadata())["key-bin"])
    with serving_google(methods) as address, connected(kind, address) as stub:
        pairs = iter({"key-bin": b"\xff"}.items())
        assert reported(stub, method, metadata=pairs) == repr(b"\xff")
        with pytest.raises(TypeError, match="timeuot"):
            reported(stub, method, timeuot=1)


@every_call
def test_wait_for_ready(kind, method):
    refused, waited = grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED
    with refusing() as address:
        with connected(kind, address) as stub:
            patient = stub.withWaitForReady()
            for caller, options, code in [
                (stub, {}, refused),
                (stub, {"wait_for_ready": True, "timeout": 0.05}, waited),
                (patient, {"timeout": 0.05}, waited),
                (patient, {"wait_for_ready": False}, refused),
            ]:
                assert code_of(caller, method, **options) is code


@every_call
def test_credentials(kind, method):
    def token(context):
        return dict(context.invocation_metadata()).get("authorization")

    first, second = map(grpc.access_token_call_credentials, ["one", "two"])
    with (
        serving_google(reporting(token), secure=True) as address,
        connected(kind, address, secure=True) as stub,
    ):
        signed = stub.withCallCredentials(first)
        assert reported(signed, method) == "Bearer one"
        assert reported(signed, method, credentials=second) == "Bearer two"
        assert reported(stub, method) == "None"
        with pytest.raises(TypeError, match="CallCredentials, got str$"):
            stub.withCallCredentials("secret")


@every_call
def test_compression(kind, method):
    only_plain = [("grpc.compression_enabled_algorithms_bitset", 1)]
    gzip, plain = grpc.Compression.Gzip, grpc.Compression.NoCompression
    with (
        serving_google(answering(echo), options=only_plain) as address,
        connected(kind, address) as stub,
    ):
        refused = {grpc.StatusCode.UNIMPLEMENTED}
        if kind == "asyncio" and method in STREAMS_IN:
            refused.add(grpc.StatusCode.INTERNAL)  # a failed write may come first
        assert code_of(stub, method, compression=gzip) in refused
        assert code_of(stub, method, compression="gzip") in refused
        assert code_of(stub.withCompression(gzip), method) in refused
        packed = stub.withCompression("gzip")
        assert code_of(packed, method) in refused
        assert code_of(packed, method, compression=plain) is grpc.StatusCode.OK
        assert code_of(stub, method) is grpc.StatusCode.OK
        with pytest.raises(ValueError, match="identity, deflate, gzip, got 'zip'"):
            stub.withCompression("zip")


@every_call
def test_a_dict_is_not_metadata(kind, method):
    with refusing() as address, connected(kind, address) as stub:
        with pytest.raises(TypeError, match="metadata: expected pairs") as error:
            exchange(stub, method, [Leaf()], metadata={"id": "secret"})
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("metadata", [("id", "ab"), MappingProxyType({"id": "1"})])
@every_call
def test_a_name_is_never_split_into_a_header(kind, method, metadata):
    with refusing() as address, connected(kind, address) as stub:
        with pytest.raises(TypeError, match="metadata: expected pairs"):
            exchange(stub, method, [Leaf()], metadata=metadata)


@every_call
def test_the_longest_and_the_shortest_timeout(kind, method):
    with serving_google(answering(echo)) as address, connected(kind, address) as stub:
        assert code_of(stub, method, timeout=math.inf) is grpc.StatusCode.OK
        assert code_of(stub, method, timeout=timedelta.max) is grpc.StatusCode.OK
        patient = stub.withDeadlineAfter(timedelta.max)
        assert code_of(patient, method) is grpc.StatusCode.OK
        assert code_of(stub, method, timeout=0) is grpc.StatusCode.DEADLINE_EXCEEDED
