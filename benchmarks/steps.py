"""What each step costs for a three-field record, which shows what bounds the rows."""

import timeit

from .libraries import OURS, UPB

STEPS = {
    "An empty Python function call": "nothing()",
    "Allocate and free one message, unfilled": "new(Reading)",
    "newBuilder()": "Reading.newBuilder()",
    "Three setters": "builder.setSensor('abc').setSequence(5000).setQuality(good)",
    "build()": "builder.build()",
    "build() and toByteArray()": "builder.build().toByteArray()",
    "upb: construct, assign and serialize": (
        "m = Upb(); m.sensor = 'abc'; m.sequence = 5000; m.quality = 1;"
        "m.SerializeToString()"
    ),
    "toBuilder()": "message.toBuilder()",
    "Wrap one parsed record": "Reading._wrap(source)",
    "Wrap it, then a getter's first call": "Reading._wrap(source).getSensor()",
    "A getter's later call": "message.getSensor()",
    "upb: read the field": "upb.sensor",
    "parseFrom": "Reading.parseFrom(data)",
    "upb: FromString": "Upb.FromString(data)",
}


def nanoseconds(shape):
    ours, upb = (shape.schemas.find(each, shape.record_type) for each in (OURS, UPB))
    data = upb(sensor="abc", sequence=5000, quality=1).SerializeToString()
    message = ours.parseFrom(data)
    names = {
        "nothing": lambda: None,
        "new": object.__new__,
        "Reading": ours,
        "Upb": upb,
        "data": data,
        "message": message,
        "source": message._source,
        "upb": upb.FromString(data),
        "good": message.getQuality(),
        "builder": ours.newBuilder(),
    }
    for name, statement in STEPS.items():
        best = min(timeit.repeat(statement, number=10_000, repeat=15, globals=names))
        yield name, best * 1e9 / 10_000
