"""Fills any message through its generated accessors, and checks what comes back."""

import copy
import pickle

from frozenpb import TextFormat
from protoc_gen_frozenpb.stems import choose_stems


def sample_value(field, depth, number):
    match field.getJavaType().name:
        case "MESSAGE":
            return populated(field.getMessageType().generated_class, depth - 1)
        case "ENUM":
            last = field.getEnumType().getValues()[-1]
            return last.getType().generated_class.valueOf(last)
        case "STRING":
            return f"text {number}"
        case "BYTE_STRING":
            return b"\xff%d" % number
        case "BOOLEAN":
            return True
        case "FLOAT" | "DOUBLE":
            return number % 1000 + 0.5
    return number


def populated(message_class, depth=2):
    """Give each field a value of its own, so that a mixed-up accessor shows."""
    descriptor = message_class.getDescriptor()
    stems = choose_stems(descriptor)
    builder = message_class.newBuilder()
    for field in descriptor.getFields():
        element = field.getMessageType().getFields()[1] if field.isMapField() else field
        if (
            element.getJavaType().name == "MESSAGE"
            and depth <= 0
            and not field.isRequired()
        ):
            continue
        stem, value = stems[field], sample_value(element, depth, field.getNumber())
        if field.isMapField():
            key = sample_value(field.getMessageType().getFields()[0], 0, 1)
            getattr(builder, f"put{stem}")(key, value)
            assert getattr(builder, f"get{stem}OrThrow")(key) == value
        elif field.isRepeated():
            getattr(builder, f"add{stem}")(value)
            getattr(builder, f"addAll{stem}")([value])
            assert getattr(builder, f"get{stem}List")() == (value, value)
            assert getattr(builder, f"get{stem}")(1) == value
            assert builder.getRepeatedFieldCount(field) == 2
        else:
            getattr(builder, f"set{stem}")(value)
            assert getattr(builder, f"get{stem}")() == value
            if not element.getJavaType().name == "ENUM":
                assert builder.getField(field) == value
    return builder.build()


def check_round_trips(message_class, depth=2):
    message = populated(message_class, depth)
    parsed = message_class.parseFrom(message.toByteArray())
    assert parsed == message and hash(parsed) == hash(message)
    assert parsed.getAllFields() == message.getAllFields()
    assert parsed.toBuilder().build().toByteArray() == message.toByteArray()
    assert pickle.loads(pickle.dumps(message)) == copy.deepcopy(message)
    assert TextFormat.parse(str(message), message_class) == message
    keywords = message_class.__new__.__kwdefaults__ or {}
    fields = message_class.getDescriptor().getFields()
    given = {
        name: getattr(parsed, name)
        for name, field in zip(keywords, fields, strict=True)
        if field in message.getAllFields()
    }
    assert message_class(**given) == message
    return message
