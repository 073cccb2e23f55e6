"""Every other way in. A job returns None for an input that it does not suit."""

import copy
import importlib
import io
import pickle
import sys
from functools import partial

import numpy
import protobuf
from google.protobuf import proto

from frozenpb import CodedInputStream, CodedOutputStream, DynamicMessage
from protoc_gen_frozenpb.naming import camel_case

from .jobs import build_large, built_count, doubled, first_hash
from .libraries import MAIN, OURS, PY, SERIALIZE, UPB
from .programs import Maker, is_map, on_a_record, program
from .timing import Contest, same_message

_STREAMED = 200


def floats(shape):
    if shape.name != "packed":
        return None
    array = numpy.random.default_rng(0).random(1_000_000, dtype=numpy.float32)
    made = "cls(levels=array.tolist())"
    bodies = {
        OURS: ["return parse(cls(levels=array).toByteArray()).getLevelsBuffer()"],
        UPB: [f"return parse({made}.SerializeToString()).levels"],
        PY: [f"return parse({made}.to_binary()).levels"],
    }
    ways = {
        library: lambda job=job: numpy.asarray(job(), dtype="f4")
        for library, job in on_a_record(shape, bodies, array=array).items()
    }
    return Contest(ways, True, lambda _, returned: numpy.array_equal(returned, array))


def put_entries(shape):
    field = next(filter(is_map, shape.record_type.fields), None)
    if field is None or field.message_type.fields[1].message_type:
        return None
    entries = [(f"key-{number}", "value") for number in range(100)]
    put = f"put{camel_case(field.name)}"
    bodies = {
        OURS: [
            "b = cls.newBuilder()",
            f"for k, v in entries: b.{put}(k, v)",
            "return b.build()",
        ],
        UPB: [
            f"d = (c := cls()).{field.name}",
            "for k, v in entries: d[k] = v",
            "return c",
        ],
    }
    ways = on_a_record(shape, bodies, entries=entries)
    return same_message(ways, ways[UPB]())


def set_extension(shape):
    if not shape.extended:
        return None
    grams = shape.schemas.pool.FindExtensionByName("bench.grams")
    bodies = {
        OURS: "return cls.newBuilder().setExtension(x, 7).build().toByteArray()",
        UPB: "c = cls(); c.Extensions[x] = 7; return c.SerializeToString()",
        PY: "c = cls(); c[x] = 7; return c.to_binary()",
    }
    ways = {}
    for library, body in bodies.items():
        ways |= on_a_record(
            shape, {library: [body]}, x=shape.schemas.handle(library, grams)
        )
    return same_message(ways, type(shape.record).FromString(ways[UPB]()))


def _built(library, shape):
    maker = Maker(library, shape.schemas)
    return maker.compile(f"def job(): return {maker.message(shape.record)}")()


def build_from_list(shape):
    """The program wants its records as messages in a list, and then all in one."""
    if shape.extended:
        return None
    count, ways = built_count(shape), {}
    for library in MAIN:
        maker = Maker(library, shape.schemas)
        records = f"[{maker.message(shape.record)} for _ in range({count})]"
        batch = f"{maker.cls(shape.descriptor)}({shape.records}={records})"
        ways[library] = maker.compile(
            f"def job(): return {batch}.{SERIALIZE[library]}()"
        )
    expected = type(shape.google)(**{shape.records: [shape.record] * count})
    return same_message(ways, expected)


def compare_built(shape):
    if shape.extended:
        return None
    pairs = {each: (_built(each, shape), _built(each, shape)) for each in MAIN}
    return Contest(
        {each: lambda a=a, b=b: a == b for each, (a, b) in pairs.items()}, True
    )


def compare_unequal(shape):
    changed = copy.deepcopy(shape.google)
    records = getattr(changed, shape.records)
    records[-1].CopyFrom(records[0])
    body = ["return parse(data) == parse(other)"]
    other = changed.SerializeToString()
    return Contest(
        {each: program(each, shape, body, other=other) for each in MAIN}, False
    )


def merge(shape, small):
    bodies = {
        OURS: ["return m.toBuilder().mergeFrom(m).build()"],
        UPB: ["c = type(m)()", "c.CopyFrom(m)", "c.MergeFrom(m)", "return c"],
        PY: ["merge(c := type(m)(), m)", "merge(c, m)", "return c"],
    }
    if small:
        ways = on_a_record(shape, bodies, merge=protobuf.merge_from)
        return same_message(ways, doubled(shape.record))
    ways = {
        each: program(
            each,
            shape,
            body,
            m=shape.parser(each)(shape.data),
            merge=protobuf.merge_from,
        )
        for each, body in bodies.items()
    }
    return same_message(ways, doubled(shape.google))


def merge_bytes(shape):
    bodies = {
        OURS: ["return parse(data).toBuilder().mergeFrom(data, registry).build()"],
        UPB: ["c = parse(data)", "c.MergeFromString(data)", "return c"],
    }
    registry = shape.schemas.registry if shape.extended else None
    return same_message(
        on_a_record(shape, bodies, registry=registry), doubled(shape.record)
    )


def list_fields(shape):
    bodies = {
        OURS: ["return parse(data).getAllFields()"],
        UPB: ["return parse(data).ListFields()"],
    }
    count = len(shape.record.ListFields())
    return Contest(on_a_record(shape, bodies), count, lambda _, found: len(found))


def get_field(shape):
    ours, upb, py = shape.classes()
    bodies = {
        OURS: ["return m.getField(ours)"],
        UPB: ["return getattr(m, upb.name)"],
        PY: ["return m[py]"],
    }
    first = upb.DESCRIPTOR.fields[0]
    fields = {"ours": ours.getDescriptor().getFields()[0], "py": py.desc().fields[0]}
    ways = on_a_record(shape, bodies, upb=first, **fields)
    return Contest(ways, getattr(shape.record, first.name))


def dynamic(shape):
    """Parse, read a field, set it again and serialize, knowing only the descriptor."""
    if shape.extended:
        return None
    ours, upb, _ = shape.classes()
    bodies = {
        OURS: [
            "d = DynamicMessage.parseFrom(descriptor, data)",
            "return d.toBuilder().setField(field, d.getField(field)).build().toByteArray()",
        ],
        UPB: [
            "d = parse(data)",
            "setattr(d, first.name, getattr(d, first.name))",
            "return d.SerializeToString()",
        ],
    }
    ways = on_a_record(
        shape,
        bodies,
        DynamicMessage=DynamicMessage,
        descriptor=ours.getDescriptor(),
        field=ours.getDescriptor().getFields()[0],
        first=upb.DESCRIPTOR.fields[0],
    )
    return same_message(ways, shape.record)


def _delimited(shape):
    stream = io.BytesIO()
    for _ in range(_STREAMED):
        proto.serialize_length_prefixed(shape.record, stream)
    return stream.getvalue()


def read_stream(shape, coded):
    ours = "list(cls.iterDelimitedFrom(s))"
    if coded:
        ours = "[c.readMessage(p) for c, p in [(Coded.newInstance(data), cls.parser())] for _ in count]"
    bodies = {
        OURS: ["s = BytesIO(data)", f"return {ours}"],
        UPB: ["s = BytesIO(data)", "return [read(cls, s) for _ in count]"],
    }
    ways = on_a_record(
        shape,
        bodies,
        data=_delimited(shape),
        BytesIO=io.BytesIO,
        Coded=CodedInputStream,
        read=proto.parse_length_prefixed,
        count=range(_STREAMED),
    )
    sizes = [shape.record.ByteSize()] * _STREAMED
    return Contest(
        ways,
        sizes,
        lambda each, found: [len(getattr(m, SERIALIZE[each])()) for m in found],
    )


def write_stream(shape, coded):
    ours = (
        "c.writeMessageNoTag(parse(data))"
        if coded
        else "parse(data).writeDelimitedTo(s)"
    )
    steps = {OURS: ours, UPB: "write(parse(data), s)"}
    bodies = {
        each: [
            "c = Coded.newInstance(s := BytesIO())",
            f"for _ in count: {step}",
            "return s.tell()",
        ]
        for each, step in steps.items()
    }
    ways = on_a_record(
        shape,
        bodies,
        BytesIO=io.BytesIO,
        Coded=CodedOutputStream,
        write=proto.serialize_length_prefixed,
        count=range(_STREAMED),
    )
    return Contest(ways, len(_delimited(shape)))


def pickling(shape):
    # Google's classes pickle only if they come from a generated module.
    sys.path.append(str(shape.schemas.work / shape.schemas.package(UPB)))
    stem = shape.record_type.file.name.removesuffix(".proto").replace("/", ".")
    upb = getattr(importlib.import_module(f"{stem}_pb2"), shape.record_type.name)
    body = ["return pickle.loads(pickle.dumps(parse(data)))"]
    ways = on_a_record(shape, {OURS: body, PY: body}, pickle=pickle)
    ways |= on_a_record(shape, {UPB: body}, pickle=pickle, parse=upb.FromString)
    return same_message(ways, shape.record)


# No interface should take more than this.
_TARGET = 1.5

INTERFACES = {"1M floats: array in, serialize, parse, array out": (floats, 0.1)} | {
    name: (job, _TARGET)
    for name, job in {
        "Build many through nested builders": partial(build_large, way="nested"),
        "Build many by keywords": partial(build_large, way="keywords"),
        "Build a Python list of many, then their parent": build_from_list,
        "Put 100 entries": put_entries,
        "Set an extension and serialize": set_extension,
        "Compare two built, small": compare_built,
        "Parse two that differ at the end, and compare": compare_unequal,
        "Parse and hash, large": partial(first_hash, small=False),
        "Merge a message into a copy, small": partial(merge, small=True),
        "Merge a message into a copy, large": partial(merge, small=False),
        "Parse, and merge bytes, small": merge_bytes,
        "Parse and getAllFields": list_fields,
        "getField": get_field,
        "DynamicMessage: parse, edit and serialize": dynamic,
        "Read a delimited stream": partial(read_stream, coded=False),
        "Write a delimited stream": partial(write_stream, coded=False),
        "Read messages from a coded stream": partial(read_stream, coded=True),
        "Write messages to a coded stream": partial(write_stream, coded=True),
        "Parse, pickle and unpickle": pickling,
    }.items()
}
