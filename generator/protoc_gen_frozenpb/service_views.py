"""What the gRPC templates see: services with every name and type already decided."""

from __future__ import annotations

from typing import NamedTuple


class Rpc(NamedTuple):
    name: str
    schema_name: str  # as a literal
    getter: str  # of its descriptor
    constant: str
    kind: str  # a member of `MethodType`
    request: str
    response: str
    streams_in: bool
    streams_out: bool
    doc: str
    deprecation: str


class Signature(NamedTuple):
    rpc: Rpc
    takes: str
    gives: str


class Stub(NamedTuple):
    name: str
    base: str
    factory: str
    channel: str
    calls: tuple[Signature, ...]


class Servicer(NamedTuple):
    name: str
    asynchronous: bool
    handlers: tuple[Signature, ...]


class Service(NamedTuple):
    full_name: str  # as a literal
    constant: str
    outer_class: str
    doc: str
    holder: str
    rpcs: tuple[Rpc, ...]
    handlers: tuple[str, ...]  # a servicer's methods, as it spells them
    stubs: tuple[Stub, ...]
    servicers: tuple[Servicer, ...]
