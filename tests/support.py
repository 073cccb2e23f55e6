"""What several test modules need: paths, tools, and generated packages."""

import importlib
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from frozenpb import CodedOutputStream, Descriptors
from protoc_gen_frozenpb import cli, compiler, sources

ROOT = Path(__file__).parent.parent
SCHEMAS = ROOT / "tests/schemas"
SHARED = ROOT.parent / "shared"
PACKAGES = ROOT / "build/test-packages"
TOOLS = Path(sys.executable).parent

# How many seeded inputs a comparison with a peer gets; `make fuzz` asks for more.
ROUNDS = 50_000 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 1_000

DEBIAN_PROTOC = Path("/usr/bin/protoc")
JAVA_JARS = [
    Path("/usr/share/java", f"{name}.jar")
    for name in ("protobuf", "protobuf-util", "guava", "gson")
]


def skip_unless(available, reason):
    """CI sets REQUIRE_ALL, so that nothing there is skipped unnoticed."""
    return pytest.mark.skipif(
        not available and not os.environ.get("REQUIRE_ALL"), reason=reason
    )


needs_shared = skip_unless(SHARED.is_dir(), "needs the ../shared folder")
needs_old_protoc = skip_unless(DEBIAN_PROTOC.exists(), "needs protobuf-compiler")
needs_java = skip_unless(
    shutil.which("javac") and all(p.exists() for p in [DEBIAN_PROTOC, *JAVA_JARS]),
    "needs a JDK, protobuf-compiler and libprotobuf-java",
)

# 128 KiB to use. From 3.14, Python holds back 32 more, and raises if a call enters them.
SMALL_STACK = (128 + 32 * (sys.version_info >= (3, 14))) * 1024


def run(*command, check=True, **keywords):
    """Run a command with this environment's tools first on the PATH."""
    path = f"{TOOLS}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path} | keywords.pop("env", {})
    done = subprocess.run(
        list(map(str, command)),
        env=environment,
        capture_output=True,
        text=True,
        **keywords,
    )
    assert not (check and done.returncode), (done.stdout + done.stderr)[-6000:]
    return done


def python(code, *folders, **keywords):
    """Run code in a new process, with warnings as errors. Return what it prints."""
    path = os.pathsep.join(map(str, [*folders, PACKAGES, ROOT]))
    environment = {"PYTHONPATH": path} | keywords.pop("env", {})
    return run(
        sys.executable, "-Werror", "-c", code, env=environment, **keywords
    ).stdout


def run_program(name, *arguments, folders=(), **variables):
    """Run a file of tests/programs in a process of its own, which must reach its end."""
    path = os.pathsep.join(map(str, [*folders, PACKAGES, ROOT / "tests"]))
    program = ROOT / "tests/programs" / f"{name}.py"
    done = run(
        sys.executable,
        "-Werror",
        program,
        *arguments,
        env={"PYTHONPATH": path, **variables},
    )
    assert done.stdout == "done\n", done.stderr[-6000:]


def write_schemas(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def generate(root, out, *arguments):
    assert cli.main(["generate", "-I", str(root), "-o", str(out), *arguments]) == 0
    return out


def import_package(folder):
    """Import every module of a generated package, by its dotted name within it."""
    if str(folder.parent) not in sys.path:
        sys.path.append(str(folder.parent))
    importlib.invalidate_caches()
    paths = sorted(p.relative_to(folder) for p in folder.rglob("*_fpb*.py"))
    names = [".".join(path.with_suffix("").parts) for path in paths]
    return {name: importlib.import_module(f"{folder.name}.{name}") for name in names}


def outer_classes(modules):
    members = (
        member for module in modules.values() for member in vars(module).values()
    )
    return [each for each in members if hasattr(each, "registerAllExtensions")]


def classes(modules):
    """Return every message and enum class, by its full name in the schema."""
    found = {}
    pending = [
        member for module in modules.values() for member in vars(module).values()
    ]
    for member in pending:
        is_type = hasattr(member, "parseFrom") or hasattr(member, "getValueDescriptor")
        if isinstance(member, type) and is_type and member not in found.values():
            found[member.getDescriptor().getFullName()] = member
            pending += vars(member).values()
    return found


def google_pool(root):
    """Load a folder of schemas into Google's runtime, which is our oracle."""
    from google.protobuf import descriptor_pool

    pool = descriptor_pool.DescriptorPool()
    for file in compiler.compile_schemas([root], sources.all_schemas([root])):
        pool.Add(file)
    return pool


def google_class(pool, name):
    from google.protobuf import message_factory

    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))


def rebuilt(message):
    """Copy field by field, so that nothing of the copy is still encoded."""
    builder = message.newBuilderForType()
    for field, value in message.getAllFields().items():
        if field.getJavaType() is Descriptors.FieldDescriptor.JavaType.MESSAGE:
            value = list(map(rebuilt, value)) if field.isRepeated() else rebuilt(value)
        builder.setField(field, value)
    # Last, as setting a closed enum or an extension drops the unknown data of its number.
    if not message.getUnknownFields().isEmpty():
        builder.setUnknownFields(message.getUnknownFields().toBuilder().build())
    return builder.buildPartial()


def deterministic(message):
    stream = io.BytesIO()
    output = CodedOutputStream.newInstance(stream)
    output.useDeterministicSerialization()
    message.writeTo(output)
    return stream.getvalue()


def check_statically(folder):
    """Hold a folder of generated packages to every checker that users may run."""
    run("black", "--check", "--quiet", "--diff", ".", cwd=folder)
    run("ruff", "check", "--no-cache", "--isolated", "--select", "F", ".", cwd=folder)
    run("mypy", "--strict", "--cache-dir", os.devnull, ".", cwd=folder)
    run("pyright", "--warnings", "--pythonpath", sys.executable, ".", cwd=folder)
    run("ty", "check", "--python", sys.prefix, "--error-on-warning", ".", cwd=folder)
    run(
        "pyrefly",
        "check",
        "--python-interpreter-path",
        sys.executable,
        "--search-path",
        ".",
        "--preset",
        "default",
        ".",
        cwd=folder,
    )
