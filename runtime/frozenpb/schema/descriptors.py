"""Java's `Descriptors`: what a schema says, at run time."""

from ..errors import DescriptorValidationException
from .base import GenericDescriptor
from .enums import EnumDescriptor, EnumValueDescriptor
from .fields import FieldDescriptor, OneofDescriptor
from .files import FileDescriptor
from .messages import Descriptor
from .services import MethodDescriptor, ServiceDescriptor

__all__ = [
    "Descriptor",
    "DescriptorValidationException",
    "EnumDescriptor",
    "EnumValueDescriptor",
    "FieldDescriptor",
    "FileDescriptor",
    "GenericDescriptor",
    "MethodDescriptor",
    "OneofDescriptor",
    "ServiceDescriptor",
]
