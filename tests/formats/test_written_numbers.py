"""Numbers and times, against independent printers and parsers."""

import math
import random
import struct
from datetime import datetime, timedelta
from decimal import Decimal, localcontext

import numpy
import pytest
from sample.modern_fpb import (
    Lists,
    Plain,
)
from support import ROUNDS

from frozenpb import (
    InvalidProtocolBufferException,
    JsonFormat,
    TextFormat,
    Timestamps,
    wkt,
)

COMPACT = JsonFormat.printer().omittingInsignificantWhitespace()


@pytest.mark.parametrize(
    "value, text",
    [
        (2.0, "2.0"),
        (1e7, "1.0E7"),
        (9.9e-4, "9.9E-4"),
        (5e-324, "4.9E-324"),
        (1e23, "1.0E23"),
        (9.999999999999999e22, "1.0E23"),
        (-1.5e300, "-1.5E300"),
        (math.nextafter(1e10, 0), "9.999999999999998E9"),
        (-math.inf, "-Infinity"),
    ],
)
def test_doubles_print_as_in_java(value, text):
    assert str(Plain(a_double=value)) == f"a_double: {text}\n"


def printed(message):
    return [line.partition(": ")[2] for line in str(message).splitlines()]


def finite(code, patterns):
    size = struct.calcsize(code)
    values = (struct.unpack(code, n.to_bytes(size, "little"))[0] for n in patterns)
    return [value for value in values if math.isfinite(value)]


def test_doubles_have_the_fewest_digits_and_read_back():
    rng = random.Random(1)
    patterns = [rng.getrandbits(64) for _ in range(5 * ROUNDS)]
    patterns += [(n << 52) + step for n in range(1, 2047) for step in (-1, 0, 1)]
    values = finite("<d", patterns) + [rng.uniform(-90, 90) for _ in range(ROUNDS)]
    message = Lists(a_double=values)
    assert list(map(Decimal, printed(message))) == [Decimal(repr(v)) for v in values]
    assert TextFormat.parse(str(message), Lists) == message
    assert JsonFormat.parser().parse(COMPACT.print(message), Lists) == message


def test_floats_have_the_fewest_digits_and_read_back():
    rng = random.Random(2)
    patterns = [rng.getrandbits(32) for _ in range(5 * ROUNDS)]
    patterns += [(n << 23) + step for n in range(1, 255) for step in (-1, 0, 1)]
    values = finite("<f", patterns)
    message = Lists(a_float=values)
    shortest = [Decimal(str(numpy.float32(value))) for value in values]
    assert list(map(Decimal, printed(message))) == shortest
    assert TextFormat.parse(str(message), Lists) == message


@pytest.mark.parametrize(
    "bits, text",
    [
        (1, "1.4E-45"),
        (7, "9.8E-45"),
        (0x7F7FFFFF, "3.4028235E38"),
        (0x15AE43FD, "7.0385307E-26"),
    ],
)
def test_the_awkward_floats(bits, text):
    message = Plain(a_float=finite("<f", [bits])[0])
    assert printed(message) == [text]
    assert JsonFormat.parser().parse(COMPACT.print(message), Plain) == message


def test_text_is_rounded_to_a_float_once():
    def read(written):
        return TextFormat.parse(f"a_float: {written}", Plain).a_float

    assert [read("7.038531E-26")] == finite("<f", [0x15AE43FD])  # as Java prints it
    assert [read(2**128 - 2**103 - 1)] == finite("<f", [0x7F7FFFFF])
    assert read(2**128 - 2**103) == read("1e999") == math.inf
    rng = random.Random(5)
    patterns = [rng.randrange(0x7F7FFFFF) for _ in range(ROUNDS)]
    for bits in 0, 1, 0x7FFFFE, 0x7FFFFF, 0x800000, 0x3F7FFFFF, *patterns:
        low, high = finite("<f", [bits, bits + 1])
        middle = Decimal((low + high) / 2)
        with localcontext(prec=200):
            below, above = middle.next_minus(), middle.next_plus()
        assert (read(below), read(f"{above}f")) == (low, high)
        assert (read(f"-{below}"), read(f"- {above}")) == (-low, -high)
        assert read(middle) == (high if bits & 1 else low)


def test_decimals_round_as_python_rounds_them():
    rng = random.Random(3)
    written = [
        f"{rng.getrandbits(rng.randrange(1, 80))}e{rng.randrange(-340, 280)}"
        for _ in range(5 * ROUNDS)
    ]
    # These lie halfway between two doubles, or next to that.
    written += [str(2**53 + n << shift) for n in range(8) for shift in range(11)]
    written += [f"{2**52 + n}.{f}" for n in range(4) for f in ("5", "499", "501")]
    message = JsonFormat.parser().parse(f'{{"aDouble": [{",".join(written)}]}}', Lists)
    assert message.a_double == tuple(map(float, written))


@pytest.mark.parametrize(
    "written, value",
    [
        ("18446744073709551615", 2**64 - 1),
        ("18446744073709551616", None),
        ("184467440737095516150e-1", 2**64 - 1),
        ("184467440737095516151e-1", None),
        ("1.8446744073709551615e19", 2**64 - 1),
        ("1.000000000000000000000000000001", None),
        ("1.000000000000000000000000000000", 1),
        ("0.00000000000000000000000000001e29", 1),
        ("2e19", None),
        ("-0", 0),
        ("0e999999999999999999999", 0),
        ("-1", None),
        ('"01"', None),
        ('"1."', None),
        ('" 1"', None),
    ],
)
def test_json_integers_are_exact(written, value):
    text = f'{{"aUint64": {written}}}'
    if value is None:
        with pytest.raises(InvalidProtocolBufferException, match="fits uint64"):
            JsonFormat.parser().parse(text, Plain)
    else:
        assert JsonFormat.parser().parse(text, Plain).a_uint64 == value


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("kind", ["int", "uint", "sint", "fixed", "sfixed"])
def test_integers_of_every_length_are_printed(kind, bits):
    low = 0 if kind in ("uint", "fixed") else -(2 ** (bits - 1))
    high = low + 2**bits - 1
    edges = [base**n + step for base in (2, 10) for n in range(65) for step in (-1, 0)]
    values = [n for n in (low, *edges, *(-n for n in edges)) if low <= n <= high]
    message = Lists(**{f"a_{kind}{bits}": values})
    assert printed(message) == list(map(str, values))
    (listed,) = COMPACT.toDict(message).values()
    assert listed == (values if bits == 32 else list(map(str, values)))


def test_text_integers_in_every_base():
    text = "a_sint64: [-0x8000000000000000, 0777, - 5, 0, 0X1f] a_fixed32: 0xFFFFFFFF"
    expected = Lists(a_sint64=[-(2**63), 511, -5, 0, 31], a_fixed32=[2**32 - 1])
    assert TextFormat.parse(text, Lists) == expected
    for wrong in "0x8000000000000000", "0x10000000000000000", "08", "0x", "1e3", "--1":
        with pytest.raises(TextFormat.ParseException):
            TextFormat.parse(f"a_sint64: {wrong}", Lists)


def test_timestamps_follow_the_calendar():
    rng, first = random.Random(4), datetime(1, 1, 1)
    days = [rng.randrange(3_652_059) for _ in range(ROUNDS)]
    for year in 1, 4, 100, 400, 1900, 1969, 2000, 9999:
        for month in 1, 3:
            day = (datetime(year, month, 1) - first).days
            days += range(max(day - 2, 0), day + 2)
    for day in [*days, 3_652_058]:
        moment = first + timedelta(day, rng.randrange(86_400))
        seconds = (moment - datetime(1970, 1, 1)) // timedelta(seconds=1)
        stamp = wkt.Timestamp(seconds=seconds)
        assert Timestamps.toString(stamp) == moment.isoformat() + "Z"
        assert Timestamps.parse(moment.isoformat() + "Z") == stamp


@pytest.mark.parametrize(
    "text",
    [
        "1900-02-29T00:00:00Z",
        "2001-04-31T00:00:00Z",
        "2001-13-01T00:00:00Z",
        "2001-01-00T00:00:00Z",
        "0000-12-31T23:59:59-01:00",
        "2001-01-01T24:00:00Z",
        "2001-01-01T00:00:60Z",
        "2001-01-01T00:00:00.Z",
        "2001-01-01T00:00:00+24:00",
        "2001-01-01T00:00:00.1234567890Z",
        "2001-01-01T00:00:00",
        "٢001-01-01T00:00:00Z",
    ],
)
def test_impossible_timestamps_are_refused(text):
    with pytest.raises(ValueError, match="is not an RFC 3339 timestamp"):
        Timestamps.parse(text)
