"""Spells a name for one scope of one module, and records the import that it needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Set

from frozenpb.schema.descriptors import Descriptor, FileDescriptor

from . import modules
from .layout import bracketed
from .modules import Module
from .naming import Namespace
from .options import Options
from .python_names import BUILTINS
from .symbols import Symbols, Type

# The parameters in the templates, other than keywords for fields.
LOCALS = frozenset(
    """arguments channel cls context default first index key options prototype registry
    request second self value values""".split()
)

_STANDARD = {
    name: module
    for module, names in {
        "collections.abc": "AsyncIterator Iterable Iterator Mapping MutableMapping Sequence",
        "enum": "nonmember",
        "typing": """TYPE_CHECKING Any Final Self SupportsFloat SupportsIndex TypeAlias
        final overload""",
    }.items()
    for name in names.split()
}


# The runtime's most frequent calls get names in the module, which saves each a lookup.
_FREQUENT = frozenset(
    """add_builder add_or_insert add_value get_builder get_field has_field put_entry
    set_field""".split()
)


def _isort_order(name: str) -> tuple[bool, bool, str]:
    return not name.isupper(), name[0].islower(), name


class Imports:
    """The module-level names that one module adds to its schema's."""

    def __init__(
        self,
        module: Module,
        file: FileDescriptor,
        top_level: Set[str],
        anywhere: Set[str],
        symbols: Symbols,
        options: Options,
    ) -> None:
        self.file = file
        # A gRPC module imports even the types of its own file.
        self.declares_types = module == modules.output_module(file.name, options)
        self.top_level = top_level
        self.symbols = symbols
        self.space = Namespace({*anywhere, *top_level, *LOCALS})
        self.aliases: dict[str, str] = {}  # for types whose own name is hidden
        self.deprecated: set[str] = set()  # how it spells such types
        self.keeps_order = False  # modules are imported as they were asked for
        self._module = module
        self._options = options
        self._standard: dict[str, set[str]] = defaultdict(set)
        self._whole: set[str] = set()
        self.frequent: set[str] = set()
        self._modules: dict[Module, str] = {}

    def runtime(self, name: str, alias: str) -> None:
        self._modules[modules.runtime_module(self._options, name)] = alias

    def standard(self, name: str, hidden: bool) -> str:
        module = _STANDARD.get(name, "builtins")
        if hidden:
            self._whole.add(module)
            return f"_{module.rpartition('.')[2]}.{name}"
        if module != "builtins":
            self._standard[module].add(name)
        return name

    def frequent_call(self, name: str, hidden: bool) -> str:
        if hidden:
            return f"_rt.{name}"
        self.frequent.add(name)
        return name

    def module_of(self, file: FileDescriptor) -> str:
        locate = modules.output_module if file is self.file else modules.imported_module
        module = locate(file.name, self._options)
        if module not in self._modules:
            name = module.parts[-1]
            if name in self.space.taken and len(module.parts) > 1:
                name = f"{module.parts[-2]}_{name}"
            self._modules[module] = self.space.claim(name)
        return self._modules[module]

    def dotted_name(self, proto_path: str) -> str:
        """Name a module for `importlib`, without importing it."""
        target = modules.imported_module(proto_path, self._options)
        package = modules.package_as_seen(target, self._module, self._options)
        return f"{package}{'.' if package.strip('.') else ''}{target.parts[-1]}"

    def alias(self, spelling: str) -> str:
        if spelling not in self.aliases:
            name = spelling.rpartition(".")[2].lstrip("_")
            self.aliases[spelling] = self.space.claim(f"_{name}")
        return self.aliases[spelling]

    def groups(self) -> list[list[str]]:
        """Return the import statements in isort's groups and order."""
        standard = [
            f"import {module} as _{module.rpartition('.')[2]}"
            for module in sorted(self._whole)
        ]
        for module, names in sorted(self._standard.items()):
            ordered = sorted(names, key=_isort_order)
            standard.append(f"from {module} import {bracketed(ordered, '')}")
        absolute: list[str] = []
        relative: list[str] = []
        for package, statement in self._module_imports():
            (relative if package.startswith(".") else absolute).append(statement)
        return [group for group in (standard, absolute, relative) if group]

    def _module_imports(self) -> list[tuple[str, str]]:
        plain = defaultdict(list)
        found = []
        for module, alias in self._modules.items():
            package = modules.package_as_seen(module, self._module, self._options)
            name = module.parts[-1]
            if package and alias == name and not self.keeps_order:
                plain[package].append(name)
            else:
                found.append((package, name if alias == name else f"{name} as {alias}"))
        found += [
            (package, bracketed(sorted(names), "")) for package, names in plain.items()
        ]
        if not self.keeps_order:
            found.sort(key=lambda each: (len(each[0].lstrip(".")) - len(each[0]), each))
        return [
            (
                package,
                f"from {package} import {names}" if package else f"import {names}",
            )
            for package, names in found
        ]


class Scope:
    """A place in the module, where the `hiding` names cover the module's own."""

    def __init__(self, imports: Imports, hiding: Set[str] = frozenset()) -> None:
        self.imports = imports
        self.hiding = hiding
        self._type_names: dict[Type, str] = {}

    def __getitem__(self, name: str) -> str:
        """Spell a builtin, a name from the standard library, or a frequent call."""
        hidden = name in self.hiding or name in self.imports.top_level
        if name in _FREQUENT:
            return self.imports.frequent_call(name, hidden)
        return self.imports.standard(name, hidden)

    def spell(self, file: FileDescriptor, path: tuple[str, ...]) -> str:
        imports = self.imports
        head, *rest = path
        if file is imports.file and imports.declares_types:
            # Before its definition, mypy takes a type named Warning for the builtin.
            hidden = head in self.hiding or head in LOCALS or head in BUILTINS
        else:
            hidden = False
            head = f"{imports.module_of(file)}.{head}"
        # Inside a class, Python would mangle a name with two leading underscores.
        if hidden or path[0].startswith("__"):
            head = imports.alias(head)
        return ".".join([head, *rest])

    def type_name(self, declared: Type) -> str:
        if declared not in self._type_names:
            path = self.imports.symbols.path(declared)
            self._type_names[declared] = self.spell(declared.file, path)
            self._note_deprecated(declared)
        return self._type_names[declared]

    def or_builder(self, message: Descriptor) -> str:
        if message.parent:
            self._note_deprecated(message.parent)
        return self.spell(message.file, self.imports.symbols.or_builder_path(message))

    def _note_deprecated(self, declared: Type) -> None:
        inner: Type | None = declared
        while inner:
            if inner.proto.options.deprecated:
                path = self.imports.symbols.path(inner)
                self.imports.deprecated.add(self.spell(inner.file, path))
            inner = inner.parent
