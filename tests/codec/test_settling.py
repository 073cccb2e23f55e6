"""A long list writes its messages early. Nothing but time and memory may show that."""

import gc
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample.classic_fpb import Classic, Host, Legacy, Machine, Part
from sample.modern_fpb import Leaf, Lists, Tree
from strategies import messages
from support import rebuilt

from frozenpb import UninitializedMessageException

COUNT = 200
SIZES = range(COUNT)


def alive(cls):
    return sum(type(each) is cls for each in gc.get_objects())


def test_a_long_list_keeps_few_objects():
    before = alive(Leaf), alive(Leaf.Builder)
    builder = Lists.newBuilder()
    for size in range(5000):
        builder.addALeaf(Leaf(size=size)).addALeafBuilder().setSize(size)
    assert alive(Leaf) - before[0] < 50 and alive(Leaf.Builder) - before[1] < 50
    sizes = [leaf.size for leaf in builder.build().a_leaf]
    assert sizes == [size // 2 for size in range(10_000)]


def test_a_generator_is_consumed_as_it_goes():
    before = alive(Leaf)
    message = Lists(a_leaf=(Leaf(size=size) for size in range(5000)))
    assert alive(Leaf) - before < 100
    longer = message.toBuilder().addAllALeaf(Leaf(size=-n) for n in SIZES).build()
    assert [leaf.size for leaf in longer.a_leaf] == [
        *range(5000),
        *range(0, -COUNT, -1),
    ]
    assert Lists(a_leaf=iter([])) == Lists()


def test_a_generator_that_fails_adds_nothing():
    builder = Lists.newBuilder().addALeaf(Leaf())
    with pytest.raises(TypeError, match="expected Leaf"):
        builder.addAllALeaf(Leaf() if size < 150 else size for size in SIZES)
    assert builder.build() == Lists(a_leaf=[Leaf()])


@given(messages(Tree))
def test_any_message_reads_back_the_same(tree):
    settled = Tree(children=(rebuilt(tree) for _ in range(80)))
    plain = Tree(children=[tree] * 80)
    assert settled.toByteArray() == plain.toByteArray()
    assert hash(settled) == hash(plain) and set(settled.children) == {tree}


def test_a_generator_that_resets_the_builder_hides_no_missing_field():
    builder = Machine.newBuilder()

    def spares():
        yield Part.newBuilder().buildPartial()
        builder.mergeFrom(Machine(engine=Part(id=1)))

    with pytest.raises(UninitializedMessageException, match=r"spares\[0\].id"):
        builder.addAllSpares(spares()).build()


def test_an_edit_by_index_decodes_no_other_element():
    message = Lists(a_leaf=(Leaf(size=size) for size in range(5000)))
    before = alive(Leaf)
    edited = message.toBuilder().setALeaf(2500, Leaf(size=-1)).removeALeaf(0).build()
    assert alive(Leaf) - before < 5
    assert [leaf.size for leaf in edited.a_leaf[2498:2501]] == [2499, -1, 2501]


@pytest.mark.parametrize("step", [1, 7, 16, 50])
def test_a_builder_that_is_kept_stays_live(step):
    builder, kept = Lists.newBuilder(), {}
    for size in SIZES:
        child = builder.addALeafBuilder().setSize(size)
        if size % step == 0:
            kept[size] = child
    for child in kept.values():
        child.setName("kept")
    expected = [Leaf(size=n, name="kept" if n in kept else "") for n in SIZES]
    assert builder.build() == Lists(a_leaf=expected)
    assert all(builder.getALeafBuilder(n) is child for n, child in kept.items())


@pytest.mark.parametrize(
    "descend",
    [
        lambda tree: tree.getLeafBuilder(),
        lambda tree: tree.addChildrenBuilder().getLeafBuilder(),
        lambda tree: tree.getLeftBuilder().getLeftBuilder().getLeafBuilder(),
        lambda tree: tree.putNamedBuilderIfAbsent("a").getLeafBuilder(),
    ],
    ids=["child", "element", "deep", "map value"],
)
def test_a_builder_that_is_kept_further_down_stays_live(descend):
    builder = Tree.newBuilder()
    kept = [descend(builder.addChildrenBuilder()) for _ in SIZES]
    expected = [Tree.newBuilder() for _ in SIZES]
    for size in SIZES:
        kept[size].setSize(size)
        descend(expected[size]).setSize(size)
    assert builder.build() == Tree(children=expected)


def test_a_view_of_a_map_goes_on_showing_it():
    builder = Tree.newBuilder()
    views = [builder.addChildrenBuilder().putNamed("a", Tree()).named for _ in SIZES]
    for index in SIZES:
        builder.getChildrenBuilder(index).putNamed("b", Tree())
    assert all(list(view) == ["a", "b"] for view in views)


def test_a_message_that_is_kept_or_large_is_not_copied():
    builder, leaf, text = Lists.newBuilder(), Leaf(size=1), "x" * 100_000
    for _ in SIZES:
        builder.addALeaf(leaf)
    for _ in SIZES:
        builder.addALeaf(Leaf(name=text))
    built = builder.build().a_leaf
    assert all(each is leaf for each in built[:COUNT])
    assert all(each.name is text for each in built[COUNT:])


@pytest.mark.parametrize("nested", [True, False])
def test_a_missing_field_is_still_found(nested):
    builder = Machine.newBuilder().setEngine(Part(id=1))
    for size in SIZES:
        if size != 100:
            builder.addSpares(Part(id=size))
        elif nested:
            builder.addSparesBuilder()
        else:
            builder.addSpares(Part.newBuilder().buildPartial())
    with pytest.raises(UninitializedMessageException, match=r"spares\[100\].id$"):
        builder.build()
    builder.getSparesBuilder(100).setId(100)
    assert [part.id for part in builder.build().spares] == list(SIZES)


def test_groups_and_extensions_are_kept():
    builder, host = Legacy.newBuilder(), Host.newBuilder()
    for size in SIZES:
        builder.addRowBuilder().setCell(str(size))
        host.addExtension(Classic.leaves, Leaf(size=size))
    message = pickle.loads(pickle.dumps(builder.setHost(host).build()))
    assert [row.cell for row in message.row] == list(map(str, SIZES))
    leaves = message.host.getExtension(Classic.leaves)
    assert [leaf.size for leaf in leaves] == list(SIZES)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 999)), max_size=12))
def test_edits_of_a_long_list_match_those_of_a_plain_one(steps):
    builder, model, built = Lists.newBuilder(), [], []
    for action, number in [(0, 99), *steps]:
        index = number % max(len(model), 1)
        if action <= 1:
            for _ in range(number % 100):
                builder.addALeafBuilder().setSize(len(model))
                model.append(len(model))
        elif action == 2:
            builder.addALeaf(index, Leaf(size=-1))
            model.insert(index, -1)
        elif action == 3:
            builder.removeALeaf(index)
            del model[index]
        elif action == 4:
            builder.getALeafBuilder(index).setSize(-2)
            model[index] = -2
        else:
            built.append((builder.build(), list(model)))
        assert builder.getALeafCount() == len(model)
    for message, sizes in [*built, (builder.build(), model)]:
        assert [leaf.size for leaf in message.a_leaf] == sizes


def test_a_message_deeper_than_a_parser_takes_is_still_refused_a_merge():
    def deep():
        tree = Tree()
        for _ in range(600):
            tree = Tree(left=tree)
            tree.toByteArray()  # so that writing its parent does not go down into it
        return tree

    forest = Tree(children=(deep() if size == 55 else Tree() for size in SIZES))
    tree = forest.getChildren(55)
    with pytest.raises(ValueError, match="nested too deeply"):
        tree.toBuilder().mergeFrom(tree)
