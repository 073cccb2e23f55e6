"""Messages and enums for pydantic, and so for FastAPI, in protobuf's JSON mapping."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic_core import (
    InitErrorDetails,
    PydanticCustomError,
    PydanticSerializationUnexpectedValue,
    ValidationError,
    core_schema,
    to_jsonable_python,
)

from ..codec.table import Table
from ..core.enums import ProtocolMessageEnum
from ..core.in_use import imported_tables
from ..core.message import Message
from ..errors import InvalidProtocolBufferException
from ..formats import json_format
from ..reflection.type_registry import TypeRegistry
from .json_schema import NULL_VALUE, Named, describing
from .locations import missing_locations
from .selection import in_json_keys


class _KnownTypes(TypeRegistry):
    """An Any may hold a type that its schema imports, or any imported class."""

    def __init__(self, root: Message) -> None:
        super().__init__({})
        self._root = root.getDescriptorForType()
        self._found: dict[str, Table] = {}
        self._nearby: TypeRegistry | None = None

    def find_table(self, name: str) -> Table | None:
        table = self._found.get(name) or self._search(name)
        if table is not None:
            self._found[name] = table
        return table

    def _search(self, name: str) -> Table | None:
        self._nearby = self._nearby or TypeRegistry.newBuilder().add(self._root).build()
        if (table := self._nearby.find_table(name)) is not None:
            return table
        return next(iter(imported_tables(name)), None)


def message_schema(cls: type[Message]) -> core_schema.CoreSchema:
    if not hasattr(cls, "_TABLE"):
        raise TypeError(
            f"pydantic needs one type of message, not {cls.__qualname__}. For a "
            "descriptor, use type(DynamicMessage.getDefaultInstance(descriptor))"
        )
    types = _KnownTypes(cls._default_instance())
    parser = json_format.parser().usingTypeRegistry(types)
    printer = json_format.printer().usingTypeRegistry(types)

    def validate(value: object) -> Message:
        if isinstance(value, cls):
            return value
        try:
            return parser.parseDict(value, cls)
        except InvalidProtocolBufferException as error:
            raise _invalid(cls._TABLE.name, error) from None

    def dump(message: Message, info: core_schema.SerializationInfo) -> object:
        if info.include is None and info.exclude is None:
            return printer.toDict(message) if info.mode_is_json() else message
        return to_jsonable_python(
            printer.toDict(message),
            include=in_json_keys(info.include, cls._TABLE),
            exclude=in_json_keys(info.exclude, cls._TABLE),
        )

    return _schema(cls, cls._TABLE.descriptor, validate, dump)


def enum_schema(cls: type[ProtocolMessageEnum]) -> core_schema.CoreSchema:
    descriptor = cls.getDescriptor()
    numbers: dict[object, int] = {}
    for declared in descriptor.values:
        # A number comes as a string from a path or a query.
        spellings = declared.number, str(declared.number), declared.name
        numbers |= dict.fromkeys([*spellings, declared.json_name], declared.number)
    if is_null := descriptor.full_name == NULL_VALUE:
        numbers[None] = 0
    expected = ", ".join(declared.json_name for declared in descriptor.values)

    def validate(value: object) -> ProtocolMessageEnum:
        if isinstance(value, cls):
            return value
        if isinstance(value, str | int | None) and not isinstance(value, bool):
            if value in numbers:
                return cls(numbers[value])
        raise PydanticCustomError(
            "enum", "Input should be one of {expected}", {"expected": expected}
        )

    def dump(value: ProtocolMessageEnum, info: core_schema.SerializationInfo) -> object:
        if not info.mode_is_json():
            return value
        return None if is_null else value.getValueDescriptor().json_name

    return _schema(cls, descriptor, validate, dump)


def _schema(
    cls: type, named: Named, validate: Callable[[object], object], dump: Any
) -> core_schema.CoreSchema:
    """As with a datetime, strict mode converts only JSON, and a union tries it first."""
    converting = _validator(cls, validate)
    exact = _validator(cls, lambda value: _instance(cls, value))
    serialization = core_schema.plain_serializer_function_ser_schema(
        partial(_serialize, cls, dump), info_arg=True
    )
    return core_schema.lax_or_strict_schema(
        converting,
        core_schema.json_or_python_schema(converting, exact),
        serialization=serialization,
        metadata=describing(named),
    )


def _validator(cls: type, check: Callable[[object], object]) -> core_schema.CoreSchema:
    check.__name__ = cls.__qualname__  # which names the member of a union in an error
    return core_schema.no_info_plain_validator_function(check)


def _instance(cls: type, value: object) -> object:
    """pydantic's own check would put the input into the error."""
    if isinstance(value, cls):
        return value
    name = cls.__qualname__
    problem = InitErrorDetails(type="is_instance_of", input=None, ctx={"class": name})
    raise ValidationError.from_exception_data(name, [problem], hide_input=True)


def _serialize(cls: type, dump: Any, value: object, info: object) -> object:
    if not isinstance(value, cls):  # which makes a union try its next member
        raise PydanticSerializationUnexpectedValue(f"Expected {cls.__qualname__}")
    return dump(value, info)


def _invalid(type_name: str, error: InvalidProtocolBufferException) -> ValidationError:
    """No error has the `input`: FastAPI would send it back, secrets and all."""
    problem = PydanticCustomError("protobuf", "{reason}", {"reason": str(error)})
    partly = error.getUnfinishedMessage()
    missing = () if partly is None else missing_locations(partly)
    details = [InitErrorDetails(type="missing", loc=at, input=None) for at in missing]
    if not details:
        details = [InitErrorDetails(type=problem, loc=error.path, input=None)]
    return ValidationError.from_exception_data(type_name, details, hide_input=True)
