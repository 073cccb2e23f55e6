"""Where the module of each schema goes, and how another module reaches it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from .errors import GeneratorError
from .naming import path_part
from .options import Options

# The schemas whose modules come with the runtime, in `frozenpb.wkt`.
SHIPPED = frozenset(
    f"google/protobuf/{name}.proto"
    for name in """any api compiler/plugin descriptor duration empty field_mask
    java_features source_context struct timestamp type wrappers""".split()
)

RUNTIME = "frozenpb"


@dataclass(frozen=True)
class Module:
    parts: tuple[str, ...]
    in_output: bool = True  # `parts` start at the output folder, not at the import root

    @property
    def path(self) -> str:
        return "/".join(self.parts) + ".py"

    def with_grpc(self) -> Module:
        return Module((*self.parts[:-1], f"{self.parts[-1]}_grpc"))


@cache
def default_module(proto_path: str) -> Module:
    *folders, stem = proto_path.removesuffix(".proto").split("/")
    return Module(tuple(map(path_part, [*folders, f"{stem}_fpb"])))


def output_module(proto_path: str, options: Options) -> Module:
    if options.inside_runtime:
        return imported_module(proto_path, options)
    return default_module(proto_path)


def runtime_module(options: Options, *parts: str) -> Module:
    return Module((RUNTIME, *parts), options.inside_runtime)


def imported_module(proto_path: str, options: Options) -> Module:
    module = default_module(proto_path)
    if proto_path in SHIPPED:
        return runtime_module(options, "wkt", module.parts[-1])
    if package := options.extern_package(proto_path):
        return Module((*package.split("."), *module.parts), in_output=False)
    return module


def is_elsewhere(proto_path: str, options: Options) -> bool:
    return proto_path in SHIPPED or options.extern_package(proto_path) is not None


def package_as_seen(target: Module, importer: Module, options: Options) -> str:
    """Return what stands between `from` and `import`; empty for a top-level module."""
    package = target.parts[:-1]
    if options.absolute_imports or not target.in_output:
        return ".".join(package)
    here = importer.parts[:-1]
    shared = 0
    while package[shared : shared + 1] == here[shared : shared + 1] != ():
        shared += 1
    return "." * (len(here) - shared + 1) + ".".join(package[shared:])


def check_distinct(proto_paths: Iterable[str], options: Options) -> None:
    """Refuse schemas whose modules would overwrite or hide one another."""
    modules: dict[tuple[str, ...], str] = {}
    for path in sorted(path for path in proto_paths if not is_elsewhere(path, options)):
        module = default_module(path)
        if (other := modules.setdefault(module.parts, path)) != path:
            raise GeneratorError(
                f"{other} and {path} would both become {module.path}; rename one"
            )
    for parts, path in modules.items():
        for depth in range(1, len(parts)):
            if hidden := modules.get(parts[:depth]):
                raise GeneratorError(
                    f"the folder of {path} would hide the module of {hidden}; rename one"
                )


def _packages(modules: Iterable[Module]) -> set[tuple[str, ...]]:
    return {m.parts[:depth] for m in modules for depth in range(len(m.parts))}


def _is_shared(package: tuple[str, ...], options: Options) -> bool:
    """At the import root, Google's distributions add to these namespace packages."""
    return options.absolute_imports and package[:1] == ("google",)


def _init_file(package: tuple[str, ...]) -> str:
    return "/".join([*package, "__init__.py"])


def init_files(modules: Iterable[Module], options: Options) -> set[str]:
    if not options.init_files:
        return set()
    packages = _packages(modules) - {("google",), ("google", "protobuf")}
    if options.absolute_imports:
        packages.discard(())
    return {_init_file(each) for each in packages if not _is_shared(each, options)}


def hiding_init_files(modules: Iterable[Module], options: Options) -> set[str]:
    """Name the `__init__.py` files that would hide Google's own packages."""
    if not options.init_files:
        return set()
    return {_init_file(p) for p in _packages(modules) if _is_shared(p, options)}
