"""JSON and text at the highest limit, on a thread with the stack size given."""

import sys
import threading
from functools import reduce

import capped  # noqa: F401
import pytest
from sample.modern_fpb import Known, Tree

from frozenpb import JsonFormat, TextFormat, TypeRegistry, wkt

CEILING = 250
TYPES = TypeRegistry.newBuilder().add(Known.getDescriptor()).build()
JSON_PRINTER = JsonFormat.printer().usingTypeRegistry(TYPES).sortingMapKeys()
JSON_PARSER = JsonFormat.parser().usingTypeRegistry(TYPES).usingRecursionLimit(CEILING)
TEXT_PRINTER = TextFormat.printer().usingTypeRegistry(TYPES)
TEXT_PARSER = (
    TextFormat.Parser.newBuilder().setTypeRegistry(TYPES).setRecursionLimit(CEILING)
)
# How each kind of nesting starts and goes on, and how many levels one step costs.
NESTINGS = [
    (Tree(), lambda tree: Tree(left=tree), 1),
    (Tree(), lambda tree: Tree(children=[tree]), 1),
    (Tree(), lambda tree: Tree(named={"k": tree}), 2),
    (wkt.Any(), wkt.Any.pack, 1),
    (Known(), lambda known: Known(any=wkt.Any.pack(known)), 2),
    (
        wkt.Value(bool_value=True),
        lambda v: wkt.Value(list_value=wkt.ListValue(values=[v])),
        2,
    ),
    (
        wkt.Value(bool_value=True),
        lambda v: wkt.Value(struct_value=wkt.Struct(fields={"k": v})),
        3,
    ),
]


def attempt():
    for seed, wrap, cost in NESTINGS:
        message = reduce(
            lambda inner, _, wrap=wrap: wrap(inner), range(CEILING // cost), seed
        )
        cls = type(message)
        json, text = JSON_PRINTER.print(message), TEXT_PRINTER.printToString(message)
        assert JSON_PARSER.parse(json, cls) == message
        assert JSON_PARSER.parseDict(JSON_PRINTER.toDict(message), cls) == message
        assert TEXT_PARSER.build().parse(text, cls) == message and str(message)
        with pytest.raises(ValueError, match="nested"):
            JSON_PRINTER.print(wrap(message))
        with pytest.raises(ValueError, match="nested more than 200 deep"):
            JSON_PARSER.usingRecursionLimit(200).parse(json, cls)
    lenient = TEXT_PARSER.setAllowUnknownFields(True).build()
    assert lenient.parse("x {" * CEILING + "}" * CEILING, Tree) == Tree()
    with pytest.raises(ValueError, match="nested"):
        lenient.parse("x: [{" * 10**5, Tree)
    with pytest.raises(ValueError, match="nested"):
        JSON_PARSER.ignoringUnknownFields().parse('{"x":' + "[" * 10**6, Tree)
    print("done")


threading.stack_size(int(sys.argv[1]))
threading.Thread(target=attempt).start()
