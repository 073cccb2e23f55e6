"""What the templates see: every name, type and literal already decided."""

from __future__ import annotations

from typing import Literal, NamedTuple

Encoding = Literal[
    "varint", "fixed", "real", "text", "loose_text", "bytes", "message", "group"
]


class Signature(NamedTuple):
    parameters: str  # with `self`
    returns: str


class Slot(NamedTuple):
    name: str
    type: str
    blank: str  # what a new builder holds
    freezer: str = ""  # the runtime function that `build` passes it through


class Oneof(NamedTuple):
    slot: str
    case_slot: str
    member_number: int  # of any member, which leads the runtime to the oneof
    table: str


class Field(NamedTuple):
    number: int
    source_name: str
    slot: str
    oneof: Oneof | None
    has_presence: bool
    presence_follows_value: bool  # upb gives zero for it when it is not set
    may_be_incomplete: bool  # its messages may lack a required field
    encoding: Encoding
    type: str  # of one value as users see it
    stored_type: str  # of one value in a slot
    default: str
    table: str  # for an enum, the name of its constants by number
    guard: str  # passes if `value` may be stored as `stored` says, with no more checks
    key_guard: str  # the same for a map's `key`
    stored: str
    encoder: str  # for scalars, the bytes of `{0}`
    zero_bytes: str
    heads: str  # the table that gives its tag with a varint, if the writer needs one
    element_name: str  # if the writer has a loop for it
    tag: str
    end_tag: str
    names: dict[str, str]  # of its accessors, by role


class Method(NamedTuple):
    kind: str  # with `role`, picks the macro for its body
    role: str
    name: str
    subject: Field | Oneof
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
    getter: str
    type: str
    deprecation: str


class Keyword(NamedTuple):
    name: str
    type: str
    setter: str


class Constructor(NamedTuple):
    cls: str
    builder: str
    keywords: tuple[Keyword, ...]
    oneofs: dict[str, tuple[str, ...]]  # the keywords of each, by its full name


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
    extendable: bool
    may_be_incomplete: bool
    children: tuple[Field, ...]  # the singular message fields
    required: tuple[Field, ...]
    risky_slots: tuple[str, ...]  # whose messages may lack a required field
    has_listed_children: bool
    may_be_deep: bool
    has_lists: bool
    too_wide_to_branch: bool  # once for each field, in one function
    slots: tuple[Slot, ...]
    fields: tuple[tuple[str, Field], ...]  # by number, each with its kind
    readers: Accessors
    mutators: Accessors
    constants: tuple[Constant, ...]
    properties: tuple[Property, ...]
    constructor: Constructor
    enums: tuple[Enum, ...]
    messages: tuple[Message, ...]
    extensions: tuple[Extension, ...]
    # Spell Python's own names inside the message's class, and beside it.
    inside: object
    beside: object


class OuterClass(NamedTuple):
    name: str
    aliases: dict[str, str]
    constants: tuple[Constant, ...]
    extensions: tuple[Extension, ...]
    inside: object


class Module(NamedTuple):
    enums: tuple[Enum, ...]
    messages: tuple[Message, ...]
    outer_class: OuterClass
    descriptor: tuple[str, ...]  # the lines of its literal
    declarations: dict[str, str]
    uses: tuple[str, ...]
    other_imports: dict[str, str]


class Rpc(NamedTuple):
    name: str
    constant: str
    path: str
    kind: str
    request: str
    response: str
    streams_in: bool
    streams_out: bool
    doc: str
    deprecation: str


class Service(NamedTuple):
    full_name: str
    doc: str
    holder: str
    blocking_stub: str
    stub: str
    base: str
    async_base: str
    rpcs: tuple[Rpc, ...]
    inside: object
