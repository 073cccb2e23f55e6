"""What the templates see: every name, type and literal already decided."""

from __future__ import annotations

from typing import NamedTuple


class Signature(NamedTuple):
    parameters: tuple[str, ...]  # with `self`
    returns: str


class Method(NamedTuple):
    name: str
    call: str  # of the runtime's method, which is all of its body
    signature: Signature
    overloads: tuple[Signature, ...]
    deprecation: str
    doc: str


class Branch(NamedTuple):
    condition: str  # empty for the last
    call: str


class Dispatcher(NamedTuple):
    """One name that Java overloads across fields, or between a field and reflection."""

    name: str
    overloads: tuple[Signature, ...]
    branches: tuple[Branch, ...]


class Accessors(NamedTuple):
    methods: tuple[Method, ...]
    dispatchers: tuple[Dispatcher, ...]


class Constant(NamedTuple):
    name: str
    value: str
    doc: str = ""


class Enum(NamedTuple):
    name: str
    base: str
    doc: str
    deprecation: str
    members: tuple[Constant, ...]
    numbers: tuple[Constant, ...]


class Extension(NamedTuple):
    name: str
    type: str
    handle_class: str
    doc: str


class Property(NamedTuple):
    name: str
    field_index: int
    arguments: tuple[str, ...]  # of `_rt.getter`
    doc: str
    deprecation: str = ""
    type: str = ""  # spelled only if it is deprecated


class Constructor(NamedTuple):
    parameters: tuple[str, ...]
    cls: str
    given: str  # the local name of `by_number`
    by_number: tuple[str, ...]  # the keywords, in the order of the table


class Message(NamedTuple):
    name: str
    doc: str
    deprecation: str
    spelling: str  # inside its own class
    builder_spelling: str  # the same type, inside its builder
    base: str
    builder_base: str
    or_builder: str  # the class, which is always at the top of the module
    or_builder_base: str
    or_builder_alias: str  # its public name, if that is another
    readers: Accessors
    mutators: Accessors
    constants: tuple[Constant, ...]
    shared_properties: tuple[Property, ...]
    own_properties: tuple[Property, ...]  # whose names the builder needs for methods
    constructor: Constructor
    enums: tuple[Enum, ...]
    messages: tuple[Message, ...]
    extensions: tuple[Extension, ...]
    # Spell Python's own names in its class, beside it, and where its accessors are.
    inside: object
    beside: object
    among_accessors: object


class OuterClass(NamedTuple):
    name: str
    aliases: dict[str, str]
    constants: tuple[Constant, ...]
    extensions: tuple[Extension, ...]
    inside: object


class Module(NamedTuple):
    exported: tuple[str, ...]
    enums: tuple[Enum, ...]
    messages: tuple[Message, ...]
    outer_class: OuterClass
    descriptor: tuple[str, ...]  # the lines of its literal
    declarations: dict[str, str]
    uses: tuple[str, ...]
    other_imports: dict[str, str]
    secrets: tuple[str, ...]
