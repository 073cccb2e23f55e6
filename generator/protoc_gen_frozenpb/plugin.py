"""`protoc-gen-frozenpb`: a request on standard input, a response on standard output."""

from __future__ import annotations

import gc
import sys

from google.protobuf.compiler.plugin_pb2 import (
    CodeGeneratorRequest,
    CodeGeneratorResponse,
)
from google.protobuf.message import DecodeError

from . import schema
from .errors import GeneratorError
from .options import parse_options
from .render import render

_EDITION_PROTO2 = 998
_EDITION_2026 = 1002

_USAGE = (
    "protoc-gen-frozenpb is run by protoc or buf: protoc --frozenpb_out=DIR FILE..."
)


def respond(request: CodeGeneratorRequest) -> CodeGeneratorResponse:
    response = CodeGeneratorResponse(
        supported_features=CodeGeneratorResponse.FEATURE_PROTO3_OPTIONAL
        | CodeGeneratorResponse.FEATURE_SUPPORTS_EDITIONS,
        minimum_edition=_EDITION_PROTO2,
        maximum_edition=_EDITION_2026,
    )
    try:
        options = parse_options(request.parameter)
        files = schema.link(request.proto_file, lambda: request.source_file_descriptors)
        output = render(files, request.file_to_generate, options)
    except GeneratorError as error:
        response.error = str(error)
        return response
    for name, content in output.items():
        response.file.add(name=name, content=content)
    return response


def main() -> None:
    if sys.argv[1:] or sys.stdin.isatty():
        sys.exit(_USAGE)
    gc.disable()  # nearly all that a run makes, it needs to the end
    try:
        request = CodeGeneratorRequest.FromString(sys.stdin.buffer.read())
    except DecodeError:
        sys.exit(_USAGE)
    sys.stdout.buffer.write(respond(request).SerializeToString())
    gc.freeze()  # or Python would collect it all on its way out
