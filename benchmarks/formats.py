"""The jobs that print and parse JSON and text."""

import json
from functools import partial

from google.protobuf import json_format, struct_pb2, text_format
from protobuf import txtpb
from protobuf import wkt as py_wkt

from frozenpb import JsonFormat, TextFormat, wkt

from .libraries import MAIN, OURS, PARSE, PY, UPB
from .timing import Contest, same_message

# Google's parsers are written in Python, and slow on a whole input.
_EXCERPT_BYTES = 30_000
_NEEDS_ESCAPES = 'a "quoted" C:\\path\n\t<b>'


class _Case:
    """One message, with each library's class for it."""

    def __init__(self, google, classes, schemas):
        self.google, self.data = google, google.SerializeToString()
        self.classes = dict(zip(MAIN, classes, strict=True))
        self.registry, self.py_registry = schemas.registry, schemas.py_registry

    def message(self, library):
        parse = getattr(self.classes[library], PARSE[library])
        return parse(self.data, self.registry) if library == OURS else parse(self.data)


def _excerpt(shape):
    records = getattr(shape.google, shape.records)
    count = max(1, len(records) * _EXCERPT_BYTES // len(shape.data))
    google = type(shape.google)(**{shape.records: records[:count]})
    return _Case(google, shape.classes(shape.descriptor), shape.schemas)


def _floats(shape):
    if shape.name != "packed":
        return None
    google = _excerpt(shape).google
    for record in google.records:
        record.ClearField("ticks")
    return _Case(google, shape.classes(shape.descriptor), shape.schemas)


def _escapes(shape):
    if shape.name != "strings":
        return None
    google = _excerpt(shape).google
    for record in google.records:
        record.paragraphs[:] = [
            p.replace("r ", _NEEDS_ESCAPES) for p in record.paragraphs
        ]
    return _Case(google, shape.classes(shape.descriptor), shape.schemas)


def _struct(shape):
    if shape.name not in ("records", "nested", "maps", "tf-graph"):
        return None
    google = struct_pb2.Struct()
    google.update(json_format.MessageToDict(_excerpt(shape).google))
    return _Case(google, [wkt.Struct, type(google), py_wkt.Struct], shape.schemas)


def _printing(case, printers, read_back):
    ways = {each: partial(way, case.message(each)) for each, way in printers.items()}
    blank = type(case.google)
    return Contest(ways, case.google, lambda _, printed: read_back(printed, blank()))


def print_json(case):
    printers = {
        OURS: JsonFormat.printer().omittingInsignificantWhitespace().print,
        UPB: lambda message: json.dumps(json_format.MessageToDict(message)),
        PY: lambda message: message.to_json(registry=case.py_registry),
    }
    return _printing(case, printers, json_format.Parse)


def print_indented(case):
    def through_json(message):
        return json.dumps(
            json.loads(message.to_json(registry=case.py_registry)), indent=2
        )

    printers = {
        OURS: JsonFormat.printer().print,
        UPB: json_format.MessageToJson,
        PY: through_json,
    }
    return _printing(case, printers, json_format.Parse)


def to_dict(case):
    printers = {OURS: JsonFormat.printer().toDict, UPB: json_format.MessageToDict}
    return _printing(case, printers, json_format.ParseDict)


def print_text(case):
    printers = {
        OURS: str,
        UPB: str,
        PY: partial(txtpb.message_to_text, registry=case.py_registry),
    }
    return _printing(case, printers, text_format.Parse)


def parse_json(case, indent=None):
    text = json_format.MessageToJson(case.google, indent=indent, ensure_ascii=False)
    ours, upb, py = case.classes.values()
    parser = JsonFormat.parser().usingExtensionRegistry(case.registry)
    ways = {
        OURS: partial(parser.parse, text, ours),
        UPB: lambda: json_format.Parse(text, upb()),
        PY: partial(py.from_json, text, registry=case.py_registry),
    }
    return same_message(ways, case.google)


def parse_dict(case):
    values = json_format.MessageToDict(case.google)
    ours, upb, _ = case.classes.values()
    parser = JsonFormat.parser().usingExtensionRegistry(case.registry)
    ways = {
        OURS: partial(parser.parseDict, values, ours),
        UPB: lambda: json_format.ParseDict(values, upb()),
    }
    return same_message(ways, case.google)


def parse_text(case):
    text = text_format.MessageToString(case.google)
    ours, upb, py = case.classes.values()
    ways = {
        OURS: partial(TextFormat.parse, text, case.registry, ours),
        UPB: lambda: text_format.Merge(text, upb()),
        PY: partial(txtpb.message_from_text, py, text, registry=case.py_registry),
    }
    return same_message(ways, case.google)


def _small(shape):
    return _Case(shape.record, shape.classes(), shape.schemas)


def _job(contest, case_of=_excerpt):
    return lambda shape: (case := case_of(shape)) and contest(case)


# Each job, with its target against the faster peer; for dicts, against Google's.
FORMAT_JOBS = {
    "JSON: print": (_job(print_json), 0.25),
    "JSON: print, small": (_job(print_json, _small), 1.0),
    "JSON: print, indented": (_job(print_indented), 0.25),
    "JSON: print floats": (_job(print_json, _floats), 0.5),
    "JSON: print escapes": (_job(print_json, _escapes), 0.5),
    "JSON: print a Struct": (_job(print_json, _struct), 0.25),
    "JSON: parse": (_job(parse_json), 0.4),
    "JSON: parse, small": (_job(parse_json, _small), 1.0),
    "JSON: parse, indented": (_job(partial(parse_json, indent=2)), 0.4),
    "JSON: parse floats": (_job(parse_json, _floats), 0.5),
    "JSON: parse escapes": (_job(parse_json, _escapes), 0.5),
    "JSON: parse a Struct": (_job(parse_json, _struct), 0.4),
    "JSON: toDict": (_job(to_dict), 0.25),
    "JSON: parseDict": (_job(parse_dict), 0.25),
    "Text: print": (_job(print_text), 0.4),
    "Text: print, small": (_job(print_text, _small), 1.0),
    "Text: print floats": (_job(print_text, _floats), 0.4),
    "Text: print escapes": (_job(print_text, _escapes), 0.4),
    "Text: parse": (_job(parse_text), 0.05),
}
