"""`frozenpb.diff`, and the pytest plugin that shows it."""

import math
import sys
from pathlib import Path

import pytest
from bridged import FOLDER, Account, Team, Visit, dynamic
from hypothesis import given
from hypothesis import strategies as st
from sample.classic_fpb import Classic, Host, Legacy
from sample.modern_fpb import (
    Choice,
    Color,
    Known,
    Leaf,
    Lists,
    Maps,
    Plain,
    Present,
    Tree,
)
from strategies import messages
from support import rebuilt, run, run_program

from frozenpb import Difference, diff
from frozenpb.wkt import Any, StringValue
from generated.tensorflow.core.framework.attr_value_fpb import AttrValue
from generated.tensorflow.core.framework.graph_fpb import GraphDef
from generated.tensorflow.core.framework.node_def_fpb import NodeDef

HIDDEN = "[REDACTED]"


def changes(old, new):
    return [(each.path, each.old, each.new) for each in diff(old, new)]


def parsed(message):
    return type(message).parseFrom(message.toByteArray())


@pytest.mark.parametrize("form", [lambda message: message, parsed, dynamic])
def test_finds_one_field_in_a_large_graph(form):
    nodes = [NodeDef(name=f"n{i}", attr={"k": AttrValue(s=b"a")}) for i in range(529)]
    old = GraphDef(node=nodes)
    nodes[200] = nodes[200].__replace__(attr={"k": AttrValue(s=b"b")})
    found = diff(form(old), parsed(GraphDef(node=nodes)))
    assert found == (Difference("node[200].attr['k'].s", b"a", b"b"),)
    assert str(found) == "node[200].attr['k'].s: b'a' -> b'b'"


@given(st.data(), st.sampled_from([Plain, Present, Lists, Choice, Maps, Tree, Legacy]))
def test_is_empty_exactly_when_equal(data, cls):
    one, other = data.draw(messages(cls)), data.draw(messages(cls))
    for form in parsed, rebuilt, dynamic:
        assert not diff(one, form(one))
        assert bool(diff(form(one), other)) == (one != other)
        assert [d.path for d in diff(form(one), other)] == [
            d.path for d in diff(other, one)
        ]


@pytest.mark.parametrize(
    "old, new, expected",
    [
        (Plain(), Plain(a_int32=1), [("a_int32", 0, 1)]),
        (Present(), Present(a_int32=0), [("a_int32", None, 0)]),
        (Plain(a_leaf=Leaf()), Plain(), [("a_leaf", Leaf(), None)]),
        (Plain(a_double=math.nan), Plain(a_double=-math.nan), []),
        (Plain(), Plain(a_double=-0.0), [("a_double", 0.0, -0.0)]),
        (
            Choice(a_bool=True),
            Choice(a_string="x"),
            [("a_bool", True, None), ("a_string", None, "x")],
        ),
        (
            Plain(a_color=Color.RED),
            Plain.newBuilder().setAColorValue(77).build(),
            [("a_color", Color.RED, 77)],
        ),
        (Leaf(marks=[1, 2, 3]), Leaf(marks=[1, 9, 2, 3]), [("marks[1]", None, 9)]),
        (Leaf(marks=[1, 1, 1]), Leaf(marks=[1, 1]), [("marks[2]", 1, None)]),
        (
            Maps(texts={"a": "1", "b": "2"}),
            Maps(texts={"c": "", "b": "2"}),
            [("texts['a']", "1", None), ("texts['c']", None, "")],
        ),
        (
            Host(),
            Host.newBuilder().setExtension(Classic.weight, 7).build(),
            [("(sample.weight)", None, 7)],
        ),
        (Leaf(), Tree(), [("", Leaf(), Tree())]),
    ],
)
def test_old_and_new(old, new, expected):
    assert changes(old, new) == expected


def test_unknown_fields_go_by_number():
    old, new = (Tree(leaf=Leaf.parseFrom(data)) for data in (b"\x48\x01", b"\x48\x02"))
    assert str(diff(old, new)) == "leaf.9: {9: 1} -> {9: 2}"
    assert not diff(*map(Leaf.parseFrom, [b"\x48\x01\x50\x01", b"\x50\x01\x48\x01"]))


def test_long_values_are_printed_where_they_differ():
    text = str(diff(*(Leaf(name="x" * 9000 + end + "y" * 9000) for end in "AB")))
    assert len(text) < 200 and "xAy" in text and "xBy" in text


def test_depth_and_sharing_are_no_obstacle():
    old, new, shared, twin = Tree(label="a"), Tree(label="b"), Tree(), Tree()
    for _ in range(1200):
        old, new = Tree(left=old), Tree(left=new)
    for _ in range(60):
        shared, twin = Tree(children=[shared] * 2), Tree(children=[twin] * 2)
    found = changes(Tree(left=old, graft=shared), Tree(left=new, graft=twin))
    assert found == [("left." * 1201 + "label", "a", "b")]
    assert str(diff(Tree(), old)) == "left: (absent) -> Tree(...)"


def test_secrets_stay_redacted():
    old = Account(password="hunter2", tokens={"hunter2": 1}, hideout=Visit())
    secret = Visit(note=StringValue(value="hunter3"))
    new = Account(password="hunter3", pin=4711, tokens={"hunter3": 1}, hideout=secret)
    assert changes(old, new) == [
        ("password", HIDDEN, HIDDEN),
        ("pin", None, HIDDEN),
        ("tokens", HIDDEN, HIDDEN),
        ("hideout", HIDDEN, HIDDEN),
    ]
    assert changes(Account(), Account.parseFrom(b"\x1a\x02pw")) == [("3", None, HIDDEN)]
    for team in Team(lead=new), dynamic(Team(lead=new)):
        found = diff(Team(), team)
        for text in str(found), repr(found[0]):
            assert HIDDEN in text and "hunter" not in text and "4711" not in text


@pytest.mark.parametrize("form", [lambda message: message, parsed, dynamic])
@pytest.mark.parametrize(
    "other",
    [Account(password="hunter3"), Account(), Leaf(size=1), Any.pack(Account(pin=1))],
    ids=range(4),
)
@pytest.mark.parametrize("wrap", [Any.pack, lambda held: Any.pack(Any.pack(held))])
def test_a_secret_in_an_any_stays_redacted(form, other, wrap):
    old, new = wrap(Account(password="hunter2")), wrap(other)
    assert changes(Known(any=old), Known(any=new)) == [("any", old, new)]
    for pair in (Known(any=old), Known(any=new)), (new, old), (Any(), old):
        found = diff(*map(form, pair))
        assert HIDDEN in repr(found[0])
        assert "hunter" not in f"{found} {found[0]!r}"


def test_an_any_without_a_secret_goes_by_field():
    old, new = (Any.pack(Account(display_name=name)) for name in "ab")
    assert changes(old, new) == [("value", old.value, new.value)]


def test_takes_only_messages():
    with pytest.raises(TypeError, match="diff: expected a message"):
        diff(Leaf(), Leaf.newBuilder())


def test_pytest_shows_the_differences(tmp_path):
    failing = Path(__file__).with_name("failing_asserts.py")
    (tmp_path / "test_it.py").write_text(failing.read_text())
    done = run(
        *(sys.executable, "-m", "pytest", "-Werror", "--tb=short"),
        cwd=tmp_path,
        check=False,
        env={"PYTHONPATH": str(FOLDER), "CI": "1"},
    )
    assert "4 failed" in done.stdout and len(done.stdout) < 12_000
    assert "accounts.Team == accounts.Team: 1 difference" in done.stdout
    assert "members[200].display_name: '200' -> 'other'" in done.stdout
    assert "and 479 more" in done.stdout
    assert "password: [REDACTED] -> [REDACTED]" in done.stdout
    assert "hunter" not in done.stdout
    assert "assert 1 == 2" in done.stdout


def test_the_plugin_loads_no_more_than_itself():
    run_program("light_plugin")
