"""Wherever we wrap a line without black, black must agree."""

import keyword
import random
import re
from collections import defaultdict
from unittest import mock

from support import ROOT, SCHEMAS, generate

from protoc_gen_frozenpb import layout, wrapping

NAME = re.compile(r'(?<![\w"])[A-Za-z_]\w*(?![\w"])')


def statements_of_every_shape(tmp_path):
    with mock.patch.object(layout, "arrange", side_effect=str) as arrange:
        for root in SCHEMAS, ROOT / "protos", ROOT / "tests/awkward/overloads":
            generate(root, tmp_path / root.name, "--grpc")
    by_shape = {}
    for call in arrange.call_args_list:
        for line in map(str.strip, call.args[0].split("\n")):
            is_whole = line.count("(") == line.count(")") and line[-1:] not in "[]{},"
            if is_whole and line.count(",") < 6 and line[0].isalpha():
                if line not in ("else:", "try:") and not line.startswith('b"'):
                    by_shape[stretched(line, lambda name: "x")] = line
    return list(by_shape.values())


def stretched(statement, change):
    return NAME.sub(
        lambda name: name[0] if keyword.iskeyword(name[0]) else change(name[0]),
        statement,
    )


def test_black_agrees_for_names_of_any_length(tmp_path):
    rng = random.Random(6)
    statements = statements_of_every_shape(tmp_path)
    by_indent = defaultdict(dict)
    for statement in statements * 20:
        longest = rng.choice([5, 20, 45, 80])
        statement = stretched(
            statement, lambda name, n=longest: name + "x" * rng.randrange(-n, n)
        )
        indent = "    " * rng.choice([*range(7), rng.randrange(24)])
        if not wrapping.fits(indent + statement):
            if lines := wrapping.predicted(indent, statement):
                by_indent[indent][statement] = lines
    assert sum(map(len, by_indent.values())) > 1000
    for indent, ours in by_indent.items():
        assert list(ours.values()) == wrapping.by_black(indent, list(ours))


def test_an_ordinary_schema_does_not_wait_for_black(tmp_path):
    with mock.patch.object(layout, "by_black") as by_black:
        generate(ROOT / "protos", tmp_path, "--grpc")
    by_black.assert_not_called()
