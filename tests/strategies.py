"""Random values and messages for any descriptor."""

from hypothesis import strategies as st

from frozenpb import Descriptors

_INTEGERS = {"INT": 32, "LONG": 64}


def values(field, depth):
    """One value of a field, as its typed setter takes it."""
    java_type = field.getJavaType().name
    if java_type == "MESSAGE":
        return messages(field.getMessageType().generated_class, depth - 1)
    if java_type == "ENUM":
        members = field.getEnumType().generated_class.values()
        return st.sampled_from([each for each in members if each.value is not None])
    if bits := _INTEGERS.get(java_type):
        unsigned = field.getType().name.startswith(("U", "FIXED"))
        low = 0 if unsigned else -(2 ** (bits - 1))
        return st.integers(0, 2) | st.integers(low, low + 2**bits - 1)
    return {
        "FLOAT": st.floats(width=32),
        "DOUBLE": st.floats(),
        "BOOLEAN": st.booleans(),
        "STRING": st.sampled_from(["", "a", "b"]) | st.text(max_size=4),
        "BYTE_STRING": st.binary(max_size=4),
    }[java_type]


def whole_values(field: Descriptors.FieldDescriptor, depth):
    if field.isMapField():
        key, value = field.getMessageType().getFields()
        return st.dictionaries(values(key, depth), values(value, depth), max_size=3)
    if field.isRepeated():
        # Long lists take other paths than short ones.
        short = st.lists(values(field, depth), max_size=3)
        return st.tuples(short, st.sampled_from([1, 1, 1, 13])).map(
            lambda p: p[0] * p[1]
        )
    return values(field, depth)


@st.composite
def messages(draw, message_class, depth=2):
    fields = message_class.getDescriptor().getFields()
    keywords = dict(
        zip(fields, message_class.__new__.__kwdefaults__ or (), strict=True)
    )
    allowed = [f for f in fields if depth > 0 or f.getJavaType().name != "MESSAGE"]
    chosen = draw(st.lists(st.sampled_from(allowed), max_size=5)) if allowed else []
    chosen += [field for field in fields if field.isRequired()]
    chosen = {
        field.getRealContainingOneof() or field: field for field in chosen
    }.values()
    return message_class(**{keywords[f]: draw(whole_values(f, depth)) for f in chosen})
