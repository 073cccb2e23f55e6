"""Answers Google's conformance runner, using only frozenpb's public API."""

import struct
import sys

from suite.conformance import conformance_fpb as wire
from suite.conformance.messages import (
    test_messages_edition2023_fpb,
    test_messages_proto2_editions_fpb,
    test_messages_proto2_fpb,
    test_messages_proto3_editions_fpb,
    test_messages_proto3_fpb,
)

import frozenpb
from frozenpb import InvalidProtocolBufferException, JsonFormat, TextFormat

Request, Response = wire.ConformanceRequest, wire.ConformanceResponse

CLASSES = {}
EXTENSIONS = frozenpb.ExtensionRegistry.newInstance()
for module in (
    test_messages_edition2023_fpb,
    test_messages_proto2_editions_fpb,
    test_messages_proto2_fpb,
    test_messages_proto3_editions_fpb,
    test_messages_proto3_fpb,
):
    for member in vars(module).values():
        if hasattr(member, "registerAllExtensions"):
            member.registerAllExtensions(EXTENSIONS)
        elif hasattr(member, "parseFrom"):
            CLASSES[member.getDescriptor().getFullName()] = member

TYPES = (
    frozenpb.TypeRegistry.newBuilder()
    .add(each.getDescriptor() for each in CLASSES.values())
    .build()
)
JSON_PARSER = (
    JsonFormat.parser().usingTypeRegistry(TYPES).usingExtensionRegistry(EXTENSIONS)
)
TEXT_PARSER = TextFormat.Parser.newBuilder().setTypeRegistry(TYPES).build()


def parse(request, message_class):
    if request.hasProtobufPayload():
        return message_class.parseFrom(request.protobuf_payload, EXTENSIONS)
    if request.hasTextPayload():
        return TEXT_PARSER.parse(request.text_payload, EXTENSIONS, message_class)
    parser = JSON_PARSER
    if request.test_category is wire.TestCategory.JSON_IGNORE_UNKNOWN_PARSING_TEST:
        parser = parser.ignoringUnknownFields()
    return parser.parse(request.json_payload, message_class)


def write(request, message):
    if request.requested_output_format is wire.WireFormat.PROTOBUF:
        return Response(protobuf_payload=message.toByteArray())
    if request.requested_output_format is wire.WireFormat.JSON:
        printer = JsonFormat.printer().usingTypeRegistry(TYPES)
        return Response(json_payload=printer.print(message))
    printer = TextFormat.printer()
    if not request.print_unknown_fields:
        printer = printer.omittingUnknownFields()
    return Response(text_payload=printer.printToString(message))


def rebuilt(message):
    """Set every field afresh, so that nothing is copied as it was encoded."""
    builder = message.newBuilderForType()
    for field, value in message.getAllFields().items():
        if field.getJavaType().name == "MESSAGE":
            value = list(map(rebuilt, value)) if field.isRepeated() else rebuilt(value)
        builder.setField(field, value)
    return builder.setUnknownFields(message.getUnknownFields()).build()


def answer(request):
    if request.message_type == "conformance.FailureSet":
        return Response(protobuf_payload=b"")
    jspb = wire.WireFormat.JSPB
    if request.hasJspbPayload() or request.requested_output_format is jspb:
        return Response(skipped="JSPB is internal to Google")
    if "edition_unstable" in request.message_type:
        return Response(skipped="the unstable edition")
    try:
        message = parse(request, CLASSES[request.message_type])
    except (InvalidProtocolBufferException, TextFormat.ParseException) as error:
        return Response(parse_error=str(error))
    try:
        return write(request, rebuilt(message) if "--rebuild" in sys.argv else message)
    except InvalidProtocolBufferException as error:
        return Response(serialize_error=str(error))


while header := sys.stdin.buffer.read(4):
    (size,) = struct.unpack("<I", header)
    reply = answer(Request.parseFrom(sys.stdin.buffer.read(size))).toByteArray()
    sys.stdout.buffer.write(struct.pack("<I", len(reply)) + reply)
    sys.stdout.buffer.flush()
