"""The view of a file's services, in grpc-java's shape."""

from __future__ import annotations

from frozenpb.schema.descriptors import FileDescriptor, MethodDescriptor
from frozenpb.schema.fields import default_json_name

from . import literals, modules, schema, views
from .imports import Imports, Scope
from .lower_field import deprecation_of
from .naming import JAVA_KEYWORDS, Namespace, constant_case
from .options import Options
from .symbols import OWN_NAMES, Symbols

_SUFFIXES = "Grpc", "BlockingStub", "Stub", "ImplBase", "AsyncImplBase"
_INHERITED = {"bindService", "_callables", "_channel", "_start", "_stream", "_unary"}


def _method_name(method: MethodDescriptor) -> str:
    name = method.name[0].lower() + default_json_name(method.name[1:])
    return f"{name}_" if name in JAVA_KEYWORDS - {"null"} else name  # as in grpc-java


def lower_services(
    file: FileDescriptor, symbols: Symbols, options: Options
) -> tuple[tuple[views.Service, ...], Imports]:
    top = Namespace(OWN_NAMES)
    classes = {
        suffix: top.claim_all(
            {service: service.name + suffix for service in file.services}
        )
        for suffix in _SUFFIXES
    }
    methods = {
        service: Namespace(OWN_NAMES | _INHERITED).claim_all(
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

    def rpc(method: MethodDescriptor, name: str) -> views.Rpc:
        streams = method.isClientStreaming(), method.isServerStreaming()
        return views.Rpc(
            name=name,
            constant=imports.space.claim(f"_{constant_case(method.name) or 'METHOD'}"),
            path=literals.string(f"/{method.service.full_name}/{method.name}"),
            kind="_".join("stream" if each else "unary" for each in streams),
            request=scope.type_name(method.input),
            response=scope.type_name(method.output),
            streams_in=streams[0],
            streams_out=streams[1],
            doc=comments.get(method, ""),
            deprecation=deprecation_of(method),
        )

    services = tuple(
        views.Service(
            full_name=literals.string(service.full_name),
            doc=comments.get(service, ""),
            holder=classes["Grpc"][service],
            blocking_stub=classes["BlockingStub"][service],
            stub=classes["Stub"][service],
            base=classes["ImplBase"][service],
            async_base=classes["AsyncImplBase"][service],
            rpcs=tuple(rpc(method, name) for method, name in methods[service].items()),
            inside=scope,
        )
        for service in file.services
    )
    return services, imports
