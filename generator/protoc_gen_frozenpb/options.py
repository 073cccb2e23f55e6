"""The plugin's parameter string."""

from __future__ import annotations

import keyword
from dataclasses import dataclass, field, replace

from .errors import GeneratorError

# For each option with fixed values: the attribute, and the meaning of each value.
_CHOICES = {
    "grpc": ("grpc", {"": True, "true": True, "false": False}),
    "imports": ("absolute_imports", {"relative": False, "absolute": True}),
    "init_files": ("init_files", {"": True, "true": True, "false": False}),
}

_NO_EMBEDDING = (
    "runtime=embed is withdrawn, as a copy of the runtime could not be compiled: "
    "leave it out, and depend on the distribution frozenpb-runtime"
)


@dataclass(frozen=True)
class Options:
    grpc: bool = False
    absolute_imports: bool = False
    init_files: bool = True
    externs: dict[str, str] = field(default_factory=dict)
    # Set only to generate the well-known types that the runtime itself ships.
    inside_runtime: bool = False

    def extern_package(self, proto_path: str) -> str | None:
        """Return the package of the longest prefix that covers a schema."""
        for prefix in sorted(self.externs, key=len, reverse=True):
            if not prefix or f"{proto_path}/".startswith(f"{prefix}/"):
                return self.externs[prefix]
        return None


def parse_options(parameter: str) -> Options:
    options = Options()
    for item in filter(None, map(str.strip, parameter.split(","))):
        name, _, value = item.partition("=")
        if name == "extern":
            options = replace(options, externs=options.externs | _parse_extern(value))
            continue
        if (name, value) == ("runtime", "embed"):
            raise GeneratorError(_NO_EMBEDDING)
        if name not in _CHOICES:
            known = ", ".join(sorted(["extern", *_CHOICES]))
            raise GeneratorError(f"unknown option {name!r}; the options are {known}")
        attribute, meanings = _CHOICES[name]
        if value not in meanings:
            allowed = " or ".join(filter(None, meanings))
            raise GeneratorError(f"option {name} must be {allowed}, not {value!r}")
        options = replace(options, **{attribute: meanings[value]})  # type: ignore[arg-type]
    return options


def _parse_extern(value: str) -> dict[str, str]:
    prefix, equals, package = value.rpartition("=")
    parts = package.split(".")
    if not equals or not all(
        p.isidentifier() and not keyword.iskeyword(p) for p in parts
    ):
        raise GeneratorError(
            f"option extern must be PROTO_PATH_PREFIX=PYTHON_PACKAGE, not {value!r}"
        )
    return {prefix.rstrip("/"): package}
