"""A unary call on loopback, against what grpcio generates for Google's classes."""

import contextlib
import importlib
from concurrent.futures import ThreadPoolExecutor

import grpc

from protoc_gen_frozenpb import cli

from .libraries import OURS, UPB
from .timing import same_message


def unary_call(shape):
    if shape.name != "records":
        return None
    out = shape.schemas.work / "with_grpc"
    with contextlib.redirect_stdout(None):
        cli.main(["generate", "-I", str(shape.schemas.root), "-o", str(out), "--grpc"])
    services = importlib.import_module("with_grpc.shapes3_fpb_grpc")
    ours, upb = services.shapes3_fpb.Reading, shape.schemas.find(UPB, shape.record_type)

    class Echo(services.EchoImplBase):
        def repeat(self, request, context):
            return request

    server = grpc.server(ThreadPoolExecutor(1), [Echo().bindService()])
    write, parse = upb.SerializeToString, upb.FromString
    handler = grpc.unary_unary_rpc_method_handler(lambda given, _: given, parse, write)
    server.add_registered_method_handlers(UPB, {"Repeat": handler})
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    channel = grpc.insecure_channel(f"127.0.0.1:{port}")
    stub = services.EchoGrpc.newBlockingStub(channel)
    call = channel.unary_unary(f"/{UPB}/Repeat", write, parse, _registered_method=True)
    ways = {
        OURS: lambda server=server: stub.repeat(ours(sensor="a")),
        UPB: lambda: call(upb(sensor="a")),
    }
    return same_message(ways, upb(sensor="a"))


RPC = {"gRPC: a unary call on loopback": (unary_call, 1.0)}
