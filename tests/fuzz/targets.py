"""What must hold for any input to each parser. The first byte picks the message type."""

import io
import pickle
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import cache
from json import loads

from populating import populated
from sample.classic_fpb import Bag, Classic, Coin, Host, Legacy, Machine
from sample.modern_fpb import Choice, Known, Leaf, Lists, Maps, Tree
from support import rebuilt

from frozenpb import (
    CodedInputStream,
    ExtensionRegistry,
    InvalidProtocolBufferException,
    JsonFormat,
    Structs,
    TextFormat,
    Timestamps,
    TypeRegistry,
    UnknownFieldSet,
    wkt,
)

from . import against_upb

REGISTRY = ExtensionRegistry.newInstance()
Classic.registerAllExtensions(REGISTRY)
TYPES = TypeRegistry.newBuilder().add(Legacy.getDescriptor()).build()
TEXT_PRINTER = TextFormat.printer().usingTypeRegistry(TYPES)
TEXT_PARSER = TextFormat.Parser.newBuilder().setTypeRegistry(TYPES)
JSON_PRINTER = JsonFormat.printer().usingTypeRegistry(TYPES)
JSON_PARSER = (
    JsonFormat.parser().usingTypeRegistry(TYPES).usingExtensionRegistry(REGISTRY)
)

SAMPLES = [
    *(populated(each, 1) for each in (Lists, Maps, Tree, Choice, Legacy, Machine)),
    Host.newBuilder()
    .addExtension(Classic.leaves, Leaf(size=1))
    .setExtension(Classic.weight, 2)
    .build(),
    Bag.newBuilder().setExtension(Coin.coin, Coin(worth=1)).build(),
    Known(
        any=wkt.Any.pack(wkt.Any.pack(Leaf(size=1))),
        when=Timestamps.fromMillis(1234),
        span=wkt.Duration(nanos=5),
        tree=Structs.fromDict({"a": [1, None, {"b": "c"}]}),
        mask=wkt.FieldMask(paths=["a_b"]),
        count=wkt.Int64Value(value=1),
    ),
]


def _split(data):
    return type(SAMPLES[data[0] % len(SAMPLES)]), data[1:]


def _use(message):
    """Whatever was accepted can be read, printed, hashed and written."""
    data = message.toByteArray()
    copy = rebuilt(message)
    for other in copy, message.parseFrom(data, REGISTRY).toBuilder().build():
        again = message.parseFrom(other.toByteArray(), REGISTRY)
        assert other == message == again and hash(other) == hash(message) == hash(again)
    assert pickle.loads(pickle.dumps(copy)) == message
    assert str(copy) == str(message) and repr(message)
    with suppress(InvalidProtocolBufferException):  # an Any of an unknown type, say
        JSON_PRINTER.print(message)


def binary(data):
    message_class, data = _split(data)
    try:
        message = message_class.parseFrom(data, REGISTRY)
    except InvalidProtocolBufferException:
        return
    _use(message)
    message.toBuilder().mergeFrom(data, REGISTRY).build().toByteArray()


def text(data):
    message_class, rest = _split(data)
    parser = TEXT_PARSER.setAllowUnknownFields(data[0] > 127).build()
    try:
        message = parser.parse(rest, REGISTRY, message_class)
    except TextFormat.ParseException as error:
        assert 1 <= error.getLine() <= rest.count(b"\n") + 1 and error.getColumn() >= 1
        return
    _use(message)
    printed = TextFormat.printToString(message)
    assert parser.parse(printed, REGISTRY, message_class) == message


def json(data):
    message_class, rest = _split(data)
    parser = JSON_PARSER.ignoringUnknownFields() if data[0] > 127 else JSON_PARSER
    try:
        message = parser.parse(rest, message_class)
    except InvalidProtocolBufferException:
        return
    _use(message)
    # Python's own decoder takes all that ours does, and reads the same in it.
    values = loads(rest.decode("utf-8-sig"), parse_float=_exact, parse_int=_exact)
    assert parser.parseDict(values, message_class) == message
    printed = JSON_PRINTER.usingExtensionRegistry(REGISTRY).print(message)
    assert parser.parse(printed, message_class) == message


def _exact(number):
    try:
        return Decimal(number)
    except InvalidOperation:  # its exponent is enormous
        return float(number)


def streams(data):
    message_class, data = _split(data)
    with suppress(InvalidProtocolBufferException):
        list(message_class.iterDelimitedFrom(io.BytesIO(data)))
    try:
        fields = UnknownFieldSet.parseFrom(data)
    except InvalidProtocolBufferException:
        fields = None
    builder, given = UnknownFieldSet.newBuilder(), CodedInputStream.newInstance(data)
    try:
        while (tag := given.readTag()) and builder.mergeFieldFrom(tag, given):
            pass
    except InvalidProtocolBufferException:
        assert fields is None
    if fields is not None:
        assert (
            builder.build() == fields == UnknownFieldSet.parseFrom(fields.toByteArray())
        )
        assert bool(str(fields)) == bool(data)


def upb(data):
    against_upb.compare(against_upb.TYPES[data[0] % len(against_upb.TYPES)], data[1:])


TARGETS = {each.__name__: each for each in (binary, text, json, streams, upb)}


@cache
def seeds(target):
    write = {"text": TEXT_PRINTER.printToString, "json": JSON_PRINTER.print}.get(target)
    samples = SAMPLES
    if target == "upb":
        samples = [populated(each, 1) for each in against_upb.TYPES]
    return [
        bytes([index]) + (write(sample).encode() if write else sample.toByteArray())
        for index, sample in enumerate(samples)
    ]
