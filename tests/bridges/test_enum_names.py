"""An enum's `.name` as a key of pandas, which calls whatever it can call."""

import pandas
from sample.modern_fpb import Color


def test_pandas_takes_a_name_as_a_string():
    name = Color.RED.name
    series = pandas.Series({"RED": 1, "GREEN": 2})
    frame = pandas.DataFrame({"RED": [3, 4]}, index=["RED", "GREEN"])
    assert series[name] == 1
    assert frame.loc[Color.GREEN.name, name] == 4
    assert frame.loc[name].tolist() == [3] and frame[name].tolist() == [3, 4]
    assert frame.assign(k=name)["k"].tolist() == ["RED", "RED"]
    series[name] = frame.loc[name, name] = 7
    assert series["RED"] == frame.loc["RED", "RED"] == 7


def test_the_call_gives_an_exact_string():
    assert type(Color.RED.name()) is str and Color.RED.name() == "RED"
