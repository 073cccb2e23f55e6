"""Generated classes have the members that the newest protoc's `--java_out` declares.

Debian's protobuf-java is too old to compile that output, so it is read as text.
"""

import re
from collections import defaultdict

import protoc
import pytest
from members import arities
from support import SCHEMAS, SHARED, generate, import_package, needs_shared, run

from protoc_gen_frozenpb.sources import all_schemas

NOT_CODE = re.compile(
    r'"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*.*?\*/|@[\w.]+(\([^)]*\))?', re.S
)
TYPE = re.compile(r"\b(class|enum|interface) (\w+)")
METHOD = re.compile(r"[^=(]*?(\w+)\(([^()]*)\)[^=()]*")
CONSTANT = re.compile(r"[^=(]*?(\w+) ?(=.*)?")


def declared_in(source):
    """Yield each public member's classes, its name, and any number of parameters."""
    blocks = []  # for each open brace, a type's kind and name if it is public
    for statement, end in re.findall(r"([^;{}]*)([;{}])", NOT_CODE.sub("", source)):
        text = " ".join(statement.split())
        in_interface = bool(blocks and blocks[-1] and blocks[-1][0] == "interface")
        is_public = all(blocks) and (text.startswith("public ") or in_interface)
        begun = TYPE.search(text) if is_public else None
        path = tuple(block[1] for block in blocks if block)
        if is_public and text and not begun:
            if method := METHOD.fullmatch(text):
                parameters = re.sub(r"<.*?>", "", method[2])
                yield path, method[1], parameters.count(",") + bool(parameters)
            else:
                yield path, CONSTANT.fullmatch(text)[1], None
        if end == "{":
            blocks.append(begun and begun.groups())
        elif end == "}":
            blocks.pop()


def has(holder, name, count):
    if count is None:
        return hasattr(holder, name)
    return hasattr(holder, name) and count in arities(getattr(holder, name))


@pytest.mark.parametrize(
    "root, landmark",
    [
        (SCHEMAS, "putLeavesBuilderIfAbsent"),
        pytest.param(
            SHARED / "java/kitchen", "putUtensilsBuilderIfAbsent", marks=needs_shared
        ),
        pytest.param(
            SHARED / "corpus/tensorflow/schemas",
            "putAttrBuilderIfAbsent",
            marks=needs_shared,
        ),
    ],
    ids=["sample", "kitchen", "tensorflow"],
)
def test_no_member_is_missing(tmp_path, root, landmark):
    java = tmp_path / "java"
    java.mkdir()
    includes = "-I", root, "-I", protoc.get_include_protos_path()
    run(protoc.get_protoc_path(), *includes, "--java_out", java, *all_schemas([root]))
    modules = import_package(generate(root, tmp_path / f"newest_{landmark}"))
    by_schema = {m._FILE.descriptor().getName(): m for m in modules.values()}
    seen, missing = set(), defaultdict(list)
    for file in java.rglob("*.java"):
        source = file.read_text(encoding="utf-8")
        module = by_schema[re.search(r"// source: (.*)", source)[1]]
        for path, name, count in declared_in(source):
            holder = module
            for part in path:
                holder = getattr(holder, part)
            seen.add(name)
            if not name.startswith("internal") and not has(holder, name, count):
                missing[name, count].append(".".join(path))
    assert {landmark, "parseFrom", "forNumber", "registerAllExtensions"} <= seen
    assert dict(missing) == {}
