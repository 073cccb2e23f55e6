"""The view of a file's services, in grpc-java's shape."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from frozenpb.schema.descriptors import (
    FileDescriptor,
    MethodDescriptor,
    ServiceDescriptor,
)
from frozenpb.schema.fields import default_json_name

from . import literals, modules, schema
from .imports import Imports, Scope
from .lower_field import deprecation_of
from .naming import JAVA_KEYWORDS, Namespace, constant_case
from .options import Options
from .service_views import Rpc, Service, Servicer, Signature, Stub
from .symbols import OWN_NAMES, Symbols

# Where two services want one name, the earlier suffix keeps it.
_SUFFIXES = "Grpc", "BlockingStub", "Stub", "ImplBase", "AsyncImplBase", "FutureStub"

# What stubs and servicers have beside the schema's methods.
INHERITED = frozenset(
    """bindService withCallCredentials withCompression withDeadlineAfter
    withExtensionRegistry withWaitForReady _callables _channel _deadline _defaults
    _keywords _prepare _register _serializer _service _stream _unary _with""".split()
)

# By whether the client streams, and whether the server does.
_KINDS = {
    (False, False): "UNARY",
    (True, False): "CLIENT_STREAMING",
    (False, True): "SERVER_STREAMING",
    (True, True): "BIDI_STREAMING",
}


def _method_name(method: MethodDescriptor) -> str:
    name = method.name[0].lower() + default_json_name(method.name[1:])
    return f"{name}_" if name in JAVA_KEYWORDS - {"null"} else name  # as in grpc-java


def lower_services(
    file: FileDescriptor, symbols: Symbols, options: Options
) -> tuple[tuple[Service, ...], Imports]:
    top = Namespace(OWN_NAMES)
    classes = {
        suffix: top.claim_all(
            {service: service.name + suffix for service in file.services}
        )
        for suffix in _SUFFIXES
    }
    methods = {
        service: Namespace(OWN_NAMES | INHERITED).claim_all(
            {method: _method_name(method) for method in service.methods}
        )
        for service in file.services
    }
    anywhere = {name for names in methods.values() for name in names.values()}
    module = modules.output_module(file.name, options).with_grpc()
    imports = Imports(module, file, top.taken, anywhere, symbols, options)
    imports.runtime("rpc", "_rpc")
    comments = schema.comments(file)
    scope = Scope(imports, anywhere)

    def constant(name: str, fallback: str) -> str:
        return imports.space.claim(f"_{constant_case(name) or fallback}")

    def rpc(method: MethodDescriptor, getter: str) -> Rpc:
        streams = method.isClientStreaming(), method.isServerStreaming()
        return Rpc(
            name=methods[method.service][method],
            schema_name=literals.string(method.name),
            getter=getter,
            constant=constant(method.name, "METHOD"),
            kind=_KINDS[streams],
            request=scope.type_name(method.input),
            response=scope.type_name(method.output),
            streams_in=streams[0],
            streams_out=streams[1],
            doc=comments.get(method, ""),
            deprecation=deprecation_of(method),
        )

    def view(service: ServiceDescriptor) -> Service:
        names = {suffix: classes[suffix][service] for suffix in _SUFFIXES}
        getters = Namespace().claim_all(
            {m: default_json_name(f"get_{m.name}_method") for m in service.methods}
        )
        rpcs = tuple(rpc(method, getter) for method, getter in getters.items())
        return Service(
            full_name=literals.string(service.full_name),
            constant=constant(service.name, "SERVICE"),
            outer_class=scope.spell(file, (symbols.file(file).outer_class,)),
            doc=comments.get(service, ""),
            holder=names["Grpc"],
            rpcs=rpcs,
            handlers=tuple(f"self.{rpc.name}" for rpc in rpcs),
            stubs=_stubs(names, rpcs, scope),
            servicers=_servicers(names, rpcs, scope),
        )

    return tuple(map(view, file.services)), imports


def _stubs(
    names: Mapping[str, str], rpcs: tuple[Rpc, ...], scope: Scope
) -> tuple[Stub, ...]:
    single = [rpc for rpc in rpcs if not rpc.streams_out]
    blocking = _signatures(rpcs, scope, "Iterable", "_rpc.Responses")
    futures = _signatures(single, scope, "Iterable", "", "_rpc.Future")
    asynchronous = _signatures(
        rpcs, scope, "_rpc.AnyStream", "_rpc.AsyncResponses", "_rpc.AsyncCall"
    )
    return (
        Stub(
            names["BlockingStub"],
            "BlockingStub",
            "newBlockingStub",
            "Channel",
            blocking,
        ),
        Stub(names["FutureStub"], "FutureStub", "newFutureStub", "Channel", futures),
        Stub(names["Stub"], "AsyncStub", "newStub", "AsyncChannel", asynchronous),
    )


def _servicers(
    names: Mapping[str, str], rpcs: tuple[Rpc, ...], scope: Scope
) -> tuple[Servicer, ...]:
    blocking = _signatures(rpcs, scope, "Iterator", "Iterator")
    asynchronous = _signatures(rpcs, scope, "AsyncIterator", "AsyncIterator")
    return (
        Servicer(names["ImplBase"], False, blocking),
        Servicer(names["AsyncImplBase"], True, asynchronous),
    )


def _signatures(
    rpcs: Iterable[Rpc], scope: Scope, requests: str, responses: str, response: str = ""
) -> tuple[Signature, ...]:
    """Put each method's types into the generics for streams, and for one response."""

    def within(generic: str, message: str) -> str:
        if not generic:
            return message
        # Spelling a standard name imports it, so that waits until it is used.
        return (
            f"{generic if generic.startswith('_rpc.') else scope[generic]}[{message}]"
        )

    return tuple(
        Signature(
            rpc,
            takes=within(requests if rpc.streams_in else "", rpc.request),
            gives=within(responses if rpc.streams_out else response, rpc.response),
        )
        for rpc in rpcs
    )
