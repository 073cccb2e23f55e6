"""Legal schemas that break generators."""

import inspect
import warnings

import pytest
from populating import check_round_trips
from support import (
    ROOT,
    SHARED,
    check_statically,
    classes,
    generate,
    import_package,
    needs_shared,
    outer_classes,
)

from frozenpb import ExtensionRegistry, InvalidProtocolBufferException, Message
from protoc_gen_frozenpb import cli

FOLDERS = sorted([*ROOT.glob("tests/awkward/*"), *SHARED.glob("awkward/*")])
FOLDERS = [folder for folder in FOLDERS if folder.name != "file-name-clash"]


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    out = tmp_path_factory.mktemp("awkward")
    for folder in FOLDERS:
        generate(folder, out / package_name(folder.name), "--grpc")
    return out


def package_name(name):
    return "awkward_" + name.replace("-", "_")


@pytest.fixture(scope="module")
def load(output):
    def load(name):
        with warnings.catch_warnings(action="error"):
            return import_package(output / package_name(name))

    return load


@pytest.mark.parametrize("name", [folder.name for folder in FOLDERS])
def test_imports_and_round_trips(load, name):
    modules = load(name)
    declared = classes(modules)
    for outer in outer_classes(modules):
        outer.registerAllExtensions(ExtensionRegistry.newInstance())
        for message in outer.getDescriptor().getMessageTypes():
            assert message.getFullName() in declared
    for each in declared.values():
        if issubclass(each, Message):
            check_round_trips(each)
            continue
        for value in each.getDescriptor().getValues():
            member = each.forNumber(value.getNumber())
            assert member.getNumber() == value.getNumber()
            assert each.valueOf(member.name()) is member


def test_passes_every_checker(output):
    check_statically(output)


def test_overloads_keep_javas_names(load):
    module = load("overloads")["o_fpb"]
    address = module.Address(street="Elm")
    letter = module.Letter.newBuilder().setField(address).mergeFrom(address).setOneof(4)
    oneof = module.Letter.getDescriptor().findFieldByName("oneof")
    letter.setField(oneof, 5).mergeFrom(b"\x30\x06").addRepeatedField(address)
    assert (
        letter.getField() is letter.getFrom() is letter.getRepeatedField(0) is address
    )
    assert letter.getField(oneof) == 5 and letter.getOneofFieldDescriptor() == 6
    assert not letter.clearOneof().hasOneof()

    siblings = module.Siblings.newBuilder().addAllFoo(["a", "b"]).addAllFoo(b"c")
    siblings.addFooCount(9)
    built = siblings.build()
    assert (built.getFooCount(), built.getFooCount(0), built.all_foo) == (2, 9, (b"c",))
    assert built.getTag8Map() == {} and built.getTagList9() == 0
    assert built.getSampleBuffer() == "" and built.getSampleBuffer_().format == "f"

    opened = (
        module.Open.newBuilder().addExtension(address).setExtension(module.O.bonus, 1)
    )
    assert (
        opened.getExtension(0) is address and opened.getExtension(module.O.bonus) == 1
    )


def test_a_getter_beside_a_builders_method(load):
    route = load("builder-overloads")["b_fpb"].Route.newBuilder().addHomeBuilder(3)
    route.getHomeBuilder().setStreet("Oak")
    assert (route.getHomeBuilder(0), route.build().home.street) == (3, "Oak")


def test_the_naming_rule(load):
    module = load("own-names")["n_fpb"]
    fields = module.Fields(cls=1, builder=2, parseFrom_=3, getStr_=4, str="s", _rt_=5)
    assert (fields.cls, fields.builder, fields.getStr(), fields.getRt()) == (
        1,
        2,
        "s",
        5,
    )
    assert fields.getDescriptor_List() == () and not fields.hasFrom_()
    assert (
        module.Members.None_.name == "None" and module.Members.x_order_.getNumber() == 1
    )
    assert module.NOuterClass_.Self is module.Self


def test_a_leading_underscore_stays_where_python_can_hold_it(load):
    module = load("underscores")["u_fpb"]
    version = module.Version
    assert (version._START_VERSION.getNumber(), version._START_VERSION_VALUE) == (0, 0)
    assert version.valueOf("_START_VERSION") is module.Model().version
    assert {each._name_: each.name() for each in version.values()[1:]} == {
        "x_BOTH_": "_BOTH_",
        "x__TWO": "__TWO",
        "x_Version__own": "_Version__own",
        "x_file_": "_file",
        "x_": "_",
        "_1": "_1",
    }
    assert (version._BOTH__VALUE, version.x__TWO_VALUE) == (1, 2)
    assert module.Model(_hidden=1).getKindCase() is module.Model.KindCase._HIDDEN


def test_names_do_not_depend_on_field_order(tmp_path):
    fields = ["string a = 1;", "bytes a_bytes = 2;", "int32 a1 = 3;", "int32 A2 = 4;"]
    seen = []
    for name, order in ("forwards", fields), ("backwards", fields[::-1]):
        (tmp_path / "m.proto").write_text(
            f'syntax = "proto3"; message M {{ {" ".join(order)} }}'
        )
        message_class = import_package(generate(tmp_path, tmp_path / name))["m_fpb"].M
        message = message_class(a="x", a_bytes=b"y", a1=1, A2=2)
        getters = [
            each for each in vars(message_class.__base__) if each.startswith("get")
        ]
        seen.append({each: getattr(message, each)() for each in getters})
    assert seen[0] == seen[1]
    assert seen[0]["getABytes2"] == b"y" and seen[0]["getA1_1"] == "x"


def test_comments_stay_text(load):
    noisy = load("comments")["c_fpb"].Noisy
    assert inspect.getdoc(noisy).endswith("fmt: off\n  {{ indented }} {% raw %}")
    assert (
        inspect.getdoc(noisy.getC) == "Javadoc style,\n   with an indented second line."
    )
    assert "\u2028 and a right-to-left \u202e" in noisy.getF.__doc__
    assert noisy.getH.__doc__.strip() == '""""""'


def test_java_features(load):
    featured = load("java-features")["f_fpb"].Featured
    message = featured.parseFrom(b"\x08\x07\x10\x07\x22\x01\xff")
    assert not message.hasTreatedAsClosed() and message.getOpenValue() == 7
    assert message.getUncheckedBytes() == b"\xff"
    assert featured(framed=[featured()]).toByteArray() == b"\x2b\x2c"
    with pytest.raises(InvalidProtocolBufferException):
        featured.parseFrom(b"\x1a\x01\xff")


def test_more_required_fields_than_upb_checks(load):
    demanding = load("many-required")["m_fpb"].Demanding
    partial = check_round_trips(demanding).toBuilder().clearF65().buildPartial()
    with pytest.raises(InvalidProtocolBufferException, match="required fields: f65$"):
        demanding.parseFrom(partial.toByteArray())


@needs_shared
def test_two_files_for_one_module(tmp_path, capsys):
    root = SHARED / "awkward/file-name-clash"
    assert cli.main(["generate", "-I", str(root), "-o", str(tmp_path / "out")]) == 2
    assert "a-b.proto and a_b.proto" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@needs_shared
def test_custom_options_and_defaults(load):
    modules = load("custom-options")
    form, options = modules["user_fpb"].Form.getDescriptor(), modules["opts_fpb"].Opts
    assert form.getOptions().getExtension(options.from_) == "x"
    assert form.getFields()[0].getOptions().getExtension(options.rule).least == 18
    defaults = load("tricky-defaults")["d_fpb"].Defaults()
    assert defaults.quotes == 'a"b\'c"""d\\' and defaults.raw == b"\0\xff\x80'\"\\"
    assert (defaults.wide, str(defaults.minus_zero)) == ("Größe 長さ 📦", "-0.0")


@pytest.mark.slow
def test_a_thousand_fields(tmp_path):
    fields = "".join(f"optional string f{n} = {n};" for n in range(1, 1001))
    (tmp_path / "w.proto").write_text(f'syntax = "proto2"; message W {{ {fields} }}')
    out = generate(tmp_path, tmp_path / "out/thousand_fields")
    check_round_trips(import_package(out)["w_fpb"].W)
    check_statically(out.parent)
