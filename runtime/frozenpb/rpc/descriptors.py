"""Services and their methods, as grpc-java describes them."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from .. import Descriptors, ExtensionRegistry, GeneratedMessage
from ..errors import wrong_type

Request = TypeVar("Request", bound=GeneratedMessage)
Response = TypeVar("Response", bound=GeneratedMessage)


class MethodType(Enum):
    """Which sides of a call stream. The values are grpcio's names."""

    UNARY = "unary_unary"
    CLIENT_STREAMING = "stream_unary"
    SERVER_STREAMING = "unary_stream"
    BIDI_STREAMING = "stream_stream"

    def clientSendsOneMessage(self) -> bool:
        return self.value.startswith("unary")

    def serverSendsOneMessage(self) -> bool:
        return self.value.endswith("unary")


class _OuterClass(Protocol):
    def getDescriptor(self) -> Descriptors.FileDescriptor: ...


class ServiceDescriptor:
    def __init__(self, name: str, outer_class: _OuterClass) -> None:
        self._name = name
        self._outer_class = outer_class
        self._methods: list[Method] = []

    def declare(
        self,
        name: str,
        kind: MethodType,
        request: type[Request],
        response: type[Response],
    ) -> MethodDescriptor[Request, Response]:
        """Add a method. Generated modules do so, in the order of the schema."""
        method = MethodDescriptor(self, name, kind, request, response)
        self._methods.append(method)
        return method

    def getName(self) -> str:
        """Return the full name, such as `shop.Orders`."""
        return self._name

    def getMethods(self) -> tuple[Method, ...]:
        return tuple(self._methods)

    def getSchemaDescriptor(self) -> Descriptors.ServiceDescriptor:
        services = self._outer_class.getDescriptor().getServices()
        return next(each for each in services if each.getFullName() == self._name)

    def __repr__(self) -> str:
        return f"<ServiceDescriptor {self._name}>"


class MethodDescriptor(Generic[Request, Response]):
    def __init__(
        self,
        service: ServiceDescriptor,
        name: str,
        kind: MethodType,
        request: type[Request],
        response: type[Response],
    ) -> None:
        self._service = service
        self._name = name
        self._kind = kind
        self.path = f"/{service.getName()}/{name}"
        self.request = request
        self.response = response
        self.streams_in = not kind.clientSendsOneMessage()

    def getFullMethodName(self) -> str:
        """Return a name such as `shop.Orders/Place`."""
        return self.path.removeprefix("/")

    def getBareMethodName(self) -> str:
        return self._name

    def getServiceName(self) -> str:
        return self._service.getName()

    def getType(self) -> MethodType:
        return self._kind

    def getSchemaDescriptor(self) -> Descriptors.MethodDescriptor:
        methods = self._service.getSchemaDescriptor().getMethods()
        return next(each for each in methods if each.getName() == self._name)

    def checked_request(self, request: object) -> Request:
        if not isinstance(request, self.request):
            raise wrong_type(self.path, self.request.__qualname__, request)
        return request

    def write_request(self, request: object) -> bytes:
        return self.checked_request(request).toByteArray()

    def __repr__(self) -> str:
        return f"<MethodDescriptor {self.getFullMethodName()}>"


Method: TypeAlias = MethodDescriptor[Any, Any]


def parser_of(
    message_class: type[GeneratedMessage], registry: ExtensionRegistry | None
) -> Callable[[bytes], GeneratedMessage]:
    if registry is None:
        return message_class.parseFrom
    if not isinstance(registry, ExtensionRegistry):
        raise wrong_type("registry", "an ExtensionRegistry", registry)
    return lambda data: message_class.parseFrom(data, registry)
