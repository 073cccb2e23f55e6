"""Every other way in, on the benchmark's own schemas."""

import contextlib
import copy
import importlib
import io
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import grpc
import numpy
import protobuf
from google.protobuf import proto

from protoc_gen_frozenpb import cli

from .jobs import MAIN, SERIALIZE, same_message
from .libraries import OURS, PY, UPB
from .timing import Contest


def _classes(shape, descriptor=None):
    return [shape.schemas.find(each, descriptor or shape.record_type) for each in MAIN]


def _record_parsers(shape):
    return [shape.parser(each, shape.record_type) for each in MAIN]


def _parsed(shape):
    data = shape.record.SerializeToString()
    return [parse(data) for parse in _record_parsers(shape)]


def _ways(ours, upb, py=None):
    return {OURS: ours, UPB: upb} | ({PY: py} if py else {})


def floats(shapes):
    ours, upb, py = _classes(shapes["packed"])
    array = numpy.random.default_rng(0).random(1_000_000, dtype=numpy.float32)
    ways = _ways(
        lambda: numpy.asarray(
            ours.parseFrom(ours(levels=array).toByteArray()).getLevelsBuffer()
        ),
        lambda: numpy.asarray(
            upb.FromString(upb(levels=array.tolist()).SerializeToString()).levels,
            dtype="f4",
        ),
        lambda: numpy.array(
            py.from_binary(py(levels=array.tolist()).to_binary()).levels, dtype="f4"
        ),
    )
    return Contest(ways, True, lambda _, returned: numpy.array_equal(returned, array))


def keyword_constructor(shapes):
    ours, upb, py = _classes(shapes["records"])
    ways = _ways(
        *(lambda cls=cls: cls(sensor="a", sequence=7) for cls in (ours, upb, py))
    )
    return same_message(ways, upb(sensor="a", sequence=7))


def properties(shapes):
    record = shapes["records"].record
    ways = _ways(
        *(lambda m=m: (m.sensor, m.sequence) for m in _parsed(shapes["records"]))
    )
    return Contest(ways, (record.sensor, record.sequence))


def nested_builders(shapes):
    shape = shapes["nested"]
    ours, upb, py = _classes(shape, shape.descriptor)
    place, point = (
        shape.schemas.find(PY, d)
        for d in (shape.record_type, shape.record.at.DESCRIPTOR)
    )

    def with_ours():
        builder = ours.newBuilder()
        for _ in range(100):
            builder.addRecordsBuilder().setName("a").getAtBuilder().setX(1.5)
        return builder.build().toByteArray()

    def with_upb():
        batch = upb()
        for _ in range(100):
            batch.records.add(name="a").at.x = 1.5
        return batch.SerializeToString()

    def with_py():
        return py(
            records=[place(name="a", at=point(x=1.5)) for _ in range(100)]
        ).to_binary()

    return same_message(_ways(with_ours, with_upb, with_py), upb.FromString(with_upb()))


def _merge(messages):
    ours, upb, py = messages

    def with_upb():
        merged = type(upb)()
        merged.CopyFrom(upb)
        merged.MergeFrom(upb)
        return merged

    def with_py():
        merged = type(py)()
        protobuf.merge_from(merged, py)
        protobuf.merge_from(merged, py)
        return merged

    ways = _ways(lambda: ours.toBuilder().mergeFrom(ours).build(), with_upb, with_py)
    return same_message(ways, with_upb())


def merge_small(shapes):
    return _merge(_parsed(shapes["nested"]))


def merge_large(shapes):
    return _merge(
        [shapes["nested"].parser(each)(shapes["nested"].data) for each in MAIN]
    )


def merge_unread(shapes):
    shape = shapes["nested"]
    data = shape.record.SerializeToString()
    ours, upb, py = _record_parsers(shape)

    def with_upb():
        merged = upb(data)
        merged.MergeFrom(upb(data))
        return merged

    def with_py():
        protobuf.merge_from(merged := py(data), py(data))
        return merged

    def with_ours():
        return ours(data).toBuilder().mergeFrom(ours(data)).build()

    return same_message(_ways(with_ours, with_upb, with_py), with_upb())


def merge_bytes(shapes):
    ours, upb, _ = _classes(shapes["nested"])
    data = shapes["nested"].record.SerializeToString()

    def with_upb():
        merged = upb(name="a")
        merged.MergeFromString(data)
        return merged

    def with_ours():
        return ours.newBuilder().setName("a").mergeFrom(data).build()

    return same_message(_ways(with_ours, with_upb), with_upb())


def put_entries(shapes):
    ours, upb, py = _classes(shapes["maps"])
    entries = [(f"key-{number}", "value") for number in range(100)]

    def with_ours():
        builder = ours.newBuilder()
        for key, value in entries:
            builder.putLabels(key, value)
        return builder.build()

    def with_peer(cls):
        labels = (job := cls()).labels
        for key, value in entries:
            labels[key] = value
        return job

    ways = _ways(with_ours, partial(with_peer, upb), partial(with_peer, py))
    return same_message(ways, with_peer(upb))


def edit_small(shapes):
    shape = shapes["nested"]
    data = shape.record.SerializeToString()
    ours, upb, py = _record_parsers(shape)

    def with_ours():
        return ours(data).toBuilder().setName("a").build().toByteArray()

    def with_upb():
        (place := upb(data)).name = "a"
        return place.SerializeToString()

    def with_py():
        (place := py(data)).name = "a"
        return place.to_binary()

    return same_message(_ways(with_ours, with_upb, with_py), upb(with_upb()))


def compare_built(shapes):
    pairs = [
        (cls(sensor="a", sequence=7), cls(sensor="a", sequence=7))
        for cls in _classes(shapes["records"])
    ]
    return Contest(_ways(*(lambda a=a, b=b: a == b for a, b in pairs)), True)


def compare_unequal(shapes):
    shape = shapes["nested"]
    changed = copy.deepcopy(shape.google)
    changed.records[-1].at.x += 1
    data, other = shape.data, changed.SerializeToString()
    parsers = map(shape.parser, MAIN)
    return Contest(_ways(*(lambda p=p: p(data) == p(other) for p in parsers)), False)


def list_fields(shapes):
    ours, upb, py = _parsed(shapes["records"])
    ways = _ways(ours.getAllFields, upb.ListFields, lambda: [py[field] for field in py])
    return Contest(ways, 3, lambda _, returned: len(returned))


def get_field(shapes):
    ours, upb, py = _parsed(shapes["records"])
    our_field, upb_field = ours.getDescriptor().getFields()[0], upb.DESCRIPTOR.fields[0]
    py_field = py.desc().fields[0]
    ways = _ways(
        lambda: ours.getField(our_field),
        lambda: getattr(upb, upb_field.name),
        lambda: py[py_field],
    )
    return Contest(ways, upb.sensor)


def read_delimited(shapes):
    ours, upb, _ = _classes(shapes["records"])
    stream = io.BytesIO()
    for record in shapes["records"].google.records[:1000]:
        proto.serialize_length_prefixed(record, stream)

    def with_ours():
        stream.seek(0)
        return [record.getSequence() for record in ours.iterDelimitedFrom(stream)]

    def with_upb():
        stream.seek(0)
        return [proto.parse_length_prefixed(upb, stream).sequence for _ in range(1000)]

    return Contest(_ways(with_ours, with_upb), with_upb())


def write_delimited(shapes):
    ours, upb, _ = _classes(shapes["records"])

    def with_ours():
        stream = io.BytesIO()
        for number in range(1000):
            ours.newBuilder().setSequence(number).build().writeDelimitedTo(stream)
        return stream.getvalue()

    def with_upb():
        stream = io.BytesIO()
        for number in range(1000):
            proto.serialize_length_prefixed(upb(sequence=number), stream)
        return stream.getvalue()

    return Contest(_ways(with_ours, with_upb), with_upb())


def _first_hash(shape, descriptor, data):
    ours, upb, py = (shape.parser(each, descriptor) for each in MAIN)
    ways = _ways(
        lambda: hash(ours(data)),
        lambda: hash(upb(data).SerializeToString(deterministic=True)),
        lambda: hash(py(data).to_binary()),
    )
    return Contest(ways, True, lambda library, returned: returned == ways[library]())


def first_hash_small(shapes):
    shape = shapes["records"]
    return _first_hash(shape, shape.record_type, shape.record.SerializeToString())


def first_hash_large(shapes):
    return _first_hash(shapes["nested"], None, shapes["nested"].data)


def first_hash_maps(shapes):
    return _first_hash(shapes["maps"], None, shapes["maps"].data)


def pickling(shapes):
    shape = shapes["records"]
    sys.path.append(str(shape.schemas.work / shape.schemas.package(UPB)))
    upb = importlib.import_module("shapes3_pb2").Reading.FromString
    ours, _, py = _record_parsers(shape)
    data = shape.record.SerializeToString()
    ways = _ways(
        *(
            lambda parse=parse: pickle.loads(pickle.dumps(parse(data)))
            for parse in (ours, upb, py)
        )
    )
    return same_message(ways, shape.record)


def grpc_call(shapes):
    shape = shapes["records"]
    out = shape.schemas.work / "with_grpc"
    with contextlib.redirect_stdout(None):
        cli.main(["generate", "-I", str(shape.schemas.root), "-o", str(out), "--grpc"])
    services = importlib.import_module("with_grpc.shapes3_fpb_grpc")
    ours, (_, upb, py) = services.shapes3_fpb.Reading, _classes(shape)

    class Echo(services.EchoImplBase):
        def repeat(self, request, context):
            return request

    server = grpc.server(ThreadPoolExecutor(1), [Echo().bindService()])
    channel = grpc.insecure_channel(
        f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    )
    stub = services.EchoGrpc.newBlockingStub(channel)
    ways = {OURS: lambda server=server: stub.repeat(ours(sensor="a"))}
    for library, cls in (UPB, upb), (PY, py):
        parse, write = shape.parser(library, shape.record_type), getattr(
            cls, SERIALIZE[library]
        )
        handler = grpc.unary_unary_rpc_method_handler(
            lambda request, _: request, parse, write
        )
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(library, {"Repeat": handler})]
        )
        call = channel.unary_unary(f"/{library}/Repeat", write, parse)
        ways[library] = lambda call=call, cls=cls: call(cls(sensor="a"))
    server.start()
    return same_message(ways, upb(sensor="a"))


INTERFACES = {
    "1M floats in, serialize, parse, out": floats,
    "Keyword constructor": keyword_constructor,
    "Two properties": properties,
    "Nested builders, 100 records": nested_builders,
    "Put 100 entries": put_entries,
    "Parse, edit and serialize, small": edit_small,
    "Compare two built, small": compare_built,
    "Parse two that differ at the end, and compare": compare_unequal,
    "mergeFrom, small": merge_small,
    "Parse two and mergeFrom, small": merge_unread,
    "mergeFrom bytes, small": merge_bytes,
    "mergeFrom, large": merge_large,
    "getAllFields": list_fields,
    "getField": get_field,
    "Read a delimited stream": read_delimited,
    "Write a delimited stream": write_delimited,
    "Parse and first hash, small": first_hash_small,
    "Parse and first hash, large": first_hash_large,
    "Parse and first hash, maps": first_hash_maps,
    "Parse, pickle and unpickle": pickling,
    "gRPC call on loopback": grpc_call,
}
