"""Descriptors of services and their methods."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from .base import Declaration, GenericDescriptor, at, named
from .messages import Descriptor

if TYPE_CHECKING:
    from ..wkt import descriptor_fpb as protos


class ServiceDescriptor(Declaration):
    def __init__(self, proto: Any, file: GenericDescriptor, index: int) -> None:
        self._declare(proto, file, index)
        self.methods = tuple(
            MethodDescriptor(method, self, i) for i, method in enumerate(proto.method)
        )

    def getMethods(self) -> tuple[MethodDescriptor, ...]:
        return self.methods

    def getMethodCount(self) -> int:
        return len(self.methods)

    def getMethod(self, index: int) -> MethodDescriptor:
        return at(self.methods, index)

    def findMethodByName(self, name: str) -> MethodDescriptor | None:
        return named(self.methods, name)

    def toProto(self) -> protos.ServiceDescriptorProto:
        return cast("protos.ServiceDescriptorProto", self._to_proto())

    def getOptions(self) -> protos.ServiceOptions:
        return cast("protos.ServiceOptions", self._to_options())


class MethodDescriptor(Declaration):
    # Known once the file is linked.
    input: Descriptor
    output: Descriptor

    def __init__(self, proto: Any, service: ServiceDescriptor, index: int) -> None:
        self._declare(proto, service, index)
        self.service = service

    def getService(self) -> ServiceDescriptor:
        return self.service

    def getInputType(self) -> Descriptor:
        return self.input

    def getOutputType(self) -> Descriptor:
        return self.output

    def isClientStreaming(self) -> bool:
        return bool(self.proto.client_streaming)

    def isServerStreaming(self) -> bool:
        return bool(self.proto.server_streaming)

    def toProto(self) -> protos.MethodDescriptorProto:
        return cast("protos.MethodDescriptorProto", self._to_proto())

    def getOptions(self) -> protos.MethodOptions:
        return cast("protos.MethodOptions", self._to_options())
