"""The JSON Schema of protobuf's JSON mapping, which FastAPI puts into OpenAPI."""

from __future__ import annotations

import inspect
from functools import partial
from typing import Any, Final, TypeAlias, cast

from pydantic import GetJsonSchemaHandler
from pydantic_core import core_schema

from ..codec import kinds
from ..codec.notation import spelling
from ..core.replacing import keywords_of
from ..core.tables import table_of
from ..schema.descriptors import Descriptor, EnumDescriptor, FieldDescriptor

Named: TypeAlias = Descriptor | EnumDescriptor
Schema: TypeAlias = dict[str, Any]

NULL_VALUE: Final = "google.protobuf.NullValue"
_DURATION: Final = r"^-?[0-9]+(\.[0-9]{1,9})?s$"
_NOT_FINITE: Final = {"type": "string", "enum": ["NaN", "Infinity", "-Infinity"]}


def describing(named: Named) -> dict[str, Any]:
    """Return the metadata of a core schema. The public hook would inline the `$ref`."""
    return {"pydantic_js_annotation_functions": [partial(_describe, named)]}


def _describe(root: Named, given: Any, handler: GetJsonSchemaHandler) -> Schema:
    """Define each type that `root` reaches, side by side, and refer to the first."""
    returned = given.get("serialization", {}).get("return_schema")
    if returned and handler.mode == "serialization":  # by the program's own serializer
        return handler(returned)
    definitions: list[core_schema.CoreSchema] = [
        core_schema.any_schema(
            ref=_ref(each),
            metadata={"pydantic_js_functions": [partial(_definition, each)]},
        )
        for each in _reached(root)
    ]
    reference = core_schema.definition_reference_schema(_ref(root))
    # One mode serves both. pydantic would split a recursive type into -Input and -Output.
    generator, mode = cast(Any, handler).generate_json_schema, handler.mode
    generator._mode = "validation"
    try:
        return handler(core_schema.definitions_schema(reference, definitions))
    finally:
        generator._mode = mode


def _ref(named: Named) -> str:
    """pydantic names a definition by the last word, or by all if that is not unique."""
    return f"{named.full_name}:{id(named)}"


def _form(message: Descriptor) -> int:
    return spelling.of_type(table_of(message, False)).form


def _reached(root: Named) -> list[Named]:
    found, seen = [root], {root}
    for named in found:
        if isinstance(named, Descriptor) and _form(named) == spelling.PLAIN:
            for field in (each.element for each in named.fields):
                if (inner := field.message or field.enum) and inner not in seen:
                    seen.add(inner)
                    found.append(inner)
    return found


def _definition(named: Named, _: object, handler: GetJsonSchemaHandler) -> Schema:
    if isinstance(named, EnumDescriptor):
        schema = _enum(named)
    elif _form(named) == spelling.PLAIN:
        schema = _object(named, handler)
    else:
        schema = _well_known(named, handler)
    return {"title": named.name} | _comment(named.generated_class) | schema


def _comment(documented: object) -> Schema:
    text = None if documented is None else documented.__doc__
    return {"description": inspect.cleandoc(text)} if text else {}


def _enum(enum: EnumDescriptor) -> Schema:
    if enum.full_name == NULL_VALUE:
        return {"type": "null"}
    return {"type": "string", "enum": [value.json_name for value in enum.values]}


def _object(message: Descriptor, handler: GetJsonSchemaHandler) -> Schema:
    properties = {}
    for keyword, member in keywords_of(table_of(message, False)).items():
        field = member.descriptor
        schema = _field(field, handler)
        if message.generated_class:
            schema |= _comment(getattr(message.generated_class, keyword))
        if field.proto.options.deprecated:
            schema["deprecated"] = True
        if field.oneof and len(field.oneof.fields) > 1:
            names = ", ".join(each.json_name for each in field.oneof.fields)
            note = f"At most one of these is set: {names}."
            schema["description"] = f"{schema.get('description', '')}\n\n{note}".strip()
        properties[field.json_name] = schema
    required = [field.json_name for field in message.fields if field.required]
    found: Schema = {"type": "object", "properties": properties}
    return found | {"required": required} if required else found


def _field(field: FieldDescriptor, handler: GetJsonSchemaHandler) -> Schema:
    value = _value(field.element, handler)
    if field.is_map:
        return {"type": "object", "additionalProperties": value}
    return {"type": "array", "items": value} if field.repeated else value


def _value(field: FieldDescriptor, handler: GetJsonSchemaHandler) -> Schema:
    if named := field.message or field.enum:
        return dict(handler(core_schema.definition_reference_schema(_ref(named))))
    kind = field.type.value
    name, _, code = kinds.FACTS[kind]
    if kind == kinds.STRING:
        return {"type": "string"}
    if kind == kinds.BYTES:
        return {"type": "string", "format": "byte", "contentEncoding": "base64"}
    if kind == kinds.BOOL:
        return {"type": "boolean"}
    if code not in kinds.RANGES:
        return {"anyOf": [{"type": "number", "format": name}, dict(_NOT_FINITE)]}
    low, high = kinds.RANGES[code]
    sign = "int" if low else "uint"
    if high < 2**32:
        whole = {"type": "integer", "format": f"{sign}32"}
        return whole | {"minimum": low, "maximum": high}
    digits = "^-?[0-9]+$" if low else "^[0-9]+$"
    return {"type": "string", "format": f"{sign}64", "pattern": digits}


def _well_known(message: Descriptor, handler: GetJsonSchemaHandler) -> Schema:
    match _form(message):
        case spelling.TIMESTAMP:
            return {"type": "string", "format": "date-time"}
        case spelling.DURATION:
            return {"type": "string", "pattern": _DURATION, "examples": ["1.5s"]}
        case spelling.FIELD_MASK:
            return {"type": "string", "examples": ["name,child.displayName"]}
        case spelling.WRAPPER:
            return _value(message.fields[0], handler)
        case spelling.ANY:
            url = {"@type": {"type": "string"}}
            return {"type": "object", "properties": url, "additionalProperties": True}
        case spelling.CONTAINER if message.fields[0].is_map:
            return {"type": "object", "additionalProperties": True}
        case spelling.CONTAINER:
            return {"type": "array", "items": {}}
    return {}  # a Value is any JSON
