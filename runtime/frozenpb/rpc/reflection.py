"""Server reflection: our schemas, in the descriptor pool that grpcio-reflection serves."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import Any, Protocol

import grpc
import grpc.aio

from .. import Descriptors, wkt
from ..errors import wrong_type
from ..schema.linking import suppliers, with_public_imports
from .descriptors import ServiceDescriptor


class _Service(Protocol):
    def getServiceDescriptor(self) -> ServiceDescriptor: ...


def enable_reflection(
    server: grpc.Server | grpc.aio.Server, *services: _Service | str
) -> None:
    """Let clients such as grpcurl ask for the schemas. Call it before `server.start()`.

    A service is an `XGrpc` class, or the full name of one whose `_pb2` module is loaded.
    """
    try:
        reflection = import_module("grpc_reflection.v1alpha.reflection")
        protocol = import_module("grpc_reflection.v1alpha.reflection_pb2")
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "enable_reflection needs grpcio-reflection, which frozenpb's extra "
            "`reflection` installs (or: pip install grpcio-reflection)",
            name=error.name,
        ) from error
    pool = _Pool(protocol.DESCRIPTOR.pool)
    names = {pool.add_service(each) for each in (*services, reflection.SERVICE_NAME)}
    reflection.enable_server_reflection(names, server, pool)


class _Pool:
    """A pool of its own, so that no schema clashes with the program's `_pb2` modules."""

    def __init__(self, default_pool: Any) -> None:
        self._served = type(default_pool)()
        self._default = default_pool
        self._added: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._served, name)

    def FindFileContainingSymbol(self, name: str) -> Any:
        try:
            return self._served.FindFileContainingSymbol(name)
        except KeyError:  # Google's pool does not look for methods here
            return self._served.FindMethodByName(name).containing_service.file

    def add_service(self, service: _Service | str) -> str:
        if isinstance(service, str):
            try:
                found = self._default.FindServiceByName(service)
            except KeyError:
                raise ValueError(
                    f"enable_reflection: no loaded _pb2 module declares {service!r}; "
                    "for a service of frozenpb's, pass its XGrpc class"
                ) from None
            self._add_pb2_file(found.file)
            return service
        if not hasattr(service, "getServiceDescriptor"):
            raise wrong_type("enable_reflection", "an XGrpc class", service)
        descriptor = service.getServiceDescriptor()
        self._add_file(descriptor.getSchemaDescriptor().getFile())
        return descriptor.getName()

    def _add_pb2_file(self, file: Any) -> None:
        if file.name not in self._added:
            self._added.add(file.name)
            for dependency in file.dependencies:
                self._add_pb2_file(dependency)
            self._served.AddSerializedFile(file.serialized_pb)

    def _add_file(self, file: Descriptors.FileDescriptor) -> None:
        if file.getName() not in self._added:
            self._added.add(file.getName())
            imports = _imports(file)
            for dependency in imports:
                self._add_file(dependency)
            self._served.AddSerializedFile(_importing(file, imports).toByteArray())


def _imports(file: Descriptors.FileDescriptor) -> list[Descriptors.FileDescriptor]:
    """List the imports that have a module, and any file that the others passed on.

    An import that supplies no type, only options, need not have been generated.
    """
    imports = list(file.getDependencies())
    visible = with_public_imports(imports)
    return imports + [each for each in suppliers(file) if each not in visible]


def _importing(
    file: Descriptors.FileDescriptor, imports: Iterable[Descriptors.FileDescriptor]
) -> wkt.FileDescriptorProto:
    """Describe a file with just these imports, since a client asks for every one."""
    names = [each.getName() for each in imports]
    public = [names.index(each.getName()) for each in file.getPublicDependencies()]
    builder = file.toProto().toBuilder()
    builder.clearDependency().addAllDependency(names)
    builder.clearPublicDependency().addAllPublicDependency(public)
    return builder.clearWeakDependency().build()
