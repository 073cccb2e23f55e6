"""Messages and enums in pydantic models, and as the bodies of FastAPI."""

import dataclasses
import pickle
import re
from typing import Annotated

import pytest
from bridged import Account, Form, Role, Swapped, Team, dynamic
from fastapi import FastAPI
from fastapi.testclient import TestClient
from populating import populated
from pydantic import BaseModel, Field, PlainSerializer, TypeAdapter, ValidationError
from sample.classic_fpb import Machine
from sample.modern_fpb import Choice, Color, Known, Leaf, Lists, Maps, Plain, Tree

from frozenpb import InvalidProtocolBufferException, JsonFormat, Message
from frozenpb.wkt import Any, NullValue, Timestamp


def echo(cls):
    app = FastAPI()

    @app.post("/")
    def post(body: cls) -> cls:
        return body

    return TestClient(app)


def schemas(cls):
    return echo(cls).get("/openapi.json").json()["components"]["schemas"]


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


@pytest.mark.parametrize("cls", [Plain, Lists, Maps, Choice, Tree, Machine])
def test_a_body_follows_the_json_mapping(cls):
    body = JsonFormat.printer().toDict(populated(cls))
    for annotation in cls, cls | None, type(dynamic(populated(cls))):
        assert echo(annotation).post("/", json=body).json() == body
    assert echo(list[cls]).post("/", json=[body]).json() == [body]


def test_well_known_types():
    body = {
        "any": {"@type": "type.googleapis.com/accounts.Account", "role": "OWNER"},
        "when": "2030-01-02T00:00:00Z",
        "span": "1.500s",
        "tree": {"a": [1.5, None]},
        "value": None,
        "mask": "a,b.cD",
        "count": "0",
    }
    assert echo(Known).post("/", json=body).json() == body
    assert echo(Timestamp).post("/", json=body["when"]).json() == body["when"]
    unknown = {"@type": "type.googleapis.com/no.Such"}
    assert echo(Any).post("/", json=unknown).status_code == 422


@pytest.mark.parametrize(
    "cls, body, location",
    [
        (Tree, {"children": [{}, {"seeds": 1.5}]}, ["children", 1, "seeds"]),
        (Tree, {"named": {'a.b]: "': {"label": 1}}}, ["named", 'a.b]: "', "label"]),
        (Tree, {"named": {"é" * 300: {"label": 1}}}, ["named"]),
        (Tree, {"left": {"lable": "a"}}, ["left", "lable"]),
        (Tree, {"left": {"a.b: c": 1}}, ["left", "a.b: c"]),
        (Tree, {"leaf": {}, "seeds": 1}, ["seeds"]),
        (Tree, [1], []),
        (Plain, {"aColor": "PINK"}, ["aColor"]),
        (Machine, {"engine": {}}, ["engine", "id"]),
        (
            Form,
            {"allAnswers": [{"questionId": 1}, {}]},
            ["allAnswers", 1, "questionId"],
        ),
        (Form, {"byName": {"Ada": {}}}, ["byName", "Ada", "questionId"]),
        (Form, {"byTruth": {"true": {}}}, ["byTruth", "true", "questionId"]),
        (Form, {"byToken": {"hunter2": {}, "hunter3": {}}}, ["byToken"]),
        (
            Tree,
            {"named": {"'\"\\\n\0\u2028": {"x": 1}}},
            ["named", "'\"\\\n\0\u2028", "x"],
        ),
    ],
)
def test_a_bad_body_gets_a_422_with_the_path(cls, body, location):
    response = echo(cls).post("/", json=body)
    assert response.status_code == 422
    assert [each["loc"] for each in response.json()["detail"]] == [["body", *location]]


@pytest.mark.parametrize(
    "text",
    [
        '{"left":' * 150 + "{}" + "}" * 150,
        '{"height": NaN, "label": 1}',
        '{"label": "\\ud800"}',
        '{"\\ud800": 1}',
        '{"named": {"\\ud800": {}}}',
        '{"named": {"\\u0000\\n": 1}}',
        '{"seeds": 1' + "0" * 400 + "}",
    ],
    ids=range(7),
)
@pytest.mark.parametrize("kind", ["application/json", "text/plain"])
def test_no_body_is_a_server_error(text, kind):
    response = echo(Tree).post("/", content=text, headers={"content-type": kind})
    assert response.status_code == 422


@pytest.mark.parametrize(
    "key", ["a[007]", "a[٣]", "a['\\x']", "a['\\q']", "a['\n']", "a['\\U00110000']"]
)
def test_an_unknown_key_may_look_like_a_path(key):
    response = echo(Tree).post("/", json={key: 1})
    assert response.status_code == 422
    assert response.json()["detail"][0]["loc"] == ["body", key]


def test_a_parse_error_keeps_its_path_in_a_pickle():
    with pytest.raises(InvalidProtocolBufferException) as raised:
        JsonFormat.parser().parseDict({"children": [{"named": {"é☃": 1}}]}, Tree)
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.path == ("children", 0, "named", "é☃")
    assert str(error) == str(raised.value)


@pytest.mark.parametrize(
    "lead",
    [
        {"pin": "hunter2"},
        {"tokens": {"hunter2": "x"}},
        {"hideout": {"at": "hunter2"}},
        {"password": "hunter2", "role": "KING"},
        {"pasword": "hunter2"},
    ],
)
def test_a_422_keeps_secrets(lead):
    response = echo(Team).post("/", json={"lead": lead})
    assert response.status_code == 422 and "hunter2" not in response.text
    with pytest.raises(ValidationError) as raised:
        TypeAdapter(Team).validate_python({"lead": lead})
    assert "hunter2" not in str(raised.value)


def test_enums_in_a_path_and_a_query():
    app = FastAPI()

    @app.get("/{color}")
    def get(color: Color, role: Role = Role.GUEST) -> tuple[Color, Role]:
        return color, role

    client = TestClient(app)
    assert client.get("/CRIMSON?role=1").json() == ["RED", "OWNER"]
    assert client.get("/UNRECOGNIZED").status_code == 422
    parameters = app.openapi()["paths"]["/{color}"]["get"]["parameters"]
    assert parameters[1]["schema"] == ref("Role") | {"default": "GUEST"}


class Order(BaseModel):
    leaf: Leaf = Leaf(size=1)
    color: Color = Color.RED
    extra: dict[str, Leaf | int] = {}


def test_fields_of_a_model():
    order = Order(leaf={"name": "a"}, color="GREEN", extra={"a": Leaf(), "b": 1})
    assert (order.leaf, order.color) == (Leaf(name="a"), Color.GREEN)
    text = '{"leaf":{"name":"a"},"color":"GREEN","extra":{"a":{},"b":1}}'
    assert order.model_dump_json() == text
    assert Order.model_validate_json(text) == Order(**order.model_dump()) == order
    assert Order.model_json_schema()["properties"]["leaf"]["default"] == {"size": 1}
    for wrong in {"leaf": Tree()}, {"color": True}, {"color": Role.OWNER}:
        with pytest.raises(ValidationError):
            Order(**wrong)
    response = echo(Order).post("/", json={"leaf": {"marks": [1, "x"]}})
    assert response.json()["detail"][0]["loc"] == ["body", "leaf", "marks", 1]


@pytest.mark.parametrize("mode", ["json", "python"])
@pytest.mark.parametrize("name", ["display_name", "displayName"])
def test_a_dump_includes_and_excludes_fields(mode, name):
    account = Account(display_name="a", pin=1, tokens={"x": 1, "y": 2})
    team = Team(lead=account, members=[account, account])
    rest = {"pin": 1, "tokens": {"x": 1, "y": 2}}
    for each in team, dynamic(team):
        adapter = TypeAdapter(list[type(each)])

        def dump(adapter=adapter, each=each, **chosen):
            chosen = {option: {0: parts} for option, parts in chosen.items()}
            return adapter.dump_python([each], mode=mode, **chosen)[0]

        hidden = {"lead": True, "members": {"__all__": {name}}}
        assert dump(exclude=hidden) == {"members": [rest, rest]}
        assert dump(include={"members": {-1: {name}}}) == {
            "members": [{"displayName": "a"}]
        }
        assert dump(include={"lead": {"tokens": {"y"}}}) == {
            "lead": {"tokens": {"y": 2}}
        }
        assert dump(exclude={"__all__": {name}})["lead"] == rest
        both = {"__all__": {name}, "lead": {"tokens"}}
        assert dump(exclude=both)["lead"] == {"pin": 1}


def test_a_name_that_two_fields_have_selects_the_one_with_that_keyword():
    swapped, adapter = Swapped(left="l", right="r"), TypeAdapter(Swapped)
    assert adapter.dump_python(swapped, include={"right"}) == {"other": "r"}
    assert adapter.dump_python(swapped, exclude={"right"}) == {"right": "l"}


def test_a_route_excludes_fields():
    app = FastAPI()

    @app.get("/", response_model_exclude={"a_string": True, "leaves": {7: {"name"}}})
    def get() -> Plain | Maps:
        return answers.pop()

    answers = [Maps(leaves={7: Leaf(name="a", size=1)}), Plain(a_string="a", a_int32=1)]
    assert TestClient(app).get("/").json() == {"aInt32": 1}
    assert TestClient(app).get("/").json() == {"leaves": {"7": {"size": 1}}}


@pytest.mark.parametrize(
    "union, value",
    [
        (Color | int, 4),
        (Color | str, "RED"),
        (Timestamp | str, "2030-01-02T00:00:00Z"),
        (Leaf | dict, {}),
    ],
)
def test_a_union_keeps_a_value_that_is_already_a_member(union, value):
    adapter = TypeAdapter(union)
    assert adapter.validate_python(value) == adapter.dump_python(value) == value
    assert type(adapter.validate_python(value)) is type(value)


def test_an_error_in_a_union_names_each_type():
    with pytest.raises(ValidationError) as raised:
        TypeAdapter(Leaf | Account).validate_python({"nope": 1})
    leaf, account = (error["loc"][0] for error in raised.value.errors())
    assert "Leaf" in leaf and "Account" in account and "0x" not in leaf


def test_strict_mode_converts_only_json():
    adapter = TypeAdapter(Annotated[Account, Field(strict=True)])
    assert adapter.validate_json('{"pin": 1}') == Account(pin=1)
    assert adapter.validate_python(Account(pin=1)) == Account(pin=1)
    with pytest.raises(ValidationError, match="an instance of Account") as raised:
        adapter.validate_python({"password": "hunter2"})
    assert "hunter2" not in raised.value.json()
    with pytest.raises(ValidationError, match="an instance of Color"):
        TypeAdapter(Color).validate_python("RED", strict=True)


def test_the_json_schema_describes_what_is_dumped():
    short = PlainSerializer(lambda leaf: leaf.name, return_type=str)
    adapter = TypeAdapter(Annotated[Leaf, short])
    assert adapter.json_schema(mode="serialization") == {"type": "string"}
    assert adapter.json_schema() == TypeAdapter(Leaf).json_schema()
    null = TypeAdapter(NullValue)
    assert null.json_schema()["type"] == "null"
    assert null.dump_json(null.validate_json("null")) == b"null"


def test_a_message_is_a_dataclass_to_nobody_else():
    holder = dataclasses.make_dataclass("Holder", ["leaf"])(Leaf(name="a"))
    assert not dataclasses.is_dataclass(Leaf)
    assert dataclasses.asdict(holder) == {"leaf": Leaf(name="a")}


def test_a_base_class_is_refused():
    with pytest.raises(TypeError, match="needs one type of message"):
        TypeAdapter(Message)


def test_openapi_has_every_field_and_comment():
    found = schemas(Team)
    account = found["Account"]
    assert account["description"] == "Someone who can sign in."
    fields = Account.getDescriptor().getFields()
    assert list(account["properties"]) == [field.getJsonName() for field in fields]
    assert account["properties"]["displayName"] == {
        "type": "string",
        "description": "Shown to others.",
    }
    assert account["properties"]["password"] == {"type": "string"}
    assert found["Role"] == {
        "title": "Role",
        "description": "What an account may do.",
        "type": "string",
        "enum": ["GUEST", "OWNER", "AUDITOR"],
    }
    assert "description" not in found["Team"]
    assert found["Team"]["properties"]["members"]["items"] == ref("Account")
    assert found["Timestamp"]["format"] == "date-time"


def test_openapi_of_recursive_and_well_known_types():
    tree = schemas(Tree)["Tree"]["properties"]
    assert tree["left"] == tree["named"]["additionalProperties"] == ref("Tree")
    assert (tree["seeds"]["type"], tree["seeds"]["format"]) == ("string", "int64")
    assert "leaf, graft, seeds" in tree["leaf"]["description"]
    assert tree["oldLabel"]["deprecated"]
    assert schemas(Machine)["Machine"]["required"] == ["engine"]
    known = schemas(Known)
    assert known["Struct"]["type"] == known["Any"]["type"] == "object"
    assert known["Value"] == {"title": "Value"}
    assert known["Int64Value"]["type"] == known["FieldMask"]["type"] == "string"
    assert re.match(known["Duration"]["pattern"], "-1.500s")
    assert schemas(type(dynamic(Tree())))["Tree"]["properties"] == tree
