"""The scalars of pandas and numpy, given to the helpers of well-known types."""

import numpy
import pandas
import pytest

from frozenpb import Durations, Timestamps, Values


@pytest.mark.parametrize("nanos", [0, 1, -1, 10**18 + 123_456_789, -1_000_000_999])
def test_pandas_times_keep_their_nanoseconds(nanos):
    moment = pandas.Timestamp(nanos, tz="Asia/Tokyo")
    assert Timestamps.toNanos(Timestamps.fromDatetime(moment)) == nanos
    assert Durations.toNanos(Durations.fromTimedelta(pandas.Timedelta(nanos))) == nanos


def test_an_array_without_dimensions_is_a_scalar():
    assert Values.toPython(Values.of([numpy.array(3), numpy.array([3])])) == [3, [3]]


@pytest.mark.parametrize("kind", [numpy.datetime64, numpy.timedelta64])
def test_a_time_is_not_taken_for_a_number(kind):
    with pytest.raises(TypeError, match="a value that JSON has"):
        Values.of(kind(1, "ns"))
