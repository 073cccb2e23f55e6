"""Our decoder and upb's give the same values and the same refusals."""

import re

from google.protobuf.message import DecodeError
from sample.modern_fpb import Choice, Lists, Plain, Present
from support import SCHEMAS, google_class, google_pool

from frozenpb import InvalidProtocolBufferException

POOL = google_pool(SCHEMAS)
# With maps and closed enums upb and Java differ, and we follow Java.
TYPES = Plain, Present, Lists, Choice
# We take a length of six bytes or more, as Java does.
_LONG_VARINT = re.compile(rb"[\x80-\xff]{5}")


def read_by_upb(message_class, data):
    name = message_class.getDescriptor().getFullName()
    try:
        return google_class(POOL, name).FromString(data)
    except DecodeError:
        return None


def same_to_upb(first, second):
    """It compares NaNs by their bits, and protobuf 6 minds how unknown fields look."""
    known = [type(each)() for each in (first, second)]
    for copy, original in zip(known, (first, second), strict=True):
        copy.CopyFrom(original)
        copy.DiscardUnknownFields()
    return known[0] == known[1]


def compare(message_class, data):
    expected = read_by_upb(message_class, data)
    try:
        message = message_class.parseFrom(data)
    except InvalidProtocolBufferException:
        assert expected is None
        return
    if expected is None:
        assert _LONG_VARINT.search(data)
        return
    assert same_to_upb(read_by_upb(message_class, message.toByteArray()), expected)
    assert message_class.parseFrom(expected.SerializeToString()) == message
