"""The jobs that run on every shape. A cold job parses or builds afresh on each run."""

import copy
import json
from collections import Counter
from functools import partial

from google.protobuf import json_format, text_format
from protobuf import txtpb

from frozenpb import JsonFormat, TextFormat
from protoc_gen_frozenpb.naming import camel_case

from .libraries import BETTER, OURS, PY, UPB
from .programs import Maker, Program, Reader, attribute, read_expression
from .timing import Contest

MAIN = OURS, UPB, PY
SERIALIZE = {
    OURS: "toByteArray",
    UPB: "SerializeToString",
    PY: "to_binary",
    BETTER: "__bytes__",
}
_BUILT_RECORDS = 5000


def _libraries(shape):
    return (*MAIN, BETTER) if shape.with_betterproto else MAIN


def same_message(ways, expected):
    """Check a job that returns a message, or its bytes, by Google's equality."""

    def result(library, returned):
        is_bytes = isinstance(returned, bytes)
        data = returned if is_bytes else getattr(returned, SERIALIZE[library])()
        return type(expected).FromString(data)

    return Contest(ways, expected, result)


def _program(library, shape, body, **names):
    program = Program(library, shape.schemas)
    program.names |= {"parse": shape.parser(library), "data": shape.data, **names}
    return program.compile("def job():\n" + "\n".join(f"    {line}" for line in body))


def _records(library, shape, owner):
    return read_expression(
        library, owner, shape.descriptor.fields_by_name[shape.records]
    )


def parse_large(shape):
    ways = {each: partial(shape.parser(each), shape.data) for each in _libraries(shape)}
    return same_message(ways, shape.google)


def read_one_field(shape):
    first = shape.record_type.fields[0]
    ways = {}
    for library in _libraries(shape):
        value = read_expression(library, "r", first)
        body = [f"return [{value} for r in {_records(library, shape, 'parse(data)')}]"]
        ways[library] = _program(library, shape, body)
    return Contest(
        ways, [getattr(r, first.name) for r in getattr(shape.google, shape.records)]
    )


def _reading(shape, descriptor, data, cold):
    def values(library, _):
        seen = []
        message = shape.parser(library, descriptor)(data)
        Reader(library, shape.schemas, descriptor, seen).read(message)
        return Counter(getattr(value, "value", value) for value in seen)

    ways = {}
    for library in MAIN:
        read = Reader(library, shape.schemas, descriptor).read
        parse = shape.parser(library, descriptor)
        if cold:
            ways[library] = _program(
                library, shape, ["read(parse(data))"], read=read, parse=parse, data=data
            )
        else:
            ways[library] = partial(read, parse(data))
    return Contest(ways, values(UPB, None), values)


def read_everything(shape):
    return _reading(shape, shape.descriptor, shape.data, cold=True)


def read_again(shape):
    return _reading(shape, shape.descriptor, shape.data, cold=False)


def read_small(shape):
    return _reading(
        shape, shape.record_type, shape.record.SerializeToString(), cold=True
    )


def build_small(shape):
    if shape.extended:
        return None
    ways = {}
    for library in MAIN:
        maker = Maker(library, shape.schemas)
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


def build_large(shape):
    if shape.extended:
        return None
    count = min(_BUILT_RECORDS, len(getattr(shape.google, shape.records)))
    ways = {}
    for library in OURS, PY:
        maker = Maker(library, shape.schemas)
        records = f"[{maker.message(shape.record)} for _ in range({count})]"
        batch = f"{maker.cls(shape.descriptor)}({shape.records}={records})"
        ways[library] = maker.compile(
            f"def job(): return {batch}.{SERIALIZE[library]}()"
        )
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
        library: _program(
            library, shape, [f"return parse(data).{SERIALIZE[library]}()"]
        )
        for library in _libraries(shape)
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
    ways = {OURS: _program(OURS, shape, body)}
    for library in UPB, PY:
        edit = f"m.{shape.records}[20].{attribute(library, field)} = {value!r}"
        body = ["m = parse(data)", edit, f"return m.{SERIALIZE[library]}()"]
        ways[library] = _program(library, shape, body)
    expected = copy.deepcopy(shape.google)
    setattr(getattr(expected, shape.records)[20], field.name, value)
    return same_message(ways, expected)


def edited_copy(shape):
    field, value = _edit(shape)
    bodies = {
        OURS: [f"return m.toBuilder().set{camel_case(field.name)}({value!r}).build()"],
        UPB: ["c = cls()", "c.CopyFrom(m)", f"c.{field.name} = {value!r}", "return c"],
        PY: ["c = m.__copy__()", f"c.{attribute(PY, field)} = {value!r}", "return c"],
    }
    ways = {}
    for library, body in bodies.items():
        record = shape.parser(library, shape.record_type)(
            shape.record.SerializeToString()
        )
        ways[library] = _program(library, shape, body, m=record, cls=type(record))
    expected = copy.deepcopy(shape.record)
    setattr(expected, field.name, value)
    return same_message(ways, expected)


def compare(shape):
    body = ["return parse(data) == parse(data)"]
    return Contest({library: _program(library, shape, body) for library in MAIN}, True)


def look_up(shape):
    keys = {
        OURS: "r",
        UPB: "r.SerializeToString(deterministic=True)",
        PY: "r.to_binary()",
    }
    ways = {}
    for library, key in keys.items():
        body = [f"return {_records(library, shape, 'parse(data)')}[:1000]"]
        records = _program(library, shape, body)()
        table = _program(
            library, shape, [f"return {{{key}: 1 for r in rs}}"], rs=records
        )()
        body = [f"return sum([table[{key}] for r in rs])"]
        ways[library] = _program(library, shape, body, rs=records, table=table)
    return Contest(ways, len(records))


def _excerpt(shape):
    """Google's text and JSON code is slow enough that 100 kB tell all."""
    records = getattr(shape.google, shape.records)
    count = max(2, min(len(records), 100_000 // max(1, shape.record.ByteSize())))
    return type(shape.google)(**{shape.records: records[:count]})


def _classes(shape):
    return [shape.schemas.find(library, shape.descriptor) for library in MAIN]


def text_parse(shape):
    expected, schemas = _excerpt(shape), shape.schemas
    text, (ours, upb, py) = text_format.MessageToString(expected), _classes(shape)
    ways = {
        OURS: lambda: TextFormat.parse(text, schemas.registry, ours),
        UPB: lambda: text_format.Merge(text, upb()),
        PY: lambda: txtpb.message_from_text(py, text, registry=schemas.py_registry),
    }
    return same_message(ways, expected)


def json_parse(shape):
    expected, schemas = _excerpt(shape), shape.schemas
    text, (ours, upb, py) = json_format.MessageToJson(expected), _classes(shape)
    parser = JsonFormat.parser().usingExtensionRegistry(schemas.registry)
    ways = {
        OURS: lambda: parser.parse(text, ours),
        UPB: lambda: json_format.Parse(text, upb()),
        PY: lambda: py.from_json(text, registry=schemas.py_registry),
    }
    return same_message(ways, expected)


def _printing(shape, printers, read_back):
    expected = _excerpt(shape)
    data = expected.SerializeToString()
    ways = {each: partial(printers[each], shape.parser(each)(data)) for each in MAIN}
    return Contest(ways, expected, lambda _, text: read_back(text, type(expected)()))


def text_print(shape):
    printers = {
        OURS: TextFormat.printToString,
        UPB: text_format.MessageToString,
        PY: partial(txtpb.message_to_text, registry=shape.schemas.py_registry),
    }
    return _printing(shape, printers, text_format.Parse)


def json_print(shape):
    printers = {
        OURS: JsonFormat.printer().omittingInsignificantWhitespace().print,
        UPB: lambda message: json.dumps(json_format.MessageToDict(message)),
        PY: lambda message: message.to_json(registry=shape.schemas.py_registry),
    }
    return _printing(shape, printers, json_format.Parse)


# Each job, with its targets against upb and protobuf-py.
JOBS = {
    "Parse, large": (parse_large, 1.1, 0.2),
    "Parse and read one field per record": (read_one_field, 1.5, 0.4),
    "Parse and read everything": (read_everything, 2.3, 1.1),
    "Read everything again": (read_again, 0.5, 2.0),
    "Parse and read, small": (read_small, 1.4, 1.4),
    "Build and serialize, small": (build_small, 1.2, 1.1),
    "Build and serialize, many": (build_large, 2.0, 1.1),
    "Parse, serialize unchanged": (reserialize, 1.1, 0.2),
    "Parse, edit one field, serialize": (edit_one_field, 1.5, 0.3),
    "Edited copy of a record": (edited_copy, 0.7, 0.7),
    "Parse two and compare": (compare, 1.2, 0.3),
    "Dict lookups by message": (look_up, 0.2, 0.1),
    "Text: parse": (text_parse, 0.25, 0.25),
    "Text: print": (text_print, 0.5, 0.4),
    "JSON: parse": (json_parse, 0.5, None),
    "JSON: print": (json_print, 0.5, None),
}
