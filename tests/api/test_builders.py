"""Builders: sharing, live children, merging, and refusing wrong values."""

import copy
import decimal

import pytest
from populating import populated
from sample.classic_fpb import Size
from sample.modern_fpb import Choice, Color, Leaf, Lists, Maps, Plain, Tree


def parsed(message):
    return type(message).parseFrom(message.toByteArray())


@pytest.fixture(params=[3, 100], ids=["short", "long"])
def forest(request):
    return parsed(Tree(children=[Tree(label=str(i)) for i in range(request.param)]))


def labels(tree):
    assert parsed(tree) == tree
    return [child.getLabel() for child in tree.getChildrenList()]


def test_children_are_shared():
    child = Tree(label="child")
    tree = Tree(left=child, children=[child])
    edited = tree.toBuilder().setLabel("new").build()
    assert (
        edited.getLeft() is child and edited.getChildrenList() is tree.getChildrenList()
    )


def test_a_child_builder_is_live_until_it_is_replaced():
    builder = Tree.newBuilder()
    assert (
        builder.getLeftOrBuilder() is Tree.getDefaultInstance()
        and not builder.hasLeft()
    )
    left = builder.getLeftBuilder()
    assert (
        builder.hasLeft()
        and builder.getLeftBuilder() is builder.getLeftOrBuilder() is left
    )
    first = builder.build()
    left.setLabel("a")
    builder.mergeLeft(Tree(seeds=2))
    assert builder.getLeft() == Tree(label="a", seeds=2) and first.getLeft() == Tree()
    builder.setLeft(Tree())
    assert left.setLabel("b").getSeeds() == 2 and builder.build() == first


def test_a_oneof_forgets_the_builder_of_its_last_member():
    builder = Tree.newBuilder()
    builder.getLeafBuilder().setName("old")
    assert builder.clearGraft().hasLeaf()
    assert builder.setSeeds(1).getLeafBuilder().getName() == ""
    assert builder.clearFruit().build() == Tree()


def test_an_element_builder_follows_its_element(forest):
    expected = labels(parsed(forest))
    builder = forest.toBuilder()
    view = builder.getChildrenBuilderList()
    second = builder.getChildrenBuilder(1)
    before = builder.build()
    builder.addChildrenBuilder(0).setLabel("new").addChildrenBuilder()
    second.setLabel("edited")
    builder.removeChildren(1).addChildren(Tree(label="end")).addChildren(
        1, Tree(label="in")
    )
    assert (
        view[2] is second is builder.getChildrenOrBuilder(2)
        and len(view) == len(expected) + 2
    )
    assert labels(builder.build()) == ["new", "in", "edited", *expected[2:], "end"]
    assert labels(before) == labels(forest) == expected


def test_edits_stack_on_a_parsed_list(forest):
    expected = labels(parsed(forest))
    once = (
        forest.toBuilder()
        .setChildren(1, Tree(label="x"))
        .addChildren(Tree(label="y"))
        .build()
    )
    twice = once.toBuilder().setChildren(len(expected), Tree(label="z")).build()
    assert labels(twice) == [expected[0], "x", *expected[2:], "z"]
    assert labels(once) == [expected[0], "x", *expected[2:], "y"]


def test_what_was_built_never_changes():
    builder = Tree.newBuilder().addRings(1).putNamed("a", Tree())
    first, listed, twins = (
        builder.build(),
        builder.getRingsList(),
        [builder.clone(), copy.copy(builder)],
    )
    builder.addRings(2).removeNamed("a").putNamed("b", Tree()).setRings(0, 9)
    assert (
        first
        == twins[0].build()
        == twins[1].build()
        == Tree(rings=[1], named={"a": Tree()})
    )
    assert listed == (1,) and builder.clear().build() == Tree()


def test_clearing_hides_the_source():
    builder = parsed(
        Tree(label="a", left=Tree(), rings=[1], named={"k": Tree()}, seeds=1)
    ).toBuilder()
    builder.clearLabel().clearLeft().clearRings().clearNamed().clearSeeds()
    assert builder.build().toByteArray() == b"" and not builder.hasLeft()


def test_merging_a_message():
    ours = Tree(
        label="a",
        left=Tree(label="l"),
        rings=[1],
        named={"k": Tree(label="x")},
        leaf=Leaf(name="n"),
    )
    theirs = Tree(
        left=Tree(seeds=1), rings=[2], named={"k": Tree(seeds=2)}, leaf=Leaf(size=3)
    )
    assert ours.toBuilder().mergeFrom(theirs).build() == Tree(
        label="a",
        left=Tree(label="l", seeds=1),
        rings=[1, 2],
        named={"k": Tree(seeds=2)},
        leaf=Leaf(name="n", size=3),
    )
    with pytest.raises(ValueError, match="sample.Leaf is not this sample.Tree"):
        ours.toBuilder().mergeFrom(Leaf())


def test_a_zero_on_the_wire_overwrites():
    builder = Tree(label="a", height=1, left=Tree(label="b", seeds=1)).toBuilder()
    assert builder.mergeFrom(b"\x0a\x00\x12\x02\x0a\x00").build() == Tree(
        height=1, left=Tree(seeds=1)
    )


def test_the_deprecated_mutable_map_is_checked():
    builder = Maps.newBuilder()
    colors = builder.getMutableColors()
    colors[1] = colors[2] = Color.RED
    del colors[1]
    with pytest.raises(TypeError):
        colors[3] = 4
    assert builder.build() == Maps(colors={2: Color.RED})


@pytest.mark.parametrize(
    "start, call, arguments, error",
    [
        (Plain, "setAInt32", ["1"], TypeError),
        (Plain, "setAInt32", [True], TypeError),
        (Plain, "setAInt32", [1.0], TypeError),
        (Plain, "setAInt32", [2**31], ValueError),
        (Plain, "setAUint64", [-1], ValueError),
        (Plain, "setASint64", [10**5000], ValueError),
        (Plain, "setADouble", ["1"], TypeError),
        (Plain, "setADouble", [10**400], ValueError),
        (Plain, "setABool", [1], TypeError),
        (Plain, "setAString", [None], TypeError),
        (Plain, "setAString", [b"x"], TypeError),
        (Plain, "setAString", ["\ud800"], ValueError),
        (Plain, "setAStringBytes", [b"\xff"], ValueError),
        (Plain, "setABytes", ["x"], TypeError),
        (Plain, "setABytes", [3], TypeError),
        (Plain, "setAColor", [4], TypeError),
        (Plain, "setAColor", [Size.SMALL], TypeError),
        (Plain, "setAColor", [Color.UNRECOGNIZED], ValueError),
        (Plain, "setAColorValue", [2**31], ValueError),
        (Plain, "setALeaf", [Tree()], TypeError),
        (Plain, "mergeALeaf", [None], TypeError),
        (Choice, "setAString", [1], TypeError),
        (Lists, "addAllAString", ["abc"], TypeError),
        (Lists, "addAllABytes", [b"abc"], TypeError),
        (Lists, "addAllAInt32", [b"abc"], TypeError),
        (Lists, "addAllAInt32", [[1, None]], TypeError),
        (Lists, "addAllAInt32", [iter([1, 2**40])], ValueError),
        (Lists, "addAllALeaf", [None], TypeError),
        (Lists, "addALeaf", [-1, Leaf()], IndexError),
        (Lists, "addALeaf", [3, Leaf()], IndexError),
        (Lists, "addALeaf", [0, None], TypeError),
        (Lists, "setAInt32", [-1, 1], IndexError),
        (Lists, "getAInt32", [-1], IndexError),
        (Lists, "getALeafBuilder", [2], IndexError),
        (Lists, "removeALeaf", [2], IndexError),
        (Maps, "putTexts", [None, "v"], TypeError),
        (Maps, "putTexts", ["k", None], TypeError),
        (Maps, "putAllTexts", [{"k": "v", "l": 1}], TypeError),
        (Maps, "putLeaves", [-1, Leaf()], ValueError),
        (Maps, "containsTexts", [None], TypeError),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_a_wrong_value_is_refused_by_name_and_changes_nothing(
    start, call, arguments, error
):
    before = populated(start)
    builder = before.toBuilder()
    with pytest.raises(error, match=rf"sample\.{start.__name__}\.\w+: "):
        getattr(builder, call)(*arguments)
    assert builder.build().toByteArray() == before.toByteArray()


def test_values_are_stored_in_their_plain_form():
    class Text(str):
        pass

    plain = Plain(
        a_string=Text("é"),
        a_double=decimal.Decimal("0.5"),
        a_float=2,
        a_leaf=Leaf.newBuilder(),
    )
    assert [type(plain.a_string), type(plain.a_float), type(plain.a_leaf)] == [
        str,
        float,
        Leaf,
    ]
    assert plain.a_double == 0.5


def test_a_oneof_switch_inside_merged_bytes_counts():
    builder = Tree(graft=Tree(label="a")).toBuilder()
    assert builder.clone().mergeFrom(b"\x32\x00").getGraft() == Tree(label="a")
    assert builder.mergeFrom(b"\x38\x01\x32\x00").getGraft() == Tree()


def test_a_builder_whose_live_child_was_cleared_can_take_a_parsed_message():
    builder = Choice.newBuilder()
    builder.getALeafBuilder()
    builder.clearPick().mergeFrom(Choice(a_int32=1).toByteArray())
    assert builder.build() == Choice(a_int32=1)
