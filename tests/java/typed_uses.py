"""Calls that every type checker must accept, with the types that it must infer."""

import io
from typing import assert_type

from frozenpb import (
    CodedInputStream,
    CodedOutputStream,
    DiscardUnknownFieldsParser,
    WireFormat,
    wkt,
)

assert_type(wkt.Int32Value.of(1), wkt.Int32Value)
assert_type(wkt.BytesValue.of(b""), wkt.BytesValue)
given = CodedInputStream.newInstance(b"")
assert_type(given.readInt32(), int)
assert_type(given.readBytes(), bytes)
assert_type(given.readRawVarint32(), int)
assert_type(CodedInputStream.readRawVarint32(1, io.BytesIO()), int)
assert_type(
    given.readMessage(DiscardUnknownFieldsParser.wrap(wkt.Empty.parser())), wkt.Empty
)
assert_type(WireFormat.FieldType.BOOL.getWireType(), int)
out = CodedOutputStream.newInstance(io.BytesIO())
out.writeInt32(1, 2)
out.writeStringNoTag("a")
out.writeByteBuffer(1, b"a")
out.writeRawVarint32(1)
assert_type(CodedOutputStream.computeInt32Size(1, 2), int)
