"""Wire bytes for any type, as no tidy writer makes them, and damage to them."""

import random

_WIRE_TYPES = {"DOUBLE": 1, "FIXED64": 1, "SFIXED64": 1, "GROUP": 3}
_WIRE_TYPES |= dict.fromkeys(["FLOAT", "FIXED32", "SFIXED32"], 5)
_WIRE_TYPES |= dict.fromkeys(["STRING", "BYTES", "MESSAGE"], 2)
_NUMBERS = 0, 0, 1, 2, 4, 5, 9, 77, 127, 128, 2**31 - 1, 2**31, 2**32 - 1, 2**32 + 5
_NUMBERS += 2**63, 2**64 - 1, 2**64 - 3
_TEXTS = "", "", "a", "b", "größer", "\uffff", "\U0001f33f", "long enough " * 12


def varint(number, padding=0):
    groups = [number >> shift & 127 for shift in range(0, number.bit_length() or 1, 7)]
    groups += [0] * min(padding, max(0, 5 - len(groups)))
    return bytes([group | 128 for group in groups[:-1]] + groups[-1:])


class Writer:
    """Repeats, reorders, pads, splits and repacks fields, and adds unknown ones."""

    def __init__(self, seed, extensions=(), strays=True):
        self.rng = random.Random(seed)
        self._extensions = extensions
        self._strays = strays  # unknown data with the number of a field

    def message(self, descriptor, depth=3):
        rng = self.rng
        fields = [*descriptor.getFields()]
        fields += [e for e in self._extensions if e.getContainingType() is descriptor]
        chosen = rng.choices(rng.choices(fields, k=3), k=rng.randrange(6))
        chosen += [field for field in fields if field.isRequired() and depth > -2]
        if rng.random() < 0.5:
            chosen.sort()
        records = [self._field(field, depth) for field in chosen]
        if rng.random() < 0.2 and not descriptor.getOptions().getMapEntry():
            number = rng.choice([300, 301, rng.choice(fields).getNumber()])
            number = number if self._strays else 300
            records.insert(rng.randrange(len(records) + 1), self._unknown(number))
        return b"".join(records)

    def damaged(self, data):
        rng, data = self.rng, bytearray(data)
        for _ in range(rng.randrange(1, 3)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        return bytes(data)

    def _varint(self, number):
        return varint(number, self.rng.choice([0] * 12 + [1, 2]))

    def _record(self, number, wire_type, value):
        head = self._varint(number << 3 | wire_type)
        if wire_type == 3:
            return head + value + self._varint(number << 3 | 4)
        return head + (self._varint(len(value)) if wire_type == 2 else b"") + value

    def _scalar(self, wire_type, field=None):
        rng = self.rng
        if field and field.legacyEnumFieldTreatedAsClosed() and not self._strays:
            value = rng.choice(field.getEnumType().getValues())
            return self._varint(value.getNumber() % 2**64)
        if wire_type == 0:
            return self._varint(rng.choice(_NUMBERS))
        if wire_type == 2:
            return rng.choice(_TEXTS).encode()
        size = 4 if wire_type == 5 else 8
        return rng.choice([bytes(size), b"\xff" * size, rng.randbytes(size)])

    def _field(self, field, depth):
        rng, number = self.rng, field.getNumber()
        wire_type = _WIRE_TYPES.get(field.getType().name, 0)
        if field.getJavaType().name == "MESSAGE":
            goes_on = depth > 0 or field.isRequired()
            value = self.message(field.getMessageType(), depth - 1) if goes_on else b""
        elif field.isPackable() and rng.random() < 0.6:
            count = rng.choice([0, 1, 2, 12])
            value = b"".join(self._scalar(wire_type, field) for _ in range(count))
            wire_type = 2
        else:
            value = self._scalar(wire_type, field)
        return self._record(number, wire_type, value)

    def _unknown(self, number):
        wire_type = self.rng.choice([0, 1, 3, 5] + [2] * (number >= 300))
        if wire_type == 3 and number < 300:
            wire_type = 0
        value = self._unknown(301) if wire_type == 3 else self._scalar(wire_type)
        return self._record(number, wire_type, value)
