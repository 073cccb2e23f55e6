"""Generates one folder of schemas for each library, and finds its classes."""

import importlib
import os
import subprocess
import sys
from functools import cached_property, reduce
from pathlib import Path

import protobuf
from google.protobuf import descriptor_pool, message_factory

import frozenpb
from protoc_gen_frozenpb import compiler, modules, sources

OURS, UPB, PY = MAIN = "frozenpb", "upb", "protobuf-py"
PTARS = "ptars"
PARSE = {OURS: "parseFrom", UPB: "FromString", PY: "from_binary"}
SERIALIZE = {OURS: "toByteArray", UPB: "SerializeToString", PY: "to_binary"}
_FLAGS = {OURS: "frozenpb", UPB: "python", PY: "py"}
_TOOLS = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
# Compiled bytecode is cached, as it is for users.
ENVIRONMENT = os.environ | {"PATH": _TOOLS, "PYTHONDONTWRITEBYTECODE": ""}


def run_protoc(library, root, out):
    out.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{root}"]
    command += [f"--{_FLAGS[library]}_out={out}", *sources.all_schemas([root])]
    subprocess.run(command, check=True, capture_output=True, env=ENVIRONMENT)


class Schemas:
    def __init__(self, name, root, work):
        self.name, self.root, self.work = name, root, work
        self.files = compiler.compile_schemas([root], sources.all_schemas([root]))
        self.pool = descriptor_pool.DescriptorPool()
        for file in self.files:
            self.pool.Add(file)

    def package(self, library):
        name = f"{self.name}_{_FLAGS[library]}"
        if not (self.work / name).exists():
            run_protoc(library, self.root, self.work / name)
            importlib.invalidate_caches()
        return name

    def module(self, library, file):
        dotted = ".".join(modules.default_module(file.name).parts)
        dotted = dotted if library == OURS else dotted.removesuffix("_fpb") + "_pb"
        return importlib.import_module(f"{self.package(library)}.{dotted}")

    def find(self, library, declared):
        """Return a library's class for one of Google's descriptors."""
        if library == UPB:
            return message_factory.GetMessageClass(declared)
        path = declared.full_name.removeprefix(declared.file.package).strip(".")
        return reduce(getattr, path.split("."), self.module(library, declared.file))

    def handle(self, library, extension):
        if library == UPB:
            return extension
        if library == PY:
            return getattr(self.module(PY, extension.file), f"ext_{extension.name}")
        return self.registry.findExtensionByName(extension.full_name).descriptor.handle

    @cached_property
    def extended(self):
        names = [file.name for file in self.files if file.extension]
        return [self.pool.FindFileByName(name) for name in names]

    @cached_property
    def registry(self):
        registry = frozenpb.ExtensionRegistry.newInstance()
        for file in self.extended:
            self.module(OURS, file)._FILE.outer_class.registerAllExtensions(registry)
        return registry

    @cached_property
    def py_registry(self):
        return protobuf.Registry(
            *(self.module(PY, file).desc() for file in self.extended)
        )
