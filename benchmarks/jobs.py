"""The jobs that run on every shape. A cold job parses or builds afresh on each run."""

import copy
from collections import Counter
from functools import partial

import protobuf

from protoc_gen_frozenpb.naming import camel_case

from .libraries import MAIN, OURS, PY, SERIALIZE, UPB
from .programs import Maker, Reader, attribute, on_a_record, program, read_expression
from .timing import Contest, same_message

_BUILT_RECORDS = 5000


def _records(library, shape, owner):
    return read_expression(
        library, owner, shape.descriptor.fields_by_name[shape.records]
    )


def parse_large(shape):
    ways = {each: partial(shape.parser(each), shape.data) for each in MAIN}
    return same_message(ways, shape.google)


def parse_prose(shape):
    return parse_large(shape) if shape.name == "prose" else None


def read_one_field(shape):
    first = shape.record_type.fields[0]
    ways = {}
    for library in MAIN:
        value = read_expression(library, "r", first)
        body = [f"return [{value} for r in {_records(library, shape, 'parse(data)')}]"]
        ways[library] = program(library, shape, body)
    return Contest(
        ways, [getattr(r, first.name) for r in getattr(shape.google, shape.records)]
    )


def _reading(shape, descriptor, data, cold, getters=False):
    def values(library, _):
        seen = []
        message = shape.parser(library, descriptor)(data)
        Reader(library, shape.schemas, descriptor, seen, getters).read(message)
        return Counter(getattr(value, "value", value) for value in seen)

    ways = {}
    for library in MAIN:
        read = Reader(library, shape.schemas, descriptor, getters=getters).read
        parse = shape.parser(library, descriptor)
        if cold:
            ways[library] = program(
                library, shape, ["read(parse(data))"], read=read, parse=parse, data=data
            )
        else:
            ways[library] = partial(read, parse(data))
    return Contest(ways, values(UPB, None), values)


def read_everything(shape, getters):
    return _reading(shape, shape.descriptor, shape.data, cold=True, getters=getters)


def read_again(shape):
    return _reading(shape, shape.descriptor, shape.data, cold=False)


def read_small(shape):
    return _reading(shape, shape.record_type, shape.record_data, cold=True)


def build_small(shape, builders):
    if shape.extended:
        return None
    ways = {}
    for library in MAIN:
        maker = Maker(library, shape.schemas, builders)
        source = (
            f"def job(): return {maker.message(shape.record)}.{SERIALIZE[library]}()"
        )
        ways[library] = [maker.compile(source)]
    maker = Maker(UPB, shape.schemas)
    lines = [
        f"m = {maker.cls(shape.record_type)}()",
        *maker.in_place("m", shape.record),
    ]
    ways[UPB].append(
        maker.compile(f"def job(): {'; '.join(lines)}; return m.SerializeToString()")
    )
    return same_message(ways, shape.record)


def built_count(shape):
    return min(_BUILT_RECORDS, len(getattr(shape.google, shape.records)))


def build_large(shape, way):
    """Fill a list with records, which we make by "builders", "keywords" or "nested"."""
    if shape.extended:
        return None
    count = built_count(shape)
    maker = Maker(PY, shape.schemas)
    records = f"[{maker.message(shape.record)} for _ in range({count})]"
    batch = f"{maker.cls(shape.descriptor)}({shape.records}={records})"
    ways = {PY: maker.compile(f"def job(): return {batch}.to_binary()")}
    maker = Maker(OURS, shape.schemas, builders=way == "builders")
    add, made = f"b.add{camel_case(shape.records)}", maker.message(shape.record)
    steps = [f"{add}({made})"]
    if way == "nested":
        steps = [f"m = {add}Builder()", *maker.through_builders("m", shape.record)]
    source = (
        f"def job():\n b = {maker.cls(shape.descriptor)}.newBuilder()\n"
        f" for _ in range({count}): {'; '.join(steps)}\n return b.build().toByteArray()"
    )
    if way == "keywords":
        records = f"{shape.records}=({made} for _ in range({count}))"
        source = (
            f"def job(): return {maker.cls(shape.descriptor)}({records}).toByteArray()"
        )
    ways[OURS] = maker.compile(source)
    maker = Maker(UPB, shape.schemas)
    loop = (
        f"def job():\n b = {maker.cls(shape.descriptor)}()\n"
        f" add = b.{shape.records}.add\n"
        f" for _ in range({count}): %s\n return b.SerializeToString()"
    )
    steps = f"add({', '.join(maker.keywords(shape.record))})", "; ".join(
        ["m = add()", *maker.in_place("m", shape.record)]
    )
    ways[UPB] = [maker.compile(loop % step) for step in steps]
    return same_message(
        ways, type(shape.google)(**{shape.records: [shape.record] * count})
    )


def reserialize(shape):
    ways = {
        library: program(library, shape, [f"return parse(data).{SERIALIZE[library]}()"])
        for library in MAIN
    }
    return same_message(ways, shape.google)


def _edit(shape):
    """Return the field of a record that is edited, and its new value."""
    first = shape.record_type.fields[0]
    return first, "edited" if first.type == first.TYPE_STRING else 7


def edit_one_field(shape):
    field, value = _edit(shape)
    chain = f"get{camel_case(shape.records)}Builder(20).set{camel_case(field.name)}({value!r})"
    body = [
        "b = parse(data).toBuilder()",
        f"b.{chain}",
        "return b.build().toByteArray()",
    ]
    ways = {OURS: program(OURS, shape, body)}
    for library in UPB, PY:
        edit = f"m.{shape.records}[20].{attribute(library, field)} = {value!r}"
        body = ["m = parse(data)", edit, f"return m.{SERIALIZE[library]}()"]
        ways[library] = program(library, shape, body)
    expected = copy.deepcopy(shape.google)
    setattr(getattr(expected, shape.records)[20], field.name, value)
    return same_message(ways, expected)


def _edited_record(shape, bodies):
    field, value = _edit(shape)
    expected = copy.deepcopy(shape.record)
    setattr(expected, field.name, value)
    edits = {each: f".{attribute(each, field)} = {value!r}" for each in (UPB, PY)}
    edits[OURS] = f".toBuilder().set{camel_case(field.name)}({value!r}).build()"
    lines = {each: [body.format(edits[each])] for each, body in bodies.items()}
    return same_message(on_a_record(shape, lines), expected)


def edit_small(shape):
    bodies = {
        OURS: "return parse(data){}.toByteArray()",
        UPB: "c = parse(data); c{}; return c.SerializeToString()",
        PY: "c = parse(data); c{}; return c.to_binary()",
    }
    return _edited_record(shape, bodies)


def edited_copy(shape):
    bodies = {
        OURS: "return m{}",
        UPB: "c = cls(); c.CopyFrom(m); c{}; return c",
        PY: "c = m.__copy__(); c{}; return c",
    }
    return _edited_record(shape, bodies)


def doubled(message):
    return type(message).FromString(message.SerializeToString() * 2)


def merge_small(shape):
    bodies = {
        OURS: ["return parse(data).toBuilder().mergeFrom(parse(data)).build()"],
        UPB: ["c = parse(data)", "c.MergeFrom(parse(data))", "return c"],
        PY: ["merge(c := parse(data), parse(data))", "return c"],
    }
    ways = on_a_record(shape, bodies, merge=protobuf.merge_from)
    return same_message(ways, doubled(shape.record))


# The peers' messages do not hash, so their bytes stand for them.
_KEYS = {OURS: "", UPB: ".SerializeToString(deterministic=True)", PY: ".to_binary()"}


def first_hash(shape, small):
    bodies = {each: [f"return hash(parse(data){key})"] for each, key in _KEYS.items()}
    ways = {each: program(each, shape, body) for each, body in bodies.items()}
    ways = on_a_record(shape, bodies) if small else ways
    return Contest(ways, True, lambda library, returned: returned == ways[library]())


def compare(shape):
    body = ["return parse(data) == parse(data)"]
    return Contest({library: program(library, shape, body) for library in MAIN}, True)


def look_up(shape):
    keys = {library: f"r{key}" for library, key in _KEYS.items()}
    ways = {}
    for library, key in keys.items():
        body = [f"return {_records(library, shape, 'parse(data)')}[:1000]"]
        records = program(library, shape, body)()
        table = program(
            library, shape, [f"return {{{key}: 1 for r in rs}}"], rs=records
        )()
        body = [f"return sum([table[{key}] for r in rs])"]
        ways[library] = program(library, shape, body, rs=records, table=table)
    return Contest(ways, len(records))


# Each job, with its target against the faster peer.
JOBS = {
    "Parse, large": (parse_large, 0.5),
    "Parse, mostly non-ASCII text": (parse_prose, 1.0),
    "Parse and read one field per record": (read_one_field, 1.0),
    "Parse and read everything, by getters": (
        partial(read_everything, getters=True),
        1.2,
    ),
    "Parse and read everything, by properties": (
        partial(read_everything, getters=False),
        1.0,
    ),
    "Read everything again": (read_again, 1.3),
    "Parse and read, small": (read_small, 0.8),
    "Build and serialize, small, by builder": (
        partial(build_small, builders=True),
        1.0,
    ),
    "Build and serialize, small, by keywords": (
        partial(build_small, builders=False),
        1.0,
    ),
    "Build and serialize, many": (partial(build_large, way="builders"), 1.4),
    "Parse, then serialize unchanged": (reserialize, 0.3),
    "Parse, edit one field and serialize, large": (edit_one_field, 0.4),
    "Parse, edit one field and serialize, small": (edit_small, 1.2),
    "Edited copy of a record": (edited_copy, 0.5),
    "Parse two and compare, large": (compare, 0.3),
    "Parse and hash, small": (partial(first_hash, small=True), 0.5),
    "Parse two and merge, small": (merge_small, 1.0),
    "Dict lookups by message": (look_up, 0.1),
}
