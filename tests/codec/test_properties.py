"""Seeded properties, with Google's runtime as the oracle."""

import itertools
import keyword
import pickle

import pytest
from fuzz.targets import TARGETS, seeds
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from populating import check_round_trips
from sample.classic_fpb import Legacy, Machine
from sample.modern_fpb import Choice, Lists, Maps, Plain, Present, Tree
from strategies import messages
from support import (
    SCHEMAS,
    check_statically,
    classes,
    google_class,
    google_pool,
    import_package,
    rebuilt,
    write_schemas,
)

from frozenpb import (
    DynamicMessage,
    InvalidProtocolBufferException,
    JsonFormat,
    Message,
    TextFormat,
)
from protoc_gen_frozenpb import cli

POOL = google_pool(SCHEMAS)
TYPES = st.sampled_from([Plain, Present, Lists, Choice, Maps, Tree, Legacy, Machine])
# To one type or another, each is unknown, of the wrong wire type, or no enum's value.
STRAY_RECORDS = [
    b"",
    b"\xf8\x07\x01",
    b"\x0a\x08abcdefgh",
    b"\x0a\x01\xff",
    b"\x18\x63",
    b"\x22\x01\x63",
    b"\x2a\x04\x08\x01\x10\x63",
    b"\x1a\x03\xf8\x07\x01\x1a\x00",
    b"\x1a\x05\x2a\x03\xf8\x07\x01\x1a\x02\x38\x01",
    b"\x22\x05\x12\x03\xf8\x07\x01",
    b"\x22\x03\xf8\x07\x01",
    b"\x62\x02\x50\x01",
]
GoogleTree = google_class(POOL, "sample.Tree")


def in_google(message):
    full_name = message.getDescriptorForType().getFullName()
    return google_class(POOL, full_name).FromString(message.toByteArray())


@given(TYPES.flatmap(messages))
def test_every_copy_is_equal_and_hashes_alike(message):
    cls = type(message)
    parsed = cls.parseFrom(message.toByteArray())
    copies = [
        parsed,
        parsed.toBuilder().build(),
        rebuilt(cls.parseFrom(message.toByteArray())),
        pickle.loads(pickle.dumps(message)),
        cls.parseFrom(in_google(message).SerializeToString()),
        TextFormat.parse(str(message), cls),
        JsonFormat.parser().parse(JsonFormat.printer().print(message), cls),
    ]
    for copy in copies:
        assert copy == message == copy and hash(copy) == hash(message)
    assert {copy.toByteArray() for copy in copies[:4]} == {message.toByteArray()}


@given(TYPES.flatmap(messages), st.sampled_from(STRAY_RECORDS))
def test_stray_records_hash_alike_however_they_are_held(message, stray):
    try:
        parsed = type(message).parseFrom(message.toByteArray() + stray)
    except InvalidProtocolBufferException:
        parsed = message
    assert hash(parsed) == hash(rebuilt(parsed))


@given(TYPES.flatmap(lambda cls: st.tuples(messages(cls), messages(cls))))
def test_merging_and_equality_agree_with_google(pair):
    first, second = pair
    expected = in_google(first)
    assume("NaN" not in str(first) + str(second))  # Google compares their bits
    assert (first == second) == (expected == in_google(second))
    expected.MergeFrom(in_google(second))
    assert in_google(first.toBuilder().mergeFrom(second).build()) == expected
    for index in range(3):
        for other in *forms(second), second.toByteArray():
            merged = forms(first)[index].toBuilder().mergeFrom(other).build()
            assert in_google(merged) == expected
            assert rebuilt(merged) == type(first).parseFrom(merged.toByteArray())


@st.composite
def edits(draw):
    """A message, another of its type, and a few fields to take from that one."""
    cls = draw(TYPES)
    fields = st.sampled_from(cls.getDescriptor().getFields())
    return draw(messages(cls)), draw(messages(cls)), draw(st.lists(fields, max_size=2))


def edited(message, donor, fields):
    builder = message.toBuilder()
    for field in fields:
        if field in donor.getAllFields():
            builder.setField(field, donor.getField(field))
        else:
            builder.clearField(field)
    return builder.buildPartial()


def forms(message):
    """The same message held in each way that there is."""

    def parsed():
        return type(message).parser().parsePartialFrom(data)

    data = rebuilt(message).toByteArray()
    dynamic = DynamicMessage.newBuilder(message).buildPartial()
    return [rebuilt(message), parsed(), parsed().toBuilder().buildPartial(), dynamic]


@given(edits())
def test_near_copies_compare_as_in_google_however_they_are_held(edit):
    first, second = edit[0], edited(*edit)
    assume("NaN" not in str(first) + str(second))
    expected = in_google(first) == in_google(second)
    for index in range(4):
        for theirs in forms(second):
            assert (forms(first)[index] == theirs) == expected


@given(edits(), st.sampled_from([b"", b"\xf8\x07\x01"]), st.data())
def test_an_edit_is_written_alike_whatever_was_parsed_or_read(edit, unknown, data):
    message, donor, fields = edit
    parsed = type(message).parseFrom(message.toByteArray() + unknown)
    declared = st.sampled_from(message.getDescriptor().getFields())
    for field in data.draw(st.lists(declared, max_size=2)):
        parsed.getField(field)
    expected = edited(message, donor, fields).toByteArray() + unknown
    assert edited(parsed, donor, fields).toByteArray() == expected


TREES = messages(Tree).filter(lambda tree: "NaN" not in str(tree))
PATHS = st.lists(st.sampled_from(["left", "graft", 0, 1, 30]), max_size=3)
KEYS = st.sampled_from("abc")


class BuilderAgainstGoogle(RuleBasedStateMachine):
    """Makes the same edit, somewhere in a tree, to our builder and to Google's message."""

    def __init__(self):
        super().__init__()
        self.builder, self.google, self.built = Tree.newBuilder(), GoogleTree(), []

    def at(self, path):
        ours, theirs = self.builder, self.google
        for step in path:
            if isinstance(step, str):
                ours, theirs = getattr(ours, f"get{step.title()}Builder")(), getattr(
                    theirs, step
                )
                theirs.SetInParent()
            elif step < len(theirs.children):
                ours, theirs = ours.getChildrenBuilder(step), theirs.children[step]
        return ours, theirs

    @rule(path=PATHS, label=st.text(max_size=2), seeds=st.none() | st.integers(0, 3))
    def set_scalars(self, path, label, seeds):
        ours, theirs = self.at(path)
        theirs.label = ours.setLabel(label).getLabel()
        if seeds is not None:
            ours.setSeeds(seeds)
            theirs.seeds = seeds

    @rule(
        path=PATHS,
        name=st.sampled_from("left children named rings leaf graft fruit".split()),
    )
    def clear(self, path, name):
        ours, theirs = self.at(path)
        getattr(ours, f"clear{name.title()}")()
        theirs.ClearField(name)

    @rule(path=PATHS, tree=TREES, name=st.sampled_from(["left", "graft"]))
    def set_child(self, path, tree, name):
        ours, theirs = self.at(path)
        getattr(ours, f"set{name.title()}")(tree)
        getattr(theirs, name).CopyFrom(in_google(tree))
        getattr(theirs, name).SetInParent()

    @rule(path=PATHS, tree=TREES, count=st.sampled_from([0, 1, 35]))
    def extend(self, path, tree, count):
        ours, theirs = self.at(path)
        small = Tree(label=tree.label)
        ours.addChildren(tree).addAllChildren([small] * count).addAllRings(
            range(count)
        ).addRings(7)
        theirs.children.extend([in_google(tree), *[in_google(small)] * count])
        theirs.rings.extend([*range(count), 7])

    @rule(
        path=PATHS,
        index=st.integers(0, 40),
        edit=st.sampled_from(["insert", "remove", "set"]),
    )
    def edit_list(self, path, index, edit):
        ours, theirs = self.at(path)
        index %= len(theirs.children) + 1
        if edit == "insert" or index == len(theirs.children):
            ours.addChildrenBuilder(index).setLabel("new")
            theirs.children.insert(index, GoogleTree(label="new"))
        elif edit == "remove":
            ours.removeChildren(index)
            del theirs.children[index]
        else:
            ours.setChildren(index, Tree())
            theirs.children[index].Clear()

    @rule(path=PATHS, key=KEYS, tree=st.none() | TREES)
    def edit_map(self, path, key, tree):
        ours, theirs = self.at(path)
        if tree is None:
            ours.removeNamed(key)
            theirs.named.pop(key, None)
        else:
            ours.putNamed(key, tree)
            theirs.named[key].CopyFrom(in_google(tree))

    @rule(path=PATHS, tree=TREES, as_bytes=st.booleans())
    def merge(self, path, tree, as_bytes):
        ours, theirs = self.at(path)
        ours.mergeFrom(tree.toByteArray() if as_bytes else tree)
        theirs.MergeFrom(in_google(tree))

    @rule(how=st.sampled_from(["clone", "toBuilder", "parse", "read"]))
    def start_again(self, how):
        if how == "read":
            rebuilt(self.builder.build()), self.builder.getAllFields()
        elif how == "parse":
            self.builder = Tree.parseFrom(
                self.builder.build().toByteArray()
            ).toBuilder()
        else:
            self.builder = (
                self.builder.clone()
                if how == "clone"
                else self.builder.build().toBuilder()
            )

    @precondition(lambda self: self.built)
    @rule()
    def nothing_built_has_changed(self):
        for message, expected in self.built[-3:]:
            assert in_google(rebuilt(message)) == expected

    @invariant()
    def agrees(self):
        assert in_google(self.builder.build()) == self.google
        self.built.append(
            (
                self.builder.build(),
                GoogleTree.FromString(self.google.SerializeToString()),
            )
        )

    def teardown(self):
        for message, expected in self.built:
            assert in_google(message) == expected


TestBuilderAgainstGoogle = BuilderAgainstGoogle.TestCase
TestBuilderAgainstGoogle.settings = settings(
    max_examples=settings().max_examples // 2, stateful_step_count=25
)


@pytest.mark.parametrize("target", TARGETS)
@given(data=st.data())
def test_damaged_input_raises_only_what_is_documented(target, data):
    given_bytes = bytearray(data.draw(st.sampled_from(seeds(target))))
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(1, len(given_bytes)))
        given_bytes[at : at + data.draw(st.integers(0, 2))] = data.draw(
            st.binary(max_size=2)
        )
    TARGETS[target](bytes(given_bytes))


STEMS = "foo Foo field from value self cls int str type builder Builder kind parser descriptor class hash source name a1 _".split()
NAMES = st.sampled_from(keyword.kwlist) | st.tuples(
    st.sampled_from(["", "", "", "_", "__", "all_", "get", "mutable_"]),
    st.sampled_from(STEMS),
    st.sampled_from(
        "_ __ _count _list _bytes _value _map _case _builder _or_builder _buffer Case OrBuilder 1 2".split()
        + [""] * 10
    ),
).map("".join)


@st.composite
def schemas(draw):
    proto3 = draw(st.booleans())
    names = draw(st.lists(NAMES, min_size=4, max_size=4, unique=True))
    first, second, enum, member = names
    nested, oneof, *fields = draw(
        st.lists(
            NAMES,
            min_size=6,
            max_size=14,
            unique_by=lambda name: name.replace("_", "").lower(),
        )
    )
    types = (
        "int32",
        "string",
        "bytes",
        "float",
        f".{first}",
        f".{second}",
        f".{enum}",
        f".{first}.{nested}",
    )
    lines = []
    for number, name in enumerate(fields, 1):
        form = draw(
            st.sampled_from(
                [
                    "{} " if proto3 else "optional {} ",
                    "optional {} ",
                    "repeated {} ",
                    "map<string, {}> ",
                ]
            )
        )
        lines.append(
            (form if number > 2 else "{} ").format(draw(st.sampled_from(types)))
            + f"{name} = {number};"
        )
    return f"""syntax = "proto{2 + proto3}";
enum {enum} {{ {member} = 0; }}
message {second} {{}}
message {first} {{
  message {nested} {{ repeated .{second} {fields[0]} = 1; }}
  oneof {oneof} {{ {" ".join(lines[:2])} }}
  {" ".join(lines[2:])}
}}
"""


def test_random_schemas_generate_import_and_type_check(tmp_path, capfd):
    numbers = itertools.count()

    @settings(max_examples=settings().max_examples // 5)
    @given(schemas())
    def generate_and_use(schema):
        name = f"random_schema_{next(numbers)}"
        root = write_schemas(tmp_path / "in" / name, {"r.proto": schema})
        status = cli.main(
            ["generate", "-I", str(root), "-o", str(tmp_path / "out" / name)]
        )
        assume("protoc refused" not in capfd.readouterr().err)
        assert status == 0
        for each in classes(import_package(tmp_path / "out" / name)).values():
            if issubclass(each, Message):
                check_round_trips(each)

    generate_and_use()
    check_statically(tmp_path / "out")
