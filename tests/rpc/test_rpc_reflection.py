"""Server reflection, for Google's client and for grpcurl."""

import json
import shutil
import sys

import grpc
import pytest
from google.protobuf import descriptor_pool
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from loopback import DEPOT_SCHEMAS, serving
from sample.modern_fpb_grpc import GardenGrpc, GardenImplBase
from support import generate, import_package, run, skip_unless

from frozenpb import rpc

SERVICES = [
    "depot.Depot",
    "grpc.health.v1.Health",
    "grpc.reflection.v1alpha.ServerReflection",
    "sample.Garden",
]


@pytest.fixture(scope="module", params=["with_notes", "without_notes"])
def depot(request, tmp_path_factory):
    """The files in notes/ supply no type, so a program need not generate them."""
    out = tmp_path_factory.mktemp("reflection") / f"depot_{request.param}"
    generate(DEPOT_SCHEMAS, out, "--grpc")
    if request.param == "without_notes":
        shutil.rmtree(out / "notes")
    return import_package(out)


@pytest.fixture(scope="module", params=["blocking", "asyncio"])
def address(request, depot):
    services = depot["depot_fpb_grpc"]

    class Depot(services.DepotImplBase):
        def weigh(self, request, context):
            return request.toBuilder().setName(request.name.upper()).build()

    def prepare(server):
        health_pb2_grpc.add_HealthServicer_to_server(health.HealthServicer(), server)
        rpc.enable_reflection(
            server, services.DepotGrpc, GardenGrpc, health.SERVICE_NAME
        )

    handlers = Depot().bindService(), GardenImplBase().bindService()
    asynchronous = request.param == "asyncio"
    with serving(*handlers, asynchronous=asynchronous, prepare=prepare) as address:
        yield address


def test_googles_client(address, depot):
    with grpc.insecure_channel(address) as channel:
        database = ProtoReflectionDescriptorDatabase(channel)
        assert list(database.get_services()) == SERVICES
        pool = descriptor_pool.DescriptorPool(database)
        service, *_ = [pool.FindServiceByName(name) for name in SERVICES]
        weigh = service.methods_by_name["Weigh"]
        stamp = weigh.input_type.fields_by_name["stamp"].enum_type
        assert list(stamp.values_by_name) == ["FIRST_CLASS", "SECOND_CLASS"]
        assert list(database.FindAllExtensionNumbers("depot.Parcel")) == [10]
    assert b"/v1/weigh" in weigh.GetOptions().SerializeToString()
    assert [each.name for each in service.file.public_dependencies] == ["label.proto"]
    imports = [each.name for each in service.file.dependencies]
    if "notes.route_fpb" in depot:
        assert imports[1:] == ["notes/route.proto", "notes/bundle.proto", "label.proto"]
    else:
        assert imports[1:] == ["label.proto", "stamp.proto"]


@skip_unless(shutil.which("grpcurl"), "needs grpcurl")
def test_grpcurl(address, depot):
    def grpcurl(*arguments, flags=()):
        return run("grpcurl", "-plaintext", *flags, address, *arguments).stdout

    assert grpcurl("list").split() == SERVICES
    described = grpcurl("describe", "depot.Depot.Weigh")
    assert "rpc Weigh ( .depot.Parcel ) returns ( .depot.Parcel )" in described
    assert "/v1/weigh" in described or "notes.route_fpb" not in depot
    assert "stream .sample.Leaf" in grpcurl("describe", "sample.Garden")
    parcel = {"name": "tea", "stamp": "SECOND_CLASS", "sent": "2020-01-02T03:04:05Z"}
    answer = grpcurl("depot.Depot/Weigh", flags=["-d", json.dumps(parcel)])
    assert json.loads(answer) == parcel | {"name": "TEA"}
    assert json.loads(grpcurl("grpc.health.v1.Health/Check")) == {"status": "SERVING"}


def test_misuse(monkeypatch):
    with pytest.raises(TypeError, match="expected an XGrpc class"):
        rpc.enable_reflection(None, GardenImplBase())
    with pytest.raises(ValueError, match="no loaded _pb2 module declares 'no.Such'"):
        rpc.enable_reflection(None, "no.Such")
    monkeypatch.setitem(sys.modules, "grpc_reflection.v1alpha.reflection", None)
    with pytest.raises(ImportError, match="pip install grpcio-reflection"):
        rpc.enable_reflection(None, GardenGrpc)
