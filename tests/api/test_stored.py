"""Bytes and pickles that a release wrote must open in every later one.

Never rewrite a data file in `stored/`. A new release adds files of its own.
"""

import io
import pickle
import re

import pytest
from sample.classic_fpb import Classic, Host
from sample.modern_fpb import Leaf, Tree
from stored import samples
from support import ROOT

from frozenpb import DynamicMessage, UnknownFieldSet, wkt

STORED = ROOT / "tests/stored"


def load(name):
    return pickle.loads((STORED / name).read_bytes())


@pytest.mark.parametrize("name", ["format1.pickle", "0.3.0.pickle"])
def test_pickles(name):
    *objects, builder = load(name)
    assert objects == samples.values()
    assert builder.build() == samples.TREES[0]


@pytest.mark.parametrize("name", ["0.2.0-rarer.pickle", "0.3.0-rarer.pickle"])
def test_rarer_pickles(name):
    values, (extensions, types, parser, text_error, missing) = load(name)
    assert values == samples.rarer_values()
    assert values[0].getTextBytes() == b"\xff"
    assert Host.parseFrom(b"\x50\x03", extensions).getExtension(Classic.weight) == 3
    assert types.find("sample.Leaf") is Leaf.getDescriptor()
    assert parser.parseFrom(b"\x10\x01") == Leaf(size=1)
    assert (text_error.getColumn(), missing.getMissingFields()) == (2, ("id",))


def test_the_changelog_opens_pickles_of_an_embedded_runtime():
    changelog, names = (ROOT / "CHANGELOG.md").read_text(), {}
    exec(re.search(r"```python\n(.*?)```", changelog, re.DOTALL)[1], names)
    with (STORED / "0.2.0-embedded.pickle").open("rb") as file:
        duration, dynamic, unknown = names["Unpickler"](file).load()
    assert (duration, dynamic) == (wkt.Duration(seconds=3), wkt.Duration(seconds=4))
    assert isinstance(dynamic, DynamicMessage)
    assert unknown == UnknownFieldSet.parseFrom(b"\x08\x05")


def test_bytes():
    data = (STORED / "format1.delimited").read_bytes()
    assert list(Tree.iterDelimitedFrom(io.BytesIO(data))) == samples.TREES
    written = io.BytesIO()
    for tree in samples.TREES:
        tree.writeDelimitedTo(written)
    assert written.getvalue() == data


def test_the_oldest_protocol_and_methods_of_a_class():
    stored = load("0.2.0-protocol0.pickle")
    for registry, parse, leaf in stored, pickle.loads(pickle.dumps(stored, 0)):
        assert Host.parseFrom(b"\x50\x03", registry).getExtension(Classic.weight) == 3
        assert parse(b"\x10\x01") == leaf == Leaf(size=1)
    assert pickle.loads(pickle.dumps(Leaf.newBuilder))().build() == Leaf()
