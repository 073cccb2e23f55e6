"""Our stubs and servers against Google's generated ones."""

import grpc
import pytest
from loopback import (
    CALLS,
    DEPOT_SCHEMAS,
    connected,
    exchange,
    google,
    on_loop,
    serving,
    serving_google,
)
from sample.modern_fpb import Leaf, Tree
from sample.modern_fpb_grpc import GardenAsyncImplBase, GardenGrpc, GardenImplBase
from support import generate, import_package

from frozenpb import ExtensionRegistry, rpc
from protoc_gen_frozenpb.lower_service import INHERITED

WHO = [("who", "me")]


def behaviours(leaf):
    def grow(request, context):
        assert context.time_remaining() < 100
        who = dict(context.invocation_metadata())["who"]
        return leaf(name=who, size=request.size + 1)

    return {
        "grow": grow,
        "split": lambda request, context: (leaf(size=n) for n in range(request.size)),
        "gather": lambda requests, context: leaf(size=sum(r.size for r in requests)),
        "mirror": lambda requests, context: (leaf(size=-r.size) for r in requests),
    }


Garden = type(
    "Garden",
    (GardenGrpc.GardenImplBase,),
    {name: staticmethod(each) for name, each in behaviours(Leaf).items()},
)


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


class ReadingAndWritingGarden(AsyncGarden):
    async def mirror(self, requests, context):
        while (each := await context.read()) is not grpc.aio.EOF:
            await context.write(Leaf(size=-each.size))


def check_calls(grow, split, gather, mirror, leaf):
    assert grow(leaf(size=1), timeout=60, metadata=WHO) == leaf(name="me", size=2)
    assert [each.size for each in split(leaf(size=3))] == [0, 1, 2]
    assert gather(iter([leaf(size=2), leaf(size=3)])).size == 5
    assert [each.size for each in mirror(iter([leaf(size=4)]))] == [-4]


@pytest.fixture
def google_server():
    with serving_google(behaviours(google().messages.Leaf)) as address:
        yield address


def test_our_blocking_stub(google_server):
    with connected("blocking", google_server) as stub:
        check_calls(stub.grow, stub.split, stub.gather, stub.mirror, Leaf)
        assert stub.gather([Leaf(size=1)]).size == 1
        with pytest.raises(TypeError, match="/sample.Garden/Grow: expected Leaf"):
            stub.grow(Tree())


def test_our_future_stub(google_server):
    with connected("future", google_server) as stub:
        grown = stub.grow(Leaf(), timeout=60, metadata=WHO)
        gathered = stub.gather([Leaf(size=2)] * 2)
        assert (grown.result(), gathered.result().size) == (Leaf(name="me", size=1), 4)


def test_our_async_stub(google_server):
    async def leaves():
        yield Leaf(size=4)

    async def call(stub):
        grown = await stub.grow(Leaf(), timeout=60, metadata=WHO)
        assert grown == Leaf(name="me", size=1)
        assert [each.size async for each in stub.split(Leaf(size=2))] == [0, 1]
        assert (await stub.gather([Leaf(size=2)] * 2)).size == 4
        assert [each.size async for each in stub.mirror(leaves())] == [-4]

    with connected("asyncio", google_server) as stub:
        on_loop(call(stub))


@pytest.mark.parametrize(
    "servicer, asynchronous",
    [
        (Garden, False),
        (Garden, True),
        (AsyncGarden, True),
        (ReadingAndWritingGarden, True),
    ],
)
def test_our_servers(servicer, asynchronous):
    handler = servicer().bindService()
    assert isinstance(handler, grpc.GenericRpcHandler)
    with (
        serving(handler, asynchronous=asynchronous) as address,
        grpc.insecure_channel(address) as channel,
    ):
        stub, leaf = google().services.GardenStub(channel), google().messages.Leaf
        check_calls(stub.Grow, stub.Split, stub.Gather, stub.Mirror, leaf)


@pytest.mark.parametrize("base", [GardenImplBase, GardenAsyncImplBase])
def test_what_is_not_overridden_is_unimplemented(base):
    asynchronous = base is GardenAsyncImplBase
    with serving(base().bindService(), asynchronous=asynchronous) as address:
        for kind, method in CALLS:
            requests = [] if method in ("gather", "mirror") else [Leaf()]
            with (
                connected(kind, address) as stub,
                pytest.raises(grpc.RpcError) as error,
            ):
                exchange(stub, method, requests)
            assert error.value.code() is grpc.StatusCode.UNIMPLEMENTED


def test_a_stub_refuses_the_other_kind_of_channel(google_server):
    async def check():
        async with grpc.aio.insecure_channel(google_server) as channel:
            for new in GardenGrpc.newBlockingStub, GardenGrpc.newFutureStub:
                with pytest.raises(TypeError, match="see newStub"):
                    new(channel)

    on_loop(check())
    with grpc.insecure_channel(google_server) as channel:
        with pytest.raises(TypeError, match="see newBlockingStub"):
            GardenGrpc.newStub(channel)


def test_stubs_register_the_methods_that_googles_do():
    class Recorder(list):
        def __getattr__(self, shape):
            def register(path, _registered_method=False, **serializers):
                self.append((shape, path, _registered_method))

            return register

    expected = Recorder()
    google().services.GardenStub(expected)
    assert len(expected) == 4 and all(registered for *_, registered in expected)
    for new in GardenGrpc.newBlockingStub, GardenGrpc.newFutureStub, GardenGrpc.newStub:
        new(channel := Recorder())
        assert channel == expected


def test_descriptors():
    service, split = GardenGrpc.getServiceDescriptor(), GardenGrpc.getSplitMethod()
    assert service.getName() == split.getServiceName() == GardenGrpc.SERVICE_NAME
    assert service.getMethods()[1] is split
    assert split.getFullMethodName() == "sample.Garden/Split"
    assert [(m.getBareMethodName(), m.getType()) for m in service.getMethods()] == [
        ("Grow", rpc.MethodType.UNARY),
        ("Split", rpc.MethodType.SERVER_STREAMING),
        ("Gather", rpc.MethodType.CLIENT_STREAMING),
        ("Mirror", rpc.MethodType.BIDI_STREAMING),
    ]
    schema = Leaf.getDescriptor().getFile().findServiceByName("Garden")
    assert service.getSchemaDescriptor() is schema
    assert split.getSchemaDescriptor() is schema.findMethodByName("Split")


@pytest.fixture(scope="module")
def depot(tmp_path_factory):
    out = tmp_path_factory.mktemp("peers") / "depot_for_peers"
    modules = import_package(generate(DEPOT_SCHEMAS, out, "--grpc"))
    return modules["depot_fpb"], modules["depot_fpb_grpc"]


@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize("kind", ["blocking", "future", "asyncio"])
def test_extensions_arrive_parsed(depot, kind, asynchronous):
    messages, services = depot
    grams = messages.DepotOuterClass.grams
    registry = ExtensionRegistry.newInstance()
    registry.add(grams)

    def parcel(weight):
        return messages.Parcel.newBuilder().setExtension(grams, weight).build()

    class Scales(services.DepotImplBase):
        def weigh(self, request, context):
            return parcel(request.getExtension(grams) + 1)

    class AsyncScales(services.DepotAsyncImplBase):
        async def weigh(self, request, context):
            return parcel(request.getExtension(grams) + 1)

    def weigh(stub):
        call = stub.weigh(parcel(5))
        finish = {"future": rpc.Future.result, "asyncio": on_loop}.get(kind)
        return finish(call) if finish else call

    handler = (AsyncScales if asynchronous else Scales)().bindService(registry)
    with (
        serving(handler, asynchronous=asynchronous) as address,
        connected(kind, address, services.DepotGrpc) as stub,
    ):
        assert weigh(stub.withExtensionRegistry(registry)).getExtension(grams) == 6
        assert weigh(stub).getUnknownFields().hasField(10)
        with pytest.raises(TypeError, match="expected an ExtensionRegistry"):
            stub.withExtensionRegistry(grams)


def test_a_method_never_hides_a_member_of_the_stub(depot):
    stub_class = depot[1].DepotBlockingStub
    assert stub_class.withCompression is rpc.BlockingStub.withCompression
    assert "withCompression_" in vars(stub_class)
    members = {"bindService", "_service"}
    with serving() as address:
        for kind in "blocking", "future", "asyncio":
            with connected(kind, address) as stub:
                members |= {*vars(stub), *dir(type(stub).__base__)}
    assert {name for name in members if not name.startswith("__")} == INHERITED
