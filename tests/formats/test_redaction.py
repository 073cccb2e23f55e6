"""Debug output and errors hide what the schema calls a secret."""

import io
import random
import sys
from pathlib import Path

import pytest
from google.protobuf.wrappers_pb2 import StringValue
from support import ROUNDS, generate, import_package, run, run_program, write_schemas

from frozenpb import (
    CodedOutputStream,
    DebugFormat,
    Descriptors,
    DynamicMessage,
    ExtensionRegistry,
    InvalidProtocolBufferException,
    JsonFormat,
    TextFormat,
    TypeRegistry,
    diff,
    wkt,
)
from frozenpb.arrow import to_table
from protoc_gen_frozenpb.compiler import bundled_schemas

SCHEMAS = Path(__file__).with_name("schemas")
SECRET = "4711"


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    out = tmp_path_factory.mktemp("redaction") / "vault"
    return import_package(generate(SCHEMAS, out))["login_fpb"]


@pytest.fixture(scope="module")
def types(vault):
    return TypeRegistry.newBuilder().add(vault.Login.getDescriptor()).build()


def with_secrets(vault):
    Login = vault.Login
    outer = vault.LoginOuterClass
    lock = vault.Lock.newBuilder().setCode(SECRET).buildPartial()
    whole_lock = vault.Lock(id=1, code=SECRET)
    return [
        Login(password=SECRET),
        Login(pins=[int(SECRET)]),
        Login(keys={SECRET: Login(user=SECRET)}),
        Login(backup=Login(user=SECRET)),
        Login(direct=SECRET),
        Login(indirect=SECRET),
        Login(passing=SECRET),
        Login.newBuilder().setExtension(outer.token, SECRET).build(),
        Login.newBuilder().setExtension(outer.spareLock, whole_lock).build(),
        Login.newBuilder().setExtension(outer.parcel, wkt.Any.pack(whole_lock)).build(),
        Login.parseFrom(b"\xb0\x06\xe7\x24", ExtensionRegistry.of(outer.oldRank)),
        Login.newBuilder().setLock(lock).buildPartial(),
        Login.parseFrom(b"\x40\xe7\x24"),  # a rank that the enum lacks
    ]


def debug_forms(message, types):
    for each in message, message.toBuilder(), DynamicMessage.newBuilder(message):
        yield from (str(each), repr(each), each.toString(), f"{each}")
        yield TextFormat.shortDebugString(each)
        yield TextFormat.printer().shortDebugString(each)
        yield TextFormat.defaultFormatPrinter().printToString(each)
        yield TextFormat.debugFormatPrinter().usingTypeRegistry(types).printToString(
            each
        )
        yield DebugFormat.singleLine().toString(each)
        yield str(DebugFormat.multiline().lazyToString(each))


def test_no_debug_output_shows_a_secret_at_any_depth(vault, types):
    for secret in with_secrets(vault):
        assert SECRET in TextFormat.printer().printToString(secret)
        messages = [secret, vault.Login.newBuilder().addOthers(secret).buildPartial()]
        packed = wkt.Any.pack(wkt.Any.pack(secret), "https://example.com")
        without_registry = vault.Login.parser().parsePartialFrom(secret.toByteArray())
        for message in *messages, vault.Login(extra=packed), without_registry:
            assert SECRET not in str(diff(message, vault.Login(extra=wkt.Any())))
            for text in debug_forms(message, types):
                assert SECRET not in text and "[REDACTED]" in text


def test_the_layout_is_that_of_java(vault):
    login = vault.Login(user="ann", password="x", pins=[1, 2], backup=vault.Login())
    assert str(login) == (
        'user: "ann"\npassword: [REDACTED]\npins: [REDACTED]\npins: [REDACTED]\n'
        "backup {\n  [REDACTED]\n}\n"
    )
    assert repr(vault.Login(user="a", pins=[1])) == "Login(user='a', pins=[REDACTED])"


def test_a_namesake_of_a_type_does_not_uncover_its_secrets(vault):
    packed = wkt.Any.pack(vault.Login(password=SECRET))
    package, _, name = vault.Login.getDescriptor().getFullName().rpartition(".")
    declared = wkt.FileDescriptorProto(
        name="other.proto",
        package=package,
        message_type=[wkt.DescriptorProto(name=name)],
    )
    (namesake,) = Descriptors.FileDescriptor.buildFrom(declared, []).getMessageTypes()
    assert str(DynamicMessage.getDefaultInstance(namesake)) == ""
    assert SECRET not in str(packed) + repr(packed)


def test_an_any_hides_a_secret_of_a_type_that_is_only_imported(vault):
    run_program("unused_secret", Path(vault.__file__).parents[1])


def test_a_damaged_any_is_hidden_only_if_its_type_has_secrets(vault):
    packed = wkt.Any.pack(vault.Login(password=SECRET))
    damaged = packed.toBuilder().setValue(packed.value + b"\x0a").build()
    assert str(damaged) == f'type_url: "{packed.type_url}"\nvalue: [REDACTED]\n'
    assert SECRET not in repr(vault.Login(extra=damaged))
    harmless = wkt.Any(type_url="t/google.protobuf.Duration", value=b"\x0a")
    assert str(harmless) == TextFormat.printToString(harmless)


def test_a_message_in_a_wrong_form_is_not_quoted(vault):
    values, text = {"id": 1, "code": SECRET}, f'{{"code": "{SECRET}"}}'
    parser, rank = JsonFormat.parser(), vault.Login.getDescriptor().findFieldByNumber(8)
    stray = rank.getEnumType().findValueByNumberCreatingIfUnknown(int(SECRET))
    for action in [
        lambda: parser.parse(values, vault.Lock),
        lambda: parser.parseDict(text, vault.Lock),
        lambda: parser.parseDict(text.encode(), vault.Lock),
        lambda: parser.parseDict({"lock": text}, vault.Login),
        lambda: vault.Login(lock=values),
        lambda: vault.Login(others=[text.encode()]),
        lambda: vault.Login(others=values),
        lambda: vault.Login(user=StringValue(value=SECRET)),
        lambda: vault.Lock.parseFrom(text),
        lambda: vault.Lock.parseDelimitedFrom(text.encode()),
        lambda: wkt.Any.pack(StringValue(value=SECRET)),
        lambda: to_table([values], vault.Lock),
        lambda: vault.Login.newBuilder().setField(rank, SECRET),
        lambda: vault.Login.newBuilder().setField(rank, stray),
    ]:
        with pytest.raises((TypeError, ValueError)) as error:
            action()
        assert SECRET not in str(error.value)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_missing_key_of_a_secret_map_is_not_quoted(vault):
    keys = vault.Login.newBuilder().getMutableKeys()
    for action in keys.__getitem__, keys.__delitem__:
        with pytest.raises(KeyError, match=r"no key \[REDACTED\]"):
            action(SECRET)


def test_unknown_fields_without_a_secret_are_printed_as_they_are(vault):
    harmless, parcel = (
        wkt.Any.pack(wkt.Duration(seconds=5)),
        vault.LoginOuterClass.parcel,
    )
    for data in [
        b"\xc0\x06\x07",
        b"\x5b\x5c",  # a group, where an Any belongs
        b"\x50\x05",  # a number, where a Login belongs
        vault.Login.newBuilder().setExtension(parcel, harmless).build().toByteArray(),
    ]:
        login = vault.Login.parseFrom(data)
        assert str(login) == TextFormat.printToString(login)
        assert eval(repr(login), vars(vault)) == login


def test_an_any_hides_a_secret_that_its_message_does_not_show(vault):
    outer, login = vault.LoginOuterClass, vault.Login.newBuilder()
    overwritten = vault.Login(badge=SECRET).toByteArray()
    overwritten += vault.Login(guest=True).toByteArray()
    assert str(wkt.Any(type_url="t/vault.Login", value=overwritten)) == (
        "[t/vault.Login] {\n  guest: true\n}\n"
    )
    packed = wkt.Any.pack(login.setExtension(outer.token, SECRET).build())
    printer = TextFormat.printer().omittingUnknownFields()
    assert SECRET not in printer.shortDebugString(packed)
    (entries,) = vault.Login(keys={SECRET: vault.Login()}).getAllFields().values()
    assert "key: [REDACTED]" in str(wkt.Any.pack(entries[0]))


def any_records(rng, depth):
    """Write records of any wire type at the numbers of `Login`; 2 and 100 are secrets."""
    out = CodedOutputStream.newInstance(stream := io.BytesIO())
    for number in rng.choices(
        [2, 8, 10, 11, 12, 100, 101, 103, 105], k=rng.randrange(4)
    ):
        kind = rng.randrange(4) if depth else 0
        if number in (2, 100):
            out.writeString(number, SECRET)
        elif kind == 0:
            out.writeInt32(number, 1)
        elif number in (11, 103) and kind == 1:
            packed = wkt.Any(
                type_url="t/vault.Login", value=any_records(rng, depth - 1)
            )
            out.writeMessage(number, packed)
        elif number in (10, 105) and kind == 1:
            out.writeTag(number, 3)
            out.writeRawBytes(any_records(rng, depth - 1))
            out.writeTag(number, 4)
        elif number in (10, 105):
            out.writeBytes(number, any_records(rng, depth - 1))
        else:
            out.writeRawBytes(rng.choice([b"\x5b\x5c", b"\xba\x06\x01\x0a"]))
    return stream.getvalue()


def test_no_mix_of_records_shows_a_secret(vault, types):
    rng, hidden = random.Random(1), 0
    for _ in range(ROUNDS):
        login = vault.Login.parser().parsePartialFrom(any_records(rng, 4))
        text = "".join([*debug_forms(login, types), str(diff(login, vault.Login()))])
        assert SECRET not in text
        hidden += SECRET.encode() in login.toByteArray()
    assert hidden > ROUNDS // 4


def test_unknown_messages_within_each_other_hide_their_secrets(vault):
    login = vault.Login(password=SECRET)
    for _ in range(60):
        builder = vault.Login.newBuilder()
        login = builder.setExtension(vault.LoginOuterClass.deputy, login).build()
        text = str(vault.Login.parseFrom(login.toByteArray()))
        assert SECRET not in text and "[REDACTED]" in text


def test_the_debug_format_hides_what_it_cannot_read_in_an_any():
    newer = wkt.Any.pack(wkt.Empty.parseFrom(b"\x08\xe7\x24"), "t")
    assert DebugFormat.singleLine().toString(newer) == (
        "[t/google.protobuf.Empty] { 1: UNKNOWN_VARINT [REDACTED] } "
    )
    foreign = wkt.Any(type_url="t/no.Such", value=SECRET.encode())
    for unreadable in foreign, newer.toBuilder().setValue(b"\x0a").build():
        assert DebugFormat.singleLine().toString(unreadable) == (
            f'type_url: "{unreadable.type_url}" value: [REDACTED] '
        )


def test_of_types_that_were_only_built_the_one_with_secrets_counts():
    def built(version, options):
        declared = f"""name: "v{version}.proto"
        message_type {{ name: "Safe" field {{ name: "dial" number: 1 type_name: "Dial" }} }}
        message_type {{ name: "Dial" field {{
            name: "pin" number: 1 type: TYPE_STRING options {{ {options} }} }} }}"""
        proto = TextFormat.parse(declared, wkt.FileDescriptorProto)
        return Descriptors.FileDescriptor.buildFrom(proto)

    packed = wkt.Any(type_url="t/Safe", value=b"\x0a\x06\x0a\x04" + SECRET.encode())
    files = [built(version, "") for version in range(20)]
    assert SECRET in str(packed)
    files.append(built(20, "debug_redact: true"))
    assert "pin: [REDACTED]" in str(wkt.Any.pack(packed))


@pytest.mark.parametrize("imported", ["marks", "passed_on"])
def test_an_option_marks_secrets_without_a_module_of_its_own(tmp_path, imported):
    user = f"""syntax = "proto3"; import "{imported}.proto"; message User {{
        string name = 1; string pin = 2 [(vault.care) = PRIVATE];
        map<string, int32> codes = 3 [(vault.source_care) = PRIVATE]; }}"""
    passed_on = 'syntax = "proto3"; import public "marks.proto";'
    write_schemas(tmp_path, {"user.proto": user, "passed_on.proto": passed_on})
    (out := tmp_path / f"via_{imported}").mkdir()
    roots = [f"-I{root}" for root in (tmp_path, SCHEMAS, bundled_schemas())]
    protoc = sys.executable, "-m", "grpc_tools.protoc"
    run(*protoc, *roots, f"--frozenpb_out={out}", "user.proto")
    made = import_package(out)["user_fpb"].User(name="a", pin=SECRET, codes={SECRET: 1})
    assert repr(made) == "User(name='a', pin=[REDACTED], codes=[REDACTED])"


def test_an_any_without_a_secret_stays_bytes(vault):
    packed = wkt.Any.pack(vault.Login(user="a"))
    assert str(packed) == TextFormat.printToString(packed)
    assert repr(packed).startswith("Any(type_url=")


def test_serialization_prints_secrets(vault):
    login = vault.Login(password=SECRET, keys={"k": vault.Login(direct="d")})
    assert TextFormat.parse(TextFormat.printToString(login), vault.Login) == login
    assert (
        JsonFormat.parser().parse(JsonFormat.printer().print(login), vault.Login)
        == login
    )


def test_single_fields_and_entries_are_hidden(vault):
    login = vault.Login(password=SECRET, keys={SECRET: vault.Login()})
    (password, text), (_, (entry,)) = login.getAllFields().items()
    assert DebugFormat.multiline().toString(password, text) == "password: [REDACTED]\n"
    assert SECRET not in str(entry) + repr(entry)


def test_only_the_debug_format_hides_unknown_fields():
    message = wkt.Empty.parseFrom(bytes.fromhex("0801 1201ff 1a020801 2501000000"))
    assert str(message).startswith('1: 1\n2: "\\377"\n')
    assert DebugFormat.singleLine().toString(message.getUnknownFields()) == (
        "1: UNKNOWN_VARINT [REDACTED] 2: UNKNOWN_STRING [REDACTED] "
        "3: { 1: UNKNOWN_VARINT [REDACTED] } 4: UNKNOWN_FIXED32 [REDACTED] "
    )


@pytest.mark.parametrize(
    "values",
    [
        {"password": 4711},
        {"direct": b"4711"},
        {"pins": ["x4711"]},
        {"rank": "R4711"},
        {"born": "4711"},
        {"backup": {"user": 4711}},
        {"keys": {"4711": {"4711": 1}}},
        {"user": {"password": "4711"}},
        {"others": [[{"password": "4711"}]]},
        {"extra": {"@type": "a/vault.Login", "password": 4711}},
    ],
)
def test_a_json_error_quotes_no_secret(vault, types, values):
    with pytest.raises(InvalidProtocolBufferException) as error:
        JsonFormat.parser().usingTypeRegistry(types).parseDict(values, vault.Login)
    assert str(error.value).startswith(*values) and SECRET not in str(error.value)


def test_a_printing_error_quotes_no_secret(vault):
    with pytest.raises(InvalidProtocolBufferException, match=r"^born: \[REDACTED\] is"):
        JsonFormat.printer().print(vault.Login(born=wkt.Timestamp(nanos=-4711)))


@pytest.mark.parametrize(
    "text",
    [
        "password: x4711",
        'password "4711"',
        'password: "\\u4711\\U4711"',
        'password: "a"4711"',
        "pins: 4711.5",
        "pins: 47110000000",
        "pins: [1 4711]",
        "rank: R4711",
        "backup { user: 4711 }",
        "backup { x4711: 1 }",
        "keys { key: 4711 }",
    ],
)
def test_a_text_error_quotes_no_secret(vault, text):
    with pytest.raises(TextFormat.ParseException) as error:
        TextFormat.parse(text, vault.Login)
    assert SECRET not in str(error.value)


def test_errors_still_quote_other_values(vault):
    with pytest.raises(TextFormat.ParseException, match="found '12'"):
        TextFormat.parse('password: "a" user: 12', vault.Login)
    with pytest.raises(TextFormat.ParseException, match="vault.Login.usr"):
        TextFormat.parse('password: "a" usr: "b"', vault.Login)
