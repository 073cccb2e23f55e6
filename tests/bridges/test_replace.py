"""`copy.replace`, and the properties of builders."""

import copy
import json
import os
import re
import sys
from pathlib import Path

import pytest
from bridged import Account, dynamic
from sample.classic_fpb import Classic, Host, Part, Sized
from sample.modern_fpb import Color, Leaf, Maps, Plain, Tree
from support import PACKAGES, run

from frozenpb import UninitializedMessageException

# Python has `copy.replace` from 3.13 on, and this is all that it does.
replace = getattr(
    copy, "replace", lambda m, /, **given: type(m).__replace__(m, **given)
)

TREE = Tree(label="a", rings=[1, 2], named={"x": Tree()}, leaf=Leaf(size=1))


@pytest.mark.parametrize("tree", [TREE, Tree.parseFrom(TREE.toByteArray())])
def test_replaces_whole_fields_and_keeps_the_rest(tree):
    new = replace(tree, rings=[3], named={"y": Tree()}, seeds=0)
    assert new == Tree(label="a", rings=[3], named={"y": Tree()}, seeds=0)
    assert replace(tree, label="", rings=[], named={}) == Tree(leaf=Leaf(size=1))
    assert replace(tree, leaf=Leaf(name="n")).leaf == Leaf(name="n")
    assert replace(tree) == tree == TREE and tree.rings == (1, 2)


def test_keeps_extensions_and_unknown_fields():
    host = Host.parseFrom(b"\xc0\x3e\x01").toBuilder().setExtension(Classic.weight, 3)
    assert replace(host.build(), first=1) == host.setFirst(1).build()


def test_an_unknown_member_cannot_undo_it():
    stray = Sized.parseFrom(b"\x08\x63")
    assert replace(stray, inches=2).toByteArray() == b"\x10\x02"


def test_names_are_those_of_the_keywords():
    names = list(Account.__new__.__kwdefaults__)[-3:]
    given = dict.fromkeys(names, "x")
    assert replace(Account(), **given) == Account(**given)


@pytest.mark.parametrize(
    "given",
    [
        {"label": 1},
        {"label": None},
        {"rings": [2**31]},
        {"left": Leaf()},
        {"named": {1: Tree()}},
        {"leaf": Leaf(), "seeds": 1},
    ],
)
def test_refuses_what_keywords_refuse(given):
    with pytest.raises((TypeError, ValueError)) as expected:
        Tree(**given)
    with pytest.raises(expected.type, match=re.escape(str(expected.value))):
        replace(TREE, **given)


def test_refuses_an_unknown_name_and_a_missing_field():
    with pytest.raises(TypeError, match="unexpected keyword argument 'lable'"):
        replace(TREE, lable="b")
    with pytest.raises(UninitializedMessageException, match="id"):
        replace(Part.getDefaultInstance(), note="n")


def test_a_dynamic_message_takes_what_set_field_does():
    red = Color.RED.getValueDescriptor()
    assert replace(dynamic(Plain()), a_color=red) == Plain(a_color=Color.RED)
    old = dynamic(Maps(colors={1: Color.GREEN}))
    new = replace(old, colors={2: red}, leaves={1: Leaf()})
    assert type(new) is type(old)
    assert new == Maps(colors={2: Color.RED}, leaves={1: Leaf()})


def test_builders_have_the_properties_of_messages():
    builder = TREE.toBuilder().setLabel("b").addRings(3)
    builder.getLeafBuilder().setSize(5)
    assert (builder.label, builder.rings, builder.leaf.size) == ("b", (1, 2, 3), 5)
    for name in Tree.__new__.__kwdefaults__:
        assert getattr(builder, name) == getattr(builder.build(), name)


USES = Path(__file__).with_name("typed_bridges.py").read_text()


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_checkers_know_the_types(checker, tmp_path):
    (tmp_path / "uses.py").write_text(USES)
    settings = {"extraPaths": [str(PACKAGES)], "pythonVersion": "3.13"}
    (tmp_path / "pyrightconfig.json").write_text(json.dumps(settings))
    flags = {
        "mypy": ["--strict", "--python-version=3.13", "--follow-imports=silent"]
        + ["--cache-dir", os.devnull],
        "pyright": ["--pythonpath", sys.executable],
    }[checker]
    environment = {"MYPYPATH": str(PACKAGES)}
    done = run(checker, *flags, "uses.py", check=False, cwd=tmp_path, env=environment)
    lines = enumerate(USES.splitlines(), 1)
    wrong = {str(number) for number, line in lines if line.endswith("# wrong")}
    found = re.findall(r"uses.py:(\d+):(?:\d+ -)? error", done.stdout)
    assert set(found) == wrong, done.stdout
